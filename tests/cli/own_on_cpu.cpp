// A user's file. The variable OWN chooses what it declares, so that one program has every mistake.
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string_view>

#include "own/host.hpp"

#if defined(CONTEND_BUILT_IN) || defined(CONTEND_WAIT_LIMIT_MS)
#error "Contend's definitions reached a user's file"
#endif

namespace {

using namespace contend::bench;

bool chosen(std::string_view what) {
  const char* setting = std::getenv("OWN");
  return setting != nullptr && what == setting;
}

// It goes wrong on one input only.
void count(const HostInput& in) {
  for (std::int64_t i = 0; i < in.n; ++i) ++std::atomic_ref(in.counts[in.keys[i]]);
  if (in.bins != 256) return;
  if (chosen("wrong")) in.counts[17] += 1000;
  if (chosen("past")) in.counts[in.bins] = 0;
  if (chosen("before")) in.counts[-2] = 0;
  if (chosen("input")) const_cast<std::uint16_t*>(in.keys)[0] ^= 1;
  if (chosen("crash")) raise(SIGKILL);
  if (chosen("print")) std::fputs("no line end", stdout);
  if (chosen("hang")) {
    std::ofstream("hangs", std::ios::app) << "once\n";
    sleep(600);
  }
}

struct Sum : Workload {
  explicit Sum(const Axes& axes) {
    items = axes.number("n");
    timing = Timing::host;
  }
  void reset() override { total = -1; }
  Check verify() override { return check_figure("the total", total, items); }

  std::int64_t total = 0;
};

Launch add_up(Sum& w) {
  return {[&w] { w.total = w.items; }};
}

void declare_family() {
  Declare<Sum>({.name = chosen("same_family") ? "host" : "sums",
                .question = "What does a sum cost?",
                .unit = chosen("unit") ? "GiB/s" : "us",
                .item = "term",
                .peer = chosen("peer") ? "nobody" : "plain",
                .processor = Processor::cpu})
      .strategy({"plain", "At once"}, add_up)
      .strategy({chosen("twice") ? "plain" : "other", "The same"}, add_up)
      .sweep({.title = "By size",
              .inputs = cross({{"n", {10, 20}}}),
              .strategies = {"plain", chosen("sweep") ? "absent" : "other"},
              .along = chosen("along") ? "size" : "n"});
}

const bool declared = [] {
  add_host(chosen("taken") ? "atomic" : chosen("name") ? "My kernel" : "mine", count);
  if (chosen("input"))
    add_host("next", [](const HostInput& in) {
      for (std::int64_t i = 0; i < in.n; ++i) ++std::atomic_ref(in.counts[in.keys[i]]);
    });
  add_strategy<Sum>(chosen("family") ? "histgram" : "sums", "joined", add_up);
  declare_family();
  return true;
}();

}  // namespace
