"""The question of what differs between Vulkan and CUDA on one model of GPU."""

from statistics import median

from ...analysis.costs import costs_of, speeds_over
from ...analysis.stats import Pair
from ...text import counted, times
from . import charts
from .answer import Answer, Question, sentence
from .atomics import ADDS
from .contests import Comparison
from .evidence import Evidence
from .locks import COUNTER, NAIVE

CLOSE = 1.1  # speeds within this factor count as about the same
MERGED = 2  # a speed-up on one address beyond this is not the same hardware doing the same adds
SPINLOCK = f"progress/{NAIVE}/{COUNTER.format('threads', 'independent')}"
ONE_ADDRESS = "Integer adds, one address"
EXAMPLES = {
    "Coalesced adds": f"atomics/global/{ADDS['Coalesced']}",
    "Random adds": f"atomics/global/{ADDS['Random']}",
    ONE_ADDRESS: f"atomics/global/{ADDS['One address']}",
    "Float adds, one address": "scatter/global/type:f32/bins:1048576/keys:one_bin/work:0/"
    "n:16777216",
    "Histogram, 256 bins": f"histogram/tuned/type:u32/bins:256/keys:uniform/n:{2**26}",
    "Histogram, 65,536 bins": f"histogram/tuned/type:u32/bins:65536/keys:uniform/n:{2**26}",
    "Depth test": f"claim/packed_min/pixels:{2**20}/n:{2**22}",
    "Spinlock between blocks": "mutex/try_in_loop/contenders:blocks/locks:1/work:0/memory:global/"
    "n:4096",
}


@Question(
    topic="Vulkan",
    title="What differs under Vulkan?",
    setting="A shared case does the same job on the same input, as a CUDA kernel and as a GLSL "
    "compute shader. Both ran on one model of GPU.",
    legend="Vulkan's speed over CUDA's.",
    family="atomics",
    synonyms="SPIR-V subgroup workgroup portability",
    links=[
        "kernels/mutex/locks.comp",
        "docs/vulkan.md",
        "docs/why-does-my-lock-hang.md#the-fixes-in-glsl-and-metal",
    ],
)
def differences(evidence: Evidence) -> Answer | None:
    vulkan, cuda = evidence.run, evidence.cuda_run
    if vulkan.backend != "vulkan" or not cuda:
        return None
    speeds = {key.case: r for key, r in speeds_over(costs_of(cuda), costs_of(vulkan)).items()}
    if not speeds:
        return None
    typical = median(speeds.values())
    close = sum(1 / CLOSE <= speed <= CLOSE for speed in speeds.values())
    expected = "about" if 1 / CLOSE <= typical <= CLOSE else times(typical)
    hung, fine = vulkan.by_name.get(SPINLOCK), cuda.by_name.get(SPINLOCK)
    hangs = hung and hung.gave_up and fine and fine.figures
    one_address = speeds.get(EXAMPLES[ONE_ADDRESS])
    cells = {
        "Median case": times(typical),
        f"Within {CLOSE - 1:.0%}": f"{close:,} of {counted(len(speeds), 'case')}",
        ONE_ADDRESS: times(one_address) if one_address else "",
        "A lock that spins, then works": "hangs, but not on CUDA" if hangs else "",
    }
    notes = [
        "The driver probably merges adds to one address." if (one_address or 1) > MERGED else "",
        "The runs are from different cards." if vulkan.card != cuda.card else "",
        "The runs are from different commits." if vulkan.commit != cuda.commit else "",
    ]
    names = {label: name for label, name in EXAMPLES.items() if name in speeds}
    pairs = {label: Pair(vulkan.by_name[name], cuda.by_name[name]) for label, name in names.items()}
    caption = "Some of the shared cases. The histograms compare Contend's shader with its library."
    chart = charts.ratio_bars(evidence.family, Comparison("Vulkan", "CUDA", pairs), caption)
    fix = "put a lock's work inside its retry loop" if hangs else ""
    advice = sentence(f"expect {expected} CUDA's speed", fix, separator=", but ")
    return Answer(advice, cells, chart, ["try_in_loop"] if hangs else [], notes)
