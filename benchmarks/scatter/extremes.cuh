// The forms of the `scatter` family's strategies for a minimum or a maximum.
#pragma once

#include "common/keep.cuh"
#include "contend/scatter_min_max.cuh"
#include "scatter/baselines.cuh"
#include "support/extremes.cuh"
#include "support/keys.hpp"

namespace contend::bench::scatter_family {

using FloatExtremes = Extremes<u32, float>;
using IntExtremes = Extremes<u32, int>;

inline std::unique_ptr<Workload> build_extremes(const Axes& axes) {
  const DeviceArray<u32> keys = make_keys(axes, axes.number("n"), axes.number("bins"));
  if (axes.is("type", "f32")) return std::make_unique<FloatExtremes>(axes, keys, 1);
  return std::make_unique<IntExtremes>(axes, keys, 1);
}

template <template <bool> class Keep, class Value>
Launch keep_each(Extremes<u32, Value>& w) {
  return w.visit_op([&w](auto is_max) -> Launch {
    using Update = KeepInCell<Value, Keep<decltype(is_max)::value>>;
    return {in_pieces(w.items, kLeastPiece, [&w](i64 first, i64 end) {
      launch(scatter_items<StoredItems<Value>, Update>, grid_for(end - first),
             StoredItems<Value>{w.keys.data(), w.values.data()}, first, end,
             Update{w.cells.data()});
    })};
  });
}

// Leaves out the last `kDropped` items.
template <i64 kDropped, class Value>
Launch keep_by_library(Extremes<u32, Value>& w) {
  return with_temp_storage([&w](void* temp, std::size_t& bytes) {
    const auto call =
        w.made.is_max ? scatter_max<u32*, Value*, Value> : scatter_min<u32*, Value*, Value>;
    return call(temp, bytes, w.keys.data(), w.values.data(), w.items - kDropped, w.cells.data(),
                w.bins, stream());
  });
}

}  // namespace contend::bench::scatter_family
