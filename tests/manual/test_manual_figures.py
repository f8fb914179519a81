"""The manual's tables of figures are those of the newest published runs.

After a new run is published, each failure prints the lines to paste into the page.
"""

from statistics import geometric_mean, median

import pytest
from published_runs import ROOT, newest

PERFORMANCE = "docs/performance.md"

HISTOGRAMS = rf"type:u32/bins:(256|2048|16384|65536|{2**20})/keys:\w+/n:{2**26}"
SCATTERS = rf"type:f32/bins:{2**20}/keys:\w+/work:0/n:{2**24}"
ROW_SHAPES = r"type:\w+/n:(?!500000/)\d+/width:\d+/bins:\d+/keys:\w+"
FEW_ROWS = r"op:add/type:f32/n:\d{4,5}/.*"
SELECTIONS = rf"type:u32/keep_ppm:\d+/layout:scattered/cache:cold/n:{2**28}"
ONE_LOCK = "contenders:threads/locks:1/work:0/memory:global/n:32768"
MANY_LOCKS = "contenders:threads/locks:(32|1024)/work:0/memory:global/n:32768"

HEADLINES = {
    "Histogram": f"histogram/tuned/{HISTOGRAMS}",
    "Scatter-add": f"scatter/tuned/{SCATTERS}",
    "Adding rows": f"rows/tuned/{ROW_SHAPES}",
    "Adding few rows": f"rows/tuned/{FEW_ROWS}",
    "Inside your own kernel": "(splat|deposit|boosting|routing)/tuned/.*",
    "Selection, in order": f"select/tuned_ordered/{SELECTIONS}",
    "One lock, `lock()`": f"mutex/tuned_plain/{ONE_LOCK}",
    "One lock, `with_lock`": f"mutex/tuned/{ONE_LOCK}",
    "Grid barrier": "barrier/tuned/.*",
}
OTHER_JOBS = {
    "Selection, in any order": f"select/tuned/{SELECTIONS}",
    "One lock, `fair_mutex`": f"mutex/tuned_fair/{ONE_LOCK}",
    "One lock, `delegated_mutex`": f"mutex/tuned_delegated/{ONE_LOCK}",
    "Work queue": "queue/tuned/.*",
}
LOSSES = {
    "Histogram of sorted keys in 2^20 bins": (
        f"histogram/tuned/type:u32/bins:{2**20}/keys:sorted/n:{2**26}"
    ),
    "Scatter of 4,096 Zipf or ray keys": "scatter/tuned/.*/keys:(zipf|rays)/work:0/n:4096",
    "Scatter of ray keys that a kernel computes": r"scatter/tuned/.*/keys:rays/work:[1-9]\d*/.*",
    "Deterministic scatter of uniform or sorted keys": (
        f"scatter/tuned_deterministic/type:f32/bins:{2**20}/keys:(uniform|sorted)/.*"
    ),
    "Up to 16,384 rows, with uniform keys": f"rows/tuned/{FEW_ROWS}",
    "`f32` rows of up to 50 elements, with uniform keys": (
        r"rows/tuned/type:f32/n:500000/width:(2|6|8|32|50)/.*"
    ),
    "`bf16` rows of up to 128 elements, with uniform keys": (
        r"rows/tuned/type:bf16/n:(500000|8000000)/width:(\d\d?|128)/bins:\d+/keys:uniform"
    ),
    "Depositing particles that are sorted by cell": "deposit/tuned/order:(sorted|uneven)/.*",
    "`lock()` on 32 or 1,024 locks": f"mutex/tuned_plain/{MANY_LOCKS}",
    "`delegated_mutex` with one thread": "mutex/tuned_delegated/contenders:one/.*",
    "`fair_mutex` in shared memory": "mutex/tuned_fair/.*/memory:shared/.*",
    "`with_lock` on many locks in shared memory": r"mutex/tuned/.*/locks:\d\d+/.*/memory:shared/.*",
    "Grid barrier, 4 or 8 blocks per SM": "barrier/tuned/blocks_per_sm:[48]/.*",
    "Work queue on a power-law graph": "queue/tuned/shape:power_law/.*",
}
FROM_PYTORCH = {
    "Histogram from PyTorch": f"histogram/tuned/{HISTOGRAMS}",
    "Scatter-add from PyTorch": f"scatter/tuned/{SCATTERS}",
    "Adding rows from PyTorch": f"rows/tuned/{ROW_SHAPES}",
}
ON_VULKAN = {
    "Integer adds to one address": "atomics/global/op:add/type:u32/pattern:one_address/.*",
    "`histogram/tuned` on uniform or Zipf keys, from 65,536 bins": (
        f"histogram/tuned/type:u32/bins:(65536|{2**20})/keys:(uniform|zipf)/n:{2**26}"
    ),
    "`histogram/warp_merged` on uniform keys, from 16,384 bins": (
        f"histogram/warp_merged/type:u32/bins:(16384|65536|{2**20})/keys:uniform/n:{2**26}"
    ),
}


