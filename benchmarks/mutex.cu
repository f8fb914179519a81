// What does a critical section cost as more threads contend for its lock?
#include "workloads/mutex.cuh"

#include "harness/family.hpp"
#include "mutex/cohorts.cuh"
#include "mutex/libraries.cuh"

namespace contend::bench::mutex_family {
namespace {

constexpr auto kBlock = cuda::thread_scope_block;

// `InShared` is the same lock at block scope, for those that also run in shared memory.
template <class Lock, class InShared = void>
Launch with(Mutex& w) {
  if constexpr (!std::is_void_v<InShared>) {
    if (w.in_shared && w.sections.locks <= kMostSharedLocks) {
      return w.running(w.sections.work > 0 ? run_sections_in_shared<true, InShared>
                                           : run_sections_in_shared<false, InShared>);
    }
  }
  if (w.in_shared) throw std::logic_error("this lock has no form for shared memory");
  return w.running(w.sections.work > 0 ? run_sections<true, Lock> : run_sections<false, Lock>);
}

// Each release waits behind the failed attempts, so the cost of a critical section grows with the
// number of spinning threads.
constexpr i64 kMostSpinning = 8192;

Launch spinning_on_cas(Mutex& w) {
  using Lock = Plainly<FencedCasLock>;
  const bool every_thread = w.contenders > w.grid.blocks && w.sections.thread_stride == 1;
  const bool is_long =
      every_thread && w.items / w.cells.size() > kMostSpinning && w.sections.work == 0;
  return is_long ? w.resuming<Lock>() : with<Lock>(w);
}

Launch relaxed_only(Mutex& w) {
  Launch launch = with<Plainly<RelaxedLock>>(w);
  launch.verify = [&w] { return demonstration(w.sections_counted(), w.items, w.guard.gave_up()); };
  return launch;
}

// The yardstick: the cost when one atomic replaces the lock and the critical section. `zero` hides
// from the compiler that a warp's lanes share an address, so that it does not merge their adds.
__global__ void count_atomically(Cell* cells, Sections sections) {
  if (threadIdx.x % sections.thread_stride != 0) return;
  for (u32 i = sections.contender(); i < sections.n; i += sections.contenders()) {
    atomicAdd(&cells[sections.lock_of(i) + (i & sections.zero)].count, 1U);
  }
}

Launch one_atomic(Mutex& w) {
  return {.run = [&w] { launch(count_atomically, w.grid, w.cells.data(), w.sections); },
          .verify = [&w] { return w.check_cells(false); }};
}

Launch skip_one_section(Mutex& w) {
  --w.sections.n;
  return with<TunedLock<>, TunedLock<kBlock>>(w);
}

Inputs inputs(Axis contenders, i64 n, Axis locks = {"locks", {1}}, Axis work = {"work", {0}},
              Axis memory = {"memory", {"global"}}) {
  return cross({contenders, locks, work, memory, {"n", {n}}});
}

const Axis kThreads{"contenders", {"threads"}};
const Axis kFewer{"contenders", {"one", "blocks", "warps"}};
const Axis kOneLock{"locks", {1}};
const Axis kNoWork{"work", {0}};

constexpr const char* kAsFunction =
    "The critical section must be passed as a function, which the semaphore does not require.";
constexpr const char* kOneLockAWarp = "All lanes of a warp must take the same lock.";
constexpr const char* kWholeBlock =
    "The critical section must be passed as a function, by all threads of a block together.";

bool is_one_of(const std::string& name, std::initializer_list<const char*> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

std::string refusal(const std::string& strategy, const Axes& axes) {
  const i64 n = axes.number("n");
  const i64 locks = axes.number("locks");
  const bool whole_block = is_one_of(strategy, {"block_cohort", "tuned_block"});
  if (whole_block && (!axes.is("contenders", "threads") || n % 256 != 0))
    return "it needs every thread of a block, so contenders must be threads and n a multiple of "
           "256";
  if (locks > 1 && (whole_block || is_one_of(strategy, {"warp_cohort", "tuned_delegated"})))
    return "it is measured with one lock";
  if (axes.is("memory", "shared")) {
    if (axes.is("contenders", "blocks"))
      return "shared memory has only one block to contend for it";
    if (locks > kMostSharedLocks) return "shared memory holds at most 1,024 locks";
    if (!is_one_of(strategy, {"exchange", "ticket", "try_in_loop", "libcudacxx", "libcudacxx_try",
                              "tuned", "tuned_plain", "tuned_fair"}))
      return "it has no version for shared memory";
  }
  const bool spins = is_one_of(strategy, {"exchange", "cas", "test_first", "back_off", "relaxed",
                                          "try_in_loop", "libcudacxx_try"});
  if (spins && axes.is("contenders", "threads") && !axes.is("memory", "shared") &&
      n / locks > kMostSpinning)
    return "so many threads spinning on one lock would take too long";
  // Estimates the time in steps of `work`. Handing over a lock costs about 256 steps, and the limit
  // is about one second.
  const i64 at_once = axes.is("contenders", "one") ? 1 : std::min<i64>(locks, 128);
  if (n * (axes.number("work") + 256) / at_once > 1 << 27)
    return "so many critical sections, one after another, would take too long";
  return {};
}

const auto declared =
    Declare<Mutex>(
        {.name = "mutex",
         .question = "What does a critical section cost as more threads contend for its lock?",
         .unit = "ns",
         .item = "section",
         .peer = "libcudacxx",
         .figures =
             {{"wait_spread",
               "Fairness: the standard deviation of the waiting times, divided by their mean"},
              {"longest_wait", "Fairness: the longest waiting time, divided by the mean"}},
         .peer_calls = {"libcudacxx", "libcudacxx_try"}})
        .strategy({"exchange", "A spinlock that retries an atomic exchange with acquire order"},
                  with<Plainly<ExchangeLock<>>, Plainly<ExchangeLock<kBlock>>>)
        .strategy({"cas",
                   "A spinlock that retries atomicCAS, with __threadfence before and after the "
                   "critical section"},
                  spinning_on_cas)
        .strategy({"test_first",
                   "Test-and-test-and-set: polls with loads until the lock looks free, and then "
                   "tries to take it"},
                  with<Plainly<TestFirstLock>>)
        .strategy(
            {"back_off", "A spinlock that retries an atomic exchange, with exponential back-off"},
            with<Plainly<BackOffLock>>)
        .strategy(
            {"ticket",
             "A ticket lock in which a waiter sleeps longer the further back it is in the queue"},
            with<TicketLock<>, TicketLock<kBlock>>)
        .strategy({"mcs", "The MCS queue lock"}, with<QueueLock>)
        .strategy({"try_in_loop", "A spinlock with the critical section inside the retry loop"},
                  with<TryInLoop<>, TryInLoop<kBlock>>)
        .strategy({"lanes_in_turn", "One lane of a warp contends at a time"}, with<LanesInTurn>)
        .strategy({"warp_cohort", "Takes the lock once per warp, for all of its lanes",
                   Role::contender, kOneLockAWarp},
                  with<WarpCohort>)
        .strategy({"block_cohort", "Takes the lock once per block, for all of its threads",
                   Role::contender, kWholeBlock},
                  with<BlockCohort>)
        .strategy({"relaxed",
                   "An incorrect lock that uses only relaxed memory order, the only order in older "
                   "versions of Metal"},
                  relaxed_only)
        .strategy({"libcudacxx", "cuda::binary_semaphore, at the narrowest correct scope"},
                  with<Plainly<SemaphoreLock<>>, Plainly<SemaphoreLock<kBlock>>>)
        .strategy({"libcudacxx_try",
                   "cuda::binary_semaphore, with try_acquire and the critical section inside a "
                   "retry loop"},
                  with<TrySemaphore<>, TrySemaphore<kBlock>>)
        .strategy(as_tuned({"tuned", "contend::mutex::with_lock", Role::contender, kAsFunction}),
                  with<TunedLock<>, TunedLock<kBlock>>)
        .strategy(as_tuned({"tuned_plain", "contend::mutex, with lock() and unlock()"}),
                  with<Plainly<TunedLock<>>, Plainly<TunedLock<kBlock>>>)
        .strategy(as_tuned({"tuned_fair", "contend::fair_mutex: first come, first served"}),
                  with<Plainly<FairLock<>>, Plainly<FairLock<kBlock>>>)
        .strategy(as_tuned({"tuned_block", "contend::mutex::with_lock for a whole block",
                            Role::contender, kWholeBlock}),
                  with<TunedBlockLock>)
        .strategy(as_tuned({"tuned_delegated", "contend::delegated_mutex", Role::contender,
                            "The critical section must be passed as a function, and may run on "
                            "another thread."}),
                  with<DelegatedLock>)
        .strategy(
            as_plain({"global", "One atomic add in place of the lock and the critical section",
                      Role::reference}),
            one_atomic)
        .settable({{"contenders"},
                   {"locks", 1, 1 << 24, 1024},
                   {"work", 0, 1 << 16},
                   {"memory"},
                   {"n", 256, 1 << 24, 1024}},
                  refusal)
        .fault("skips_one_section", skip_one_section)
        .sweep({"One lock, with every thread contending",
                Preset::quick,
                inputs(kThreads, 32768),
                {"ticket", "libcudacxx", "tuned", "tuned_plain", "tuned_fair", "tuned_block",
                 "tuned_delegated", "global"}})
        .sweep({"One lock, with a single thread, one thread per block or one per warp",
                Preset::quick,
                inputs(kFewer, 8192),
                {"cas", "ticket", "libcudacxx", "libcudacxx_try", "tuned", "tuned_plain",
                 "tuned_fair", "tuned_delegated", "global"}})
        .sweep({"The classic locks",
                Preset::standard,
                inputs({"contenders", {"one", "blocks", "warps", "threads"}}, 4096),
                {"exchange", "cas", "test_first", "back_off", "ticket", "mcs", "try_in_loop",
                 "relaxed", "libcudacxx", "libcudacxx_try", "tuned"}})
        .sweep({"Locking per thread, per warp and per block, with every thread contending",
                Preset::standard,
                inputs(kThreads, 32768),
                {"cas", "lanes_in_turn", "warp_cohort", "block_cohort", "libcudacxx"}})
        .sweep({"By the work in the critical section",
                Preset::standard,
                inputs({"contenders", {"blocks", "threads"}}, 4096, kOneLock,
                       {"work", {0, 16, 128, 512}}),
                {"ticket", "libcudacxx", "libcudacxx_try", "tuned", "tuned_delegated"},
                "work"})
        .sweep({"Many locks, picked at random",
                Preset::quick,
                inputs(kThreads, 1 << 20, {"locks", {1024, 1 << 20}}, {"work", {0, 128}}),
                {"ticket", "try_in_loop", "libcudacxx", "libcudacxx_try", "tuned", "tuned_plain",
                 "tuned_fair", "global"}})
        .sweep({"By the number of locks",
                Preset::standard,
                inputs(kThreads, 32768, {"locks", {1, 32, 1024, 32768, 1 << 20}}),
                {"ticket", "libcudacxx", "tuned", "tuned_plain", "tuned_fair"},
                "locks"})
        .sweep({"cuda::binary_semaphore with acquire and with try_acquire, by the number of locks",
                Preset::standard,
                inputs(kThreads, 32768, {"locks", {32, 1024, 32768, 1 << 20}}),
                {"try_in_loop", "libcudacxx", "libcudacxx_try", "tuned"},
                "locks"})
        .sweep({"One lock in shared memory, within one block",
                Preset::standard,
                inputs({"contenders", {"one", "warps", "threads"}}, 4096, kOneLock, kNoWork,
                       {"memory", {"shared"}}),
                {"exchange", "ticket", "try_in_loop", "libcudacxx", "libcudacxx_try", "tuned",
                 "tuned_plain", "tuned_fair"}})
        .sweep({"Locks in shared memory, by their number and the work in the critical section",
                Preset::standard,
                inputs(kThreads, 4096, {"locks", {1, 16, 256, 1024}}, {"work", {0, 64}},
                       {"memory", {"shared"}}),
                {"try_in_loop", "libcudacxx", "libcudacxx_try", "tuned"},
                "locks"});

}  // namespace
}  // namespace contend::bench::mutex_family
