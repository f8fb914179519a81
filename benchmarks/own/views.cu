// Converts each family's workload to its view: the struct that a user's strategy receives.
#include "histogram/input.cuh"
#include "own/histogram.cuh"
#include "own/launch.hpp"
#include "own/reduce.cuh"
#include "own/scatter.cuh"
#include "own/select.cuh"
#include "reduce/input.cuh"
#include "scatter/types.cuh"
#include "select/family.hpp"
#include "select/input.cuh"

namespace contend::bench {
namespace {

template <class Input>
auto call_for(const CallsByType<Input>& calls, const std::string& type) {
  if (!calls.contains(type)) throw Skip("was not added for the type " + type);
  return calls.at(type);
}

Launch selecting(Selecting& w, const std::function<void(const SelectInput&)>& call) {
  return own_launch(w, [=, &w](const GpuInput& gpu) {
    call({gpu, w.input.data(), w.items, {}, w.output.data(), w.counter()});
  });
}

}  // namespace

Added add_untyped_histogram(const Own& own, CallsByType<HistogramInput<void>> calls) {
  const auto prepare = [=](Histogram& w) {
    return w.visit([&](const auto* keys) {
      const auto call = call_for(calls, sizeof(*keys) == 1 ? "u8" : "u32");
      return own_launch(w, [=, &w](const GpuInput& gpu) {
        call({gpu, keys, w.items, w.counts.data(), w.bins});
      });
    });
  };
  return add_strategy<Histogram>("histogram", own, prepare, [=](const Axes& axes) {
    return calls.contains(axes.text("type"));
  });
}

Added add_untyped_scatter(const Own& own, CallsByType<ScatterInput<void>> calls) {
  const auto prepare = typed([=](auto& w) {
    if (w.made.work > 0) throw Skip("needs updates that are already in memory");
    const auto call = call_for(calls, w.type);
    return w.with_trial(own_launch(w, [=, &w](const GpuInput& gpu) {
      w.cells.clear();
      call({gpu, w.keys(), w.values(), w.items, w.cells.data(), w.cells.size()});
    }));
  });
  return add_strategy<Scatter>("scatter", own, prepare, [=](const Axes& axes) {
    return calls.contains(axes.text("type")) && axes.is("work", "0");
  });
}

Added add_select(const Own& own, std::function<void(const SelectInput&)> call) {
  return {"select", own,
          running_on<Selecting>({.name = "", .about = "", .caveat = select_family::kUnordered},
                                [=](Selecting& w) { return selecting(w, call); })};
}

Added add_ordered_select(const Own& own, std::function<void(const SelectInput&)> call) {
  return add_strategy<Selecting>("select", own,
                                 [=](Selecting& w) { return w.in_order(selecting(w, call)); });
}

Added add_reduce(const Own& own, std::function<void(const ReduceInput&)> call) {
  return add_strategy<Reduce>("reduce", own, [=](Reduce& w) {
    return own_launch(w, [=, &w](const GpuInput& gpu) {
      call({gpu, w.errors.data(), w.items, w.total.data()});
    });
  });
}

}  // namespace contend::bench
