"""The question of what differs between Vulkan and CUDA on one model of GPU."""

from statistics import median

from ..across.costs import costs_of, time_ratios
from ..charts.kinds import Bars
from ..model import Run
from ..stats import Pair
from ..text import counted, times
from . import summaries
from .answers import Answer, Question
from .evidence import Evidence
from .locks import COUNTER, NAIVE, THREADS
from .phrases import sentence

CLOSE = 1.1  # speeds within this factor count as about the same
MERGED = 2  # a speed-up on one address beyond this is not the same hardware doing the same adds
_ADD = "atomics/global/op:add/type:u32/pattern:{}/footprint:{}/n:{}"
ONE_ADDRESS = "Integer adds, one address"
EXAMPLES = {
    "Coalesced adds": _ADD.format("coalesced", 2**22, 2**28),
    "Random adds": _ADD.format("random", 2**22, 2**28),
    ONE_ADDRESS: _ADD.format("one_address", 4, 2**22),
    "Float adds, one address": "scatter/global/type:f32/bins:1048576/keys:one_bin/work:0/"
    "n:16777216",
    "Histogram, 256 bins": f"histogram/tuned/type:u32/bins:256/keys:uniform/n:{2**26}",
    "Histogram, 65,536 bins": f"histogram/tuned/type:u32/bins:65536/keys:uniform/n:{2**26}",
    "Depth test": f"claim/packed_min/pixels:{2**20}/n:{2**22}",
    "Spinlock between blocks": "mutex/try_in_loop/contenders:blocks/locks:1/work:0/memory:global/"
    "n:4096",
}


def differences(evidence: Evidence) -> Answer | None:
    vulkan, cuda = evidence.run, evidence.cuda_run
    if vulkan.backend != "vulkan" or not cuda:
        return None
    # CUDA's time over Vulkan's is Vulkan's speed over CUDA's.
    by_family = time_ratios(costs_of(cuda), costs_of(vulkan))
    speeds = {name: speed for some in by_family.values() for name, speed in some.items()}
    if not speeds:
        return None
    typical = median(speeds.values())
    close = sum(1 / CLOSE <= speed <= CLOSE for speed in speeds.values())
    expected = "about" if 1 / CLOSE <= typical <= CLOSE else times(typical)
    title = f"The median case runs at {times(typical)} CUDA's speed"
    figures = [
        f"{title}, and {close:,} of the {counted(len(speeds), 'shared case')} are within "
        f"{CLOSE - 1:.0%} of it."
    ]
    if (merged := speeds.get(EXAMPLES[ONE_ADDRESS], 1)) > MERGED:
        figures.append(
            f"Integer adds to one address are {times(merged)} as fast, "
            "probably because the driver merges them."
        )
    hang = _hangs_only_on_vulkan(vulkan, cuda)
    fix = "put a lock's work inside its retry loop" * bool(hang)
    figures += [hang, "The runs are from different cards." * (vulkan.card != cuda.card)]
    figures.append("The runs are from different commits." * (vulkan.commit != cuda.commit))
    pairs = {
        label: Pair(vulkan.by_name[name], cuda.by_name[name])
        for label, name in EXAMPLES.items()
        if name in speeds
    }
    chart = Bars(
        title=title,
        caption="Some of the shared cases. "
        "The histograms compare Contend's shader with contend::histogram.",
        notes=[],
        groups={"": [summaries.ratio_bar(label, pair) for label, pair in pairs.items()]},
        figure_title="Vulkan's speed over CUDA's",
        ratios=True,
    )
    advice = sentence(f"expect {expected} CUDA's speed", fix, separator=", but ")
    return Answer(advice, figures, chart if pairs else None, ["try_in_loop"] * bool(hang))


def _hangs_only_on_vulkan(vulkan: Run, cuda: Run) -> str:
    name = f"progress/{NAIVE}/{COUNTER.format('threads', 'independent')}"
    hung, fine = vulkan.by_name.get(name), cuda.by_name.get(name)
    if not (hung and hung.gave_up and fine and fine.figures):
        return ""
    through = THREADS - (hung.lost_updates or 0)
    return (
        f"A lock that spins and then works finishes on CUDA, but here lets {through} of {THREADS} "
        "threads through."
    )


QUESTION = Question(
    topic="Vulkan",
    title="What differs under Vulkan?",
    setting="A shared case does the same job on the same input, as a CUDA kernel and as a GLSL "
    "compute shader. Both ran on one model of GPU.",
    family="atomics",
    answer=differences,
    links={
        "Shader": "kernels/mutex/locks.comp",
        "Vulkan": "docs/vulkan.md",
        "Locks in GLSL and Metal": "docs/why-does-my-lock-hang.md#the-fixes-in-glsl-and-metal",
    },
    synonyms="SPIR-V subgroup workgroup portability",
)
