// Device-wide selection: copies the items that a predicate keeps.
#pragma once

#include <type_traits>

#include "contend/detail/clear.cuh"
#include "contend/detail/core/arguments.cuh"
#include "contend/detail/core/storage.cuh"
#include "contend/detail/engines/look_back.cuh"
#include "contend/detail/engines/select_kernel.cuh"
#include "contend/detail/rounding.cuh"

namespace contend {

enum class order {
  any,     // the faster
  stable,  // as in the input
};

// Copies each item for which `keep(item)` is true to `output`, and sets *count, in device memory,
// to their number. With `temp` null it only sets `temp_bytes`. Otherwise it queues the work on
// `stream`, and neither allocates nor synchronises.
//
// Items are trivially copyable and default-constructible. `keep` is copied to the device, and
// called there once per item, in no fixed order.
//
// Preconditions:
// - `input` holds n items, `output` has room for all that are kept, and `temp` holds `temp_bytes`.
//   These and `count` lie in memory that the current device can reach. Each needs only its type's
//   alignment, and `temp` none.
// - The four do not overlap, and nothing else uses `output`, `count` or `temp` while it runs.
//
// Returns cudaErrorInvalidValue, and queues nothing, if n is negative, `temp_bytes` is too small,
// `count` is null, n is positive and `input` or `output` is null, or `output` starts inside
// `input`. Otherwise it returns the CUDA runtime's status.
template <order kOrder = order::any, class T, class Predicate>
CONTEND_HIDDEN cudaError_t select_if(void* temp, std::size_t& temp_bytes, const T* input,
                                     std::int64_t n, T* output, std::int64_t* count, Predicate keep,
                                     cudaStream_t stream = nullptr) {
  using namespace detail;
  static_assert(std::is_trivially_copyable_v<T>, "items are copied as bytes");
  // Small tiles keep more blocks in flight. Large ones read earlier tiles' counts less often.
  using Small = SelectTile<T, 256, 4>;
  using Large = SelectTile<T, 256, 8>;
  using Word = PlaceByLookBack::Word;
  constexpr int kStatusWords = PlaceByLookBack::kStatusWords;
  if (n < 0) return cudaErrorInvalidValue;
  // For the worst alignment of both pointers. A lone tile is in order however it is placed.
  const std::int64_t span = n + Small::kPerLoad - 1;
  const bool look_back = kOrder == order::stable && span > Small::kItems;
  Storage storage(temp, temp_bytes);
  [[maybe_unused]] Word* statuses =
      storage.take<Word>(look_back ? ceil_div(span, Large::kItems) * kStatusWords : 0);
  return storage.then([&] {
    if (count == nullptr || (n > 0 && (!input || !output)) || overlap(input, n, output, 1))
      return cudaErrorInvalidValue;
    Device device;
    CONTEND_TRY(current_device(device));
    if (n == 0) return clear(count, 1, device, stream);
    if constexpr (kOrder == order::stable) {
      if (look_back) {
        const std::int64_t tiles = Large::count(input, n);
        CONTEND_TRY(clear(statuses, tiles * kStatusWords, device, stream));
        return launch(select_tiles<Large, T, Predicate, PlaceByLookBack>,
                      {tiles, Large::kThreads, 0, Start::early}, stream, input, n, output, keep,
                      PlaceByLookBack(statuses, count));
      }
    }
    CONTEND_TRY(clear(count, 1, device, stream));
    return launch(select_tiles<Small, T, Predicate, PlaceByAtomic>,
                  {Small::count(input, n), Small::kThreads, 0, Start::early}, stream, input, n,
                  output, keep, PlaceByAtomic(count));
  });
}

}  // namespace contend
