// The strategies of the `mutex` family on CUDA.
#include "mutex/input.cuh"

#include "mutex/cohorts.cuh"
#include "mutex/family.hpp"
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

constexpr const char* kAsFunction =
    "The critical section must be passed as a function, which the semaphore does not require.";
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
        asking(
            kQuestion,
            {.peer = "libcudacxx",
             .figures =
                 {{"wait_spread",
                   "Fairness: the standard deviation of the waiting times, divided by their mean"},
                  {"longest_wait", "Fairness: the longest waiting time, divided by the mean"}},
             .peer_calls = {"libcudacxx", "libcudacxx_try"},
             .peer_title = "the semaphore's best call"}))
        .strategy(kExchange, with<Plainly<ExchangeLock<>>, Plainly<ExchangeLock<kBlock>>>)
        .strategy({.name = "cas",
                   .about = "A spinlock that retries atomicCAS, with __threadfence before and "
                            "after the critical section",
                   .title = "atomicCAS spinlock"},
                  spinning_on_cas)
        .strategy({.name = "test_first",
                   .about = "Test-and-test-and-set: polls with loads until the lock looks free, "
                            "and then tries to take it",
                   .title = "test-and-test-and-set"},
                  with<Plainly<TestFirstLock>>)
        .strategy({.name = "back_off",
                   .about = "A spinlock that retries an atomic exchange, with exponential back-off",
                   .title = "spinlock with back-off"},
                  with<Plainly<BackOffLock>>)
        .strategy(kTicket, with<TicketLock<>, TicketLock<kBlock>>)
        .strategy({.name = "mcs", .about = "The MCS queue lock", .title = "MCS lock"},
                  with<QueueLock>)
        .strategy(kTryInLoop, with<TryInLoop<>, TryInLoop<kBlock>>)
        .strategy(kLanesInTurn, with<LanesInTurn>)
        .strategy(kWarpCohort, with<WarpCohort>)
        .strategy({.name = "block_cohort",
                   .about = "Takes the lock once per block, for all of its threads",
                   .caveat = kWholeBlock,
                   .title = "one lock per block"},
                  with<BlockCohort>)
        .strategy(kRelaxed, relaxed_only)
        .strategy({.name = "libcudacxx",
                   .about = "cuda::binary_semaphore, at the narrowest correct scope",
                   .title = "cuda::binary_semaphore"},
                  with<Plainly<SemaphoreLock<>>, Plainly<SemaphoreLock<kBlock>>>)
        .strategy({.name = "libcudacxx_try",
                   .about = "cuda::binary_semaphore, with try_acquire and the critical section "
                            "inside a retry loop",
                   .title = "semaphore's try_acquire"},
                  with<TrySemaphore<>, TrySemaphore<kBlock>>)
        .strategy(
            as_tuned(
                {.name = "tuned",
                 .about = "Lanes of a warp that want the same lock take it once, and run in turn",
                 .caveat = kAsFunction,
                 .title = "contend::mutex::with_lock"}),
            with<TunedLock<>, TunedLock<kBlock>>)
        .strategy(as_tuned({.name = "tuned_plain",
                            .about = "contend::mutex, with lock() and unlock()",
                            .title = "contend::mutex::lock"}),
                  with<Plainly<TunedLock<>>, Plainly<TunedLock<kBlock>>>)
        .strategy(as_tuned({.name = "tuned_fair",
                            .about = "contend::fair_mutex: first come, first served",
                            .title = "contend::fair_mutex"}),
                  with<Plainly<FairLock<>>, Plainly<FairLock<kBlock>>>)
        .strategy(as_tuned({.name = "tuned_block",
                            .about = "contend::mutex::with_lock for a whole block",
                            .caveat = kWholeBlock,
                            .title = "with_lock(whole_block)"}),
                  with<TunedBlockLock>)
        .strategy(
            as_tuned(
                {.name = "tuned_delegated",
                 .about =
                     "The thread that holds the lock runs the waiting threads' critical sections",
                 .caveat = "The critical section must be passed as a function, and may "
                           "run on another thread.",
                 .title = "contend::delegated_mutex"}),
            with<DelegatedLock>)
        .strategy(kGlobal, one_atomic)
        .settable({{"contenders"},
                   {"locks", 1, 1 << 24, 1024},
                   {"work", 0, 1 << 16},
                   {"memory"},
                   {"n", 256, 1 << 24, 1024}},
                  refusal)
        .fault("skips_one_section", skip_one_section)
        .sweeps(cuda_sweeps());

}  // namespace
}  // namespace contend::bench::mutex_family
