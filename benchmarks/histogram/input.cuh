// The input of the `histogram` family, and its check.
#pragma once

#include "support/each.cuh"
#include "support/keys.hpp"

namespace contend::bench {

template <class T>
T for_kernel(const T& argument) {
  return argument;
}

inline u32* for_kernel(const DeviceArray<u32>& array) { return array.data(); }

struct Histogram : Workload {
  explicit Histogram(const Axes& axes)
      : bins(axes.number("bins")),
        keys(make_keys(axes, axes.number("n"), bins)),
        expected(count_keys(keys, bins)),
        counts(bins, kContended),
        one_bin(axes.is("keys", "one_bin")) {
    if (axes.is("type", "u8")) byte_keys = converted<u8>(keys);
    items = keys.size();
    // Up to 256 bins the address makes no difference. `advise` tries only one, to be quick.
    if (bins > 256 && !axes.has("data")) placements = kPlacements;
    bytes = byte_keys.size() > 0 ? byte_keys.bytes() : keys.bytes();
  }

  void reset() override { counts.poison(); }
  Check verify() override { return check_equal(counts, expected, "bins"); }

  // For a strategy that has no form for byte keys.
  const DeviceArray<u32>& words() const {
    if (byte_keys.size() > 0) throw Skip("takes 32-bit keys");
    return keys;
  }

  // Calls `prepare` with the keys in the type that the input names.
  template <class Prepare>
  Launch visit(Prepare prepare) const {
    return byte_keys.size() > 0 ? prepare(byte_keys.data()) : prepare(keys.data());
  }

  // A launch that clears the counts and then runs `kernel(keys, n, arguments...)`. Among the
  // arguments, `counts` stands for its address at that time.
  template <class Key, class... Params, class... Arguments>
  Launch counting(void (*kernel)(const Key*, i64, Params...), Grid grid, const Key* of,
                  Arguments... arguments) const {
    grid.start = detail::Start::in_order;
    const auto count = [=, this](i64 first, i64 end) {
      launch(kernel, grid, of + first, end - first, for_kernel(arguments)...);
    };
    return preceded_by([this] { counts.clear(); }, {in_pieces(items, kLeastPiece, count)});
  }

  i64 bins;
  DeviceArray<u32> keys;
  DeviceArray<u8> byte_keys;
  DeviceArray<u32> expected;
  DeviceArray<u32> counts;
  bool one_bin;
};

}  // namespace contend::bench
