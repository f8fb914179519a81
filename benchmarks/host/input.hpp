// The input of the `host` family, and its check.
#pragma once

#include <algorithm>
#include <random>
#include <vector>

#include "harness/axes.hpp"
#include "harness/system.hpp"
#include "harness/workload.hpp"
#include "support/thread_team.hpp"

namespace contend::bench {

using Count = std::uint64_t;

inline int team_size(const Axes& axes) {
  const auto wanted = static_cast<int>(axes.number("cpu_threads"));
  if (wanted > usable_cpus()) {
    throw Skip("needs " + std::to_string(wanted) + " CPU threads, and this process may use " +
               std::to_string(usable_cpus()));
  }
  return wanted;
}

// Counts `n` keys into `bins` bins. A shared counter is the case of one bin.
struct Host : Workload {
  explicit Host(const Axes& axes)
      : threads(team_size(axes)),
        keys(axes.number("n")),
        expected(axes.number("bins")),
        counts(expected.size()),
        team(threads) {
    items = axes.number("n");
    contenders = threads;
    cache = Cache::warm;
    timing = Timing::host;
    std::mt19937 random(1);
    for (std::uint16_t& key : keys) ++expected[key = random() % expected.size()];
  }

  void reset() override { std::fill(counts.begin(), counts.end(), ~Count{0} / 2); }

  Check verify() override {
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
      Check bin_check = check_figure("bin " + std::to_string(bin), counts[bin], expected[bin]);
      if (bin_check.failed()) return bin_check;
    }
    return {};
  }

  // Clears the counts first.
  template <class Job>
  void share_keys(Job job) {
    std::fill(counts.begin(), counts.end(), 0);
    on_each_share(job);
  }

  // Runs `job(member, its first key, its end)` on every thread.
  template <class Job>
  void on_each_share(Job job) {
    team.run([&](int member) {
      job(member, keys.data() + items * member / threads,
          keys.data() + items * (member + 1) / threads);
    });
  }

  int threads;
  std::vector<std::uint16_t> keys;
  std::vector<Count> expected;
  std::vector<Count> counts;
  ThreadTeam team;
};

}  // namespace contend::bench
