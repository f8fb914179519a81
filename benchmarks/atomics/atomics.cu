// The strategies of the `atomics` family on CUDA.
#include "atomics/family.hpp"
#include "atomics/limits.hpp"
#include "atomics/model_sweeps.hpp"
#include "atomics/owned_cells.cuh"
#include "atomics/shared_cells.cuh"

namespace contend::bench::atomics_family {
namespace {

const TableEntry& entry_for(const Axes& axes) {
  for (const TableEntry& entry : operation_table()) {
    if (axes.is("op", entry.op) && axes.is("type", entry.type)) return entry;
  }
  throw std::logic_error("no atomic for " + axes.path());
}

// A strategy that runs on both kinds of input.
template <class OnOwned, class OnShared>
auto either(OnOwned on_owned, OnShared on_shared) {
  return [=](Workload& w) -> Launch {
    if (auto* owned = dynamic_cast<OwnedCells*>(&w)) return on_owned(*owned);
    return on_shared(dynamic_cast<SharedCells&>(w));
  };
}

const auto unused = either([](OwnedCells& w) { return entry_for(w.axes).unused(w); },
                           [](SharedCells& w) { return w.updating<AddAndForget>(); });

const auto used =
    either([](OwnedCells& w) { return entry_for(w.axes).used(w); },
           [](SharedCells& w) {
             const u64 each = w.items / w.cells;
             return w.reading(w.updating<AddAndRead>(), each * (each - 1) / 2 * w.cells, 0, each);
           });

template <class T>
Launch merged_in_shared(OwnedCells& w) {
  return w.passing<WarpAdd, T, false>(passes_in_shared<WarpAdd, T, false>, true);
}

const auto merged = either(
    [](OwnedCells& w) {
      return w.axes.is("type", "f32") ? merged_in_shared<float>(w) : merged_in_shared<u32>(w);
    },
    [](SharedCells& w) { return w.updating<AddByHand>(); });

Launch store(SharedCells& w) { return w.updating<PlainStore>(w.items / w.cells); }
Launch load(SharedCells& w) { return w.reading(w.updating<PlainLoad>(), w.items, 1, 1); }

Launch bulk(SharedCells& w) {
  return w.visit([&]<class T>(T*) {
    require_sm(90, add_in_bulk<T>, "the bulk reduction");
    return Launch{.run =
                      [=, &w] {
                        launch(add_in_bulk<T>, {w.items / kBlockUpdates, kUpdateThreads},
                               reinterpret_cast<T*>(w.words.data()), Coalesced{w.bits});
                      },
                  .detail = instructions_of(add_in_bulk<T>, w.axes)};
  });
}

template <cuda::memory_order kOrder>
Launch at_scope(OwnedCells& w) {
  if (w.axes.is("scope", "block"))
    return w.passing<OrderedAdd<kOrder, cuda::thread_scope_block>, u32, false>();
  if (w.axes.is("scope", "device")) return w.passing<OrderedAdd<kOrder, kDevice>, u32, false>();
  return w.passing<OrderedAdd<kOrder, cuda::thread_scope_system>, u32, false>();
}

Launch atomic_ref(OwnedCells& w) {
  if (w.axes.is("order", "relaxed")) return at_scope<kRelaxed>(w);
  if (w.axes.is("order", "acq_rel")) return at_scope<kAcqRel>(w);
  if (w.axes.is("order", "seq_cst")) return at_scope<cuda::memory_order_seq_cst>(w);
  return w.passing<DefaultAdd, u32, false>();
}

Launch drop_the_last_pass(OwnedCells& w) {
  Launch launch = used(w);
  launch.run = [&w, right = launch.run] {
    --w.passes.count;
    right();
    ++w.passes.count;
  };
  return launch;
}

Launch lose_one_add(SharedCells& w) {
  return preceded_by(
      [&w] { w.visit([]<class T>(T* cells) { fill_every<T>(cells, 1, 1, T(-1)); }); }, unused(w));
}

Inputs operations_and_types() {
  Inputs table;
  for (const TableEntry& entry : operation_table())
    table.push_back(Axes().with("op", entry.op).with("type", entry.type));
  return table;
}

const auto declared =
    Declare<>(
        asking(kQuestion, {.peer = "store",
                           .figures = {{"per_sm_per_clock", "Operations per SM per clock cycle"}},
                           .build = by_axis<OwnedCells, SharedCells>("passes")}))
        .strategy(kGlobal, unused)
        .strategy(kGlobalReturning, used)
        .strategy(
            {.name = "warp_merged",
             .about =
                 "contend::warp_add, which combines a warp's adds to one address into one atomic",
             .title = "contend::warp_add"},
            merged)
        .strategy<SharedCells>({.name = "bulk",
                                .about = "cp.reduce.async.bulk, 16 KiB at a time",
                                .caveat = "The operands must be contiguous in shared memory.",
                                .title = "cp.reduce.async.bulk"},
                               bulk)
        .strategy<OwnedCells>({.name = "libcudacxx",
                               .about = "cuda::atomic_ref::fetch_add, with the result unused",
                               .title = "cuda::atomic_ref"},
                              atomic_ref)
        .strategy<SharedCells>(kStore, store)
        .strategy<SharedCells>(kLoad, load)
        .settable({{"footprint", 4, i64{1} << 32, 1 << 20}, {"n", 1 << 16, 1 << 30, 1 << 18}},
                  atomics_refusal)
        .fault<SharedCells>("loses_one_add", lose_one_add)
        .fault<OwnedCells>("drops_the_last_pass", drop_the_last_pass)
        .sweeps(cuda_sweeps(operations_and_types()))
        .sweeps(model_sweeps());

}  // namespace
}  // namespace contend::bench::atomics_family
