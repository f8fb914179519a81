// The `atomics` inputs on which threads share cells: by footprint, and by layout.
#pragma once

#include <bit>

#include "atomics/limits.hpp"
#include "atomics/throughput.cuh"
#include "harness/axes.hpp"
#include "support/disassembly.hpp"
#include "support/each.cuh"

namespace contend::bench {

template <class T>
void fill_every(T* cells, i64 count, i64 stride, T value) {
  for_each_index(count, [=] __device__(i64 i) { cells[i * stride] = value; });
}

template <class T>
Check check_every(const T* cells, i64 count, i64 stride, T expected) {
  return check_each(count, "cells",
                    [=] __device__(i64 i) { return cells[i * stride] != expected; });
}

// HotAmongShuffled's cells, of which the others get `each`.
template <class T>
Check check_hot(const T* cells, i64 count, i64 one_in, i64 each) {
  return check_each(count, "cells", [=] __device__(i64 i) {
    return cells[i] != T(i == 0 ? count / one_in * each : i % one_in == 0 ? 0 : each);
  });
}

// Cells get adds of 1, and few enough that a float counts them exactly.
struct SharedCells : Workload {
  // In an input with an `addresses` axis (a layout), this many consecutive operations make one pass
  // over the addresses.
  static constexpr int kLayoutBits = 18;
  static constexpr int kWarpUpdates = 32 * kUpdatesPerThread;

  explicit SharedCells(const Axes& axes)
      : axes(axes),
        stride(axes.has("stride") ? axes.number("stride") / 4 : 1),
        cells(axes.has("addresses") ? axes.number("addresses") : axes.number("footprint") / 4),
        bits(std::countr_zero(u64(cells))),
        words(cells * stride, Contended{.moves_far = atomics_move_far(axes)}) {
    // A layout's size grows with its addresses, so that the slowest is short and the fastest long.
    items = axes.has("n") ? axes.number("n") : i64{1} << std::min(22 + bits / 3, 27);
    sums = DeviceArray<u32>(items / kWarpUpdates);
    if (atomics_depend_on_address(axes)) placements = kPlacements;
    if (atomics_move_far(axes)) method = kMethodOfFarMoves;
    cache = cells * std::min<i64>(stride * 4, 128) <= 16 << 20 ? Cache::warm : Cache::cold;
  }

  void reset() override { fill(0); }
  Check verify() override {
    return check_cells(items * (axes.is("type", "f32x4") ? 4 : 1) / cells);
  }

  template <class Use>
  std::invoke_result_t<Use, u32*> visit(Use use) const {
    return axes.text("type").starts_with("f32") ? use(reinterpret_cast<float*>(words.data()))
                                                : use(words.data());
  }

  void fill(i64 value) const {
    visit([&]<class T>(T* data) { fill_every<T>(data, cells, stride, value); });
  }

  Check check_cells(i64 value) const {
    return visit([&]<class T>(T* data) {
      return axes.has("hot_one_in") ? check_hot<T>(data, cells, axes.number("hot_one_in"), value)
                                    : check_every<T>(data, cells, stride, value);
    });
  }

  template <class Operation, class T, class Address>
  Launch updating_as(Address address, i64 value = 1) const {
    const auto kernel = update_cells<Operation, T, Address>;
    const auto update = [=, this](i64 first, i64 end) {
      launch(kernel, {(end - first) / kBlockUpdates, kUpdateThreads},
             reinterpret_cast<T*>(words.data()), T(value), address,
             sums.data() + first / kWarpUpdates, u32(first));
    };
    return Launch{.run = in_pieces(items, kBlockUpdates, update),
                  .detail = instructions_of(kernel, axes),
                  .depends_on_card = atomics_depend_on_card(axes)};
  }

  template <class Operation, class Address>
  Launch updating(Address address, i64 value) const {
    return visit([&]<class T>(T*) { return updating_as<Operation, T>(address, value); });
  }

  template <class Operation>
  Launch updating_runs() const {
    const ShuffledRuns runs{bits, bits_of("lanes")};
    if (!axes.is("memory", "shared")) return updating<Operation>(runs, 1);
    return visit([&]<class T>(T*) {
      const auto update = [=, this](i64 first, i64 end) {
        launch(update_copy<Operation, T>, {(end - first) / kSharedBlockUpdates, kUpdateThreads},
               reinterpret_cast<T*>(words.data()), runs);
      };
      return Launch{.run = in_pieces(items, kSharedBlockUpdates, update),
                    .detail = instructions_of(update_copy<Operation, T>, axes)};
    });
  }

  // By the input's `pattern`. Only the strategies that need a pattern are compiled for it.
  template <class Operation>
  Launch updating(i64 value = 1) const {
    if constexpr (!kReads<Operation> && !std::is_same_v<Operation, PlainStore>) {
      if (axes.has("lanes")) return updating_runs<Operation>();
    }
    if constexpr (std::is_same_v<Operation, AddAndForget>) {
      if (axes.is("type", "f32x4")) {
        require_sm(90, update_cells<AddToFour, float, Fours<Shuffled>>, "atomics on f32x4");
        return updating_as<AddToFour, float>(Fours<Shuffled>{{bits - 2}});
      }
      if (axes.has("step")) return updating<Operation>(Stepped{bits, bits_of("step") - 2}, value);
      if (axes.has("hot_one_in"))
        return updating<Operation>(HotAmongShuffled{bits, u32(axes.number("hot_one_in"))}, value);
      if (axes.is("pattern", "one_address_visible"))
        return updating<Operation>(VisiblyUniform{}, value);
      if (axes.has("addresses")) {
        const int neighbours_bits =
            axes.is("collide", "warp") ? std::min(kLayoutBits - bits, 5) : 0;
        const Strided layout{bits, neighbours_bits, u32(stride)};
        if (axes.is("op", "cas_loop")) return updating_as<AddOneByRetrying, u32>(layout);
        return updating<Operation>(layout, value);
      }
    }
    if (axes.is("pattern", "random")) return updating<Operation>(Shuffled{bits}, value);
    return updating<Operation>(Coalesced{bits}, value);
  }

  // The same launch, which also checks the sum of the values that it read.
  Launch reading(Launch launch, u64 sum, i64 before, i64 after) const {
    launch.reset = [=, this] {
      if (before != 0) fill(before);
      sums.clear();
    };
    launch.verify = [=, this] {
      const Check read =
          check_figure("the sum of the results", u32(sum_of(sums.data(), sums.size())), u32(sum));
      return read.failed() ? read : check_cells(after);
    };
    return launch;
  }

  int bits_of(const char* axis) const { return std::countr_zero(u64(axes.number(axis))); }

  Axes axes;
  i64 stride;
  i64 cells;
  int bits;
  DeviceArray<u32> words;
  DeviceArray<u32> sums;
};

}  // namespace contend::bench
