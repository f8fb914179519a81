"""Questions about locks: why they hang, and which is fastest."""

from collections.abc import Mapping

from ..charts.kinds import Bar, Bars, Look
from ..grouping import grouped
from ..model import Case, Role
from ..text import listing
from . import summaries
from .answers import Answer, Question, Way
from .contests import PEER, REST, Contest
from .evidence import Evidence
from .phrases import capitalised, sentence

THREADS = 256
COUNTER = f"contenders:{{}}/scheduling:{{}}/n:{THREADS}"
MUTEX = "contenders:threads/locks:{}/work:{}/memory:global/n:{}"
NAIVE = "spin_then_work"
FIXES = {  # the simplest first
    "try_in_loop": Way("do the work inside the retry loop", "try_in_loop"),
    "lanes_in_turn": Way("let one thread of a warp contend at a time"),
    "warp_cohort": Way("let one thread lock for its whole warp"),
}
LOCKS = {
    "libcudacxx": Way("use `cuda::binary_semaphore`"),
    "try_in_loop": Way("do the work inside a spinlock's retry loop", "exchange_in_loop"),
    "libcudacxx_try": Way("retry `cuda::binary_semaphore::try_acquire`", "try_acquire"),
    "fenced_in_loop": Way("do the work inside a spinlock's retry loop, between two fences"),
    "tuned_plain": Way("use `contend::mutex`"),
    "tuned_fair": Way("use `contend::fair_mutex`", "fair_mutex"),
    "tuned": Way("use `contend::mutex::with_lock`", "with_lock"),
    "ticket": Way("use a ticket lock"),
    "mcs": Way("use an MCS queue lock"),
    "lanes_in_turn": FIXES["lanes_in_turn"],
    "warp_cohort": FIXES["warp_cohort"],
    "block_cohort": Way("let one thread lock for its whole block"),
    "tuned_block": Way("use `contend::mutex::with_lock` for a whole block"),
    "tuned_delegated": Way("use `contend::delegated_mutex`", "delegated_mutex"),
}


def _counted(case: Case) -> int:
    return THREADS - (case.lost_updates or 0)


def _went_wrong(case: Case) -> bool:
    return case.gave_up or case.miscounted


def hanging(evidence: Evidence) -> Answer | None:
    # A Vulkan driver cannot be asked for lock step, so there it has only its own scheduling.
    native = (
        "under Vulkan" if evidence.run.backend == "vulkan" else "with independent thread scheduling"
    )
    settings = {
        native: evidence.outcomes(COUNTER.format("threads", "independent")),
        "when a warp runs in lock step": evidence.outcomes(COUNTER.format("threads", "lockstep")),
    }
    settings = {where: cases for where, cases in settings.items() if NAIVE in cases}
    hung = [where for where, cases in settings.items() if cases[NAIVE].gave_up]
    fixes = (
        name
        for name in FIXES
        if all(name in cases and not _went_wrong(cases[name]) for cases in settings.values())
    )
    if not settings or not (fix := next(fixes, "")):
        return None
    cause = "The lock's holder cannot leave the spin loop before the rest of its warp does"
    if not hung:
        cause = "No lock hung here, but one that spins and then works can on other GPUs"
    outcomes = [
        f"lets {_counted(cases[NAIVE])} of {THREADS} threads through {where}"
        if where in hung
        else f"finishes {where}"
        for where, cases in settings.items()
    ]
    figures = [
        sentence(f"{evidence.name(NAIVE)} {listing(outcomes, ', and ')}"),
        sentence(f"{evidence.name(fix)} lets all through"),
    ]
    unfenced = evidence.outcomes(COUNTER.format("blocks", "independent")).get("no_fences")
    if unfenced and unfenced.miscounted:
        lost = f"{unfenced.lost_updates} of {THREADS} updates"
        figures.append(f"Without its fences, a lock between blocks loses {lost}.")
    chart = _hang_chart(evidence, settings, fix, hung)
    return Answer(f"{cause}, so {FIXES[fix].action}.", figures, chart, [FIXES[fix].snippet])


