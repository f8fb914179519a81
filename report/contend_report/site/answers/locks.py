"""Questions about locks: why they hang, and which is fastest."""

from collections.abc import Mapping
from functools import partial

from ...grouping import grouped
from ...model import Case, Role
from ...plots.chart import Axis
from ...plots.styles import Look
from . import charts
from .answer import Answer, Cells, Question, Way, sentence
from .contests import PEER, REST, Contest, range_of
from .evidence import Evidence

THREADS = 256
COUNTER = f"contenders:{{}}/scheduling:{{}}/n:{THREADS}"
MUTEX = "contenders:threads/locks:{}/work:{}/memory:global/n:{}"
COUNTED = f"Updates that were counted, of {THREADS}"
NAIVE = "spin_then_work"
FIXES = {  # the simplest first
    "try_in_loop": Way("do the work inside the retry loop", "try_in_loop"),
    "lanes_in_turn": Way("let one thread of a warp contend at a time"),
    "warp_cohort": Way("let one thread lock for its whole warp"),
}
LOCKS = {
    "libcudacxx": Way("use `cuda::binary_semaphore`"),
    "try_in_loop": Way("do the work inside a spinlock's retry loop", "try_in_loop"),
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


@Question(
    topic="Hanging locks",
    title="Why does my spinlock hang?",
    setting="`while (atomicCAS(lock, 0, 1) != 0) {}` can deadlock where a warp's threads run in "
    "lock step, with one program counter. GPUs before Volta do; Contend reproduces that by "
    "compiling for `sm_60`. On any GPU, spinning on a plain load can hang too, and so can waiting "
    "for a block that has not started.",
    legend=f"{COUNTED}. The naive lock spins, and then works.",
    family="progress",
    synonyms="livelock freeze stuck spin lock mutex atomicExch busy wait forward progress",
    links=[
        "kernels/progress/counting.cuh",
        "kernels/mutex/locks.comp",
        "docs/why-does-my-lock-hang.md",
    ],
)
def hanging(evidence: Evidence) -> Answer | None:
    # A Vulkan driver cannot be asked for lock step, so there it has only its own scheduling.
    settings = {
        "scheduled as usual": evidence.outcomes(COUNTER.format("threads", "independent")),
        "in lock step": evidence.outcomes(COUNTER.format("threads", "lockstep")),
    }
    settings = {where: cases for where, cases in settings.items() if NAIVE in cases}
    safe = set(FIXES)
    for cases in settings.values():
        safe &= {name for name, case in cases.items() if not (case.gave_up or case.miscounted)}
    if not settings or not (fix := next((name for name in FIXES if name in safe), "")):
        return None
    cause = "The lock's holder cannot leave the spin loop before the rest of its warp does"
    if not any(cases[NAIVE].gave_up for cases in settings.values()):
        cause = "No lock hung here, but one that spins and then works can on other GPUs"
    cells = {f"Naive lock, {where}": _outcome(cases[NAIVE]) for where, cases in settings.items()}
    cells["With the fix"] = str(THREADS)
    if unfenced := evidence.outcomes(COUNTER.format("blocks", "independent")).get("no_fences"):
        cells["Without fences, between blocks"] = _outcome(unfenced)
    looks: Mapping[str, Look] = {fix: "library", NAIVE: "plain"}
    label = partial(evidence.family.label, role=Role.COMPETITOR)
    bars = (
        charts.bar(label(name), _counted(case), _outcome(case), looks.get(name, "other"), where)
        for where, cases in settings.items()
        for name in (NAIVE, *FIXES)
        if (case := cases.get(name))
    )
    caption = f"{THREADS} threads of one block each add 1 under the lock."
    chart = charts.bar_chart(caption, bars, Axis(COUNTED))
    return Answer(f"{cause}, so {FIXES[fix].action}.", cells, chart, [FIXES[fix].snippet])


def _outcome(case: Case) -> str:
    return f"{_counted(case)}, then hangs" if case.gave_up else str(_counted(case))


@Question(
    topic="Fast locks",
    title="Which lock is fastest?",
    setting="Each thread enters one critical section, which only adds to a counter. If a single "
    "atomic can do your job, it needs no lock at all.",
    legend="The speed of the recommended lock. A long section has 512 multiply-adds, with 4,096 "
    "threads on one lock. Several locks always have 32,768 threads.",
    family="mutex",
    synonyms="mutex spinlock semaphore ticket",
    links=[
        "kernels/mutex/locks.cuh",
        "kernels/contend/delegated_mutex.cuh",
        "kernels/mutex/locks.comp",
        "docs/library.md#locks-and-waiting",
    ],
)
def fastest_lock(evidence: Evidence) -> Answer | None:
    def contest_of(threads: int, locks: int) -> Contest:
        return Contest(evidence, {"": MUTEX.format(locks, 0, threads)})

    # Vulkan has only the smaller input.
    threads = next((n for n in (32768, 4096) if contest_of(n, 1).choose(LOCKS)), 0)
    hot = contest_of(threads, 1)
    if not (best := hot.choose(LOCKS)):
        return None
    busy = Contest(evidence, {"": MUTEX.format(1, 512, 4096)})
    cells: Cells = {
        "On 1 lock, over {}": range_of(hot.compare(best, PEER, REST)),
        "With long sections, over {}": range_of(busy.compare(best, PEER)),
    }
    # The winner on many idle locks can be several times slower on a few busy ones.
    wins = []
    for locks in (32, 1024):
        spread = contest_of(32768, locks)
        if many := spread.choose(LOCKS):
            wins.append((many, f"{locks:,}"))
            cells[f"On {locks:,} locks, over {{}}"] = range_of(spread.compare(many, PEER, REST))
    cells["Threads on 1 lock"] = f"{threads:,}"
    snippets = [LOCKS[name].snippet for name in (best, *dict(wins))]
    actions = [f"for one hot lock, {LOCKS[best].action}"] + [
        f"for {' or '.join(counts)} locks, {LOCKS[winner].action}"
        for winner, counts in grouped(wins).items()
    ]
    caption = f"{threads:,} threads on one lock."
    chart = charts.bars(hot, [best, *LOCKS, "cas", "exchange"], caption, PEER)
    return Answer(sentence(*actions), cells, chart, snippets)
