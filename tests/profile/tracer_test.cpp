// The tracer on a mock driver, which checks that a patched kernel runs only where that is safe.
#include <gtest/gtest.h>
#include <sanitizer.h>
// It needs the header above.
#include <generated_cuda_meta.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <future>
#include <map>
#include <set>
#include <sstream>
#include <thread>

#include "profiler/trace.hpp"

extern "C" int InitializeInjection();

struct CUmod_st {
  bool loaded = false;
  bool has_other_code = false;
  std::atomic<bool> patched = false;
};

struct CUfunc_st {
  const char* name;
  CUmod_st* module;
};

struct CUgraphExec_st {
  CUfunc_st* kernel;
  int nodes = 1;
  bool has_registers_for_patches = false;
};

namespace {

namespace fs = std::filesystem;
using contend::trace::Workspace;

constexpr const char* kWithAtomics = "_Z12same_in_warpPj";
constexpr const char* kThatMayWait = "_Z14waits_for_hostPjPVKi";

Sanitizer_CallbackFunc callback = nullptr;
std::set<std::pair<Sanitizer_CallbackDomain, Sanitizer_CallbackId>> enabled;
fs::path folder;
thread_local const void* launch_data = nullptr;
std::atomic<bool> capturing = false;
std::atomic<int> patched_launches = 0, workspaces = 0;
bool has_memory = true;
std::atomic<bool> kernels_wait_for_host = false;
std::atomic<bool> busy = false;

void tell(Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id, const void* data) {
  if (enabled.contains({domain, id})) callback(nullptr, domain, id, data);
}

template <class Work>
void driver_call(Sanitizer_CallbackId id, const void* parameters, Work work) {
  const CUresult success = CUDA_SUCCESS;
  Sanitizer_CallbackData data{SANITIZER_API_ENTER, "", parameters, &success, nullptr, nullptr};
  tell(SANITIZER_CB_DOMAIN_DRIVER_API, id, &data);
  work();
  data.callbackSite = SANITIZER_API_EXIT;
  tell(SANITIZER_CB_DOMAIN_DRIVER_API, id, &data);
}

std::string contents_of(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

Sanitizer_LaunchData launch_of(CUfunc_st& kernel, unsigned blocks) {
  Sanitizer_LaunchData data{};
  data.module = kernel.module;
  data.function = &kernel;
  data.functionName = kernel.name;
  data.gridDim_x = blocks;
  data.gridDim_y = data.gridDim_z = data.blockDim_x = data.blockDim_y = data.blockDim_z = 1;
  return data;
}

// A traced kernel does one step.
void run(const CUfunc_st& kernel) {
  if (!kernel.module->patched) return;
  ++patched_launches;
  if (busy && launch_data == nullptr) return;  // beside a sample that has not ended
  busy = kernels_wait_for_host.load();
  busy.notify_all();
  ASSERT_NE(launch_data, nullptr) << "a launch that is no sample ran with the patches";
  auto* space = reinterpret_cast<Workspace*>(static_cast<char*>(const_cast<void*>(launch_data)) -
                                             contend::trace::kWorkspaceMark);
  ++space->trace.counts.steps;
}

// Each test has a size of its own, and so a schedule of its own.
class Tracer : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    std::string name = fs::temp_directory_path() / "tracer-test-XXXXXX";
    folder = mkdtemp(name.data());
    setenv(contend::trace::kFolderVariable, folder.c_str(), 1);
    InitializeInjection();
  }
  static void TearDownTestSuite() { fs::remove_all(folder); }

  Tracer() {
    patched_launches = 0;
    blocks *= 4;
  }

  void TearDown() override {
    EXPECT_FALSE(module.patched);
    EXPECT_EQ(workspaces, 0);
    EXPECT_EQ(events("problem"), 0) << log();
    destroy_graph();
    unload(module);
  }

  void destroy_graph() {
    Sanitizer_GraphExecData data{};
    data.graphExec = &graph;
    tell(SANITIZER_CB_DOMAIN_GRAPHS, SANITIZER_CBID_GRAPHS_GRAPHEXEC_DESTROYING, &data);
  }

