// Keys with a chosen distribution, from fixed seeds, and their true counts.
#pragma once

#include <cstdint>

#include "harness/axes.hpp"
#include "harness/cuda/device_array.hpp"

namespace contend::bench {

// `n` keys in [0, bins), by the axis `keys`:
//   uniform   independent, every bin as likely
//   sorted    the same keys as `uniform`, in order
//   zipf      the r-th commonest key has weight 1 / r^s, where s is `skew_percent` / 100, or 1
//   one_bin   all the same: bins / 2
//   late_hot  uniform, but in the last tenth two of every three keys are bins / 2
//   strided   uniform, rounded down to a multiple of 64
//   two_keys  the first and the last bin in turn
//   padded    uniform, but 30% of the keys, at random, are 0
//   streams   eight streams take turns; each sweeps forward through its eighth of the bins, and
//             its keys lie up to 63 bins ahead of its position
//   rays      the pixels that a photon tracer hits; 2^20 bins only
//   file      the first of the user's keys; file_shuffled and file_sorted reorder those
DeviceArray<std::uint32_t> make_keys(const Axes& axes, std::int64_t n, std::int64_t bins);

// Counts by sorting and searching, so that it shares no method with the strategies that it checks.
DeviceArray<std::uint32_t> count_keys(const DeviceArray<std::uint32_t>& keys, std::int64_t bins);

}  // namespace contend::bench
