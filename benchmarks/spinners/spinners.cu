// Do spinning threads slow down a thread that is working?
#include "spinners/spinners.cuh"

#include "harness/cuda/launch.cuh"
#include "harness/family.hpp"
#include "support/spin_guard.cuh"

namespace contend::bench::spinners_family {
namespace {

constexpr int kThreads = 1024;

struct Spinners : Workload {
  explicit Spinners(const Axes& axes) : same_line(axes.is("line", "same")) {
    items = axes.number("n");
    cache = Cache::warm;
    placements = kPlacements;
    const std::string& place = axes.text("place");
    crowd.place = place == "warp" ? Place::warp : place == "sm" ? Place::sm : Place::other_sms;
    const i64 room = place == "warp" ? 31 : place == "sm" ? kThreads - 32 : kThreads;
    crowd.size = ceil_div(room * axes.number("spinning_percent"), 100);
    grid = {place == "other_sms" ? gpu().sm_count : 1, kThreads};
    waiting = crowd.size * std::max<i64>(1, grid.blocks - 1);
    contenders = waiting + 1;
    for (u32 step = 0; step < items; ++step) expected_state = next_state(expected_state, step);
  }

  void reset() override {
    bench.clear();
    far_flag.clear();
    guard.reset();
  }

  Check verify() override { return verify_with(waiting); }

  Check verify_with(u32 spinners) const {
    const Bench found = bench.at(0);
    if (found.state != expected_state) return Check::wrong("the worker's result");
    Check check = guard.unless_gave_up(
        check_figure("the count of released spinners", found.released, spinners));
    check.counters["polls_per_step"] = double(found.polls) / items;
    return check;
  }

  Launch working(u32 steps, Crowd spinning, u32 sleep_ns) const {
    const Grid spread = cooperative(work_among_spinners, {grid.blocks, kThreads, most_of_an_sm()});
    return {[=, this] {
      u32* flag = same_line ? &bench.data()->near_flag : far_flag.data();
      launch(work_among_spinners, spread, bench.data(), flag, steps, 0, spinning, sleep_ns,
             guard.limit());
    }};
  }

  bool same_line;
  Crowd crowd;
  Grid grid;
  u32 waiting;
  u32 expected_state = 0;
  DeviceArray<Bench> bench{1, kContended};
  DeviceArray<u32> far_flag{1, kContended};
  SpinGuard guard;
};

Launch alone(Spinners& w) {
  Launch launch = w.working(w.items, {w.crowd.place, 0}, 0);
  launch.verify = [&w] { return w.verify_with(0); };
  return launch;
}

const auto declared =
    Declare<Spinners>(
        {.name = "spinners",
         .question = "Do spinning threads slow down a thread that is working?",
         .unit = "ns",
         .item = "step",
         .peer = "alone",
         .figures = {{"polls_per_step",
                      "Polls by the busiest spinning thread, per step of the worker"}}})
        .strategy({.name = "alone",
                   .about = "The worker runs alone. Each step is an atomic add and 32 dependent "
                            "multiply-adds.",
                   .role = Role::reference,
                   .title = "worker alone"},
                  alone)
        .strategy({.name = "spin",
                   .about = "The other threads poll a flag without a pause",
                   .title = "others spin"},
                  [](Spinners& w) { return w.working(w.items, w.crowd, 0); })
        .strategy({.name = "sleep",
                   .about = "The other threads request 4 microseconds of sleep between polls. "
                            "Their last sleep adds up to 1% to the time.",
                   .title = "others sleep"},
                  [](Spinners& w) { return w.working(w.items, w.crowd, 4000); })
        .fault("drops_the_last_step",
               [](Spinners& w) { return w.working(w.items - 1, w.crowd, 0); })
        .sweep(
            {.title =
                 "By where the spinning threads run, which cache line they poll, and how many spin",
             .inputs = cross({{"place", {"warp", "sm", "other_sms"}},
                              {"line", {"other", "same"}},
                              {"spinning_percent", {3, 25, 100}},
                              {"n", {1024}}}),
             .along = "spinning_percent"});

}  // namespace
}  // namespace contend::bench::spinners_family