  // The traced kernels in `program` end only after it has.
  void expect_no_hang(const std::function<void()>& program) {
    kernels_wait_for_host = true;
    const std::future<void> done = std::async(std::launch::async, program);
    EXPECT_EQ(done.wait_for(std::chrono::seconds(20)), std::future_status::ready);
    kernels_wait_for_host = false;
    busy = false;
    busy.notify_all();
    done.wait();
    for (int tries = 0; tries < 1000 && module.patched; ++tries) cuCtxSynchronize();
  }

  static void unload(CUmod_st& one) {
    const Sanitizer_ResourceModuleData unloading{nullptr, &one, 0, nullptr, nullptr};
    tell(SANITIZER_CB_DOMAIN_RESOURCE, SANITIZER_CBID_RESOURCE_MODULE_UNLOAD_STARTING, &unloading);
  }

  void launch(int times = 1) {
    const cuLaunchKernel_params given{&kernel, blocks, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr};
    for (int i = 0; i < times; ++i) {
      driver_call(SANITIZER_CBID_DRIVER_API_cuLaunchKernel, &given, [&] {
        if (capturing) return;
        const Sanitizer_LaunchData data = launch_of(kernel, blocks);
        tell(SANITIZER_CB_DOMAIN_LAUNCH, SANITIZER_CBID_LAUNCH_BEGIN, &data);
        run(kernel);
        launch_data = nullptr;
      });
    }
  }

  // The mock's handle of a graph, and of its one node, is that of the instance.
  void capture_and_instantiate() {
    driver_call(SANITIZER_CBID_DRIVER_API_cuStreamBeginCapture_v2, nullptr,
                [] { capturing = true; });
    launch();
    driver_call(SANITIZER_CBID_DRIVER_API_cuStreamEndCapture, nullptr, [] { capturing = false; });
    instantiate();
  }

  void instantiate(unsigned flags = 0) {
    CUgraphExec instance = &graph;
    const cuGraphInstantiateWithFlags_params given{&instance, reinterpret_cast<CUgraph>(&graph),
                                                   flags};
    driver_call(SANITIZER_CBID_DRIVER_API_cuGraphInstantiateWithFlags, &given,
                [&] { graph.has_registers_for_patches = module.patched; });
  }

  void launch_graph(int times) {
    const cuGraphLaunch_params given{&graph, nullptr};
    for (int i = 0; i < times; ++i) {
      driver_call(SANITIZER_CBID_DRIVER_API_cuGraphLaunch, &given, [&] {
        Sanitizer_GraphNodeLaunchData node{};
        node.graphExec = &graph;
        node.nodeType = CU_GRAPH_NODE_TYPE_KERNEL;
        node.launchData = launch_of(*graph.kernel, blocks);
        // As on a GPU, all nodes run with the data that the last one was given.
        for (int n = 0; n < graph.nodes; ++n)
          tell(SANITIZER_CB_DOMAIN_GRAPHS, SANITIZER_CBID_GRAPHS_NODE_LAUNCH_BEGIN, &node);
        EXPECT_TRUE(graph.has_registers_for_patches || !graph.kernel->module->patched);
        for (int n = 0; n < graph.nodes; ++n) run(*graph.kernel);
        launch_data = nullptr;
      });
    }
  }

  static std::string file(const char* name) {
    return contents_of(fs::directory_iterator(folder)->path() / name);
  }
  // Of this test.
  [[nodiscard]] std::string log() const { return file("log").substr(log_start); }

  [[nodiscard]] int events(const std::string& kind) const {
    std::istringstream lines(log());
    int count = 0;
    for (std::string line; std::getline(lines, line);) count += line.starts_with(kind) ? 1 : 0;
    return count;
  }

  [[nodiscard]] std::uint64_t launches() const {
    const std::size_t shape = std::stoul(log().substr(log().find("shape\t") + 6));
    std::uint64_t count = 0;
    std::memcpy(&count, file("launches").data() + shape * sizeof count, sizeof count);
    return count;
  }

 public:
  static inline unsigned blocks = 1;

 protected:
  CUmod_st module;
  CUfunc_st kernel{kWithAtomics, &module};
  CUgraphExec_st graph{&kernel};
  std::size_t log_start = file("log").size();
};

