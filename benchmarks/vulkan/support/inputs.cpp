#include "vulkan/support/inputs.hpp"

#include <numeric>
#include <thread>

#include "harness/system.hpp"
#include "support/key_rules.hpp"

namespace contend::bench::vulkan {
namespace {

template <class KeyOf>
std::vector<u32> generated(i64 n, KeyOf key_of) {
  std::vector<u32> keys(n);
  const int workers = usable_cpus();
  std::vector<std::jthread> threads;
  threads.reserve(workers);
  for (int worker = 0; worker < workers; ++worker) {
    threads.emplace_back([&, worker] {
      for (i64 i = n * worker / workers; i < n * (worker + 1) / workers; ++i) keys[i] = key_of(i);
    });
  }
  threads.clear();
  return keys;
}

void sort_by_counting(std::vector<u32>& keys, i64 bins) {
  std::vector<u32> counts(bins);
  for (const u32 key : keys) ++counts[key];
  auto next = keys.begin();
  for (u32 key = 0; key < bins; ++key) next = std::fill_n(next, counts[key], key);
}

Check check_in_turn(const Words& cells, i64 stride, u32 even, u32 odd, const std::string& things) {
  static const auto* const wrong = new Words(1);  // never destroyed, like the device
  const Kernel count("check.every", 128);
  const i64 n = cells.size() / stride;
  wrong->clear();
  count.dispatch(count.groups_for(n), {cells, *wrong}, {n, stride, even, odd});
  return check_none_wrong(wrong->at(0), n, things);
}

}  // namespace

std::vector<u32> make_keys(const Axes& axes, i64 n, i64 bins) {
  if (axes.is("keys", "one_bin")) return generated(n, [=](i64 /*i*/) { return bins / 2; });
  if (axes.is("keys", "zipf")) {
    const Zipf zipf(bins, zipf_exponent(axes));
    const auto& sums = zipf.cumulative;
    return generated(n, [&](i64 i) {
      const double draw =
          static_cast<double>(random_bits(kKeySeed, i) >> 11) * 0x1p-53 * sums.back();
      const i64 rank = std::lower_bound(sums.begin(), sums.end() - 1, draw) - sums.begin();
      return (rank + 1) * zipf.step % bins;
    });
  }
  std::vector<u32> keys = generated(n, [=](i64 i) { return random_below(kKeySeed, i, bins); });
  if (axes.is("keys", "sorted")) sort_by_counting(keys, bins);
  return keys;
}

Check check_every(const Words& cells, i64 stride, u32 expected, const std::string& things) {
  return check_in_turn(cells, stride, expected, expected, things);
}

Check check_pairs(const Words& words, u64 expected, const std::string& things) {
  return check_in_turn(words, 1, expected, expected >> 32, things);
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

u32 sum_of_vectors(const std::vector<u32>& words) {
  return std::accumulate(words.begin(), words.end() - std::ssize(words) % 4, u32{0});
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
