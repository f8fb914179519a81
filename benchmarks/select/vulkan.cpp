// The strategies of the `select` family on Vulkan.
#include <cmath>

#include "select/family.hpp"
#include "support/vulkan/checks.hpp"

namespace contend::bench::vulkan::select_family {
namespace {

using namespace bench::select_family;

constexpr i64 kTile = 4096;

struct Selecting : Workload {
  explicit Selecting(const Axes& axes)
      : input(axes.number("n")), output(input.size()), seen((input.size() + 31) / 32) {
    items = input.size();
    bytes = 4 * items;
    cache = axes.is("cache", "warm") ? Cache::warm : Cache::cold;
    placements = kPlacements;
    const i64 keep_ppm = axes.number("keep_ppm");
    const auto n = static_cast<double>(items);
    const Kernel fill("select_input.fill", 256);
    kept = count_on_device(items, [&](const Words& tally) {
      fill.dispatch(
          fill.groups_for(items), {input, tally},
          {items, keep_ppm, axes.is("layout", "clustered") ? 1 : 0, std::llround(std::sqrt(n)),
           std::llround(std::sqrt(n * 1e-6 * static_cast<double>(keep_ppm)))});
    });
  }

  void reset() override {
    count.poison();
    output.clear();
  }

  Check verify() override { return verify_output(false); }

  // Each output must be a kept input, and none may come twice. With the count, that is exact.
  [[nodiscard]] Check verify_output(bool ordered) const {
    if (Check counted = check_figure("the count", count.at(0), kept); counted.failed())
      return counted;
    const Kernel check("select_input.check", 256);
    seen.clear();
    const u32 wrong = count_on_device(kept, [&](const Words& tally) {
      check.dispatch(check.groups_for(kept), {input, tally, output, seen},
                     {items, kept, ordered ? 1 : 0});
    });
    return check_none_wrong(wrong, kept, "outputs");
  }

  [[nodiscard]] i64 tiles() const { return (items + kTile - 1) / kTile; }

  Words input, output, seen;
  Words count{1, kContended};
  i64 kept = 0;
};

auto append(const std::string& variant) {
  return [=](Selecting& w) -> Launch {
    const Kernel kernel("select." + variant, 256, variant == "block_merged" ? kTile + 2 : 1);
    return {[=, &w] {
      w.count.clear();
      kernel.dispatch(w.tiles(), {w.input, w.output, w.count}, {w.items});
    }};
  };
}

Launch scan(Selecting& w) {
  const Words tiles(w.tiles());
  const Kernel count("select.count_tiles", 256);
  const Kernel place("select.scan_tiles", 256);
  const Kernel write("select.write_tiles", 256);
  const auto run = [=, &w] {
    const auto arrays = {w.input, w.output, w.count, tiles};
    count.dispatch(w.tiles(), arrays, {w.items});
    place.dispatch(1, arrays, {w.items});
    write.dispatch(w.tiles(), arrays, {w.items});
  };
  return {.run = run,
          .reset = [=] { tiles.poison(); },
          .verify = [&w] { return w.verify_output(true); },
          .temp_bytes = tiles.bytes()};
}

// The count is right, and the items are not there.
Launch only_count(Selecting& w) {
  return {[&w] { w.count.fill(w.kept); }};
}

const auto declared =
    Declare<Selecting>(asking(kQuestion, {.peer = "scan", .backend = "vulkan"}))
        .strategy(described_as(kGlobal, "Appends with one atomicAdd per kept item"),
                  append("global"))
        .strategy({.name = "warp_merged",
                   .about = "One atomic per subgroup",
                   .caveat = kUnordered,
                   .title = "append per warp"},
                  append("warp_merged"))
        .strategy(described_as(kBlockMerged, "One atomic per workgroup"), append("block_merged"))
        .strategy(described_as(kScan, "Three dispatches, in which no workgroup waits for another"),
                  scan)
        .settable({{"keep_ppm", 0, 1'000'000}, {"layout"}, {"cache"}, {"n", 1, 1 << 29, 1 << 18}})
        .fault("writes_only_the_count", only_count)
        .sweeps(sweeps());

}  // namespace
}  // namespace contend::bench::vulkan::select_family