TEST_F(Tracer, PatchesOnlyForTheTracedLaunchesAndTimesTheNext) {
  launch(19);
  EXPECT_EQ(patched_launches, 1);
  EXPECT_EQ(events("trace"), 1);
  EXPECT_EQ(events("time"), 3);
  EXPECT_EQ(launches(), 19);
}

TEST_F(Tracer, NeverPatchesAKernelWithNoAtomics) {
  kernel.name = "_Z10no_atomicsPj";
  launch(5);
  EXPECT_EQ(patched_launches, 0);
  EXPECT_EQ(log(), "plain\n");
}

TEST_F(Tracer, TracesEachVariantOfAKernel) {
  launch(5);
  unload(module);
  module.loaded = false;
  module.has_other_code = true;
  launch(5);
  EXPECT_EQ(events("shape"), 2);
  EXPECT_EQ(events("trace"), 2);
}

TEST_F(Tracer, KeepsOtherThreadsOutOfASample) {
  cuFuncLoad(&kernel);
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) thread = std::jthread([&] { launch(200); });
  threads.clear();
  EXPECT_GE(events("trace"), 1);
  EXPECT_EQ(patched_launches, events("trace"));
  EXPECT_EQ(launches(), 800);
}

TEST_F(Tracer, TracesTheFirstLaunchOfAGraph) {
  capture_and_instantiate();
  EXPECT_FALSE(module.patched);
  launch_graph(30);
  EXPECT_EQ(patched_launches, 1);
  EXPECT_EQ(events("trace"), 1);
  EXPECT_EQ(launches(), 30);
}

TEST_F(Tracer, GivesAllTheNodesOfAGraphOneTrace) {
  graph.nodes = 3;
  capture_and_instantiate();
  launch_graph(2);
  EXPECT_EQ(patched_launches, 3);
  EXPECT_EQ(events("trace"), 1);
  EXPECT_EQ(events("nodes\t" + std::to_string(3 * blocks)), 1) << log();
  EXPECT_EQ(launches(), 6);
}

TEST_F(Tracer, DoesNotPatchAGraphThatTheDeviceMayLaunch) {
  instantiate(CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH);
  launch_graph(2);
  EXPECT_FALSE(graph.has_registers_for_patches);
  EXPECT_EQ(patched_launches, 0);
}

TEST_F(Tracer, LeavesAGraphAloneThatWasUpdatedAndStillTracesOutsideIt) {
  capture_and_instantiate();
  const cuGraphExecUpdate_v2_params given{&graph, nullptr, nullptr};
  driver_call(SANITIZER_CBID_DRIVER_API_cuGraphExecUpdate_v2, &given,
              [&] { graph.has_registers_for_patches = false; });
  launch_graph(3);
  EXPECT_EQ(patched_launches, 0);
  launch();
  EXPECT_EQ(events("trace"), 1);
}

TEST_F(Tracer, ReadsALongLaunchOnceTheProgramHasWaitedForIt) {
  kernels_wait_for_host = true;
  launch();
  kernels_wait_for_host = false;
  EXPECT_EQ(events("trace"), 0);
  // A graph of other modules may be what the kernel is waiting for, so it must not wait in turn.
  CUmod_st other_module;
  CUfunc_st other{"_Z10neighboursPj", &other_module};
  graph.kernel = &other;
  instantiate();
  launch_graph(1);
  EXPECT_NE(log().find("busy with a long launch"), std::string::npos);
  unload(other_module);
  busy = false;
  busy.notify_all();
  // On a busy machine, the tracer's own wait may take a while to end.
  for (int tries = 0; tries < 1000 && events("trace") == 0; ++tries) cuCtxSynchronize();
  EXPECT_EQ(events("trace"), 1);
}

TEST_F(Tracer, DoesNotTraceAKernelThatMayWaitForAGraphWithNoRoomForPatches) {
  CUfunc_st other{"_Z10no_atomicsPj", &module};
  graph.kernel = &other;
  kernel.name = kThatMayWait;
  instantiate();
  expect_no_hang([&] {
    launch();
    launch_graph(1);
  });
  EXPECT_EQ(patched_launches, 0);
  EXPECT_NE(log().find("it may wait for a graph"), std::string::npos) << log();
  destroy_graph();
  launch();
  EXPECT_EQ(events("trace"), 1);
}

