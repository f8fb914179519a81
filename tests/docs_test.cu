// Runs the examples in docs/.
#include "adding-a-benchmark.cuh"
#include "families/faults.hpp"
#include "harness/cases.hpp"
#include "harness/cuda/gpu.hpp"
#include "library.cuh"
#include "library/buffer.cuh"

namespace contend::test {
namespace {

TEST(LibraryPage, ItsExampleCountsAndSelects) {
  const Buffer<unsigned> keys(std::vector<unsigned>{3, 900, 3, 700, 5000, 0});
  const Buffer<unsigned> counts(1000);
  const Buffer<unsigned> large(6);
  const Buffer<std::int64_t> large_count(1);
  ok(summarise(keys.data(), 6, counts.data(), large.data(), large_count.data(), nullptr));

  std::vector<unsigned> expected(1000);
  expected[0] = expected[700] = expected[900] = 1;
  expected[3] = 2;
  EXPECT_EQ(counts.to_host(), expected);
  EXPECT_EQ(large.to_host(0, large_count.at(0)), (std::vector<unsigned>{900, 700, 5000}));
}

TEST(AddingPage, ItsFamilyIsMeasuredAndRejectsItsFault) {
  using namespace bench;
  const std::vector<Case> cases = all_cases(Preset::full);
  ASSERT_FALSE(cases.empty());
  for (const Case& one : cases) {
    const auto workload = one.family->build(one.axes);
    EXPECT_GT(measure(*workload, one.strategy->prepare(*workload), gpu_stopwatch()).seconds, 0);
  }
  expect_checks_reject_faults(Processor::gpu, gpu_stopwatch());
}

}  // namespace
}  // namespace contend::test
