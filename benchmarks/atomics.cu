// What does an atomic add cost beside a plain store?
#include <bit>

#include "atomics/throughput.cuh"
#include "harness/family.hpp"
#include "support/each.cuh"

namespace contend::bench {
namespace {

template <class T>
Check check_all_equal(const T* cells, i64 size, T expected) {
  return check_each(size, "cells", [=] __device__(i64 i) { return cells[i] != expected; });
}

struct Atomics : Workload {
  explicit Atomics(const Axes& axes) : axes(axes), words(axes.number("footprint") / 4) {
    items = axes.number("n");
    cache = words.bytes() <= 4 << 20 ? Cache::warm : Cache::cold;
  }

  void reset() override { words.clear(); }

  // Every cell gets as many adds of 1, and few enough that a float counts them exactly.
  Check verify() override {
    return visit(
        [&]<class T>(T* cells) { return check_all_equal(cells, words.size(), total<T>()); });
  }

  template <class T>
  T total() const {
    return static_cast<T>(items / words.size());
  }

  template <class Use>
  std::invoke_result_t<Use, u32*> visit(Use use) const {
    return axes.is("type", "f32") ? use(reinterpret_cast<float*>(words.data())) : use(words.data());
  }

  template <class T, class Operation>
  Launch update(T* cells, T value, Operation operation) const {
    const Grid grid{items / (kUpdateThreads * kUpdatesPerThread), kUpdateThreads};
    const auto by = [&]<class Address>(Address address) -> Launch {
      return {[=] {
        launch(update_cells<T, Address, Operation>, grid, cells, value, address, operation);
      }};
    };
    const int bits = std::countr_zero(static_cast<u64>(words.size()));
    if (axes.is("pattern", "one_address_visible")) return by(VisiblyUniform{});
    return axes.is("pattern", "random") ? by(Shuffled{bits}) : by(Coalesced{bits});
  }

  Axes axes;
  DeviceArray<u32> words;
};

Launch add(Atomics& w) {
  return w.visit([&]<class T>(T* cells) { return w.update(cells, T{1}, AtomicAdd{}); });
}

Launch store(Atomics& w) {
  return w.visit([&]<class T>(T* cells) { return w.update(cells, w.total<T>(), PlainStore{}); });
}

template <class T>
void take_one_back(T* cells) {
  for_each_index(1, [=] __device__(i64) { cells[0] -= 1; });
}

Launch lose_one_add(Atomics& w) {
  return preceded_by([&] { w.visit([](auto* cells) { take_one_back(cells); }); }, add(w));
}

Inputs adds(Axis pattern, Axis footprint, i64 n) {
  return cross({{"op", {"add"}}, {"type", {"u32", "f32"}}, pattern, footprint, {"n", {n}}});
}

const auto declared =
    Declare<Atomics>({.name = "atomics",
                      .question = "What does an atomic add cost beside a plain store?",
                      .unit = "Gop/s",
                      .item = "operation",
                      .peer = "store"})
        .strategy({"global", "A relaxed atomic add whose result is unused"}, add)
        .strategy({"store", "A plain store to the same addresses", Role::reference}, store)
        .fault("loses_one_add", lose_one_add)
        .sweep({"Inside the L2 cache and far beyond it", Preset::quick,
                adds({"pattern", {"coalesced", "random"}}, {"footprint", {4 << 20, 1 << 30}},
                     1 << 28)})
        .sweep({"One address, computed at run time",
                Preset::quick,
                adds({"pattern", {"one_address"}}, {"footprint", {4}}, 1 << 22),
                {"global"}})
        .sweep({"One address that the compiler can see is the same in every lane",
                Preset::quick,
                adds({"pattern", {"one_address_visible"}}, {"footprint", {4}}, 1 << 22),
                {"global"}});

}  // namespace
}  // namespace contend::bench
