// Reduces rows by key, with the engine that was chosen.
#pragma once

#include "contend/detail/core/arguments.cuh"
#include "contend/detail/core/choice.cuh"
#include "contend/detail/core/row_sink.cuh"
#include "contend/detail/engines/half_sums.cuh"
#include "contend/detail/engines/leaders.cuh"
#include "contend/detail/engines/row_tiles.cuh"
#include "contend/detail/engines/sorted_rows.cuh"

namespace contend {

// The length of a row, and the distance from one row's start to the next, all in elements.
struct row_layout {
  // Rows that follow each other without a gap.
  row_layout(std::int64_t width) : row_layout(width, width, width) {}
  row_layout(std::int64_t width, std::int64_t value_stride, std::int64_t output_stride)
      : width(width), value_stride(value_stride), output_stride(output_stride) {}

  std::int64_t width;
  std::int64_t value_stride;
  std::int64_t output_stride;
};

namespace detail {

template <class Value>
row_input<Value, Absent, Absent> as_row_input(const Value* values) {
  return {values, 0, {}, {}};
}

template <class Value, class Indices, class Weights>
row_input<Value, ReadOnly<Indices>, ReadOnly<Weights>> as_row_input(
    const row_input<Value, Indices, Weights>& input) {
  return {input.values, input.rows, input.indices, input.weights};
}

// The arguments of a call. `Input` is a row_input, and `Cells` is the sink of one cell.
template <class Keys, class Input, class Cells>
struct RowCall {
  using Value = ItemOf<decltype(Input::values)>;
  using Cell = typename Cells::Cell;
  static constexpr bool kGathers = !kIsAbsent<decltype(Input::indices)>;
  static constexpr bool kWeighs = !kIsAbsent<decltype(Input::weights)>;
  static constexpr bool kAdds = std::is_same_v<typename Cells::Op, Add>;
  static constexpr bool kNeedsSums = kAdds && kIsHalf<Cell>;

  bool has_valid_sizes() const {
    constexpr std::int64_t kWidestRow = 1 << 30;
    return are_valid_sizes(n, rows) && layout.width >= 0 && layout.width <= kWidestRow &&
           layout.value_stride >= 0 && layout.output_stride >= layout.width && input.rows >= 0 &&
           input.rows <= kMostBins;
  }

  // Arrays with gaps may lie in each other's gaps, so only the first row of those is compared.
  bool has_valid_arrays() const {
    const auto span = [&](std::int64_t stride, std::int64_t count) {
      return layout.width * (stride == layout.width ? count : std::min<std::int64_t>(count, 1));
    };
    const auto is_valid = [&](const auto& items, std::int64_t size) {
      return can_read(items, size, output.cells, span(layout.output_stride, rows));
    };
    return output.cells != nullptr && is_valid(keys, n) && is_valid(input.indices, n) &&
           is_valid(input.weights, n) &&
           is_valid(input.values, span(layout.value_stride, kGathers ? input.rows : n));
  }

  RowJob job(bool has_fixed_order) const {
    // A 16-bit minimum needs compare-and-swap.
    const double turns = !kAdds && kIsHalf<Cell> ? 5 : 1;
    const bool adds_vectors =
        kNeedsSums || (kAdds && std::is_same_v<Cell, float> && layout.width % 4 == 0);
    return {n, rows, layout.width * std::int64_t{sizeof(Value)},
            layout.width * std::int64_t{kNeedsSums ? sizeof(float) : sizeof(Cell)},
            // Single elements take more instructions than vectors do.
            adds_vectors ? 1 : std::max(turns, kAdds ? 1.25 : 1.5),
            adds_vectors ? 1 : turns * kItemsPerLoad<Value>, kNeedsSums, has_fixed_order, kWeighs,
            input.rows};
  }

  RowCall part(std::int64_t first, std::int64_t count) const {
    const Value* values = input.values + (kGathers ? 0 : first * layout.value_stride);
    return {keys + first, {values, input.rows, input.indices + first, input.weights + first},
            count,        output,
            rows,         layout};
  }

  auto source() const { return indexed_source(keys, static_cast<unsigned>(rows), input, n); }

