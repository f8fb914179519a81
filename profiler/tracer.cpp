#include "tracer.hpp"

#include <bit>

#include "names.hpp"

namespace contend::trace {
namespace {

// How this thread holds Tracer::launching_.
enum class Hold { none, shared, alone };
thread_local Hold hold = Hold::none;

constexpr std::size_t kMostNodesAtOnce = 8;  // each has a workspace
constexpr const char* kBusy = "the GPU stayed busy with other work";

template <class T>
std::string_view bytes_of(const T* items, std::uint64_t count) {
  return {reinterpret_cast<const char*>(items), count * sizeof(T)};
}

std::uint64_t blocks_of(const Sanitizer_LaunchData& launch) {
  return std::uint64_t{launch.gridDim_x} * launch.gridDim_y * launch.gridDim_z;
}

}  // namespace

Tracer::Tracer(Folder& folder, const std::string& kernel_pattern, bool time_only)
    : folder_(folder),
      pattern_(kernel_pattern.empty() ? std::nullopt : std::optional<std::regex>(kernel_pattern)),
      time_only_(time_only) {}

void Tracer::module_loaded(const Sanitizer_ResourceModuleData& loaded) {
  const std::string_view cubin(loaded.pCubin, loaded.pCubin ? loaded.cubinSize : 0);
  Module module{functions_of(cubin), {}, {}};
  bool has_atomics = false;
  for (const auto& [name, function] : module.functions) {
    has_atomics |= function.has_atomics;
    if (function.has_atomics && !function.is_kernel) module.callees.push_back(name);
  }
  if (has_atomics && !time_only_) module.cubin = cubin;
  const std::lock_guard lock(tables_);
  modules_[loaded.module] = std::move(module);
}

void Tracer::module_unloading(CUmodule module) {
  const std::lock_guard lock(tables_);
  modules_.erase(module);
  std::erase_if(functions_, [&](const auto& entry) { return entry.second.second == module; });
}

void Tracer::context_ending(CUcontext context) {
  const std::lock_guard lock(tables_);
  std::erase_if(functions_, [&](const auto& entry) { return entry.first.first == context; });
  const auto gpu = gpus_.find(context);
  if (gpu == gpus_.end()) return;
  if (sample_ && sample_->gpu == &gpu->second) sample_.reset();
  gpus_.erase(gpu);
}

void Tracer::graph_ending(CUgraphExec graph) {
  const std::lock_guard lock(tables_);
  graphs_.erase(graph);
}

void Tracer::count_captures(int change) {
  const std::shared_lock not_during_a_sample(launching_);
  const std::lock_guard lock(tables_);
  captures_ = std::max(0, captures_ + change);
}

Gpu& Tracer::gpu_of(CUcontext context) { return gpus_.try_emplace(context, context).first->second; }

Tracer::Kernel& Tracer::kernel_named(const std::string& name, CUmodule in, const Gpu& gpu) {
  const auto [entry, is_new] = kernels_.try_emplace(name, Kernel{name});
  Kernel& kernel = entry->second;
  if (kernel.is_traced || (pattern_ && !std::regex_search(demangled(name), *pattern_)))
    return kernel;
  const Module& module = modules_[in];
  const auto code = module.functions.find(name);
  const auto refuse = [&](const char* reason) {
    Shape& shape = shape_of(kernel, 0);
    skip(shape, reason);
    shape.schedule.stop();
  };
  if (code == module.functions.end()) {
    refuse("the driver did not show its code");
  } else if (name.find("nccl") != std::string::npos) {
    refuse("NCCL's kernels wait for other GPUs, so they cannot run alone");
  } else {
    if (code->second.has_other_reductions)
      refuse("it has bulk, asynchronous or surface reductions, which tracing does not see");
    kernel.is_traced = code->second.has_atomics || !module.callees.empty() ||
                       gpu.major_version > kNewestKnownMajor;
    if (is_new && !kernel.is_traced && !code->second.has_other_reductions) folder_.log("plain");
  }
  return kernel;
}

Tracer::Shape& Tracer::shape_of(Kernel& kernel, std::uint64_t threads) {
  const int size_class = static_cast<int>(std::bit_width(threads) + 1) / 2;
  if (!kernel.shapes.contains(size_class)) {
    if (shapes_ == Folder::kMostShapes) throw std::length_error("there are too many kernels");
    folder_.log("shape", shapes_, size_class, kernel.name);
    kernel.shapes.emplace(size_class, Shape{shapes_++});
  }
  return kernel.shapes.at(size_class);
}

void Tracer::skip(Shape& shape, const std::string& reason) {
  if (shape.reasons_given.insert(reason).second) folder_.log("skipped", shape.id, reason);
}

Action Tracer::due(const Launch& launch, std::uint64_t number) {
  if (captures_ > 0) return Action::none;
  const bool affordable = 20 * spent_ < Clock::now() - start_ || spent_ < std::chrono::seconds(1);
  return launch.shape->schedule.due(number, affordable || time_only_);
}

void Tracer::enter_kernel(CUcontext context, const KernelCall& call) {
  finish_late();
  launching_.lock_shared();
  hold = Hold::shared;
  std::unique_lock lock(tables_);
  Gpu& gpu = gpu_of(context);
  if (functions_[{context, call.function}].first == nullptr) {
    lock.unlock();
    CUmodule module = load_kernel(call.function);
    lock.lock();
    functions_[{context, call.function}] = {&kernel_named(call.name, module, gpu), module};
  }
  const auto [kernel, module] = functions_[{context, call.function}];
  if (!kernel->is_traced) return;
  if (CUstreamCaptureStatus status{}; captures_ > 0) {
    cuStreamIsCapturing(call.stream, &status);
    if (status != CU_STREAM_CAPTURE_STATUS_NONE) return;
  }
  Launch launch{kernel, &shape_of(*kernel, call.blocks * call.threads), module, call.blocks,
                call.threads};
  launch.number = ++folder_.launches(launch.shape->id);
  const Action action = due(launch, launch.number);
  lock.unlock();
  if (action != Action::none) begin({&gpu, action, {launch}, call.stream});
}

// A graph's kernels are known from its earlier launches. They cannot be timed one by one.
void Tracer::enter_graph(CUcontext context, CUgraphExec graph) {
  finish_late();
  launching_.lock_shared();
  hold = Hold::shared;
  std::unique_lock lock(tables_);
  Sample sample{&gpu_of(context), Action::trace, {}};
  std::set<Shape*> chosen;
  for (auto [node, launch] : graphs_[graph]) {
    launch.number = folder_.launches(launch.shape->id) + 1;
    if (!time_only_ && chosen.size() < kMostNodesAtOnce &&
        due(launch, launch.number) == Action::trace && chosen.insert(launch.shape).second)
      sample.launches.push_back(launch);
  }
  lock.unlock();
  if (!sample.launches.empty()) begin(std::move(sample));
}

void Tracer::begin(Sample sample) {
  const auto start = Clock::now();
  launching_.unlock_shared();
  if (sample.gpu->is_known_busy() || !launching_.try_lock_for(std::chrono::seconds(1))) {
    launching_.lock_shared();
    return;
  }
  hold = Hold::alone;
  {
    // Another thread may have come first.
    const std::lock_guard lock(tables_);
    const Launch& first = sample.launches.front();
    if (sample_ || due(first, first.number) != sample.action) {
      launching_.unlock();
      hold = Hold::none;
    } else {
      sample_ = std::move(sample);
    }
  }
  try {
    if (hold == Hold::alone) prepare();
  } catch (const std::exception& error) {
    end_sample(error.what());
  }
  if (hold == Hold::alone && !sample_) {
    launching_.unlock();
    hold = Hold::none;
  }
  if (hold == Hold::none) {
    launching_.lock_shared();
    hold = Hold::shared;
  }
  const std::lock_guard lock(tables_);
  spent_ += Clock::now() - start;
}

void Tracer::prepare() {
  Gpu& gpu = *sample_->gpu;
  const bool idle = gpu.becomes_idle();
  {
    const std::lock_guard lock(tables_);
    for (Launch& launch : sample_->launches) {
      launch.shape->schedule.did(sample_->action, launch.number);
      if (!idle && sample_->action == Action::trace) skip(*launch.shape, kBusy);
      if (!idle) launch.shape->schedule.skip_timing();
      launch.number = launch.shape->schedule.round();
    }
  }
  if (!idle) return end_sample(nullptr);
  if (time_only_) sample_->action = Action::time;
  if (sample_->action == Action::time) return gpu.start_timing(sample_->stream);
  for (Launch& launch : sample_->launches) {
    launch.space = gpu.new_workspace();
    if (!sample_->patched.contains(launch.module)) gpu.patch(launch.module);
    sample_->patched.insert(launch.module);
  }
}

void Tracer::kernel_begins(const Sanitizer_LaunchData& begun) {
  if (!sample_ || !sample_->patched.contains(begun.module)) return;
  Launch& launch = sample_->launches.front();
  const bool is_sample = hold == Hold::alone && !launch.began;
  launch.began |= is_sample;
  check(sanitizerSetLaunchCallbackData(begun.hLaunch, begun.function, begun.hStream,
                                       is_sample ? launch.space : nullptr),
        "give a launch its trace");
}

void Tracer::node_begins(const Sanitizer_GraphNodeLaunchData& node) {
  const Sanitizer_LaunchData& begun = node.launchData;
  if (node.nodeType != CU_GRAPH_NODE_TYPE_KERNEL || node.isGraphUpload != 0) return;
  Workspace* space = nullptr;
  {
    const std::lock_guard lock(tables_);
    auto& [kernel, module] = functions_[{begun.context, begun.function}];
    module = begun.module;
    if (kernel == nullptr)
      kernel = &kernel_named(begun.functionName, module, gpu_of(begun.context));
    if (kernel->is_traced) {
      const std::uint64_t threads = begun.blockDim_x * begun.blockDim_y * begun.blockDim_z;
      Shape& shape = shape_of(*kernel, blocks_of(begun) * threads);
      if (!std::exchange(shape.in_graph, true)) folder_.log("graph", shape.id);
      ++folder_.launches(shape.id);
      graphs_[node.graphExec][node.node] = {kernel,           &shape,  module,
                                            blocks_of(begun), threads, node.node};
    }
    if (!sample_) return;
    for (Launch& launch : sample_->launches) {
      if (hold != Hold::alone || launch.node != node.node || launch.kernel != kernel) continue;
      launch.began = true;
      space = launch.space;
    }
  }
  if (!sample_->patched.contains(begun.module)) return;
  check(sanitizerSetLaunchCallbackData(begun.hLaunch, begun.function, begun.hStream, space),
        "give a graph's kernel its trace");
}

void Tracer::leave(bool launched) {
  const Hold held = std::exchange(hold, Hold::none);
  if (held == Hold::shared) launching_.unlock_shared();
  if (held != Hold::alone) return;
  const std::unique_lock alone(launching_, std::adopt_lock);
  if (!launched) return end_sample("its launch failed");
  const auto start = Clock::now();
  try {
    if (sample_->action == Action::time) sample_->gpu->stop_timing(sample_->stream);
    finish();
  } catch (const std::exception& error) {
    end_sample(error.what());
  }
  const std::lock_guard lock(tables_);
  spent_ += Clock::now() - start;
  if (!sample_) return;
  for (Launch& launch : sample_->launches) launch.shape->schedule.stop();
}

void Tracer::finish_late() {
  {
    const std::shared_lock shared(launching_);
    const std::lock_guard lock(tables_);
    if (!sample_ || captures_ > 0 || sample_->gpu->is_known_busy()) return;
  }
  const std::unique_lock alone(launching_, std::chrono::seconds(1));
  try {
    if (alone && sample_) finish();
  } catch (const std::exception& error) {
    end_sample(error.what());
  }
}

void Tracer::finish() {
  Gpu& gpu = *sample_->gpu;
  if (!gpu.becomes_idle()) return;
  for (Launch& launch : sample_->launches) {
    if (sample_->action == Action::time) {
      const auto [nanoseconds, empty] = gpu.times();
      folder_.log("time", launch.shape->id, launch.number, launch.blocks, nanoseconds, empty);
    } else if (launch.began) {
      save(launch, gpu);
    }
  }
  end_sample(nullptr);
}

void Tracer::save(const Launch& launch, const Gpu& gpu) {
  const std::unique_ptr<Trace> trace(new Trace);
  gpu.read(launch.space, *trace);
  const Counts& counts = trace->counts;
  std::string of_sites;
  for (std::uint32_t i = 0; i < kSites; ++i) {
    const std::uint64_t steps = std::min<std::uint64_t>(counts.sites[i].steps[0], kSiteSteps);
    of_sites += bytes_of(trace->of_sites[i], steps);
  }
  const int file = folder_.save(
      ".trace",
      {bytes_of(&counts, 1),
       bytes_of(trace->touches, std::min<std::uint64_t>(counts.touches, kTouches)),
       bytes_of(trace->bursts, std::min(counts.steps, std::size(trace->bursts))), of_sites});

  std::unique_lock lock(tables_);
  if (counts.steps == 0) launch.shape->schedule.skip_timing();
  Module& module = modules_[launch.module];
  if (module.file == 0) module.file = folder_.save(".cubin", {std::exchange(module.cubin, {})});
  const int cubin = module.file;
  std::map<std::string, std::size_t> symbols;
  for (const std::string& name : module.callees) symbols[name] = module.functions[name].symbol;
  symbols[launch.kernel->name] = module.functions[launch.kernel->name].symbol;
  lock.unlock();
  for (const auto& [name, symbol] : symbols) {
    std::uint64_t pc = 0, bytes = 0;
    if (sanitizerGetFunctionPcAndSize(launch.module, name.c_str(), &pc, &bytes) ==
        SANITIZER_SUCCESS)
      folder_.log("function", file, symbol, pc, bytes);
  }
  folder_.log("trace", launch.shape->id, launch.number, launch.blocks, launch.threads, file, cubin,
              gpu.major_version, gpu.name);
}

// The GPU is idle, or else the context is lost.
void Tracer::end_sample(const char* failure) {
  for (CUmodule module : sample_->patched) sanitizerUnpatchModule(module);
  for (const Launch& launch : sample_->launches) sample_->gpu->free(launch.space);
  const std::lock_guard lock(tables_);
  for (Launch& launch : sample_->launches) {
    if (failure == nullptr) break;
    skip(*launch.shape, failure);
    launch.shape->schedule.stop();
  }
  sample_.reset();
}

}  // namespace contend::trace
