// What the `mutex` family asks and measures, on CUDA and on Vulkan.
#pragma once

#include "common/index.cuh"
#include "harness/family.hpp"

namespace contend::bench::mutex_family {

constexpr Question kQuestion{
    .family = "mutex",
    .text = "What does a critical section cost as more threads contend for its lock?",
    .unit = "ns",
    .item = "section"};

constexpr const char* kOneLockAWarp = "All lanes of a warp must take the same lock.";

inline const Strategy kExchange{
    .name = "exchange",
    .about = "A spinlock that retries an atomic exchange with acquire order",
    .title = "exchange spinlock"};
inline const Strategy kTicket{
    .name = "ticket",
    .about = "A ticket lock in which a waiter sleeps longer the further back it is in the queue",
    .title = "ticket lock"};
inline const Strategy kTryInLoop{
    .name = "try_in_loop",
    .about = "A spinlock with the critical section inside the retry loop",
    .title = "work inside the loop"};
inline const Strategy kLanesInTurn{.name = "lanes_in_turn",
                                   .about = "One lane of a warp contends at a time",
                                   .title = "lanes in turn"};
inline const Strategy kWarpCohort{.name = "warp_cohort",
                                  .about = "Takes the lock once per warp, for all of its lanes",
                                  .caveat = kOneLockAWarp,
                                  .title = "one lock per warp"};
inline const Strategy kRelaxed{.name = "relaxed",
                               .about =
                                   "An incorrect lock that uses only relaxed memory order, the "
                                   "only order in older versions of Metal",
                               .title = "lock without fences"};
inline const Strategy kGlobal =
    as_plain({.name = "global",
              .about = "One atomic add in place of the lock and the critical section",
              .role = Role::reference,
              .title = "atomicAdd, no lock"});

inline Inputs inputs(const Axis& contenders, i64 n, const Axis& locks = {"locks", {1}},
                     const Axis& work = {"work", {0}},
                     const Axis& memory = {"memory", {"global"}}) {
  return cross({contenders, locks, work, memory, {"n", {n}}});
}

inline const Axis kThreads{"contenders", {"threads"}};
inline const Axis kFewer{"contenders", {"one", "blocks", "warps"}};
inline const Axis kAllContenders{"contenders", {"one", "blocks", "warps", "threads"}};
inline const Axis kOneLock{"locks", {1}};
inline const Axis kNoWork{"work", {0}};

inline const Sweep kByLocks{
    .title = "By the number of locks",
    .inputs = inputs(kThreads, 32768, {"locks", {1, 32, 1024, 32768, 1 << 20}}),
    .strategies = {"ticket", "libcudacxx", "tuned", "tuned_plain", "tuned_fair"},
    .along = "locks"};

inline Sweep by_work(const char* title, const Axis& work) {
  return {.title = title,
          .inputs = inputs({"contenders", {"blocks", "threads"}}, 4096, kOneLock, work),
          .strategies = {"ticket", "libcudacxx", "libcudacxx_try", "tuned", "tuned_delegated"},
          .along = "work"};
}

inline std::vector<Sweep> cuda_sweeps() {
  return {
      {.title = "One lock, with every thread contending",
       .preset = Preset::quick,
       .inputs = inputs(kThreads, 32768),
       .strategies = {"ticket", "libcudacxx", "tuned", "tuned_plain", "tuned_fair", "tuned_block",
                      "tuned_delegated", "global"}},
      {.title = "One lock, with a single thread, one thread per block or one per warp",
       .preset = Preset::quick,
       .inputs = inputs(kFewer, 8192),
       .strategies = {"cas", "ticket", "libcudacxx", "libcudacxx_try", "tuned", "tuned_plain",
                      "tuned_fair", "tuned_delegated", "global"}},
      {.title = "The classic locks",
       .inputs = inputs(kAllContenders, 4096),
       .strategies = {"exchange", "cas", "test_first", "back_off", "ticket", "mcs", "try_in_loop",
                      "relaxed", "libcudacxx", "libcudacxx_try", "tuned"}},
      {.title = "Locking per thread, per warp and per block, with every thread contending",
       .inputs = inputs(kThreads, 32768),
       .strategies = {"lanes_in_turn", "warp_cohort", "block_cohort", "libcudacxx"}},
      {.title = "The plain compare-and-swap lock, with every thread contending",
       .preset = Preset::full,
       .inputs = inputs(kThreads, 32768),
       .strategies = {"cas", "libcudacxx"}},
      by_work("With a short and a long critical section", {"work", {0, 512}}),
      by_work("By the work in the critical section", {"work", {0, 16, 128, 512}})
          .with_preset(Preset::full),
      {.title = "Many locks, picked at random",
       .preset = Preset::quick,
       .inputs = inputs(kThreads, 1 << 20, {"locks", {1024, 1 << 20}}, {"work", {0, 128}}),
       .strategies = {"ticket", "try_in_loop", "libcudacxx", "libcudacxx_try", "tuned",
                      "tuned_plain", "tuned_fair", "global"}},
      kByLocks,
      {.title = "cuda::binary_semaphore with acquire and with try_acquire, by the number of locks",
       .inputs = inputs(kThreads, 32768, {"locks", {32, 1024, 32768, 1 << 20}}),
       .strategies = {"try_in_loop", "libcudacxx", "libcudacxx_try", "tuned"},
       .along = "locks"},
      {.title = "One lock in shared memory, within one block",
       .inputs = inputs({"contenders", {"one", "warps", "threads"}}, 4096, kOneLock, kNoWork,
                        {"memory", {"shared"}}),
       .strategies = {"exchange", "ticket", "try_in_loop", "libcudacxx", "libcudacxx_try", "tuned",
                      "tuned_plain", "tuned_fair"}},
      {.title = "Locks in shared memory, by their number and the work in the critical section",
       .inputs = inputs(kThreads, 4096, {"locks", {1, 16, 256, 1024}}, {"work", {0, 64}},
                        {"memory", {"shared"}}),
       .strategies = {"try_in_loop", "libcudacxx", "libcudacxx_try", "tuned"},
       .along = "locks"}};
}

inline std::vector<Sweep> vulkan_sweeps() {
  return {{.title = "One lock",
           .preset = Preset::quick,
           .inputs = inputs(kAllContenders, 4096),
           .strategies = {"exchange", "cas", "try_in_loop", "fenced_in_loop", "ticket", "relaxed",
                          "global"}},
          {.title = "Locks in which the lanes of a warp cooperate",
           .preset = Preset::quick,
           .inputs = inputs(kThreads, 4096),
           .strategies = {"try_in_loop", "lanes_in_turn", "warp_cohort"}},
          kByLocks.with_preset(Preset::quick)
              .limited_to({"locks", {32, 1024, 32768}})
              .with_strategies({"try_in_loop", "fenced_in_loop", "ticket"})};
}

}  // namespace contend::bench::mutex_family
