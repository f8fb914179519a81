"""Speeds and ratios from the newest published runs, computed without the report's code."""

import json
import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from statistics import median

ROOT = Path(__file__).parents[2]
H100 = ROOT / "results/nvidia-h100-80gb-hbm3"


class Run:
    def __init__(self, path):
        content = json.loads(path.read_bytes())
        self.path = path
        self.context = content["context"]
        self.families = {family["name"]: family for family in self.context["families"]}
        self.rounds = defaultdict(list)
        for row in content["benchmarks"]:
            if row["iterations"] and not row.get("demonstration"):
                self.rounds[row["name"]].append(row)

    def figure(self, case, field="items_per_second"):
        return median(row[field] for row in self.rounds[case])

    def cases(self, pattern):
        found = [case for case in self.rounds if re.fullmatch(pattern, case)]
        assert found, f"{self.path.name} has no case that matches {pattern}"
        return found

    def speed_over(self, case, strategies):
        """The case's speed over the fastest of those strategies that did the job on its input."""
        family, _, axes = case.split("/", 2)
        rivals = (f"{family}/{strategy}/{axes}" for strategy in strategies)
        measured = (rival for rival in rivals if rival in self.rounds)
        competing = (rival for rival in measured if not self.rounds[rival][0].get("reference"))
        return self.figure(case) / max(map(self.figure, competing))

    def speed_over_peer(self, case):
        return self.speed_over(case, self.families[case.split("/")[0]]["peer_calls"])

    def speed_over_best_alternative(self, case):
        family, name, _ = case.split("/", 2)
        strategies = {each["name"]: each for each in self.families[family]["strategies"]}
        has_caveat = strategies[name].get("caveat")
        alternatives = [
            other
            for other, strategy in strategies.items()
            if not strategy.get("library") and (has_caveat or not strategy.get("caveat"))
        ]
        return self.speed_over(case, alternatives)


@cache
def newest(backend):
    """The newest run of the default preset on the H100."""
    dates = {}
    for path in H100.glob("*.json"):
        context = json.loads(path.read_bytes())["context"]
        if context.get("backend", "cuda") == backend and context["preset"] == "default":
            dates[path] = context["date"]
    return Run(max(dates, key=dates.get))
