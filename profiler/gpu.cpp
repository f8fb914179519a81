#include "gpu.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <stdexcept>
#include <thread>

// patch.cu, compiled for every architecture.
asm(".pushsection .rodata\n.balign 16\ncontend_patches:\n.incbin \"" CONTEND_PATCHES
    "\"\n.popsection");
extern "C" __attribute__((visibility("hidden"))) const char contend_patches[];

namespace contend::trace {
namespace {

constexpr std::chrono::seconds kPatience{5};

constexpr const char* kSpinKernel = R"(
.version 6.3
.target sm_75
.address_size 64
.visible .entry contend_spin(.param .u64 cycles) {
  .reg .u64 now, end;
  .reg .pred early;
  ld.param.u64 end, [cycles];
  mov.u64 now, %clock64;
  add.u64 end, end, now;
again:
  mov.u64 now, %clock64;
  setp.lt.u64 early, now, end;
  @early bra again;
  ret;
})";

[[noreturn]] void fail(const char* what, const char* cause) {
  throw std::runtime_error(std::string("cannot ") + what + ": " + (cause ? cause : "no reason"));
}

}  // namespace

void check(SanitizerResult result, const char* what) {
  if (result == SANITIZER_SUCCESS) return;
  const char* cause = nullptr;
  sanitizerGetResultString(result, &cause);
  fail(what, cause);
}

void check(CUresult result, const char* what) {
  if (result == CUDA_SUCCESS) return;
  const char* cause = nullptr;
  cuGetErrorString(result, &cause);
  fail(what, cause);
}

GraphNodes nodes_in(CUgraph graph) {
  constexpr std::array kEndByThemselves{
      CU_GRAPH_NODE_TYPE_MEMCPY,       CU_GRAPH_NODE_TYPE_MEMSET,    CU_GRAPH_NODE_TYPE_EMPTY,
      CU_GRAPH_NODE_TYPE_EVENT_RECORD, CU_GRAPH_NODE_TYPE_MEM_ALLOC, CU_GRAPH_NODE_TYPE_MEM_FREE};
  constexpr const char* kWhat = "read a graph";
  std::size_t count = 0;
  check(cuGraphGetNodes(graph, nullptr, &count), kWhat);
  std::vector<CUgraphNode> nodes(count);
  if (count > 0) check(cuGraphGetNodes(graph, nodes.data(), &count), kWhat);
  GraphNodes found;
  for (CUgraphNode node : nodes) {
    CUgraphNodeType type{};
    check(cuGraphNodeGetType(node, &type), kWhat);
    if (CUDA_KERNEL_NODE_PARAMS given{}; type == CU_GRAPH_NODE_TYPE_KERNEL) {
      check(cuGraphKernelNodeGetParams(node, &given), kWhat);
      CUfunction function = given.func ? given.func : reinterpret_cast<CUfunction>(given.kern);
      found.kernels.push_back(kernel_call(function, given, nullptr));
    } else if (CUgraph child = nullptr; type == CU_GRAPH_NODE_TYPE_GRAPH) {
      check(cuGraphChildGraphNodeGetGraph(node, &child), kWhat);
      const GraphNodes inner = nodes_in(child);
      std::ranges::copy(inner.kernels, std::back_inserter(found.kernels));
      found.others_may_wait |= inner.others_may_wait;
    } else {
      found.others_may_wait |= std::ranges::count(kEndByThemselves, type) == 0;
    }
  }
  return found;
}

std::pair<CUmodule, std::string> load_kernel(CUfunction function) {
  CUmodule module = nullptr;
  // A launch takes a CUkernel in place of a CUfunction too.
  if (cuFuncGetModule(&module, function) != CUDA_SUCCESS) {
    check(cuKernelGetFunction(&function, reinterpret_cast<CUkernel>(function)), "find a kernel");
    check(cuFuncGetModule(&module, function), "find a kernel's module");
  }
  check(cuFuncLoad(function), "load a kernel");
  const char* name = nullptr;
  check(cuFuncGetName(&name, function), "name a kernel");
  return {module, name};
}

Timer::Timer(CUstream stream, bool captured)
    : stream_(stream), flags_(captured ? CU_EVENT_RECORD_EXTERNAL : CU_EVENT_RECORD_DEFAULT) {}

