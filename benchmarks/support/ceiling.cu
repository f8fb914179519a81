#include "support/ceiling.hpp"

#include "common/stream.cuh"
#include "support/each.cuh"

namespace contend::bench {
namespace {

Check check_marks(const uint4* output, i64 n) {
  return check_each(n, "output vectors", [=] __device__(i64 i) {
    const uint4 word = output[i];
    return word.x != i || word.y != i || word.z != i || word.w != i;
  });
}

}  // namespace

Launch stream_ceiling(const void* input, std::size_t input_bytes, std::size_t output_bytes) {
  constexpr i64 kVectorsPerLine = 8;
  const i64 input_size = input_bytes / sizeof(uint4);
  const DeviceArray<uint4> output(std::max<i64>(1, output_bytes / sizeof(uint4)));
  const DeviceArray<u32> sums(kStreamSums * kStreamSumStride);
  const u32 expected = sum_of(static_cast<const u32*>(input), input_size * 4);
  const i64 tiles = std::max<i64>(1, ceil_div(input_size, kStreamTile));
  // Whole lines, so that no two blocks write parts of one.
  const i64 output_per_tile = ceil_div(output.size(), tiles * kVectorsPerLine) * kVectorsPerLine;
  return {
      .run =
          [=] {
            launch(stream_tiles, {tiles, kStreamThreads}, static_cast<const uint4*>(input),
                   input_size, output.data(), output.size(), output_per_tile, sums.data());
          },
      .reset =
          [=] {
            sums.clear();
            output.poison();
          },
      .verify =
          [=] {
            const Check read = check_figure("the sum of the input",
                                            u32(sum_of(sums.data(), sums.size())), expected);
            return read.failed() ? read : check_marks(output.data(), output.size());
          },
  };
}

}  // namespace contend::bench
