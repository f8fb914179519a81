// Counts keys, with the engine that was chosen.
#pragma once

#include <limits>

#include "contend/detail/core/reduce_values.cuh"

namespace contend::detail {

// `bin_of.bins` is how many of the `bins` a sample can reach.
template <class Samples, class Rule, class Counter>
CONTEND_HIDDEN cudaError_t count_keys(Storage storage, Samples samples, std::int64_t n, Rule bin_of,
                                      Counter* counts, std::int64_t bins, const Choice& choice,
                                      const Device& device, cudaStream_t stream) {
  using Sample = ItemOf<Samples>;
  if constexpr (sizeof(Sample) >= 4) {
    // Such keys reach every bin, so it clears them all.
    if (choice.engine == Engine::partition) {
      PartitionPlan<Sample> plan(n, bin_of.bins, device);
      plan.place_in(storage);
      return storage.then(
          [&] { return plan.run(samples, n, bin_of, counts, choice.samples, device, stream); });
    }
  }
  return storage.then([&] {
    if (choice.engine == Engine::one_block) {
      return launch(count_in_one_block<Samples, Rule, Counter>, {1, kCopyThreads}, stream, samples,
                    static_cast<unsigned>(n), bin_of, counts, static_cast<unsigned>(bins));
    }
    CONTEND_TRY(clear(counts, bins, device, stream));
    if (n == 0) return cudaSuccess;
    if (choice.engine == Engine::copy) {
      const std::size_t bytes = shared_copy_bytes<kCopyColumns<Sample>>(bin_of.bins);
      return launch(count_in_shared<kCopyColumns<Sample>, Samples, Rule, Counter>,
                    grid_of_copies<Sample>(n, bytes, device), stream, samples, n, bin_of, counts);
    }
    if constexpr (sizeof(Sample) >= 2) {
      if (choice.engine == Engine::packed_copy) {
        return launch(choice.samples ? count_packed<1, true, Samples, Rule, Counter>
                                     : count_packed<1, true, Samples, Rule, Counter, false>,
                      grid_of_packed_copies<1, Sample>(n, bin_of.bins, device), stream, samples, n,
                      bin_of, counts);
      }
      if (choice.engine == Engine::halves)
        return launch_halves(samples, n, bin_of, counts, choice.samples, device, stream);
    }
    if constexpr (sizeof(Sample) == 1 && std::is_same_v<Rule, KeyIsBin>) {
      return cudaErrorLaunchOutOfResources;  // no supported GPU has too little for byte keys
    } else {
      // Byte samples come here too, since even bins can spread their few values over any number.
      return reduce_by_cache(counting(samples, n, bin_of), CountIn<Counter>{counts}, choice,
                             Start::early, device, stream);
    }
  });
}

// A public call, from the check of its arguments on. `rule` takes a sample.
template <class Samples, class Rule, class Counter>
CONTEND_HIDDEN cudaError_t count_bins(Storage storage, const Samples& samples, std::int64_t n,
                                      Rule rule, Counter* counts, std::int64_t bins,
                                      cudaStream_t stream) {
  static_assert(std::is_integral_v<Counter> && (sizeof(Counter) == 4 || sizeof(Counter) == 8),
                "counters are 32- or 64-bit integers");
  if (!are_valid_sizes(n, bins)) return cudaErrorInvalidValue;
  // One bin could get every key.
  if (sizeof(Counter) == 4 && n > std::int64_t(std::numeric_limits<Counter>::max()))
    return cudaErrorInvalidValue;
  if (!storage.is_query() && (counts == nullptr || !can_read(samples, n, counts, bins)))
    return cudaErrorInvalidValue;
  Device device;
  CONTEND_TRY(current_device(device));
  using Sample = ItemOf<decltype(stored(samples))>;
  const Choice choice = choose_for_counts<Sample>(n, bins, rule.bins, sizeof(Counter), device);
  return count_keys(storage, stored(samples), n, after_mapping(samples, rule), counts, bins, choice,
                    device, stream);
}

}  // namespace contend::detail
