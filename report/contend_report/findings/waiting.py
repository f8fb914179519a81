"""Questions about threads that wait."""

from itertools import product

from .. import stats
from ..charts.kinds import Bar, Bars
from ..stats import Pair
from ..text import listing, span, three_digits, times
from . import summaries
from .answers import Answer, Question, Way
from .contests import REST, Contest
from .evidence import Evidence, inputs
from .phrases import sentence, stated

TOKENS = {
    "relaunch": Way("launch one kernel per step"),
    "acquire": Way("wait for the token with an acquire load", "pass_token"),
    "pipeline": Way("hand on small chunks, so that the steps overlap", "pipeline"),
    "scan": Way("use a scan (a prefix sum) if the dependence is associative", "scan"),
}
WAITS = ("volatile", "cas", "acquire", "acquire_sleep", "libcudacxx")
PLACES = {"warp": "Same warp", "sm": "Same SM", "other_sms": "Other SMs"}
LINES = {"other": "another cache line", "same": "its cache line"}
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


def passing_a_token(evidence: Evidence) -> Answer | None:
    template = "contenders:{}/scheduling:independent/rows:{}/n:256"
    heights = inputs(template.format("blocks", "{}"), "rows", [1024, 4096, 16384, 65536])
    contest = Contest(evidence, {f"{rows} rows": axes for rows, axes in heights.items()})
    if not (best := contest.choose(TOKENS)):
        return None
    actions, snippets = [TOKENS[best].action], [TOKENS[best].snippet]
    if best == "scan" and (second := contest.choose(name for name in TOKENS if name != best)):
        actions.append(f"otherwise, {TOKENS[second].action}")
        snippets.append(TOKENS[second].snippet)
    claim = contest.compare(best, REST)
    hop = Contest(evidence, {"": template.format("blocks", 1)})
    fastest = stats.fastest(case for name in WAITS for case in hop.cases(name).values())
    figures = [stated(claim)]
    if fastest:
        figures.append(f"With one row, passing the token takes {evidence.figure(fastest)} at best.")
    chart = summaries.curves(
        contest,
        contest.headline(best, REST),
        [best, *TOKENS],
        "A matrix of 256 columns.",
        ("rows", "Rows"),
    )
    return Answer(sentence(*actions), figures, chart, snippets)


def spinning(evidence: Evidence) -> Answer | None:
    """Each place and cache line is judged by its worst share of spinning threads."""
    worst: dict[tuple[str, str], Pair] = {}
    asleep: dict[tuple[str, str], Pair] = {}
    for place, line in product(PLACES, LINES):
        template = f"place:{place}/line:{line}/spinning_percent:{{}}/n:1024"
        contest = Contest(evidence, inputs(template, "spinning_percent", [3, 25, 100]))
        for found, strategy in ((worst, "spin"), (asleep, "sleep")):
            if pairs := contest.pairs(strategy, "alone").values():
                found[place, line] = min(pairs, key=lambda pair: pair.speed)
    if not worst:
        return None
    place, line = where = min(worst, key=lambda each: worst[each].speed)
    harm, apart, sleep = worst[where], worst.get((place, "other")), asleep.get(where)
    slowdown = times(1 / harm.speed)
    if harm.lead >= 0:
        title = "Spinning threads do not slow the worker"
        figures = [
            f"Beside them it takes {span(1 / p.speed for p in worst.values())} its own time."
        ]
        return Answer("Spin as you like.", [f"{title}.", *figures], _spin_chart(title, worst))

    def helps(remedy: Pair | None) -> bool:
        return bool(remedy and Pair(remedy.subject, harm.subject).lead > 0)

    remedies = [
        "keep the polled flag out of the cache lines that other threads work on" * helps(apart),
        "sleep between polls" * helps(sleep),
    ]
    rest = [1 / pair.speed for each, pair in worst.items() if each != where]
    title = f"The worker takes {slowdown} as long if {_pollers(place)} {LINES[line]}"
    figures = [
        f"{title}.",
        f"With sleep between polls, that is {times(1 / sleep.speed)}." if sleep else "",
        f"Any other spinning makes it take at most {times(max(rest))} as long." if rest else "",
    ]
    advice = sentence(listing(remedies, ", and ") or "let as few threads spin as you can")
    return Answer(advice, figures, _spin_chart(title, worst), ["polite_wait"] * helps(sleep))


def _pollers(place: str) -> str:
    return {"warp": "its own warp polls", "sm": "its own SM polls", "other_sms": "other SMs poll"}[
        place
    ]


def _spin_chart(title: str, worst: dict[tuple[str, str], Pair]) -> Bars:
    def bar(line: str, pair: Pair) -> Bar:
        slowdown = 1 / pair.speed
        text = f"{three_digits(slowdown)}×" + " (tie)" * (pair.lead == 0)
        return Bar(f"polling {LINES[line]}", slowdown, text, "plain" if line == "same" else "other")

    groups = {
        heading: [bar(line, pair) for (at, line), pair in worst.items() if at == place]
        for place, heading in PLACES.items()
    }
    return Bars(
        title=title,
        caption="By where the spinning threads run, and which cache line they poll.",
        notes=[],
        groups={heading: some for heading, some in groups.items() if some},
        figure_title="The worker's time over its time alone, at worst",
    )


def queueing(evidence: Evidence) -> Answer | None:
    contest = Contest(evidence, SHAPES)
    if not (best := contest.choose(QUEUES)):
        return None
    claim, way = contest.compare(best, "relaunch", REST), QUEUES[best]
    chart = summaries.ratio_bars(contest, claim, "The cost of a launch depends on the host.")
    snippets = [way.snippet, "work_queue_run"] if way.snippet else []
    figures = [contest.report(best, "relaunch")]
    if any(pair.lead > 0 for pair in contest.pairs("own_flag", best).values()):
        figures.append(stated(contest.compare("own_flag", best)))
    return Answer(sentence(way.action), figures, chart, snippets)


QUESTIONS = (
    Question(
        topic="Tokens and scans",
        title="How should each step wait for the step before it?",
        setting="Each column of a matrix needs the column before it. A block can wait for a token "
        "that says so, but sums can also be regrouped so that nothing waits.",
        family="token",
        answer=passing_a_token,
        links={"Kernels": "kernels/token/columns.cuh"},
        synonyms="wavefront producer consumer busy wait prefix sum",
    ),
    Question(
        topic="Busy waiting",
        title="Does a busy wait slow the threads that are working?",
        setting="One thread, the worker, adds to a word in memory while others spin on a flag. "
        "They run in its warp, on its SM (streaming multiprocessor) or on the other SMs.",
        family="spinners",
        answer=spinning,
        links={"Kernel": "kernels/spinners/spinners.cuh"},
        synonyms="busy waiting spinlock polling nanosleep back-off false sharing",
    ),
    Question(
        topic="Work queues",
        title="Is a persistent work queue faster than launching again?",
        setting="Tasks create more tasks. The usual way launches one kernel per level of tasks. "
        "The 4 inputs are chains, a tree, and searches of two graphs.",
        family="queue",
        answer=queueing,
        links={"Kernel": "kernels/contend/work_queue.cuh", "Manual": "docs/library.md#work_queue"},
        synonyms="persistent threads work stealing breadth-first search BFS",
    ),
)
