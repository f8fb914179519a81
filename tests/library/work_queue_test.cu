#include "contend/work_queue.cuh"

#include <numeric>
#include <random>
#include <set>

#include "library/buffer.cuh"

namespace contend::test {
namespace {

using Queue = work_queue<unsigned>;

// Task t's children are first_child[t] to first_child[t + 1] - 1.
struct Visit {
  const unsigned* first_child;
  unsigned* letters;  // plain data that a parent leaves for each child
  unsigned* runs;
  unsigned* blocks;
  unsigned slow_task;

  __device__ void operator()(unsigned task, const Queue& queue) const {
    for (int nap = 0; task == slow_task && nap < 200; ++nap) __nanosleep(10'000);
    atomicAdd(runs + task, task < first_child[0] || letters[task] == ~task ? 1U : 100U);
    blocks[task] = blockIdx.x;
    for (unsigned child = first_child[task]; child < first_child[task + 1]; ++child) {
      letters[child] = ~child;
      queue.push(child);
    }
  }
};

struct Outcome {
  queue_status status;
  std::vector<unsigned> runs;
  std::vector<unsigned> blocks;
};

template <class Children>
Outcome run_forest(unsigned roots, unsigned size, std::int64_t batches, Children children_of,
                   unsigned slow_task = ~0U) {
  std::vector<unsigned> first_child{roots};
  for (unsigned task = 0; task < size; ++task) {
    // A task has at least one child where the forest would otherwise die out.
    first_child.push_back(
        std::min(size, std::max(first_child.back() + children_of(task), task + 2)));
  }
  std::vector<unsigned> seeds(roots);
  std::iota(seeds.begin(), seeds.end(), 0);
  const Buffer<unsigned> device_seeds(seeds);
  const Buffer<unsigned> links(first_child);
  const Buffer<unsigned> letters(size);
  const Buffer<unsigned> runs(size);
  const Buffer<unsigned> blocks(size);
  const Buffer<queue_status> status(1);
  runs.clear();
  call_with_temp([&](void* temp, std::size_t& bytes) {
    return Queue::run(temp, bytes, device_seeds.data(), roots, batches, status.data(),
                      Visit{links.data(), letters.data(), runs.data(), blocks.data(), slow_task});
  });
  return {status.at(0), runs.to_host(), blocks.to_host()};
}

void expect_each_ran_once(const Outcome& outcome) {
  EXPECT_EQ(outcome.status, queue_status::done);
  EXPECT_TRUE(same(outcome.runs, std::vector<unsigned>(outcome.runs.size(), 1)));
}

TEST(WorkQueue, RunsEveryTaskOnceAfterItsParent) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const unsigned roots[] = {1, 33, 1000, 300'000};
    const unsigned size = roots[seed % 4] + random() % 100'000;
    // Now and then a task has more children than a warp's pile holds.
    expect_each_ran_once(run_forest(roots[seed % 4], size, size + 8, [&](unsigned) -> unsigned {
      return random() % 5000 == 0 ? random() % 2000 : random() % (4 + seed % 3);
    }));
  }
}

TEST(WorkQueue, ASmallRingIsReusedLapAfterLap) {
  // Each task of a chain spawns 96 leaves. Idle workers take them at once, so few ever wait.
  expect_each_ran_once(run_forest(
      1, 97 * 500, 8, [](unsigned task) { return task % 97 == 0 ? 97U : 0U; }, 0));
}

TEST(WorkQueue, WorkersStayWhileARunningTaskMayStillSpawn) {
  const Outcome outcome = run_forest(
      1, 200'000, 200'000, [](unsigned) { return 4U; }, 0);
  expect_each_ran_once(outcome);
  EXPECT_GT(std::set<unsigned>(outcome.blocks.begin(), outcome.blocks.end()).size(), 8U);
}

TEST(WorkQueue, AFullQueueIsAnErrorAndNoTaskRunsTwice) {
  const Outcome outcome = run_forest(1 << 19, 1 << 22, 8, [](unsigned) { return 8U; });
  EXPECT_EQ(outcome.status, queue_status::full);
  EXPECT_EQ(*std::max_element(outcome.runs.begin(), outcome.runs.end()), 1U);
}

TEST(WorkQueue, NoSeedsIsDoneAtOnce) {
  EXPECT_EQ(run_forest(0, 0, 8, [](unsigned) { return 0U; }).status, queue_status::done);
}

TEST(WorkQueue, TooFewBatchesIsAnError) {
  std::size_t bytes = 0;
  EXPECT_EQ(Queue::run(nullptr, bytes, nullptr, 0, 7, nullptr, Visit{}), cudaErrorInvalidValue);
}

}  // namespace
}  // namespace contend::test