def _hang_chart(
    evidence: Evidence, settings: Mapping[str, Mapping[str, Case]], fix: str, hung: list[str]
) -> Bars:
    looks: Mapping[str, Look] = {fix: "advised", NAIVE: "plain"}

    def bar(case: Case) -> Bar:
        label = evidence.family.label(case.strategy, Role.COMPETITOR)
        text = f"{_counted(case)}" + ", then hangs" * case.gave_up
        return Bar(label, _counted(case), text, looks.get(case.strategy, "other"))

    return Bars(
        title=f"Spinning and then working hangs {listing(hung, ' and ')}"
        if hung
        else "Spinning and then working finished on this GPU",
        caption=f"{THREADS} threads of one block each add 1 under the lock.",
        notes=[],
        groups={
            capitalised(where): [bar(cases[n]) for n in (NAIVE, *FIXES) if n in cases]
            for where, cases in settings.items()
        },
        figure_title=f"Threads that got through, of {THREADS}",
    )


def fastest_lock(evidence: Evidence) -> Answer | None:
    def contest_of(threads: int, locks: int) -> Contest:
        return Contest(evidence, {"": MUTEX.format(locks, 0, threads)})

    # Vulkan has only the smaller input.
    threads = next((n for n in (32768, 4096) if contest_of(n, 1).choose(LOCKS)), 0)
    hot = contest_of(threads, 1)
    if not (best := hot.choose(LOCKS)):
        return None
    snippets = [LOCKS[best].snippet]
    figures = [
        hot.report(best, PEER, f"with {threads:,} threads on one lock,"),
    ]
    busy = Contest(evidence, {"": MUTEX.format(1, 512, 4096)}).compare(best, PEER)
    if busy:
        figures.append(
            f"With 4,096 threads and 512 multiply-adds per section, it {busy.predicate}."
        )
    # The winner on many idle locks can be several times slower on a few busy ones.
    wins = []
    for locks, base in ((32, PEER), (1024, "tuned")):
        spread = contest_of(32768, locks)
        if many := spread.choose(LOCKS):
            wins.append((many, f"{locks:,}"))
            snippets.append(LOCKS[many].snippet)
            figures.append(spread.report(many, base, f"with 32,768 threads on {locks:,} locks,"))
    actions = [f"for one hot lock, {LOCKS[best].action}"] + [
        f"for {' or '.join(counts)} locks, {LOCKS[winner].action}"
        for winner, counts in grouped(wins).items()
    ]
    title, caption = hot.headline(best, PEER, REST), f"{threads:,} threads on one lock."
    chart = summaries.ladder(hot, title, [best, *LOCKS, "cas", "exchange"], PEER, caption)
    return Answer(sentence(*actions), figures, chart, snippets)


HANGS = Question(
    topic="Hanging locks",
    title="Why does my spinlock hang?",
    setting="`while (atomicCAS(lock, 0, 1) != 0) {}` can deadlock where a warp's threads run in "
    "lock step, with one program counter. GPUs before Volta do; Contend reproduces that by "
    "compiling for `sm_60`. On any GPU, spinning on a plain load can hang too, and so can "
    "waiting for a block that has not started.",
    family="progress",
    answer=hanging,
    shader="kernels/mutex/locks.comp",
    links={
        "Kernels": "kernels/progress/counting.cuh",
        "Why does my lock hang?": "docs/why-does-my-lock-hang.md",
    },
    synonyms="livelock freeze stuck spin lock mutex atomicExch busy wait forward progress",
)
FASTEST = Question(
    topic="Fast locks",
    title="Which lock is fastest?",
    setting="Each thread enters one critical section, which only adds to a counter. "
    "If a single atomic can do your job, it needs no lock at all.",
    family="mutex",
    answer=fastest_lock,
    shader="kernels/mutex/locks.comp",
    links={
        "Textbook locks": "kernels/mutex/locks.cuh",
        "Delegation": "kernels/contend/delegated_mutex.cuh",
        "Manual": "docs/library.md#locks-and-waiting",
    },
    synonyms="mutex spinlock semaphore ticket",
)
