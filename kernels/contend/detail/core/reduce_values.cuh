// Reduces single values by key, with the engine that was chosen.
#pragma once

#include "contend/detail/core/arguments.cuh"
#include "contend/detail/core/choice.cuh"
#include "contend/detail/core/row_sink.cuh"
#include "contend/detail/engines/half_sums.cuh"
#include "contend/detail/engines/leaders.cuh"
#include "contend/detail/engines/sorted_rows.cuh"

namespace contend::detail {

// By the columns or a cache. With Start::early, the kernel before it is the one that clears or
// scans the sink's cells.
template <class Source, class Sink>
CONTEND_HIDDEN cudaError_t reduce_by_cache(const Source& source, Sink sink, const Choice& choice,
                                           Start start, const Device& device, cudaStream_t stream) {
  if constexpr (kUpdatesCollide<typename Sink::Partial>) {
    if (choice.engine == Engine::columns)
      return launch_columns(source, sink, choice.column_bits, start, device, stream);
  }
  if (choice.engine == Engine::short_cache)
    return launch_short(source, sink, start, device, stream);
  return launch_cached(source, sink, choice.slicing, start, device, stream);
}

// By the cache or the partition. It clears the cells of `first`, if any, and ends with `finish()`.
template <class Source, class Sink, class Finish>
CONTEND_HIDDEN cudaError_t reduce_by_atomics(Storage storage, const Source& source, Sink sink,
                                             Zeros<typename Sink::Cell> first, const Choice& choice,
                                             const Device& device, cudaStream_t stream,
                                             Finish finish) {
  if constexpr (kMayPartition<Source, Sink>) {
    if (choice.engine == Engine::partition) {
      SplitPlan<typename Source::Value> plan(source.n, source.bin_of.bins, device);
      plan.place_in(storage);
      return storage.then([&] {
        CONTEND_TRY(plan.run(source, sink, first, device, stream));
        return finish();
      });
    }
  }
  // A small output is gathered in shared memory, so that each block updates a cell only once.
  const std::int64_t cells = source.bin_of.bins;
  plan_nan_scan(sink, storage, std::min(source.n, cells * device.sm_count), cells, device);
  return storage.then([&] {
    if (first.n > 0) CONTEND_TRY(clear(first.items, first.n, device, stream));
    Start start = first.n > 0 ? Start::early : Start::in_order;
    CONTEND_TRY(run_nan_scan(sink, cells, start, stream));
    CONTEND_TRY(reduce_by_cache(source, sink, choice, start, device, stream));
    return finish();
  });
}

template <class Source, class Cell>
CONTEND_HIDDEN cudaError_t add_by_sorting(Storage storage, const Source& all, Cell* output,
                                          const Device& device, cudaStream_t stream) {
  using Sink = CellRowSink<AddTotalTo<Cell>>;
  using Keys = decltype(all.keys);
  using Rule = decltype(all.bin_of);
  using Map = decltype(all.value_of);
  return in_sorted_batches(storage, all.n, [&](Storage own, std::int64_t first, std::int64_t n) {
    SortedRows<SumOf<Cell>, 1> plan(n, 1, all.bin_of.bins, 0, device);
    plan.place_in(own, false);
    const Source batch{all.keys + first, all.bin_of, all.values + first, all.value_of, n};
    const Sink sink{{}, {{output}}};
    return own.then([&] {
      if constexpr (sizeof(SumOf<Cell>) == 4) {
        using Carried = detail::Source<Keys, Rule, decltype(all.values), CarriedValue<Sink, Map>>;
        return plan.run(Carried{batch.keys, batch.bin_of, batch.values, {batch.value_of}, n},
                        Absent{}, CarriedValueReader<Sink>{}, sink, nullptr, stream);
      } else {
        using Indexed = detail::Source<Keys, Rule, OwnIndices, Unchanged>;
        return plan.run(Indexed{batch.keys, batch.bin_of, {}, {}, n}, Absent{},
                        ValueReader<Sink, Source>{batch}, sink, nullptr, stream);
      }
    });
  });
}

template <class Source, class Cell>
CONTEND_HIDDEN cudaError_t add_exactly(Storage storage, const Source& source, Cell* output,
                                       const Device& device, cudaStream_t stream) {
  constexpr int kThreads = 256;
  const Bands bands(source.n);
  const unsigned cells = source.bin_of.bins;
  const std::int64_t size = std::int64_t{cells} * bands.count();
  auto* sums = storage.take<Bands::Sum>(size);
  // Few bands are in use, so slices would not help.
  const Choice choice = choose_cache(source.n, Source::kItemBytes, 0, device);
  return reduce_by_atomics(storage, in_bands(source, bands), AddTo<Bands::Sum>{sums}, {sums, size},
                           choice, device, stream, [&] {
                             return launch(join_bands<Cell>,
                                           {ceil_div(cells, kThreads), kThreads, 0, Start::early},
                                           stream, sums, bands, cells, AddTotalTo<Cell>{{output}});
                           });
}

// `choice` is from choose_for_fixed_order() if kFixedOrder, and else from choose_for_values().
template <bool kFixedOrder, class Source, class Sink>
CONTEND_HIDDEN cudaError_t reduce_values(Storage storage, const Source& source, Sink sink,
                                         const Choice& choice, const Device& device,
                                         cudaStream_t stream) {
  using Cell = typename Sink::Cell;
  if constexpr (kFixedOrder) {
    if constexpr (sizeof(SumOf<Cell>) == 4) {
      if (choice.engine == Engine::exact)
        return add_exactly(storage, source, sink.cells, device, stream);
    }
    return add_by_sorting(storage, source, sink.cells, device, stream);
  } else if constexpr (kIsHalf<Cell> && std::is_same_v<typename Sink::Op, Add>) {
    if (choice.engine == Engine::sort)
      return add_by_sorting(storage, source, sink.cells, device, stream);
    if (choice.engine == Engine::leaders) {
      return add_by_leaders(storage, source, sink.cells, 1, 1, device, stream,
                            [&](const auto& by_leader, AddTo<float> sums) {
                              return launch_short(by_leader, sums, Start::early, device, stream);
                            });
    }
    const std::int64_t cells = source.bin_of.bins;
    float* sums = storage.take<float>(cells);
    return reduce_by_atomics(storage, source, AddTo<float>{sums}, {sums, cells}, choice, device,
                             stream, [&] {
                               return launch_rounding(sums, sink.cells, {1, cells, 0}, stream);
                             });
  } else {
    return reduce_by_atomics(storage, source, sink, {nullptr, 0}, choice, device, stream,
                             [] { return cudaSuccess; });
  }
}

// A public call, from the check of its arguments on. `rule` takes a key, and has the sink's cells
// as its bins.
template <bool kFixedOrder, class Keys, class Rule, class Values, class Sink>
CONTEND_HIDDEN cudaError_t scatter_values(Storage storage, const Keys& keys, Rule rule,
                                          const Values& values, std::int64_t n, Sink sink,
                                          std::int64_t cells, cudaStream_t stream) {
  if (!are_valid_sizes(n, cells)) return cudaErrorInvalidValue;
  if (n == 0) return storage.unused();
  if (!storage.is_query() && (sink.cells == nullptr || !can_read(keys, n, sink.cells, cells) ||
                              !can_read(values, n, sink.cells, cells))) {
    return cudaErrorInvalidValue;
  }
  Device device;
  CONTEND_TRY(current_device(device));
  auto source = source_of(keys, rule, values, n);
  const Choice choice = kFixedOrder
                            ? choose_for_fixed_order<typename Sink::Partial>(n, cells, device)
                            : choose_for_values<decltype(source), Sink>(n, cells, device);
  return reduce_values<kFixedOrder>(storage, source, sink, choice, device, stream);
}

}  // namespace contend::detail