TEST_F(Tracer, DoesNotTraceAKernelThatMayWaitWhileLaunchesBlock) {
  setenv("CUDA_LAUNCH_BLOCKING", "1", 1);
  kernel.name = kThatMayWait;
  launch();
  unsetenv("CUDA_LAUNCH_BLOCKING");
  EXPECT_EQ(patched_launches, 0);
  EXPECT_NE(log().find("unset CUDA_LAUNCH_BLOCKING"), std::string::npos) << log();
  launch();
  EXPECT_EQ(events("trace"), 1);
}

TEST_F(Tracer, TracesAKernelThatWaitsForAGraphMadeAfterItsLaunch) {
  kernel.name = kThatMayWait;
  expect_no_hang([&] {
    launch();
    capture_and_instantiate();
    launch_graph(2);
  });
  EXPECT_EQ(events("trace"), 1);
}

TEST_F(Tracer, LetsAWaitingGraphBeLaunchedAgainAndDropsItsTrace) {
  kernel.name = kThatMayWait;
  instantiate();
  expect_no_hang([&] { launch_graph(2); });
  EXPECT_EQ(events("trace"), 0);
  EXPECT_NE(log().find("launched again"), std::string::npos) << log();
}

TEST_F(Tracer, KeepsAGraphFromThePatchesOfASlowKernelThatCannotWait) {
  instantiate(CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD);
  kernels_wait_for_host = true;
  const std::jthread ends_the_kernel([] {
    busy.wait(false);
    std::this_thread::sleep_for(std::chrono::seconds(6));
    kernels_wait_for_host = false;
    busy = false;
    busy.notify_all();
  });
  launch();
  launch_graph(1);
  EXPECT_EQ(patched_launches, 1);
  EXPECT_EQ(events("trace"), 1);
}

TEST_F(Tracer, SaysWhyItCannotTraceAndLetsTheProgramGoOn) {
  has_memory = false;
  launch(30);
  has_memory = true;
  EXPECT_EQ(events("skipped"), 1);
  EXPECT_NE(log().find("cannot allocate GPU memory"), std::string::npos);
  EXPECT_EQ(launches(), 30);
}

}  // namespace

// The mock. The headers give these functions C linkage.

