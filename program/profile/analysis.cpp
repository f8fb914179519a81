#include "program/profile/analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <future>
#include <memory>

#include "harness/averages.hpp"
#include "harness/system.hpp"
#include "profiler/names.hpp"
#include "program/profile/advice.hpp"
#include "program/profile/findings.hpp"
#include "program/profile/process.hpp"
#include "program/record/file.hpp"

namespace contend::bench::profiler {
namespace {

// From the launches that followed it, scaled to its number of blocks.
std::optional<OwnTime> own_time(const Shape& shape, const TracedLaunch& traced) {
  std::vector<TimedLaunch> timed;
  for (const bool any_size : {false, true}) {
    std::ranges::copy_if(shape.timed, std::back_inserter(timed), [&](const TimedLaunch& one) {
      return one.stands_for == traced.number && (any_size || one.blocks == traced.blocks);
    });
    if (!timed.empty()) break;
  }
  if (timed.empty()) return {};
  const double empty = std::ranges::min(timed, {}, &TimedLaunch::empty_seconds).empty_seconds;
  std::vector<double> work;
  work.reserve(timed.size());
  for (const TimedLaunch& one : timed) {
    work.push_back(std::max(0.0, one.seconds - empty) * static_cast<double>(traced.blocks) /
                   static_cast<double>(one.blocks));
  }
  std::ranges::sort(work);
  return OwnTime{empty + median_of_sorted(work), empty};
}

// By the cubin and the function's symbol.
using Listings =
    std::map<std::pair<std::filesystem::path, std::uint64_t>, std::map<std::uint64_t, Instruction>>;

// On several threads, since nvdisasm takes about a second for a function of a large library.
Listings disassemble(const Recording& recording, const std::filesystem::path& disassembler) {
  Listings listings;
  for (const auto& [name, shapes] : recording.kernels) {
    for (const auto& [size_class, shape] : shapes) {
      for (const TracedLaunch& launch : shape.traced) {
        for (const Code& code : launch.code) listings[{launch.cubin, code.symbol}];
      }
    }
  }
  std::deque<std::future<void>> running;
  for (auto& listing : listings) {
    if (std::ssize(running) >= std::min(usable_cpus(), 8)) {
      running.front().get();
      running.pop_front();
    }
    running.push_back(std::async(std::launch::async, [&] {
      const auto& [cubin, symbol] = listing.first;
      listing.second = atomics_in(
          output_of({disassembler, "-c", "-gi", "-ndf", "-fun", std::to_string(symbol), cubin}));
    }));
  }
  for (std::future<void>& one : running) one.get();
  return listings;
}

class Analysis {
 public:
  Analysis(Listings listings, std::function<Constants(const std::string&)> constants_of)
      : listings_(std::move(listings)), constants_of_(std::move(constants_of)) {}

  // It is described by a typical launch of the size that costs the most in all.
  void add_kernel(const std::string& symbol, const Shapes& shapes) {
    const std::string name = trace::demangled(symbol);
    std::int64_t launches = 0;
    std::size_t traced = 0;
    double total = 0;
    std::optional<Priced> costliest;
    std::set<std::string> all_reasons;
    for (const auto& [size_class, shape] : shapes) {
      launches += shape.launches;
      traced += shape.traced.size();
      std::set<std::string> reasons = shape.skipped;
      if (const auto typical = typical_launch(shape, reasons)) {
        total += typical->total();
        if (!costliest || typical->total() > costliest->total()) costliest = typical;
      } else if (reasons.empty()) {
        if (shape.launches > 0) {
          reasons.insert(shape.in_graph ? "it ran only in a graph that could not be traced"
                                        : "the program ended before a launch could be traced");
        }
      }
      all_reasons.merge(reasons);
    }
    for (const std::string& reason : all_reasons)
      not_traced.push_back({{"name", name}, {"reason", reason}});
    if (!costliest) return;

    const TracedLaunch& launch = *costliest->launch;
    const Constants& constants = constants_for_gpu(launch.gpu_name);
    Json kernel = {{"name", name},
                   {"launches", launches},
                   {"traced_launches", traced},
                   {"in_graph", costliest->shape->in_graph},
                   {"blocks", launch.blocks},
                   {"threads", launch.threads},
                   {"gpu_name", launch.gpu_name},
                   {"costs_from", constants.source},
                   {"total_predicted_seconds", total}};
    kernel.update(
        findings_of(name, sample_of(launch), own_time(*costliest->shape, launch), constants.costs));
    kernel["verdict"] = verdict_on(kernel);
    kernels.push_back(std::move(kernel));
  }

  std::vector<Json> kernels, not_traced;

