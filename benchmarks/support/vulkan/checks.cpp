#include "support/vulkan/checks.hpp"

#include <atomic>
#include <numeric>

#include "support/vulkan/host_keys.hpp"

namespace contend::bench::vulkan {
namespace {

// Runs a variant of common/check.comp over `n` cells.
Check count_wrong(const char* variant, const Words& cells, const Words& right,
                  std::initializer_list<i64> arguments, const std::string& things) {
  const Kernel count(variant, 128);
  const i64 n = *arguments.begin();
  const u32 wrong = count_on_device(n, [&](const Words& tally) {
    count.dispatch(count.groups_for(n), {cells, tally, right}, arguments);
  });
  return check_none_wrong(wrong, n, things);
}

}  // namespace

u32 count_on_device(i64 n, const std::function<void(const Words& tally)>& dispatch) {
  constexpr i64 kItemsPerWitness = 1024;
  static const auto* const tally = new Words(2);  // never destroyed, like the device
  tally->clear();
  dispatch(*tally);
  const std::vector<u32> counts = tally->to_host();
  if (counts[1] != (n + kItemsPerWitness - 1) / kItemsPerWitness)
    throw std::runtime_error("the device did not run the shader that checks the answer");
  return counts[0];
}

Check check_every(const Words& cells, i64 stride, u32 expected, const std::string& things) {
  return count_wrong("check.every", cells, cells,
                     {cells.size() / stride, stride, expected, expected}, things);
}

Check check_pairs(const Words& words, u64 expected, const std::string& things) {
  return count_wrong("check.every", words, words,
                     {words.size(), 1, u32(expected), u32(expected >> 32)}, things);
}

Check check_same_bits(const Words& found, const Words& expected, const std::string& things) {
  return count_wrong("check.equal", found, expected, {found.size(), 1}, things);
}

void fill_pairs(const Words& words, u64 pair) {
  const Kernel fill("check.fill", 128);
  fill.dispatch(fill.groups_for(words.size()), {words},
                {words.size(), 1, u32(pair), u32(pair >> 32)});
}

int index_in(const Axis& axis, const Axes& axes) {
  return static_cast<int>(std::ranges::find(axis.values, axes.text(axis.name)) -
                          axis.values.begin());
}

u32 sum_of_vectors(std::span<const u32> words) {
  std::atomic<u32> sum = 0;
  const auto add_part = [&](i64 first, i64 end) {
    sum += std::accumulate(words.begin() + first, words.begin() + end, u32{0});
  };
  in_parallel(std::ssize(words) / 4 * 4, add_part, std::ssize(words) >> 20);
  return sum;
}

Launch stream_ceiling(const Words& input, u32 input_sum, std::size_t output_bytes) {
  const Kernel stream("stream.tiles", 256);
  const i64 input_size = input.size() / 4;
  const i64 output_size = std::max<i64>(1, static_cast<i64>(output_bytes) / 16);
  const i64 tiles = stream.groups_for((input_size + 3) / 4);
  // Whole cache lines, so that no two workgroups write parts of one.
  const i64 output_per_tile = (output_size + 8 * tiles - 1) / (8 * tiles) * 8;
  const Words output(4 * output_size);
  const Words sums(i64{1024} * 32);
  const auto verify = [=] {
    const Check read =
        check_figure("the sum of the input", sum_of_vectors(sums.to_host()), input_sum);
    return read.failed() ? read : check_every(output, 1, 1, "output words");
  };
  return {.run =
              [=] {
                stream.dispatch(tiles, {input, output, sums},
                                {input_size, output_size, output_per_tile});
              },
          .reset =
              [=] {
                sums.clear();
                output.poison();
              },
          .verify = verify};
}

}  // namespace contend::bench::vulkan