  // Whether N elements of both arrays can be moved at once.
  template <int N, class Target>
  bool is_aligned(const Target* target, std::int64_t stride) const {
    // A power of two divides this only if it divides each.
    return (misalignment<N>(input.values) | misalignment<N>(target) | layout.width |
            layout.value_stride | stride) %
               N ==
           0;
  }

  // `weights` are by the position of an entry.
  template <class Sink, int kUnit>
  auto reader([[maybe_unused]] const typename Sink::Partial* weights) const {
    const Rows<const Value, Sink::N, kUnit> from{input.values, layout.value_stride,
                                                 static_cast<unsigned>(layout.width)};
    using Matrix = std::remove_const_t<decltype(from)>;
    if constexpr (kGathers || kWeighs) {
      return IndirectRowReader<Sink, Matrix>{from, static_cast<unsigned>(kGathers ? input.rows : n),
                                             weights};
    } else {
      return RowReader<Sink, Matrix>{from};
    }
  }

  Keys keys;
  Input input;
  std::int64_t n;
  Cells output;
  std::int64_t rows;
  row_layout layout;
};

template <bool kKeepsSubnormals, class Call, class Plan>
CONTEND_HIDDEN cudaError_t run_sorted(const Call& call, const Plan& plan, const bool* is_wanted,
                                      cudaStream_t stream) {
  constexpr int N = kItemsPerLoad<typename Call::Value>;
  const auto run = [&](auto unit) {
    constexpr int kUnit = decltype(unit)::value;
    auto sink = row_sink<N, kUnit, kKeepsSubnormals>(call.output, call.layout.output_stride,
                                                     call.layout.width, call.rows);
    return plan.run(call.source(), call.input.weights,
                    call.template reader<decltype(sink), kUnit>(plan.weights()), sink, is_wanted,
                    stream);
  };
  const auto* output = call.output.cells;
  if (call.template is_aligned<N>(output, call.layout.output_stride))
    return run(std::integral_constant<int, N>{});
  if constexpr (kIsHalf<typename Call::Value> && Call::kAdds) {
    if (call.template is_aligned<2>(output, call.layout.output_stride))
      return run(std::integral_constant<int, 2>{});
  }
  return run(std::integral_constant<int, 1>{});
}

// `cells` is the sink of one cell of the output, or of its sums. `source` gives the rows of those.
template <class Call, class Source, class Cells>
CONTEND_HIDDEN cudaError_t run_tiles(const Call& call, const Source& source, Cells cells,
                                     std::int64_t stride, const SampledChoice* chosen, Start start,
                                     const Device& device, cudaStream_t stream) {
  const auto run = [&](auto elements) {
    constexpr int N = decltype(elements)::value;
    auto sink = row_sink<N, N, false>(cells, stride, call.layout.width, call.rows);
    return launch_tiles(source, call.input.weights,
                        call.template reader<decltype(sink), N>(nullptr), sink,
                        grouping_for(call.job(false), device), chosen, start, device, stream);
  };
  // Without vector atomics, only single elements keep a warp's atomics coalesced.
  if constexpr (kHasVectorAtomics && std::is_same_v<Cells, AddTo<float>>) {
    bool has_vectors = false;
    CONTEND_TRY(is_compiled_for_sm90(clear_kernel<float>, has_vectors));
    if (has_vectors && call.template is_aligned<4>(cells.cells, stride))
      return run(std::integral_constant<int, 4>{});
  }
  return run(std::integral_constant<int, 1>{});
}

template <class Source>
CONTEND_HIDDEN __global__ void __launch_bounds__(kMostSampleThreads)
    choose_by_sample(Source source, SampleScale scale, Slicing slicing, SampledChoice* chosen) {
  alignas(16) __shared__ unsigned table[kSampleBytes / sizeof(unsigned)];
  release_next_kernel();
  const KeySample sample = sample_keys<kMostSampleThreads>(source, scale, table);
  // Hot keys and long runs are merged in the tiles.
  const bool strays = !sample.has_few_misses() && sample.strays() >= slicing.least_strays;
  if (threadIdx.x == 0) *chosen = {strays ? slicing.slices : 1, strays && slicing.slices == 0};
}

template <bool kFixedOrder, class Call>
CONTEND_HIDDEN cudaError_t reduce_rows(Storage storage, const Call& call, const Choice& choice,
                                       const Device& device, cudaStream_t stream) {
  using Plan =
      SortedRows<typename decltype(call.output)::Partial, kItemsPerLoad<typename Call::Value>>;
  const std::int64_t width = call.layout.width;
  if constexpr (!kFixedOrder && Call::kNeedsSums) {
    if (choice.engine == Engine::leaders) {
      const auto add = [&](const auto& by_leader, AddTo<float> sums) {
        return run_tiles(call, by_leader, sums, width, nullptr, Start::early, device, stream);
      };
      return add_by_leaders(storage, call.source(), call.output.cells, width,
                            call.layout.output_stride, device, stream, add);
    }
  }
  if constexpr (!kFixedOrder) {
    if (choice.engine == Engine::tiles) {
      const bool may_sort = choice.samples && choice.slicing.slices == 0;
      Plan plan(call.n, width, call.rows, choice.strip_pieces, device);
      if (may_sort) plan.place_in(storage, Call::kWeighs);
      auto* chosen = choice.samples ? storage.take<SampledChoice>(1) : nullptr;
      [[maybe_unused]] float* sums = storage.take<float>(Call::kNeedsSums ? call.rows * width : 0);
      return storage.then([&] {
        if constexpr (Call::kNeedsSums) CONTEND_TRY(clear(sums, call.rows * width, device, stream));
        if (choice.samples) {
          const SampleScale scale(call.job(false).total_bytes, device);
          const auto keys = source_of(call.keys, KeyIsBin{unsigned(call.rows)}, Ones{}, call.n);
          CONTEND_TRY(launch(choose_by_sample<std::remove_const_t<decltype(keys)>>,
                             {1, kMostSampleThreads}, stream, keys, scale, choice.slicing, chosen));
        }
        if constexpr (Call::kNeedsSums) {
          CONTEND_TRY(run_tiles(call, call.source(), AddTo<float>{sums}, width, chosen,
                                Start::early, device, stream));
          CONTEND_TRY(launch_rounding(sums, call.output.cells,
                                      {call.rows, width, call.layout.output_stride}, stream));
        } else {
          CONTEND_TRY(run_tiles(call, call.source(), call.output, call.layout.output_stride, chosen,
                                choice.samples ? Start::early : Start::in_order, device, stream));
        }
        return may_sort ? run_sorted<false>(call, plan, &chosen->sorts, stream) : cudaSuccess;
      });
    }
  }
  return in_sorted_batches(storage, call.n, [&](Storage own, std::int64_t first, std::int64_t n) {
    Plan plan(n, width, call.rows, choice.strip_pieces, device);
    plan.place_in(own, Call::kWeighs);
    return own.then(
        [&] { return run_sorted<kFixedOrder>(call.part(first, n), plan, nullptr, stream); });
  });
}

template <class Keys, class Values, class Cells>
auto row_call(const Keys& keys, const Values& values, std::int64_t n, Cells output,
              std::int64_t rows, row_layout layout) {
  check_scatter_types<Keys, typename Cells::Cell>();
  using Input = decltype(as_row_input(values));
  return RowCall<ReadOnly<Keys>, Input, Cells>{keys, as_row_input(values), n, output, rows, layout};
}

// A public call, from the check of its arguments on.
template <bool kFixedOrder, class Call>
CONTEND_HIDDEN cudaError_t scatter_rows(Storage storage, const Call& call, cudaStream_t stream) {
  if (!call.has_valid_sizes()) return cudaErrorInvalidValue;
  if (call.n == 0 || call.layout.width == 0) return storage.unused();
  if (!storage.is_query() && !call.has_valid_arrays()) return cudaErrorInvalidValue;
  Device device;
  CONTEND_TRY(current_device(device));
  return reduce_rows<kFixedOrder>(storage, call, choose_for_rows(call.job(kFixedOrder), device),
                                  device, stream);
}

}  // namespace detail
}  // namespace contend
