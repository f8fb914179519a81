#include "tracer.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

#include "names.hpp"

namespace contend::trace {
namespace {

// How this thread holds Tracer::launching_.
enum class Hold { none, shared, alone };
thread_local Hold hold = Hold::none;
// Of the launch that this thread is capturing.
thread_local Timer* captured_timer = nullptr;

// A sample then stays in the driver until it ends, and so keeps every other thread's launch out.
bool launches_block() {
  const char* value = std::getenv("CUDA_LAUNCH_BLOCKING");
  return value != nullptr && std::strtol(value, nullptr, 10) != 0;
}

template <class T>
std::string_view bytes_of(const T* items, std::uint64_t count) {
  return {reinterpret_cast<const char*>(items), count * sizeof(T)};
}

}  // namespace

thread_local Tracer::Graph Tracer::new_graph_;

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
    module.callees_may_wait |= function.may_wait && !function.is_kernel;
  }
  if (has_atomics && !time_only_) module.cubin = cubin;
  const std::lock_guard lock(tables_);
  modules_[loaded.module] = std::move(module);
}

void Tracer::module_unloading(CUmodule module) {
  const std::lock_guard lock(tables_);
  modules_.erase(module);
  if (sample_) sample_->patched.erase(module);
  std::erase_if(functions_, [&](const auto& entry) { return entry.second.second == module; });
  for (auto& [handle, graph] : graphs_)
    std::erase_if(graph.launches, [&](const Launch& launch) { return launch.module == module; });
}

void Tracer::context_ending(CUcontext context) {
  const std::lock_guard lock(tables_);
  std::erase_if(functions_, [&](const auto& entry) { return entry.first.first == context; });
  const auto gpu = gpus_.find(context);
  if (gpu == gpus_.end()) return;
  if (sample_ && sample_->gpu == &gpu->second) sample_.reset();
  gpus_.erase(gpu);
}

void Tracer::change_graph(CUgraphExec handle, bool keeps_its_kernels) {
  // A sample that counts on the graph as it is must have its patches in place first.
  std::shared_lock not_while_patching(launching_, std::defer_lock);
  if (hold == Hold::none) not_while_patching.lock();
  const std::lock_guard lock(tables_);
  const auto graph = graphs_.find(handle);
  if (graph == graphs_.end()) return;
  graph->second = {.modules = keeps_its_kernels ? graph->second.modules : std::nullopt};
}

void Tracer::forget_graph(CUgraphExec graph) {
  const std::lock_guard lock(tables_);
  graphs_.erase(graph);
}

void Tracer::count_captures(int change) {
  const std::shared_lock not_during_a_sample(launching_);
  const std::lock_guard lock(tables_);
  captures_ = std::max(0, captures_ + change);
  if (change > 0) ++captures_begun_;
}

Gpu& Tracer::gpu_of(CUcontext context) { return gpus_.try_emplace(context, context).first->second; }

