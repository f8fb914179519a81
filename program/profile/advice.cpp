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

// What the atomic may also do, which the library's calls do not. Null if there is nothing.
const char* condition_for(const Instruction& is) {
  if (contains(is.opcode, ".SYS"))
    return "neither the host nor another GPU uses these cells meanwhile";
  if (contains(is.opcode, ".INC") && !contains(is.opcode, ".POPC"))
    return "the counter never reaches the limit of its atomicInc";
  if (!is.retry_loop || contains(is.opcode, ".CAST")) return nullptr;
  return is.combine == Combine::add ? "the loop just adds, and its result is not used"
                                    : "the loop just keeps the least or the greatest value";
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

std::string cuda_code(Remedy remedy, const Pattern& pattern) {
  const Site& site = pattern.site;
  switch (remedy) {
    case Remedy::warp_add:
      return warp_add_code(pattern);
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
      return "#include <contend/atomic_min_max.cuh>\n"
             "contend::atomic_max(address, value);  // or atomic_min; for floats too";
    case Remedy::whole_rows:
      return "#include <contend/scatter_rows.cuh>\n"
             "contend::scatter_add_rows(...);  // on the host, given each row's index and values";
    case Remedy::whole_call:
      return "#include <contend/scatter.cuh>\n"
             "keys[i] = index, values[i] = value;  // in the kernel; then, on the host:\n"
             "contend::scatter_add(temp, temp_bytes, keys, values, n, output, cells, stream);";
  }
  return "";
}

}  // namespace

const char* const kLockCode =
    "#include <contend/mutex.cuh>\n"
    "lock->with_lock([&] { ... });  // a contend::mutex; lanes that arrive together share a turn";

Cause cause_of(const Pattern& pattern, const Time& time, const std::optional<Fix>& fix) {
  const Site& site = pattern.site;
  const bool merges =
      fix && (fix->remedy == Remedy::warp_add || fix->remedy == Remedy::warp_reserve);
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

std::string code_of(Remedy remedy, const Pattern& pattern) {
  const char* condition =
      remedy == Remedy::move_apart ? nullptr : condition_for(pattern.site.instruction);
  return cuda_code(remedy, pattern) +
         (condition == nullptr ? "" : fmt::format("\n// Only if {}.", condition));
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
