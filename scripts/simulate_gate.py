"""How often the regression gate is wrong, on seeded runs whose truth is known.

Usage: PYTHONPATH=report python3 scripts/simulate_gate.py [RUNS]
"""

import argparse
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from contend_report.compare.changes import CONFIRMING_ROUNDS
from contend_report.compare.samples import Sample, from_rounds
from contend_report.compare.strategies import slower_together
from contend_report.compare.verdicts import SUSPECT, Standard, Verdict, judge, judge_again

CASES, ROUNDS = 2000, 3
STANDARD = Standard(threshold=0.05, on_gpu=True, method=2)
QUIET, LOUD = 0.01, 0.06  # standard deviations of a round's log time
# As in the suite, strategies have from one case to about sixty.
STRATEGIES = np.sqrt(np.arange(CASES)[::-1] * 2).astype(int)


@dataclass(frozen=True)
class Scenario:
    loud_share: float
    remeasured: bool
    shared: float = 0  # more noise, which all of a strategy's cases have in one round

    def verdicts(self, seed: int, slowdown: float = 1.0) -> list[Verdict]:
        """Case 0, which is quiet, is the one slowed down."""
        random = np.random.default_rng(seed)
        noise = np.where(np.arange(CASES) < CASES * (1 - self.loud_share), QUIET, LOUD)
        before = np.ones(CASES)
        after = np.concatenate([[slowdown], before[1:]])

        def measure(times: NDArray[np.float64], cases: list[int], rounds: int) -> list[Sample]:
            logs = random.normal(np.log(times[cases]), noise[cases], (rounds, len(cases)))
            logs += random.normal(0, self.shared, (rounds, CASES))[:, STRATEGIES[cases]]
            return [from_rounds(each) for each in np.exp(logs).T.tolist()]

        every = list(range(CASES))
        pairs = list(
            zip(measure(before, every, ROUNDS), measure(after, every, ROUNDS), strict=True)
        )
        first = judge(pairs, STANDARD)
        for case in slower_together(pairs, first, list(map(str, STRATEGIES)), STANDARD):
            first[case] = Verdict.SLOWER
        verdicts = dict(enumerate(first))
        suspects = [case for case, verdict in verdicts.items() if verdict in SUSPECT]
        if self.remeasured and suspects:
            again = zip(suspects, measure(after, suspects, CONFIRMING_ROUNDS), strict=True)
            verdicts |= judge_again(pairs, first, dict(again), STANDARD)
        return list(verdicts.values())

    def false_alarms(self, runs: int) -> int:
        return sum(Verdict.SLOWER in self.verdicts(seed) for seed in range(runs))

    def caught(self, runs: int) -> int:
        return sum(self.verdicts(seed, 1.1)[0] is Verdict.SLOWER for seed in range(runs))


EVEN = Scenario(loud_share=0, remeasured=False)
MIXED = Scenario(loud_share=0.05, remeasured=True)
SHARED = Scenario(loud_share=0.05, remeasured=True, shared=0.01)
TITLES = {
    EVEN: "All at 1% noise",
    MIXED: "5% at 6% noise, measured again",
    SHARED: "The same, and 1% that a strategy's cases share",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="?", type=int, default=500)
    runs = parser.parse_args().runs
    for scenario, title in TITLES.items():
        print(f"{title}: any false alarm in {scenario.false_alarms(runs)} of {runs} runs")
        print(f"{title}: one case 10% slower caught in {scenario.caught(runs)} of {runs} runs")


if __name__ == "__main__":
    main()