SanitizerResult sanitizerSubscribe(Sanitizer_SubscriberHandle*, Sanitizer_CallbackFunc given,
                                   void*) {
  callback = given;
  return SANITIZER_SUCCESS;
}
SanitizerResult sanitizerEnableCallback(uint32_t, Sanitizer_SubscriberHandle,
                                        Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id) {
  enabled.emplace(domain, id);
  return SANITIZER_SUCCESS;
}
SanitizerResult sanitizerPatchModule(CUmodule module) {
  EXPECT_FALSE(module->patched.exchange(true));
  return SANITIZER_SUCCESS;
}
SanitizerResult sanitizerUnpatchModule(CUmodule module) {
  module->patched = false;
  return SANITIZER_SUCCESS;
}
SanitizerResult sanitizerAlloc(CUcontext, void** space, size_t bytes) {
  if (!has_memory) return SANITIZER_ERROR_OUT_OF_MEMORY;
  *space = std::calloc(bytes, 1);
  ++workspaces;
  return SANITIZER_SUCCESS;
}
SanitizerResult sanitizerFree(CUcontext, void* space) {
  std::free(space);
  --workspaces;
  return SANITIZER_SUCCESS;
}
SanitizerResult sanitizerMemcpyDeviceToHost(void* to, void* from, size_t bytes,
                                            Sanitizer_StreamHandle) {
  std::memcpy(to, from, bytes);
  return SANITIZER_SUCCESS;
}
SanitizerResult sanitizerSetLaunchCallbackData(Sanitizer_LaunchHandle, CUfunction,
                                               Sanitizer_StreamHandle, const void* data) {
  launch_data = data;
  return SANITIZER_SUCCESS;
}
CUresult cuFuncGetModule(CUmodule* module, CUfunction function) {
  *module = function->module;
  return CUDA_SUCCESS;
}
CUresult cuFuncGetName(const char** name, CUfunction function) {
  *name = function->name;
  return CUDA_SUCCESS;
}
CUresult cuFuncLoad(CUfunction function) {
  if (std::exchange(function->module->loaded, true)) return CUDA_SUCCESS;
  std::string cubin = contents_of(CONTEND_SUBJECTS_CUBIN);
  if (function->module->has_other_code) {
    constexpr std::string_view kNoOperation("\x18\x79\0\0\0\0\0\0", 8);
    for (std::size_t at = 0; (at = cubin.find(kNoOperation, at)) != cubin.npos;) cubin[at + 4] = 1;
  }
  const Sanitizer_ResourceModuleData loaded{nullptr, function->module, cubin.size(), cubin.data(),
                                            nullptr};
  tell(SANITIZER_CB_DOMAIN_RESOURCE, SANITIZER_CBID_RESOURCE_MODULE_LOADED, &loaded);
  return CUDA_SUCCESS;
}
CUresult cuCtxSynchronize() {
  EXPECT_FALSE(capturing);
  driver_call(SANITIZER_CBID_DRIVER_API_cuCtxSynchronize, nullptr, [] { busy.wait(true); });
  return CUDA_SUCCESS;
}
CUresult cuStreamIsCapturing(CUstream, CUstreamCaptureStatus* status) {
  *status = capturing ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
  return CUDA_SUCCESS;
}
CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
  if (nodes != nullptr) *nodes = reinterpret_cast<CUgraphNode>(graph);
  *count = 1;
  return CUDA_SUCCESS;
}
CUresult cuGraphNodeGetType(CUgraphNode, CUgraphNodeType* type) {
  *type = CU_GRAPH_NODE_TYPE_KERNEL;
  return CUDA_SUCCESS;
}
CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* given) {
  given->func = reinterpret_cast<CUgraphExec>(node)->kernel;
  given->gridDimX = Tracer::blocks;
  given->gridDimY = given->gridDimZ = given->blockDimX = given->blockDimY = given->blockDimZ = 1;
  return CUDA_SUCCESS;
}

#define SUCCEEDS(name, ...) \
  auto name(__VA_ARGS__)->decltype(std::function(name))::result_type { return {}; }
SUCCEEDS(sanitizerGetResultString, SanitizerResult, const char**)
SUCCEEDS(sanitizerAddPatches, const void*, CUcontext)
SUCCEEDS(sanitizerPatchInstructions, Sanitizer_InstructionId, CUmodule, const char*)
SUCCEEDS(sanitizerMemset, void*, int, size_t, Sanitizer_StreamHandle)
SUCCEEDS(sanitizerStreamSynchronize, Sanitizer_StreamHandle)
SUCCEEDS(sanitizerGetFunctionPcAndSize, CUmodule, const char*, uint64_t*, uint64_t*)
SUCCEEDS(cuGetErrorString, CUresult, const char**)
SUCCEEDS(cuKernelGetFunction, CUfunction*, CUkernel)
SUCCEEDS(cuGraphChildGraphNodeGetGraph, CUgraphNode, CUgraph*)
SUCCEEDS(cuCtxGetDevice, CUdevice*)
SUCCEEDS(cuCtxSetCurrent, CUcontext)
SUCCEEDS(cuDeviceGetName, char*, int, CUdevice)
SUCCEEDS(cuDeviceGetAttribute, int*, CUdevice_attribute, CUdevice)
SUCCEEDS(cuModuleLoadData, CUmodule*, const void*)
SUCCEEDS(cuModuleGetFunction, CUfunction*, CUmodule, const char*)
SUCCEEDS(cuLaunchKernel, CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
         unsigned, CUstream, void**, void**)
SUCCEEDS(cuEventCreate, CUevent*, unsigned)
SUCCEEDS(cuEventDestroy, CUevent)
SUCCEEDS(cuEventRecordWithFlags, CUevent, CUstream, unsigned)
SUCCEEDS(cuEventElapsedTime, float*, CUevent, CUevent)