 private:
  struct Priced {
    [[nodiscard]] double total() const { return seconds * static_cast<double>(shape->launches); }

    const Shape* shape;
    const TracedLaunch* launch;
    double seconds = 0;
  };

  // The median, among those that were timed if there are any. Of two, it is the costlier.
  std::optional<Priced> typical_launch(const Shape& shape, std::set<std::string>& reasons) {
    std::vector<Priced> all;
    for (const TracedLaunch& launch : shape.traced) {
      const Costs& costs = constants_for_gpu(launch.gpu_name).costs;
      try {
        const Sample sample = sample_of(launch);
        Priced& one = all.emplace_back(Priced{&shape, &launch});
        for (const Time& time : price(sample, costs)) one.seconds += time.seconds();
        if (!sample.is_complete) {
          reasons.insert(
              fmt::format("only {} of its atomic instructions were followed", trace::kSites));
        }
        if (std::ranges::any_of(sample.sites, [](const Site& site) {
              return site.instruction.opcode == Instruction{}.opcode;
            }))
          reasons.insert("nvdisasm could not show all of its atomic instructions");
      } catch (const std::runtime_error& error) {
        reasons.insert(error.what());
      }
    }
    const auto is_untimed = [&](const Priced& one) { return !own_time(shape, *one.launch); };
    if (!std::ranges::all_of(all, is_untimed)) std::erase_if(all, is_untimed);
    if (all.empty()) return {};
    std::ranges::sort(all, {}, &Priced::seconds);
    return all[all.size() / 2];
  }

  const Constants& constants_for_gpu(const std::string& name) {
    if (!constants_.contains(name)) constants_[name] = constants_of_(name);
    return constants_[name];
  }

  std::optional<Instruction> instruction_at(const TracedLaunch& launch, std::uint64_t pc) {
    for (const Code& code : launch.code) {
      if (pc - code.pc < code.bytes) return listings_[{launch.cubin, code.symbol}][pc - code.pc];
    }
    if (launch.threads_in_graph > 0) return std::nullopt;
    return Instruction{};
  }

  // A graph's is kept for its other kernels. Each takes up to 12 MiB, so only so many are.
  std::shared_ptr<const TraceFile> trace_of(const TracedLaunch& launch) {
    constexpr std::size_t kMostKept = 32;
    if (const auto kept = graph_traces_.find(launch.trace); kept != graph_traces_.end())
      return kept->second;
    auto file = std::make_shared<const TraceFile>(
        read_trace(read_file(launch.trace), constants_for_gpu(launch.gpu_name).costs));
    if (launch.threads_in_graph > 0 && graph_traces_.size() < kMostKept)
      graph_traces_[launch.trace] = file;
    return file;
  }

  Sample sample_of(const TracedLaunch& launch) {
    const std::uint64_t threads = launch.blocks * launch.threads;
    const double share = static_cast<double>(threads) /
                         static_cast<double>(std::max(threads, launch.threads_in_graph));
    Sample sample = sample_in(
        *trace_of(launch), [&](std::uint64_t pc) { return instruction_at(launch, pc); }, share);
    sample.blocks = static_cast<std::int64_t>(launch.blocks);
    sample.threads = static_cast<std::int64_t>(launch.threads);
    sample.has_vector_atomics = launch.major_version >= 9;
    return sample;
  }

  Listings listings_;
  std::function<Constants(const std::string&)> constants_of_;
  std::map<std::string, Constants> constants_;
  std::map<std::filesystem::path, std::shared_ptr<const TraceFile>> graph_traces_;
};

}  // namespace

Json analyse(const Recording& recording, const std::filesystem::path& disassembler,
             const std::function<Constants(const std::string&)>& constants_of) {
  Analysis analysis(disassemble(recording, disassembler), constants_of);
  for (const auto& [symbol, shapes] : recording.kernels) analysis.add_kernel(symbol, shapes);
  std::ranges::stable_sort(analysis.kernels, std::greater(), [](const Json& kernel) -> double {
    return kernel["total_predicted_seconds"];
  });
  std::vector<std::string> notes;
  notes.reserve(recording.problems.size() + 1);
  for (const std::string& problem : recording.problems)
    notes.push_back(fmt::format("The profile may be incomplete: {}.", problem));
  if (recording.processes == 0)
    notes.emplace_back(
        "No process of the program used CUDA, or the driver is too old for the tracer.");
  return {{"kernels", analysis.kernels},
          {"not_traced", analysis.not_traced},
          {"kernels_without_atomics", recording.plain_kernels},
          {"notes", notes}};
}

}  // namespace contend::bench::profiler