Tracer::Kernel& Tracer::kernel_named(const std::string& name, CUmodule in, const Gpu& gpu) {
  const Module& module = modules_[in];
  const auto code = module.functions.find(name);
  auto& variants = kernels_[name];
  const auto [entry, is_new] =
      variants.try_emplace(code == module.functions.end() ? 0 : code->second.hash,
                           Kernel{name, static_cast<int>(variants.size())});
  Kernel& kernel = entry->second;
  kernel.may_wait = code == module.functions.end() || code->second.may_wait ||
                    module.callees_may_wait || gpu.major_version > kNewestKnownMajor;
  if (kernel.is_traced || (pattern_ && !std::regex_search(demangled(name), *pattern_)))
    return kernel;
  const auto refuse = [&](const char* reason) { skip(shape_of(kernel, 0), reason); };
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
  constexpr int kSizeClasses = 64;
  const int size_class =
      static_cast<int>(std::bit_width(threads) + 1) / 2 + kSizeClasses * kernel.variant;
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

Action Tracer::due(const Launch& launch, std::uint64_t number) const {
  return captures_ > 0 ? Action::none : launch.shape->schedule.due(number, is_affordable());
}

// Later rounds may take a second, or a twentieth of the program's time. The run for --time must
// have all the rounds that the first may have had.
bool Tracer::is_affordable() const {
  return time_only_ || spent_ < std::chrono::seconds(1) || 20 * spent_ < Clock::now() - start_;
}

std::unique_lock<std::mutex> Tracer::enter() {
  finish_late();
  launching_.lock_shared();
  hold = Hold::shared;
  return std::unique_lock(tables_);
}

std::optional<Tracer::Launch> Tracer::launch_of(CUcontext context, const KernelCall& call,
                                                std::unique_lock<std::mutex>& tables) {
  if (functions_[{context, call.function}].first == nullptr) {
    tables.unlock();
    const auto [module, name] = load_kernel(call.function);
    tables.lock();
    functions_[{context, call.function}] = {&kernel_named(name, module, gpu_of(context)), module};
  }
  const auto [kernel, module] = functions_[{context, call.function}];
  if (!kernel->is_traced) return {};
  return Launch{kernel, &shape_of(*kernel, call.blocks * call.threads), module, call.blocks,
                call.threads};
}

void Tracer::enter_kernel(CUcontext context, const KernelCall& call) {
  std::unique_lock lock = enter();
  std::optional<Launch> launch = launch_of(context, call, lock);
  if (!launch) return;
  Gpu& gpu = gpu_of(context);
  if (captures_ > 0) {
    lock.unlock();
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    cuStreamIsCapturing(call.stream, &status);
    if (status != CU_STREAM_CAPTURE_STATUS_NONE) return capture(*launch->shape, gpu, call.stream);
    lock.lock();
  }
  launch->number = ++folder_.launches(launch->shape->id);
  const Action action = due(*launch, launch->number);
  const bool may_wait = launch->kernel->may_wait;
  lock.unlock();
  if (action == Action::none) return;
  Sample sample{&gpu, action, {*launch}, Target::kernel, call.stream};
  sample.may_wait = may_wait;
  begin(std::move(sample));
}

// Timing a kernel in a graph changes the graph, so only the run for --time does it. It changes
// every capture alike, because the program may update one graph from another.
void Tracer::capture(Shape& shape, Gpu& gpu, CUstream stream) {
  std::unique_lock lock(tables_);
  if (!time_only_ || std::exchange(shape.timed_capture, captures_begun_) == captures_begun_) return;
  lock.unlock();
  std::shared_ptr<Timer> timer = gpu.start_timer(stream, true);
  lock.lock();
  captured_timer = timer.get();
  shape.captured_timer = std::move(timer);
}

void Tracer::enter_instantiation(CUcontext context, CUgraph graph, bool may_trace) {
  new_graph_ = {};
  const GraphNodes nodes = nodes_in(graph);
  std::unique_lock lock = enter();
  Sample sample{&gpu_of(context), Action::trace, {}, Target::instantiation};
  std::set<const Shape*> seen;
  std::set<CUmodule> modules;
  bool may_wait = nodes.others_may_wait;
  for (const KernelCall& call : nodes.kernels) {
    std::optional<Launch> launch = launch_of(context, call, lock);
    const auto [kernel, module] = functions_[{context, call.function}];
    modules.insert(module);
    may_wait |= kernel->may_wait;
    if (!launch || !may_trace || !seen.insert(launch->shape).second) continue;
    launch->number = folder_.launches(launch->shape->id) + 1;
    if (time_only_) launch->timer = std::exchange(launch->shape->captured_timer, nullptr);
    if (due(*launch, launch->number) == Action::trace && (launch->timer || !time_only_))
      sample.launches.push_back(*launch);
  }
  new_graph_ = {.modules = std::move(modules), .may_wait = may_wait};
  lock.unlock();
  if (!sample.launches.empty()) begin(std::move(sample));
}

void Tracer::leave_instantiation(CUgraphExec instance) {
  if (instance != nullptr) {
    const std::lock_guard lock(tables_);
    Graph& graph = graphs_[instance] = std::move(new_graph_);
    if (hold != Hold::none && sample_) graph.has_room_for = sample_->patched;
    if (hold == Hold::alone) graph.launches = sample_->launches;
  }
  if (hold != Hold::alone) return leave(false);
  hold = Hold::none;
  const std::unique_lock alone(launching_, std::adopt_lock);
  end_sample(nullptr);
}

void Tracer::enter_graph(CUcontext context, CUgraphExec handle) {
  std::unique_lock lock = enter();
  const auto found = graphs_.find(handle);
  if (found == graphs_.end()) return;
  Graph& graph = found->second;
  graph.has_room_for.clear();
  if (sample_ && sample_->graph == handle) sample_->was_launched_again = true;
  Sample sample{&gpu_of(context), Action::trace, {}, Target::graph};
  sample.graph = handle;
  sample.may_wait = graph.may_wait;
  for (Launch launch : graph.launches) {
    launch.number = folder_.launches(launch.shape->id) + 1;
    const Action action = due(launch, launch.number);
    if (action == Action::trace || (time_only_ && action == Action::time))
      sample.launches.push_back(launch);
  }
  if (!time_only_ || sample.launches.empty()) graph.launches.clear();
  lock.unlock();
  if (!sample.launches.empty()) begin(std::move(sample));
}

bool Tracer::keeps_a_graph_from_running(const Sample& sample) const {
  if (time_only_ || sample.action != Action::trace || sample.target == Target::instantiation)
    return false;
  for (const auto& [handle, graph] : graphs_) {
    for (const Launch& launch : sample.launches) {
      const bool uses_module = !graph.modules || graph.modules->contains(launch.module);
      if (handle != sample.graph && uses_module && !graph.has_room_for.contains(launch.module))
        return true;
    }
  }
  return false;
}

bool Tracer::refuses(const Sample& sample) {
  const char* reason = nullptr;
  if (sample.gpu->is_known_busy()) {
    reason = "it ran while the GPU was busy with a long launch";
  } else if (sample.may_wait && keeps_a_graph_from_running(sample)) {
    reason = "it may wait for a graph that cannot run while it is traced";
  } else if (sample.may_wait && sample.target != Target::instantiation && launches_block()) {
    reason = "it may wait for another thread's launch; unset CUDA_LAUNCH_BLOCKING to trace it";
  }
  if (reason == nullptr) return false;
  for (const Launch& launch : sample.launches) {
    if (launch.shape->schedule.round() == 0) skip(*launch.shape, reason);
  }
  return true;
}

// Afterwards, the thread holds `launching_` alone if the launch is a sample, and else shared.
void Tracer::begin(Sample sample) {
  const auto start = Clock::now();
  if (const std::lock_guard lock(tables_); refuses(sample)) return;
  launching_.unlock_shared();
  std::unique_lock alone(launching_, std::defer_lock);
  if (alone.try_lock_for(std::chrono::seconds(1)) && claim(std::move(sample))) {
    try {
      prepare();
    } catch (const std::exception& error) {
      end_sample(error.what());
    }
    if (sample_) hold = Hold::alone;
  }
  if (hold == Hold::alone) {
    alone.release();
  } else {
    if (alone) alone.unlock();
    launching_.lock_shared();
  }
  const std::lock_guard lock(tables_);
  spent_ += Clock::now() - start;
}

// False if another thread has come first, with a sample or with a graph.
bool Tracer::claim(Sample sample) {
  const std::lock_guard lock(tables_);
  Launch& first = sample.launches.front();
  const Action action = due(first, first.number);
  if (sample_ || action == Action::none) return false;
  if (sample.target == Target::kernel) sample.action = action;
  if (time_only_) sample.action = Action::time;
  if (refuses(sample)) return false;
  if (sample.target == Target::kernel) count_as_sampled(first);
  // A further launch of a traced graph would spoil its trace.
  sample.holds_program = !sample.may_wait && sample.action == Action::trace &&
                         (sample.target == Target::graph || keeps_a_graph_from_running(sample));
  sample_ = std::move(sample);
  return true;
}

void Tracer::count_as_sampled(Launch& launch) {
  Schedule& schedule = launch.shape->schedule;
  schedule.did(schedule.due(launch.number, is_affordable()), launch.number);
  launch.number = schedule.round();
}

void Tracer::prepare() {
  Gpu& gpu = *sample_->gpu;
  if (!gpu.becomes_idle()) throw std::runtime_error("the GPU stayed busy with other work");
  if (sample_->action == Action::trace && sample_->target != Target::instantiation)
    sample_->space = gpu.new_workspace();
  for (Launch& launch : sample_->launches) {
    if (sample_->action == Action::trace) {
      if (!sample_->patched.contains(launch.module)) gpu.patch(launch.module);
      sample_->patched.insert(launch.module);
    } else if (sample_->target == Target::kernel) {
      launch.timer = gpu.start_timer(sample_->stream, false);
    }
  }
}

void Tracer::kernel_begins(const Sanitizer_LaunchData& begun) {
  std::unique_lock lock(tables_);
  if (!sample_) return;
  Launch& launch = sample_->launches.front();
  const bool is_sample = hold == Hold::alone && sample_->target == Target::kernel && !launch.began;
  launch.began |= is_sample;
  give_workspace(begun, is_sample ? sample_->space : nullptr, lock);
}

void Tracer::node_begins(const Sanitizer_GraphNodeLaunchData& node) {
  const Sanitizer_LaunchData& begun = node.launchData;
  if (node.nodeType != CU_GRAPH_NODE_TYPE_KERNEL || node.isGraphUpload != 0) return;
  std::unique_lock lock(tables_);
  auto& [kernel, module] = functions_[{begun.context, begun.function}];
  module = begun.module;
  if (kernel == nullptr) kernel = &kernel_named(begun.functionName, module, gpu_of(begun.context));
  if (kernel->is_traced) count_node(*kernel, begun);
  give_workspace(begun, hold == Hold::alone ? sample_->space : nullptr, lock);
}

void Tracer::count_node(Kernel& kernel, const Sanitizer_LaunchData& begun) {
  const std::uint64_t blocks = std::uint64_t{begun.gridDim_x} * begun.gridDim_y * begun.gridDim_z;
  const std::uint64_t threads = begun.blockDim_x * begun.blockDim_y * begun.blockDim_z;
  Shape& shape = shape_of(kernel, blocks * threads);
  if (!std::exchange(shape.in_graph, true)) folder_.log("graph", shape.id);
  ++folder_.launches(shape.id);
  if (hold != Hold::alone) return;
  for (Launch& launch : sample_->launches) {
    if (launch.kernel == &kernel) launch.threads_in_graph += blocks * threads;
    if (launch.shape != &shape || std::exchange(launch.began, true)) continue;
    launch.blocks = blocks;
    launch.threads = threads;
    count_as_sampled(launch);
  }
}

void Tracer::give_workspace(const Sanitizer_LaunchData& begun, Workspace* space,
                            std::unique_lock<std::mutex>& tables) const {
  if (!sample_ || !sample_->patched.contains(begun.module)) return;
  tables.unlock();
  const char* data = space == nullptr ? nullptr : reinterpret_cast<char*>(space) + kWorkspaceMark;
  check(sanitizerSetLaunchCallbackData(begun.hLaunch, begun.function, begun.hStream, data),
        "give a launch its trace");
}

void Tracer::leave(bool launched) {
  const Hold held = std::exchange(hold, Hold::none);
  if (held == Hold::shared) launching_.unlock_shared();
  if (Timer* timer = std::exchange(captured_timer, nullptr)) timer->mark();
  if (held != Hold::alone) return;
  const std::unique_lock alone(launching_, std::adopt_lock);
  if (!launched) return end_sample("its launch failed");
  const auto start = Clock::now();
  try {
    if (sample_->action == Action::time && sample_->target == Target::kernel)
      sample_->launches.front().timer->mark();
    finish();
    if (const std::lock_guard lock(tables_); sample_) {
      // Each further trace would take as long.
      for (Launch& launch : sample_->launches) launch.shape->schedule.stop_tracing();
    }
    while (sample_ && sample_->holds_program) {
      sample_->gpu->outwait();
      finish();
    }
  } catch (const std::exception& error) {
    end_sample(error.what());
  }
  const std::lock_guard lock(tables_);
  spent_ += Clock::now() - start;
}

void Tracer::leave_wait() {
  {
    const std::shared_lock shared(launching_);
    if (!sample_) return;
    // The tracer's own wait for the GPU may end just after the program's.
    if (sample_->gpu->is_known_busy(std::chrono::milliseconds(5))) return;
  }
  finish_late();
}

void Tracer::finish_late() {
  {
    const std::shared_lock shared(launching_);
    const std::lock_guard lock(tables_);
    if (!sample_ || captures_ > 0 || sample_->gpu->is_known_busy()) return;
  }
  const std::unique_lock alone(launching_, std::chrono::seconds(1));
  try {
    if (alone && sample_ && captures_ == 0) finish();
  } catch (const std::exception& error) {
    end_sample(error.what());
  }
}

void Tracer::finish() {
  Gpu& gpu = *sample_->gpu;
  if (!gpu.becomes_idle()) return;
  if (sample_->was_launched_again)
    return end_sample("its graph was launched again before the traced launch had ended");
  const int trace_file = sample_->action == Action::trace ? save_trace() : 0;
  for (Launch& launch : sample_->launches) {
    if (!launch.began) continue;
    if (sample_->action == Action::time) {
      const auto [nanoseconds, empty] = launch.timer->times();
      folder_.log("time", launch.shape->id, launch.number, launch.blocks, nanoseconds, empty);
    } else {
      log_trace(launch, trace_file);
    }
  }
  end_sample(nullptr);
}

int Tracer::save_trace() {
  const std::unique_ptr<Trace> trace(new Trace);
  sample_->gpu->read(sample_->space, *trace);
  const Counts& counts = trace->counts;
  std::string of_sites;
  for (std::uint32_t i = 0; i < kSites; ++i) {
    const std::uint64_t steps = std::min<std::uint64_t>(counts.sites[i].steps[0], kSiteSteps);
    of_sites += bytes_of(trace->of_sites[i], steps);
  }
  if (counts.steps == 0) {
    const std::lock_guard lock(tables_);
    for (const Launch& launch : sample_->launches) launch.shape->schedule.skip_timing();
  }
  return folder_.save(
      ".trace",
      {bytes_of(&counts, 1),
       bytes_of(trace->touches, std::min<std::uint64_t>(counts.touches, kTouches)),
       bytes_of(trace->bursts, std::min(counts.steps, std::size(trace->bursts))), of_sites});
}

void Tracer::log_trace(const Launch& launch, int trace_file) {
  const Gpu& gpu = *sample_->gpu;
  std::unique_lock lock(tables_);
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
      folder_.log("function", trace_file, symbol, pc, bytes);
  }
  if (sample_->target == Target::graph) folder_.log("nodes", launch.threads_in_graph);
  folder_.log("trace", launch.shape->id, launch.number, launch.blocks, launch.threads, trace_file,
              cubin, gpu.major_version, gpu.name);
}

// If anything was patched, the GPU is idle by now, or else the context is lost.
void Tracer::end_sample(const char* failure) {
  for (CUmodule module : sample_->patched) sanitizerUnpatchModule(module);
  sample_->gpu->free(sample_->space);
  const std::lock_guard lock(tables_);
  for (Launch& launch : sample_->launches) {
    if (failure == nullptr) break;
    skip(*launch.shape, failure);
    launch.shape->schedule.stop_tracing();
    launch.shape->schedule.skip_timing();
  }
  sample_.reset();
}

}  // namespace contend::trace