Timer::~Timer() {
  if (flags_ == CU_EVENT_RECORD_EXTERNAL) return;  // the graph may outlive this object
  for (CUevent event : events_) cuEventDestroy(event);
}

void Timer::mark() {
  check(cuEventCreate(&events_.emplace_back(), CU_EVENT_DEFAULT), "create an event");
  check(cuEventRecordWithFlags(events_.back(), stream_, flags_), "time a launch");
}

std::pair<std::int64_t, std::int64_t> Timer::times() const {
  const auto since = [&](std::size_t mark) {
    float milliseconds = 0;
    check(cuEventElapsedTime(&milliseconds, events_.at(mark), events_.at(mark + 1)),
          "read a launch's time");
    return static_cast<std::int64_t>(milliseconds * 1e6);
  };
  return {since(1), since(0)};
}

Gpu::Gpu(CUcontext context) : context_(context) {
  CUdevice device = 0;
  std::array<char, 256> text{};
  check(cuCtxGetDevice(&device), "find the GPU");
  check(cuDeviceGetName(text.data(), text.size(), device), "name the GPU");
  check(cuDeviceGetAttribute(&major_version, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device),
        "describe the GPU");
  name = text.data();
}

bool Gpu::is_known_busy(std::chrono::milliseconds after) const {
  return wait_.valid() && wait_.wait_for(after) != std::future_status::ready;
}

void Gpu::outwait() const {
  if (wait_.valid()) wait_.wait();
}

bool Gpu::becomes_idle() {
  if (is_known_busy()) return false;
  std::packaged_task<void()> task([context = context_] {
    in_tracer = true;
    check(cuCtxSetCurrent(context), "use the GPU");
    check(cuCtxSynchronize(), "wait for the GPU");
  });
  wait_ = task.get_future();
  std::thread(std::move(task)).detach();
  if (wait_.wait_for(kPatience) != std::future_status::ready) return false;
  wait_.get();
  return true;
}

void Gpu::patch(CUmodule module) {
  if (!has_patches_) check(sanitizerAddPatches(contend_patches, context_), "load the patches");
  has_patches_ = true;
  for (const auto access :
       {SANITIZER_INSTRUCTION_GLOBAL_MEMORY_ACCESS, SANITIZER_INSTRUCTION_SHARED_MEMORY_ACCESS})
    check(sanitizerPatchInstructions(access, module, "contend_access"), "choose what to patch");
  check(sanitizerPatchModule(module), "patch the kernel");
}

Workspace* Gpu::new_workspace() const {
  void* space = nullptr;
  check(sanitizerAlloc(context_, &space, sizeof(Workspace)), "allocate GPU memory for the trace");
  check(sanitizerMemset(space, 0, offsetof(Workspace, trace) + sizeof(Counts), nullptr),
        "clear the trace");
  check(sanitizerStreamSynchronize(nullptr), "clear the trace");
  return static_cast<Workspace*>(space);
}

void Gpu::read(Workspace* space, Trace& trace) const {
  check(sanitizerMemcpyDeviceToHost(&trace, &space->trace, sizeof(Trace), nullptr),
        "read the trace");
}

void Gpu::free(Workspace* space) const {
  if (space != nullptr) sanitizerFree(context_, space);
}

void Gpu::spin(CUstream stream, std::uint64_t cycles) const {
  void* argument = &cycles;
  check(cuLaunchKernel(spin_, 1, 1, 1, 1, 1, 1, 0, stream, &argument, nullptr), "time a launch");
}

std::shared_ptr<Timer> Gpu::start_timer(CUstream stream, bool captured) {
  constexpr std::uint64_t kCyclesToQueue = 1'000'000;
  if (spin_ == nullptr) {
    CUmodule module = nullptr;
    check(cuModuleLoadData(&module, kSpinKernel), "load the timing kernel");
    check(cuModuleGetFunction(&spin_, module, "contend_spin"), "load the timing kernel");
  }
  auto timer = std::make_shared<Timer>(stream, captured);
  if (!captured) spin(stream, kCyclesToQueue);
  timer->mark();
  spin(stream, 0);
  timer->mark();
  return timer;
}

}  // namespace contend::trace
