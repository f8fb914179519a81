"""Questions about threads that wait."""

from itertools import product

from ...analysis.captions import speed_text
from ...analysis.stats import Pair
from ...plots.chart import Axis, Chart
from ...plots.styles import Look
from ...text import listing, times
from . import charts
from .answer import Answer, Question, Way, sentence
from .contests import REST, Contest, range_of
from .evidence import Evidence, inputs

TOKENS = {
    "relaunch": Way("launch one kernel per step"),
    "acquire": Way("wait for the token with an acquire load", "pass_token"),
    "pipeline": Way("hand on small chunks, so that the steps overlap", "pipeline"),
    "scan": Way("use a scan (a prefix sum) if the dependence is associative", "scan"),
}
PLACES = {"warp": "same warp", "sm": "same SM", "other_sms": "other SMs"}
LINES = {"other": "another cache line", "same": "its cache line"}
APART = "keep the polled flag out of the cache lines that other threads work on"
SLEEP = "sleep between polls"
SLOWDOWN = "The worker's time over its time alone, at worst"
SHAPES = {
    "chains of tasks": "shape:deep/n:262144",
    "a tree of tasks": "shape:wide/n:4194304",
    "search of a grid": "shape:grid/n:65536",
    "search of a power-law graph": "shape:power_law/n:65536",
}
QUEUES = {
    "relaunch": Way("launch one kernel per level"),
    "grid_sync": Way("run one kernel, with `grid_group::sync` between the levels"),
    "tuned": Way("run the tasks from a `contend::work_queue`", "work_queue"),
    "persistent": Way("let persistent threads take tasks from one queue"),
    "persistent_warp": Way("let persistent warps take tasks from one queue, 32 at a time"),
}


@Question(
    topic="Tokens and scans",
    title="How should each step wait for the step before it?",
    setting="Each column of a matrix needs the column before it. A block can wait for a token "
    "that says so, but sums can also be regrouped so that nothing waits.",
    family="token",
    synonyms="wavefront producer consumer busy wait prefix sum",
    links=["kernels/token/columns.cuh"],
)
def passing_a_token(evidence: Evidence) -> Answer | None:
    template = "contenders:blocks/scheduling:independent/rows:{}/n:256"
    contest = Contest(evidence, inputs(template, [1024, 4096, 16384, 65536], "{} rows"))
    if not (best := contest.choose(TOKENS)):
        return None
    actions, snippets = [TOKENS[best].action], [TOKENS[best].snippet]
    if best == "scan" and (second := contest.choose(name for name in TOKENS if name != best)):
        actions.append(f"otherwise, {TOKENS[second].action}")
        snippets.append(TOKENS[second].snippet)
    chart = charts.curves(contest, [best, *TOKENS], "A matrix of 256 columns.", ("rows", "Rows"))
    return Answer(sentence(*actions), contest.standing(best, "relaunch"), chart, snippets)


@Question(
    topic="Busy waiting",
    title="Does a busy wait slow the threads that are working?",
    setting="One thread, the worker, adds to a word in memory while others spin on a flag. They "
    "run in its warp, on its SM (streaming multiprocessor) or on the other SMs.",
    legend=f"{SLOWDOWN}.",
    family="spinners",
    synonyms="busy waiting spinlock polling nanosleep back-off false sharing",
    links=["kernels/spinners/spinners.cuh"],
)
def spinning(evidence: Evidence) -> Answer | None:
    """Each place and cache line is judged by its worst share of spinning threads."""
    worst: dict[tuple[str, str], Pair] = {}
    asleep: dict[tuple[str, str], Pair] = {}
    for place, line in product(PLACES, LINES):
        template = f"place:{place}/line:{line}/spinning_percent:{{}}/n:1024"
        contest = Contest(evidence, inputs(template, [3, 25, 100]))
        for found, strategy in ((worst, "spin"), (asleep, "sleep")):
            if pairs := contest.pairs("alone", strategy).values():
                found[place, line] = max(pairs, key=lambda pair: pair.speed)
    if not worst:
        return None
    place, line = where = max(worst, key=lambda each: worst[each].speed)
    harm, apart, sleep = worst[where], worst.get((place, "other")), asleep.get(where)
    rest = [pair.speed for each, pair in worst.items() if each != where]
    cells = {
        "Worst": speed_text(harm),
        "Where they spin": f"{PLACES[place]}, on {LINES[line]}",
        "With sleep between polls": speed_text(sleep) if sleep else "",
        "Any other spinning": times(max(rest)) if rest else "",
    }
    if harm.lead <= 0:
        return Answer("Spin as you like.", cells, _spin_chart(worst))
    remedies = {action: pair for action, pair in ((APART, apart), (SLEEP, sleep)) if pair}
    helpful = [name for name, p in remedies.items() if Pair(p.base, harm.base).lead > 0]
    advice = sentence(listing(helpful, ", and ") or "let as few threads spin as you can")
    return Answer(advice, cells, _spin_chart(worst), ["polite_wait"] if SLEEP in helpful else [])


def _spin_chart(worst: dict[tuple[str, str], Pair]) -> Chart:
    looks: dict[str, Look] = {"same": "plain", "other": "other"}
    bars = (
        charts.bar(f"polling {LINES[line]}", p.speed, speed_text(p), looks[line], PLACES[place])
        for (place, line), p in worst.items()
    )
    caption = "By where the spinning threads run, and which cache line they poll."
    return charts.bar_chart(caption, bars, Axis(SLOWDOWN))


@Question(
    topic="Work queues",
    title="Is a persistent work queue faster than launching again?",
    setting="Tasks create more tasks. The usual way launches one kernel per level of tasks. The 4 "
    "inputs are chains, a tree, and searches of two graphs.",
    family="queue",
    synonyms="persistent threads work stealing breadth-first search BFS",
    links=["kernels/contend/work_queue.cuh", "docs/library.md#work_queue"],
)
def queueing(evidence: Evidence) -> Answer | None:
    contest = Contest(evidence, SHAPES)
    if not (best := contest.choose(QUEUES)):
        return None
    way, caption = QUEUES[best], "The cost of a launch depends on the host."
    chart = charts.bars(contest, [best, REST, "relaunch"], caption, "relaunch")
    cells = contest.standing(best, "relaunch")
    if any(pair.lead < 0 for pair in contest.pairs(best, "own_flag").values()):
        cells["If all tasks are known, over {}"] = range_of(contest.compare(best, "own_flag"))
    snippets = [way.snippet, "work_queue_run"] if way.snippet else []
    return Answer(sentence(way.action), cells, chart, snippets)
