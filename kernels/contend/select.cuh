// Device-wide selection: copies the items that a predicate keeps.
#pragma once

#include "contend/detail/clear.cuh"
#include "contend/detail/select_tile.cuh"

namespace contend {

// Copies each item for which `keep(item)` is true to `output`, in no particular order, and sets
// *count. With `temp` null it only sets `temp_bytes`.
template <class T, class Predicate>
cudaError_t select_if(void* temp, std::size_t& temp_bytes, const T* input, std::int64_t n,
                      T* output, std::int64_t* count, Predicate keep,
                      cudaStream_t stream = nullptr) {
  using namespace detail;
  using Tile = SelectTile<T, 256, 8>;
  if (n < 0) return cudaErrorInvalidValue;
  if (temp == nullptr) {
    temp_bytes = 1;
    return cudaSuccess;
  }
  Device device;
  CONTEND_TRY(current_device(device));
  CONTEND_TRY(clear(count, 1, device, stream));
  if (n == 0) return cudaSuccess;
  return launch(select_tiles<Tile, T, Predicate, PlaceByAtomic>,
                {Tile::count(input, n), Tile::kThreads, 0, Start::early}, stream, input, n, output,
                keep, PlaceByAtomic{count});
}

}  // namespace contend
