// Device-wide selection: copies the items that a predicate keeps.
#pragma once

#include <type_traits>

#include "contend/detail/clear.cuh"
#include "contend/detail/look_back.cuh"
#include "contend/detail/select_tile.cuh"

namespace contend {

enum class order {
  any,     // the faster
  stable,  // as in the input
};

// Copies each item for which `keep(item)` is true to `output`, and sets *count, in device memory,
// to their number. `keep` is called once an item. `output` must not overlap `input`.
// With `temp` null it only sets `temp_bytes`.
template <order kOrder = order::any, class T, class Predicate>
cudaError_t select_if(void* temp, std::size_t& temp_bytes, const T* input, std::int64_t n,
                      T* output, std::int64_t* count, Predicate keep,
                      cudaStream_t stream = nullptr) {
  using namespace detail;
  static_assert(std::is_trivially_copyable_v<T>, "items are copied as bytes");
  using Tile = SelectTile<T, 256, 8>;
  using LookBack = PlaceByLookBack<4>;
  if (n < 0) return cudaErrorInvalidValue;
  // Sized for the worst alignment of both pointers. A lone tile is in order however it is placed.
  const std::int64_t most_tiles = ceil_div(n + Tile::kPerLoad - 1, Tile::kItems);
  const bool look_back = kOrder == order::stable && most_tiles > 1;
  const std::size_t needed = look_back ? (most_tiles + 1) * sizeof(LookBack::Word) : 1;
  if (temp == nullptr) {
    temp_bytes = needed;
    return cudaSuccess;
  }
  if (temp_bytes < needed || count == nullptr || (n > 0 && (!input || !output))) {
    return cudaErrorInvalidValue;
  }

  Device device;
  CONTEND_TRY(current_device(device));
  if (n == 0) return clear(count, 1, device, stream);
  const Grid grid{Tile::count(input, n), Tile::kThreads, 0, Start::early};
  if constexpr (kOrder == order::stable) {
    if (look_back) {
      const LookBack place{align_temp<LookBack::Word>(temp), count};
      CONTEND_TRY(clear(place.statuses, grid.blocks, device, stream));
      return launch(select_tiles<Tile, T, Predicate, LookBack>, grid, stream, input, n, output, keep,
                    place, 0);
    }
  }
  CONTEND_TRY(clear(count, 1, device, stream));
  return launch(select_tiles<Tile, T, Predicate, PlaceByAtomic>, grid, stream, input, n, output, keep,
                PlaceByAtomic{count}, 0);
}

}  // namespace contend
