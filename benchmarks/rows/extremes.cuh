// The forms of the `rows` family's strategies for a minimum or a maximum.
#pragma once

#include "common/keep.cuh"
#include "contend/scatter_rows.cuh"
#include "rows/input.cuh"
#include "support/extremes.cuh"

namespace contend::bench::rows_family {

using RowExtremes = Extremes<i64, float>;

template <template <bool> class Keep>
Launch keep_each(RowExtremes& w) {
  return w.visit_op([&w](auto is_max) -> Launch {
    const auto kernel = keep_elements<Keep<decltype(is_max)::value>>;
    return {in_pieces(w.items, kLeastRows, [=, &w](i64 first, i64 end) {
      const u32 width = w.made.width;
      launch(kernel, grid_for(ceil_div((end - first) * width, kWordsPerThread)),
             RowsToAdd<float>{w.keys.data() + first, w.values.data() + first * width,
                              w.cells.data(), u32(end - first), width});
    })};
  });
}

// Leaves out the last `kDropped` rows.
template <i64 kDropped>
Launch keep_by_library(RowExtremes& w) {
  return with_temp_storage([&w](void* temp, std::size_t& bytes) {
    const auto call = w.made.is_max ? scatter_max_rows<i64*, float> : scatter_min_rows<i64*, float>;
    return call(temp, bytes, w.keys.data(), w.values.data(), w.items - kDropped, w.cells.data(),
                w.bins, w.made.width, stream());
  });
}

}  // namespace contend::bench::rows_family
