// The entry point of the library, and the calls that the Compute Sanitizer API makes to it.
#include <sanitizer.h>
// It needs the header above.
#include <generated_cuda_meta.h>

#include <cstdlib>
#include <utility>

#include "tracer.hpp"

namespace contend::trace {
namespace {

// Never destroyed, because the program may still use CUDA while it exits.
Folder* folder = nullptr;
Tracer* tracer = nullptr;

enum class Call {
  launch,
  cooperative_launch,
  configured_launch,
  begin_capture,
  end_capture,
  instantiate,
  instantiate_with_flags,
  instantiate_with_parameters,
  launch_graph,
  upload_graph,
  change_graph,
  wait
};

// Some have a second form, in which the null stream is the thread's own.
struct Watched {
  Call call;
  Sanitizer_CallbackId id;
  Sanitizer_CallbackId per_thread_id = id;
};

#define CONTEND_ID(name) SANITIZER_CBID_DRIVER_API_##name
// Not through the macro above, since cuda.h defines some of these names as others.
#define CONTEND_IDS(name) SANITIZER_CBID_DRIVER_API_##name, SANITIZER_CBID_DRIVER_API_##name##_ptsz
constexpr Watched kWatched[] = {
    {Call::launch, CONTEND_IDS(cuLaunchKernel)},
    {Call::cooperative_launch, CONTEND_IDS(cuLaunchCooperativeKernel)},
    {Call::configured_launch, CONTEND_IDS(cuLaunchKernelEx)},
    {Call::begin_capture, CONTEND_IDS(cuStreamBeginCapture)},
    {Call::begin_capture, CONTEND_IDS(cuStreamBeginCapture_v2)},
    {Call::begin_capture, CONTEND_IDS(cuStreamBeginCaptureToGraph)},
    {Call::end_capture, CONTEND_IDS(cuStreamEndCapture)},
    {Call::instantiate, CONTEND_ID(cuGraphInstantiate)},
    {Call::instantiate, CONTEND_ID(cuGraphInstantiate_v2)},
    {Call::instantiate_with_flags, CONTEND_ID(cuGraphInstantiateWithFlags)},
    {Call::instantiate_with_parameters, CONTEND_IDS(cuGraphInstantiateWithParams)},
    {Call::launch_graph, CONTEND_IDS(cuGraphLaunch)},
    {Call::upload_graph, CONTEND_IDS(cuGraphUpload)},
    {Call::change_graph, CONTEND_ID(cuGraphExecUpdate)},
    {Call::change_graph, CONTEND_ID(cuGraphExecUpdate_v2)},
    {Call::change_graph, CONTEND_ID(cuGraphExecNodeSetParams)},
    {Call::change_graph, CONTEND_ID(cuGraphExecKernelNodeSetParams)},
    {Call::change_graph, CONTEND_ID(cuGraphExecKernelNodeSetParams_v2)},
    {Call::change_graph, CONTEND_ID(cuGraphExecChildGraphNodeSetParams)},
    {Call::wait, CONTEND_ID(cuCtxSynchronize)},
#if CUDA_VERSION >= 13000
    {Call::wait, CONTEND_ID(cuCtxSynchronize_v2)},
#endif
    {Call::wait, CONTEND_IDS(cuStreamSynchronize)},
    {Call::wait, CONTEND_ID(cuEventSynchronize)},
    {Call::wait, CONTEND_ID(cuMemcpy), CONTEND_ID(cuMemcpy_ptds)},
    {Call::wait, CONTEND_ID(cuMemcpyDtoH_v2), CONTEND_ID(cuMemcpyDtoH_v2_ptds)},
    {Call::wait, CONTEND_ID(cuMemFree_v2)}};
#undef CONTEND_IDS
#undef CONTEND_ID

template <class T>
const T& as(const void* data) {
  return *static_cast<const T*>(data);
}

void enter_kernel(Call call, bool per_thread, const Sanitizer_CallbackData& data) {
  KernelCall kernel{};
  if (call == Call::configured_launch) {
    const auto& given = as<cuLaunchKernelEx_params>(data.functionParams);
    if (given.config != nullptr)
      kernel = kernel_call(given.f, *given.config, given.config->hStream);
  } else if (call == Call::cooperative_launch) {
    const auto& given = as<cuLaunchCooperativeKernel_params>(data.functionParams);
    kernel = kernel_call(given.f, given, given.hStream);
  } else {
    const auto& given = as<cuLaunchKernel_params>(data.functionParams);
    kernel = kernel_call(given.f, given, given.hStream);
  }
  if (kernel.function == nullptr) return;
  if (per_thread && kernel.stream == nullptr) kernel.stream = CU_STREAM_PER_THREAD;
  tracer->enter_kernel(data.context, kernel);
}

// Whether an instantiation makes a graph that can start before the tracer sees its launch.
bool uploads(Call call, const Sanitizer_CallbackData& data) {
  std::uint64_t flags = 0;
  if (call == Call::instantiate_with_flags) {
    flags = as<cuGraphInstantiateWithFlags_params>(data.functionParams).flags;
  } else if (call == Call::instantiate_with_parameters) {
    const auto* given =
        as<cuGraphInstantiateWithParams_params>(data.functionParams).instantiateParams;
    flags = given == nullptr ? 0 : given->flags;
  }
  return (flags &
          (CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD | CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH)) != 0;
}

void on_driver_call(Sanitizer_CallbackId id, const Sanitizer_CallbackData& data) {
  const bool entering = data.callbackSite == SANITIZER_API_ENTER;
  const bool succeeded = !entering && as<CUresult>(data.functionReturnValue) == CUDA_SUCCESS;
  for (const auto& [call, plain_id, per_thread_id] : kWatched) {
    if (id != plain_id && id != per_thread_id) continue;
    if (call == Call::begin_capture) {
      if (!succeeded) tracer->count_captures(entering ? 1 : -1);
    } else if (call == Call::end_capture) {
      // That error means that the stream was not being captured.
      if (!entering && as<CUresult>(data.functionReturnValue) != CUDA_ERROR_ILLEGAL_STATE)
        tracer->count_captures(-1);
    } else if (call == Call::wait) {
      if (succeeded) tracer->leave_wait();
    } else if (call == Call::upload_graph || call == Call::change_graph) {
      // The first parameter of each of these calls is the graph.
      if (entering)
        tracer->change_graph(as<CUgraphExec>(data.functionParams), call == Call::upload_graph);
    } else if (call == Call::instantiate || call == Call::instantiate_with_flags ||
               call == Call::instantiate_with_parameters) {
      // Their first two parameters are alike.
      const auto& given = as<cuGraphInstantiateWithFlags_params>(data.functionParams);
      if (entering) {
        tracer->enter_instantiation(data.context, given.hGraph, !uploads(call, data));
      } else {
        tracer->leave_instantiation(succeeded ? *given.phGraphExec : nullptr);
      }
    } else if (!entering) {
      tracer->leave(succeeded);
    } else if (call == Call::launch_graph) {
      tracer->enter_graph(data.context, as<cuGraphLaunch_params>(data.functionParams).hGraph);
    } else {
      enter_kernel(call, id != plain_id, data);
    }
  }
}

void on_resource(Sanitizer_CallbackId id, const void* data) {
  if (id == SANITIZER_CBID_RESOURCE_MODULE_LOADED) {
    tracer->module_loaded(as<Sanitizer_ResourceModuleData>(data));
  } else if (id == SANITIZER_CBID_RESOURCE_MODULE_UNLOAD_STARTING) {
    tracer->module_unloading(as<Sanitizer_ResourceModuleData>(data).module);
  } else {
    tracer->context_ending(as<Sanitizer_ResourceContextData>(data).context);
  }
}

// No failure of the tracer may reach the program.
template <class Work>
void guarded(Work work) {
  const bool was_in_tracer = std::exchange(in_tracer, true);
  try {
    work();
  } catch (const std::exception& error) {
    constexpr int kMostProblems = 100;
    static std::atomic<int> problems = 0;
    if (folder != nullptr && ++problems <= kMostProblems) folder->log("problem", error.what());
  }
  in_tracer = was_in_tracer;
}

void on_event(void* /*unused*/, Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id,
              const void* data) {
  if (in_tracer && domain != SANITIZER_CB_DOMAIN_RESOURCE) return;
  guarded([&] {
    if (domain == SANITIZER_CB_DOMAIN_DRIVER_API) {
      on_driver_call(id, as<Sanitizer_CallbackData>(data));
    } else if (domain == SANITIZER_CB_DOMAIN_RESOURCE) {
      on_resource(id, data);
    } else if (domain == SANITIZER_CB_DOMAIN_LAUNCH) {
      tracer->kernel_begins(as<Sanitizer_LaunchData>(data));
    } else if (id == SANITIZER_CBID_GRAPHS_NODE_LAUNCH_BEGIN) {
      tracer->node_begins(as<Sanitizer_GraphNodeLaunchData>(data));
    } else {
      tracer->forget_graph(as<Sanitizer_GraphExecData>(data).graphExec);
    }
  });
}

void subscribe() {
  Sanitizer_SubscriberHandle subscriber = nullptr;
  check(sanitizerSubscribe(&subscriber, on_event, nullptr),
        "start the Compute Sanitizer API, which needs a driver as new as itself and no other tool");
  const auto enable = [&](Sanitizer_CallbackDomain domain,
                          std::initializer_list<Sanitizer_CallbackId> ids) {
    for (const Sanitizer_CallbackId id : ids)
      check(sanitizerEnableCallback(1, subscriber, domain, id), "follow the program's launches");
  };
  enable(SANITIZER_CB_DOMAIN_RESOURCE,
         {SANITIZER_CBID_RESOURCE_MODULE_LOADED, SANITIZER_CBID_RESOURCE_MODULE_UNLOAD_STARTING,
          SANITIZER_CBID_RESOURCE_CONTEXT_DESTROY_STARTING});
  enable(SANITIZER_CB_DOMAIN_LAUNCH, {SANITIZER_CBID_LAUNCH_BEGIN});
  enable(SANITIZER_CB_DOMAIN_GRAPHS,
         {SANITIZER_CBID_GRAPHS_NODE_LAUNCH_BEGIN, SANITIZER_CBID_GRAPHS_GRAPHEXEC_DESTROYING});
  for (const Watched& watched : kWatched)
    enable(SANITIZER_CB_DOMAIN_DRIVER_API, {watched.id, watched.per_thread_id});
}

}  // namespace

// The driver loads the library that CUDA_INJECTION64_PATH names, and calls this, when a process
// first uses CUDA. Other processes never load it.
extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string(value == nullptr ? "" : value);
  };
  if (variable(kFolderVariable).empty() || folder != nullptr) return 1;
  guarded([&] {
    folder = new Folder(variable(kFolderVariable));
    tracer = new Tracer(*folder, variable(kKernelVariable), !variable(kTimeOnlyVariable).empty());
    subscribe();
  });
  return 1;
}

}  // namespace contend::trace
