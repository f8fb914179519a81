// A program to profile: it launches one case of the suite a few times, and checks each answer.
#include <cstdio>

#include "harness/backend.hpp"
#include "harness/cases.hpp"
#include "harness/cuda/pieces.hpp"

int main(int argc, char** argv) try {
  using namespace contend::bench;
  if (argc != 2) throw std::invalid_argument("usage: one_case NAME");
  const Case one = parse_case(argv[1]);
  Backend& backend = *backend_for(Processor::gpu);
  backend.use(0, 0);
  launch_limits = {.piece_seconds = 10, .whole_seconds = 100};  // a traced launch is slow
  backend.begin_case();
  const auto workload = one.family->build(one.axes);
  const Launch launch = one.strategy->prepare(*workload);
  // The first run comes in pieces. Enough whole ones follow for the profiler to trace one too.
  for (int i = 0; i < 24; ++i) {
    reset_for(*workload, launch);
    launch.run();
    const Check check = launch.verify ? launch.verify() : workload->verify();
    if (check.failed()) throw std::runtime_error(check.error);
  }
  std::puts("right");
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
