// What does each atomic operation cost, and what does the cost depend on?
#include <set>

#include "harness/family.hpp"
#include "workloads/atomics_limits.hpp"
#include "workloads/atomics_owned.cuh"
#include "workloads/atomics_shared.cuh"

namespace contend::bench {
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

const Axis kAdd{"op", {"add"}};
const Axis kU32{"type", {"u32"}};
const Axis kU32AndF32{"type", {"u32", "f32"}};
const Axis kBothPatterns{"pattern", {"coalesced", "random"}};
const Axis kInL2{"footprint", {16 << 20}};
const Axis kFootprints{
    "footprint", {4 << 10, 64 << 10, 1 << 20, 4 << 20, 16 << 20, 64 << 20, 256 << 20, 1 << 30}};
const Axis kAddresses{"addresses", {1, 32, 1024, 32768, 262144}};
const Axis kCollide{"collide", {"warp", "grid"}};
const Axis kSharedTypes{"type", {"u32", "u64", "f32", "f64", "f16"}};

Inputs adds(Axis type, Axis pattern, Axis footprint, i64 n = 1 << 28) {
  return cross({kAdd, type, pattern, footprint, {"n", {n}}});
}

Inputs passes(Axis type, Axis memory, Axis footprint, i64 count) {
  return cross({kAdd, type, memory, footprint, {"passes", {count}}});
}

// The table's entries for the operations in `ops`, or all of them.
Inputs table(const std::set<std::string>& ops, i64 footprint, i64 count) {
  Inputs inputs;
  for (const TableEntry& entry : operation_table()) {
    if (!ops.empty() && !ops.contains(entry.op)) continue;
    inputs.push_back(Axes()
                         .with("op", entry.op)
                         .with("type", entry.type)
                         .with("memory", "global")
                         .with("footprint", std::to_string(footprint))
                         .with("passes", std::to_string(count)));
  }
  return inputs;
}

Inputs ordered(Axis order, Axis scope) {
  return cross({kAdd, kU32, order, scope, kInL2, {"passes", {32}}});
}

const std::vector<std::string> kWithYardsticks{"global", "global_returning", "store", "load"};

const auto declared =
    Declare<>(
        {.name = "atomics",
         .question = "What does each atomic operation cost, and what does the cost depend on?",
         .unit = "Gop/s",
         .item = "operation",
         .peer = "store",
         .figures = {{"per_sm_per_clock", "Operations per SM per clock cycle"}},
         .build = by_axis<OwnedCells, SharedCells>("passes")})
        .strategy(as_plain({"global",
                            "CUDA's atomic function, such as atomicAdd, with the result unused"}),
                  unused)
        .strategy({"global_returning", "Like global, but the result is used"}, used)
        .strategy<SharedCells>(
            {"warp_merged",
             "contend::warp_add, which combines a warp's adds to one address into one atomic"},
            [](SharedCells& w) { return w.updating<AddByHand>(); })
        .strategy<SharedCells>({"bulk", "cp.reduce.async.bulk, 16 KiB at a time", Role::contender,
                                "The operands must be contiguous in shared memory."},
                               bulk)
        .strategy<OwnedCells>({"libcudacxx", "cuda::atomic_ref::fetch_add, with the result unused"},
                              atomic_ref)
        .strategy<SharedCells>({"store", "A plain store to the same addresses", Role::reference},
                               store)
        .strategy<SharedCells>(
            {"load", "A plain load of the same addresses that bypasses the L1 cache",
             Role::reference},
            load)
        .settable({{"footprint", 4, i64{1} << 32, 1 << 20}, {"n", 1 << 16, 1 << 30, 1 << 18}},
                  atomics_refusal)
        .fault<SharedCells>("loses_one_add", lose_one_add)
        .fault<OwnedCells>("drops_the_last_pass", drop_the_last_pass)
        .sweep({"Data that fits in the L2 cache, and data far larger than it", Preset::quick,
                adds(kU32AndF32, kBothPatterns, {"footprint", {4 << 20, 1 << 30}}),
                kWithYardsticks})
        .sweep({"By footprint: the size of the memory that is updated", Preset::standard,
                adds(kU32, kBothPatterns, kFootprints), kWithYardsticks, "footprint"})
        .sweep({"One address for all threads, hidden from the compiler or visible to it",
                Preset::quick,
                adds(kU32AndF32, {"pattern", {"one_address", "one_address_visible"}},
                     {"footprint", {4}}, 1 << 22),
                {"global"}})
        .sweep({"One address, hidden from the compiler, with and without warp aggregation",
                Preset::quick,
                adds(kU32AndF32, {"pattern", {"one_address"}}, {"footprint", {4}}, 1 << 22),
                {"global", "warp_merged"}})
        .sweep({"Contention by address count and stride, with colliding threads in one warp or far "
                "apart",
                Preset::standard,
                cross({kAdd, kU32, kCollide, kAddresses, {"stride", {4, 32, 128, 512, 4096}}}),
                {"global"},
                "",
                {"addresses", "stride"}})
        .sweep({"By operation and type, without contention, with the result used",
                Preset::standard,
                table({}, 16 << 20, 32),
                {"global_returning"},
                "",
                {"op", "type"}})
        .sweep({"By operation and type, without contention, with the result unused",
                Preset::standard,
                table({"add", "sub", "and", "or", "xor", "inc"}, 16 << 20, 32),
                {"global"},
                "",
                {"op", "type"}})
        // One operation per cell: with unused results, only the last of several could be checked.
        .sweep({"One operation per address, with the result unused, on data far larger than the L2 "
                "cache",
                Preset::standard,
                table({"add", "min", "max", "exchange"}, 256 << 20, 1),
                {"global"},
                "",
                {"op", "type"}})
        .sweep({"By memory space: global, shared, and the shared memory of another block in the "
                "cluster",
                Preset::standard,
                passes(kSharedTypes, {"memory", {"global", "shared", "cluster"}}, kInL2, 256),
                {"global"},
                "",
                {"memory", "type"}})
        .sweep({"Shared memory bank conflicts, by the number of lanes per bank",
                Preset::standard,
                cross({kAdd,
                       kU32AndF32,
                       {"memory", {"shared"}},
                       {"bank_ways", {1, 2, 4, 8, 32}},
                       kInL2,
                       {"passes", {256}}}),
                {"global", "global_returning"},
                "bank_ways"})
        .sweep({"Pinned host memory",
                Preset::standard,
                passes(kU32AndF32, {"memory", {"host"}}, {"footprint", {64 << 10}}, 256),
                {"global", "global_returning"}})
        .sweep({"By memory order and scope",
                Preset::standard,
                ordered({"order", {"relaxed", "acq_rel", "seq_cst"}},
                        {"scope", {"block", "device", "system"}}),
                {"libcudacxx"},
                "",
                {"order", "scope"}})
        .sweep({"atomicAdd and cuda::atomic_ref, each with its default memory order and scope",
                Preset::standard,
                ordered({"order", {"default"}}, {"scope", {"default"}}),
                {"global", "libcudacxx"}})
        .sweep({"Bulk reduction with cp.reduce.async.bulk",
                Preset::standard,
                adds(kU32AndF32, {"pattern", {"coalesced"}}, {"footprint", {4 << 20, 1 << 30}}),
                {"global", "bulk", "store"}})
        .sweep({"By footprint, for floats", Preset::full,
                adds({"type", {"f32"}}, kBothPatterns, kFootprints), kWithYardsticks, "footprint"})
        .sweep({"Contention by address count and stride, with more of each and with floats",
                Preset::full,
                cross({kAdd,
                       kU32AndF32,
                       kCollide,
                       {"addresses", {1, 4, 32, 256, 1024, 8192, 32768, 262144}},
                       {"stride", {4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096}}}),
                {"global"},
                "",
                {"addresses", "stride"}})
        .sweep({"By operation and type, with the result used, on data far larger than the L2 cache",
                Preset::full,
                table({}, 256 << 20, 1),
                {"global_returning"},
                "",
                {"op", "type"}});

}  // namespace
}  // namespace contend::bench
