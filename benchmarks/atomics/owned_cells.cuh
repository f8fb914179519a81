// The `atomics` inputs on which each thread owns its cells: by operation, type, memory and order.
#pragma once

#include "atomics/passes.cuh"
#include "harness/axes.hpp"
#include "support/disassembly.hpp"
#include "support/each.cuh"

namespace contend::bench {

template <class Operation, class T>
void start_cells(T* cells, i64 n) {
  for_each_index(n, [=] __device__(i64 i) { cells[i] = Operation::template model<T>(0); });
}

template <class Operation, class T>
Check check_passes(const T* cells, i64 n, Passes passes, bool uses_results) {
  const Check ends = check_each(n, "cells", [=] __device__(i64 i) {
    return fold(cells[i]) != fold(Operation::template model<T>(passes.count));
  });
  if (ends.failed() || !uses_results) return ends;
  const u32 sum = kCellsPerThread * sum_over(passes.count, [] __device__(i64 pass) {
                    return fold(Operation::template model<T>(pass));
                  });
  return check_each(n / kCellsPerThread, "threads' results",
                    [=] __device__(i64 i) { return passes.sums[i] != sum; });
}

struct OwnedCells : Workload {
  static i64 bytes_of(const std::string& type) {
    const std::size_t times = type.find('x');
    return std::stoll(type.substr(type.find_first_of("123456789"))) / 8 *
           (times == std::string::npos ? 1 : std::stoll(type.substr(times + 1)));
  }

  explicit OwnedCells(const Axes& axes)
      : axes(axes),
        cells(axes.number("footprint") / bytes_of(axes.text("type"))),
        sums(cells / kCellsPerThread) {
    const i64 footprint = axes.number("footprint");
    memory = axes.is("memory", "host") ? std::shared_ptr<void>(pinned<char>(footprint))
                                       : allocate(footprint);
    uses_host_memory =
        axes.is("memory", "host") || axes.is("scope", "system") || axes.is("scope", "default");
    passes = {int(axes.number("passes")), axes.has("bank_ways") ? int(axes.number("bank_ways")) : 1,
              sums.data()};
    items = cells * passes.count;
    cache = footprint <= 16 << 20 ? Cache::warm : Cache::cold;
  }

  // What is right depends on the operation, so each launch brings its own reset and check.
  void reset() override { sums.poison(); }
  Check verify() override { return Check::wrong("the launch has no check"); }

  template <class Operation, class T, bool kUsesResult>
  Launch passing(void (*kernel)(T*, Passes) = passes_in_global<Operation, T, kUsesResult>,
                 bool in_shared = false) const {
    return launching(kernel, start_cells<Operation, T>, check_passes<Operation, T>, kUsesResult,
                     in_shared);
  }

  // The operation is in the arguments, so that this is compiled per type and not per table entry.
  template <class T>
  Launch launching(void (*kernel)(T*, Passes), void (*start)(T*, i64),
                   Check (*check_cells)(const T*, i64, Passes, bool), bool uses_result,
                   bool in_shared) const {
    if (kLeastSm<T> != 0) require_sm(kLeastSm<T>, kernel, "atomics on " + axes.text("type"));
    T* data = static_cast<T*>(memory.get());
    const std::size_t shared_bytes = in_shared ? kBlockCells * sizeof(T) : 0;
    const auto pass = [=, this](i64 first, i64 end) {
      launch(kernel, {(end - first) / kBlockCells, kPassThreads, shared_bytes}, data + first,
             Passes{passes.count, passes.bank_ways, passes.sums + first / kCellsPerThread});
    };
    return {.run = in_pieces(cells, 2 * kBlockCells, pass),  // a cluster has two blocks
            .reset = [=, this] { start(data, cells); },
            .verify = [=, this] { return check_cells(data, cells, passes, uses_result); },
            .detail = instructions_of(kernel, axes)};
  }

  // An add, in the memory that the input names.
  template <class T, bool kUsesResult>
  Launch adding() const {
    if constexpr (kLeastSm<T> == 0) {
      if (axes.is("memory", "shared"))
        return passing<Add, T, kUsesResult>(passes_in_shared<Add, T, kUsesResult>, true);
      if (axes.is("memory", "cluster")) {
        require_sm(90, passes_in_cluster<Add, T, kUsesResult>, "clusters");
        Launch launch = passing<Add, T, kUsesResult>(passes_in_cluster<Add, T, kUsesResult>, true);
        launch.depends_on_card = true;  // cards differ in how their SMs are grouped
        return launch;
      }
    }
    return passing<Add, T, kUsesResult>();
  }

  Axes axes;
  i64 cells;
  DeviceArray<u32> sums;
  std::shared_ptr<void> memory;
  Passes passes;
};

template <class T>
constexpr const char* kTypeName = nullptr;
template <>
inline constexpr const char* kTypeName<u32> = "u32";
template <>
inline constexpr const char* kTypeName<int> = "i32";
template <>
inline constexpr const char* kTypeName<u64> = "u64";
template <>
inline constexpr const char* kTypeName<u128> = "u128";
template <>
inline constexpr const char* kTypeName<float> = "f32";
template <>
inline constexpr const char* kTypeName<double> = "f64";
template <>
inline constexpr const char* kTypeName<__half> = "f16";
template <>
inline constexpr const char* kTypeName<__nv_bfloat16> = "bf16";
template <>
inline constexpr const char* kTypeName<__half2> = "f16x2";
template <>
inline constexpr const char* kTypeName<__nv_bfloat162> = "bf16x2";
template <>
inline constexpr const char* kTypeName<float2> = "f32x2";
template <>
inline constexpr const char* kTypeName<float4> = "f32x4";

// One cell of the table of operations by type.
struct TableEntry {
  std::string op;
  std::string type;
  Launch (*unused)(const OwnedCells&);
  Launch (*used)(const OwnedCells&);
};

template <class Operation, class T, bool kUsesResult>
Launch table_launch(const OwnedCells& w) {
  if constexpr (std::is_same_v<Operation, Add>)
    return w.adding<T, kUsesResult>();
  else
    return w.passing<Operation, T, kUsesResult>();
}

template <class Operation, class... Types>
void add_row(std::vector<TableEntry>& table, const char* op) {
  (table.push_back({op, kTypeName<Types>, table_launch<Operation, Types, false>,
                    table_launch<Operation, Types, true>}),
   ...);
}

// Every operation, with the types that CUDA or libcu++ offers it for.
inline const std::vector<TableEntry>& operation_table() {
  static const auto table = [] {
    std::vector<TableEntry> rows;
    add_row<Add, u32, int, u64, float, double, __half, __nv_bfloat16, __half2, __nv_bfloat162,
            float2, float4>(rows, "add");
    add_row<Sub, u32, int>(rows, "sub");
    add_row<Min, u32, int, u64, float, double>(rows, "min");
    add_row<Max, u32, int, u64, float, double>(rows, "max");
    add_row<And, u32, u64>(rows, "and");
    add_row<Or, u32, u64>(rows, "or");
    add_row<Xor, u32, u64>(rows, "xor");
    add_row<Inc, u32>(rows, "inc");
    add_row<Exchange, u32, u64, float, u128>(rows, "exchange");
    add_row<Cas, u32, u64, u128>(rows, "cas");
    add_row<FailingCas, u32, u64, u128>(rows, "cas_failing");
    add_row<CasLoop, u32, u64>(rows, "cas_loop");
    return rows;
  }();
  return table;
}

}  // namespace contend::bench