def times(ratio):
    """To three significant digits, as in the report."""
    return f"{ratio:#.3g}".rstrip(".") + "×"


def span(ratios):
    least, most = times(min(ratios)), times(max(ratios))
    return least if least == most else f"{least} to {most}"


def mean_and_span(ratios):
    mean = times(geometric_mean(ratios))
    return mean if len(ratios) == 1 else f"{mean} ({span(ratios)})"


def table_row(*cells):
    return f"| {' | '.join(cells)} |"


def assert_page_has(page, lines):
    """A table's row may have further cells, which explain its figures."""
    text = " ".join((ROOT / page).read_text("utf-8").split())
    missing = "\n".join(line for line in lines if line not in text)
    if missing:
        pytest.fail(f"{page} should have this text:\n{missing}", pytrace=False)


@pytest.mark.parametrize(
    ("page", "jobs"),
    [("README.md", HEADLINES), (PERFORMANCE, HEADLINES | OTHER_JOBS)],
    ids=["readme", "performance"],
)
def test_the_headlines_are_those_of_the_newest_cuda_run(page, jobs):
    run = newest("cuda")
    rows = []
    for job, pattern in jobs.items():
        cases = run.cases(pattern)
        over_peer = [run.speed_over_peer(case) for case in cases]
        over_best = [run.speed_over_best_alternative(case) for case in cases]
        rows.append(table_row(job, mean_and_span(over_peer), mean_and_span(over_best)))
    assert_page_has(page, rows)


def test_the_losses_are_those_of_the_newest_cuda_run():
    run = newest("cuda")
    rows = []
    for loss, pattern in LOSSES.items():
        ratios = [run.speed_over_best_alternative(case) for case in run.cases(pattern)]
        assert max(ratios) < 1, f"'{loss}' is no longer always a loss"
        rows.append(table_row(loss, span(ratios)))
    assert_page_has(PERFORMANCE, rows)


def test_the_rounding_errors_are_those_of_the_newest_cuda_run():
    run = newest("cuda")

    def worst_error(strategies):
        cases = run.cases(f"rows/({strategies})/type:bf16/.*")
        return max(run.figure(case, "relative_error") for case in cases)

    atomics = worst_error("|".join(run.families["rows"]["peer_calls"]))
    library = worst_error("tuned")
    assert_page_has(PERFORMANCE, [f"{atomics:.1%} with atomics and {library:.2%} with the library"])


def test_the_pytorch_figures_are_those_of_the_newest_pytorch_run():
    run = newest("pytorch")
    rows = [
        table_row(job, mean_and_span([run.speed_over_peer(case) for case in run.cases(pattern)]))
        for job, pattern in FROM_PYTORCH.items()
    ]
    assert_page_has(PERFORMANCE, rows)


def test_the_vulkan_figures_are_those_of_the_newest_vulkan_and_cuda_runs():
    vulkan, cuda = newest("vulkan"), newest("cuda")

    def speeds(pattern):
        shared = (case for case in vulkan.cases(pattern) if case in cuda.rounds)
        return [vulkan.figure(case) / cuda.figure(case) for case in shared]

    on_gpu = speeds("(?!host/).*")
    rows = [table_row(cases, span(speeds(pattern))) for cases, pattern in ON_VULKAN.items()]
    rows.append(table_row(f"The median of all {len(on_gpu)} shared cases", times(median(on_gpu))))
    assert_page_has(PERFORMANCE, rows)


def test_the_runs_that_are_named_are_the_newest():
    cuda, vulkan, pytorch = newest("cuda"), newest("vulkan"), newest("pytorch")

    def row(title, run, software):
        link = f"[{title}](../{run.path.relative_to(ROOT)})"
        return table_row(link, run.context["commit"][:7], software.format_map(run.context))

    rows = [
        row("CUDA", cuda, "CUDA {toolkit}, CCCL {cccl_version}"),
        row("Vulkan", vulkan, "{driver} driver"),
        row("PyTorch", pytorch, "PyTorch {pytorch_version}"),
    ]
    assert_page_has(PERFORMANCE, rows)
