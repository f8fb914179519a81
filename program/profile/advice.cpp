#include "program/profile/advice.hpp"

#include <fmt/format.h>

#include "program/advise/figures.hpp"
#include "program/text/strings.hpp"

namespace contend::bench::profiler {
namespace {

// The instruction does not show whether an integer is signed, or always which float it adds.
const char* type_of(const Site& site) {
  if (!site.instruction.floats || site.instruction.packed) return "T";
  return site.bytes == 8 ? "double" : "float";
}

// Why the library's calls cannot replace the atomic. Null if nothing in its meaning prevents it.
const char* obstacle_in(const Instruction& is) {
  if (is.system_scope) return "it has system scope, and the library's calls have device scope";
  if (is.combine == Combine::other && (contains(is.opcode, ".INC") || contains(is.opcode, ".DEC")))
    return "it wraps at a limit, and an add does not";
  if (is.retry_loop && (!is.only_combines || is.combine == Combine::other))
    return "the loop may do more than one add, minimum or maximum";
  if (is.result_is_used && is.combine == Combine::add && (is.floats || is.retry_loop))
    return "its result is used";
  return nullptr;
}

std::string min_max_code(const Instruction& is) {
  const char* name = is.keeps_greatest ? "max" : "min";
  const std::string call = fmt::format("contend::atomic_{}(address, value)", name);
  return "#include <contend/atomic_min_max.cuh>\n" +
         (is.floats ? fmt::format("// address is a float*. f{}f ignores NaN, so keep your loop for "
                                  "a cell that holds one:\n"
                                  "if (!isnan(value) && isnan({})) {{ ... }}",
                                  name, call)
                    : call + ';');
}

std::string rows_code(const Pattern& pattern) {
  return fmt::format(
      "#include <contend/scatter_rows.cuh>\n"
      "keys[i] = index;  // in the kernel, which also stores {} in values; on the host:\n"
      "contend::scatter_add_rows(temp, temp_bytes, keys, values, n, output, rows, width, "
      "stream);{}",
      pattern.is_rows ? "the row" : "the vector",
      pattern.site.instruction.packed
          ? "\n// values and output point to scalars, and width counts those in a row"
          : "");
}

std::string warp_add_code(const Pattern& pattern) {
  const bool is_record = pattern.record > 1 || pattern.site.instruction.packed;
  const char* values = is_record ? "values" : "value";
  std::string code = "#include <contend/warp.cuh>\n";
  if (pattern.site.instruction.packed) {
    code += "T values[] = {...};  // T is float, __half or __nv_bfloat16, and so is *address\n";
  } else if (is_record) {
    code += fmt::format("{} values[{}] = {{...}};  // for address[0] to address[{}]\n",
                        type_of(pattern.site), pattern.record, pattern.record - 1);
  }
  const bool one_address = pattern.one_address > 0.5;
  if (pattern.is_stencil && !one_address && pattern.lanes_per_address > 2) {
    return code + fmt::format(
                      "contend::warp_grouping lanes;  // once, before the loop over the addresses\n"
                      "lanes.add(address, {});",
                      values);
  }
  code += fmt::format("contend::warp_add(address, {});", values);
  if (is_record && one_address && pattern.lanes < trace::kLanes - 1)
    code += "  // from all 32 lanes: let idle ones pass zeros";
  return code;
}

std::string accumulator_code(const Pattern& pattern, bool fixed) {
  return fmt::format(
      "#include <contend/block_accumulator.cuh>\n"
      "__shared__ {} cells[N];  // a block uses about {}{}\n"
      "contend::block_accumulator sums(cells, N{});\n"
      "sums.add(index - first, value);  // it must be under N; first is the block's least index\n"
      "sums.flush(output + first);      // at the end, from every thread{}",
      fixed ? "contend::fixed_sum" : type_of(pattern.site),
      grouped(static_cast<std::int64_t>(pattern.block_span) / pattern.site.bytes),
      pattern.block_span * (fixed ? 2 : 1) > 48 << 10 ? ", so make it dynamic" : "",
      fixed ? ", contend::fixed_point(bound_on_values)" : "", fixed ? "; output is fixed_sum" : "");
}

Cause costliest_cause(const Pattern& pattern, const Time& time, const std::optional<Fix>& fix) {
  const Site& site = pattern.site;
  const bool merges =
      fix && (fix->remedy == Remedy::warp_add || fix->remedy == Remedy::merge_lanes ||
              fix->remedy == Remedy::warp_reserve);
  if (pattern.is_lock) {
    return {"spin_lock",
            "This is a spin lock. Tracing changes how often it is tried, and cannot tell how long "
            "it is held or waited for."};
  }
  if (site.instruction.retry_loop && (site.shared || fix || 10 * site.retries > site.atomics)) {
    return {"retries", fmt::format("This {} a compare-and-swap loop, which runs again for each "
                                   "lane that another has got ahead of.",
                                   site.shared ? "atomic in shared memory is really" : "is")};
  }
  if (site.shared) {
    return {"bank_conflicts", "Lanes on one address or in one bank of shared memory take turns."};
  }
  if (time.misses > time.hot && time.misses > time.spread) {
    return {"misses", fmt::format("The addresses are spread over {}, so most miss the L2 cache.",
                                  byte_size(static_cast<std::int64_t>(pattern.span)))};
  }
  const bool is_hot = time.hot > time.spread;
  if (pattern.lanes_per_address > 2 && (merges || !is_hot)) {
    return {"same_address",
            fmt::format("{:.0f} lanes of a warp use the same address, and they take turns.",
                        pattern.lanes_per_address)};
  }
  if (is_hot && 2 * pattern.hottest_share > pattern.hottest_queue_share) {
    return {"hot_address",
            fmt::format("One address gets {} of these atomics, and they wait in one queue.",
                        percent(pattern.hottest_share))};
  }
  if (is_hot && !merges) {
    return {
        "hot_neighbours",
        fmt::format("Hot counters lie close together, so {} of these atomics wait in one queue.",
                    percent(std::min(1.0, pattern.hottest_queue_share)))};
  }
  if (pattern.record > 1) {
    return {"scalars", fmt::format("Each thread updates {} neighbouring values with an atomic for "
                                   "each, where fewer and wider ones would do.",
                                   pattern.record)};
  }
  return {"many", "The atomics rarely collide; they cost this much because there are so many."};
}

}  // namespace

std::string code_of(Remedy remedy, const Pattern& pattern) {
  const Site& site = pattern.site;
  switch (remedy) {
    case Remedy::warp_add:
      return warp_add_code(pattern);
    case Remedy::merge_lanes:
      return "#include <cooperative_groups.h>\n"
             "#include <cooperative_groups/reduce.h>\n"
             "namespace cg = cooperative_groups;\n"
             "auto peers = cg::labeled_partition(cg::coalesced_threads(), address);\n"
             "auto sum = cg::reduce(peers, value, cg::plus<decltype(+value)>());\n"
             "if (peers.thread_rank() == 0) atomicAdd_system(address, sum);";
    case Remedy::warp_reserve:
      return "#include <contend/warp.cuh>\nslot = contend::warp_reserve(counter, count);";
    case Remedy::block_reserve:
      return fmt::format(
          "#include <contend/block_reserve.cuh>\n{}  // from every thread of the block",
          pattern.span == static_cast<std::uint64_t>(site.bytes)
              ? "slot = contend::block_reserve(counter, count);"
              : "int keys[K] = {...}, slots[K];  // all that this thread takes\n"
                "contend::block_reserve(counters, keys, slots);");
    case Remedy::accumulate:
    case Remedy::accumulate_fixed:
      return accumulator_code(pattern, remedy == Remedy::accumulate_fixed);
    case Remedy::accumulate_hot_cell:
      return fmt::format(
          "#include <contend/block_accumulator.cuh>\n"
          "__shared__ {} cell;\n"
          "contend::block_accumulator sum(&cell, 1);\n"
          "if (index == hot) sum.add(0, value); else atomicAdd(output + index, value);\n"
          "sum.flush(output + hot);  // at the end; hot is {} cells past the lowest that was seen",
          type_of(site), (pattern.hottest - pattern.first) / site.bytes);
    case Remedy::move_apart:
      return fmt::format(
          "struct alignas({}) Counter {{ {} value; }};  // a cache line is not enough", kApartBytes,
          type_of(site));
    case Remedy::min_max:
      return min_max_code(site.instruction);
    case Remedy::skip_unchanged:
      return "seen = *(volatile T*)address;  // the first read, before the loop\n"
             "if (desired == seen) break;    // in the loop, just before its compare-and-swap";
    case Remedy::whole_rows:
      return rows_code(pattern);
    case Remedy::whole_call:
      return "#include <contend/scatter.cuh>\n"
             "keys[i] = index, values[i] = value;  // in the kernel; then, on the host:\n"
             "contend::scatter_add(temp, temp_bytes, keys, values, n, output, cells, stream);";
  }
  return "";
}

const char* const kLockCode =
    "#include <contend/mutex.cuh>\n"
    "lock->with_lock([&] { ... });  // a contend::mutex; lanes that arrive together share a turn";

Cause cause_of(const Pattern& pattern, const Time& time, const std::optional<Fix>& fix) {
  Cause cause = costliest_cause(pattern, time, fix);
  if (const char* obstacle = obstacle_in(pattern.site.instruction);
      obstacle != nullptr && !fix && !pattern.is_lock)
    cause.sentence += fmt::format(" No fix is shown, because {}.", obstacle);
  return cause;
}

std::optional<std::string> python_code_of(const Pattern& pattern, const std::string& kernel_name) {
  if (contains(kernel_name, "at::native::") && contains(kernel_name, "ReduceAdd")) {
    return "import contend.torch  # for index_add or scatter_add along dimension 0, with a 1-D "
           "index:\n"
           "out = contend.torch.index_add(out, 0, index, source)";
  }
  if (kernel_name == "cupy_scatter_add")
    return "import contend\ncontend.index_add(out, 0, index, source, out=out)  # for add.at";
  if (pattern.site.instruction.file.ends_with(".py")) {
    return "import contend  # let the kernel store each index and value, and add them afterwards:\n"
           "contend.index_add(out, 0, index, values, out=out)";
  }
  return {};
}

std::string verdict_on(const Json& kernel) {
  const Json& gain = kernel["gain"];
  const Json& after = kernel["predicted_seconds_after_fix"];
  const auto times = [](double factor) {
    return fmt::format("{:.{}f}", factor, factor < 10 ? 1 : 0);
  };
  if (kernel["sites"].empty()) return "It ran no atomics in the traced launch.";
  if (kernel["bottleneck"] == false) return "Atomics are not the bottleneck.";
  if (!gain.is_null())
    return fmt::format("Expect the kernel to get {} to {} times faster.", times(gain[0]),
                       times(gain[1]));
  if (kernel["bottleneck"] == true)
    return "Atomics are the bottleneck, but no call of the library would clearly help.";
  if (!kernel["measured_seconds"].is_null()) return "With a lock, no gain can be predicted.";
  const std::string saving =
      after.is_null()
          ? ""
          : fmt::format("The fix saves at most {} a launch. ",
                        duration(kernel["predicted_seconds"].get<double>() - after.get<double>()));
  return saving + "To see if the atomics matter, get the kernel's own time with --time.";
}

}  // namespace contend::bench::profiler
