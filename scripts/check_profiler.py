#!/usr/bin/env python3
"""Profiles the plain kernels of four families, and compares that with what their fixes gain.

It prints a Markdown table. First run tests/run.sh on a machine with a GPU, which builds it all.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
from pathlib import Path

# The plain case, and a pattern for its kernel's name.
CASES = {
    "splat/global/size:large/n:400000": "AddEachValue",
    "splat/global/size:small/n:400000": "AddEachValue",
    "deposit/global/order:sorted/n:4096000": "AddEachValue",
    "deposit/global/order:interleaved/n:4096000": "AddEachValue",
    "deposit/global/order:shuffled/n:4096000": "AddEachValue",
    "boosting/shared/features:skewed/n:2097152": "build_histograms",
    "boosting/shared/features:uniform/n:2097152": "build_histograms",
    "routing/global/experts:256/chosen:8/n:16384": "route_tokens",
    "routing/global/experts:128/chosen:8/n:16384": "route_tokens",
    "routing/global/experts:8/chosen:2/n:65536": "route_tokens",
}
# The first of these that a fix has, and the strategy that applies it.
STRATEGIES = {
    "pass zeros": "tuned",
    "warp_grouping": "tuned",
    "warp_add(address, values)": "warp_array",
    "warp_add": "warp_merged",
    "fixed_sum": "tuned",
    "block_accumulator": "accumulator",
    "block_reserve": "tuned",
    "warp_reserve": "warp_merged",
}
HEADER = "Input", "Predicted", "Measured", "Error", "Stated gain", "The fix's gain", "The library's"


def row_of(case: str, profile: Path, run: Path) -> list[str]:
    family, plain, inputs = case.split("/", 2)
    rows = json.loads(run.read_text())["benchmarks"]

    def time_of(strategy: str) -> float:
        name = f"{family}/{strategy}/{inputs}"
        times = [row["real_time"] for row in rows if row["name"] == name and row.get("verified")]
        return float(statistics.median(times)) if times else sys.exit(f"{run} lacks {name}")

    kernel = json.loads(profile.read_text())["kernels"][0]
    predicted, measured = kernel["predicted_seconds"], kernel["measured_seconds"]
    fix = kernel["sites"][0]["fix"] or ""
    strategy = next((name for part, name in STRATEGIES.items() if part in fix), plain)
    return [
        f"`{family}`, {inputs.split('/')[0].replace(':', ' ')}",
        f"{predicted * 1e6:,.0f} µs",
        f"{measured * 1e6:,.0f} µs",
        f"{predicted / measured - 1:+.0%}",
        " to ".join(f"{gain:.1f}×" for gain in kernel["gain"] or []),
        *(f"{time_of(plain) / time_of(each):.1f}×" for each in (strategy, "tuned")),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="a result file of this GPU, with those families")
    parser.add_argument("profiles", type=Path, help="a folder; the profiles in it are used again")
    parser.add_argument("--build", type=Path, default=Path("build"))
    options = parser.parse_args()
    rows = [list(HEADER), ["---", *["--:"] * (len(HEADER) - 1)]]
    for case, kernel in CASES.items():
        profile = options.profiles / f"{re.sub('[/:]', '_', case)}.json"
        if not profile.exists():
            command = [options.build / "contend", "profile", "--kernel", kernel, "--out", profile]
            subprocess.run(
                [*command, "--", options.build / "tests/one_case", case],
                stdout=sys.stderr,
                check=True,
            )
        rows.append(row_of(case, profile, options.run))
    for row in rows:
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
