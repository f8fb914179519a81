// Follows a program's launches, and traces or times a few of them.
//
// Such a launch is a *sample*. It runs alone on its GPU, and its module is patched only meanwhile.
// Every other launch runs the program's own code, and is only counted.
//
// A sample may wait for the program's later work, so the program goes on after a few seconds, and
// the patches stay until the sample ends. Some graphs cannot run with them. While there is such a
// graph, only a launch that cannot wait is traced, and the program goes on when that has ended.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <regex>
#include <set>
#include <shared_mutex>
#include <vector>

#include "cubin.hpp"
#include "folder.hpp"
#include "gpu.hpp"
#include "schedule.hpp"

namespace contend::trace {

class Tracer {
 public:
  Tracer(Folder& folder, const std::string& kernel_pattern, bool time_only);

  void module_loaded(const Sanitizer_ResourceModuleData& module);
  void module_unloading(CUmodule module);
  void context_ending(CUcontext context);
  // Before a graph is updated, or uploaded.
  void change_graph(CUgraphExec handle, bool keeps_its_kernels);
  void forget_graph(CUgraphExec graph);
  // Nothing is sampled while a graph is captured, because waiting for the GPU would break that.
  void count_captures(int change);

  // A thread calls one of these two on entering the driver, and leave() whatever happens.
  void enter_kernel(CUcontext context, const KernelCall& call);
  void enter_graph(CUcontext context, CUgraphExec graph);
  void leave(bool launched);
  // The driver calls these in between, for each kernel.
  void kernel_begins(const Sanitizer_LaunchData& launch);
  void node_begins(const Sanitizer_GraphNodeLaunchData& node);

  // A graph fixes how many registers its kernels get, and patched ones need more. So a graph is
  // traced only if it was instantiated with the patches, and then only in its first launch.
  void enter_instantiation(CUcontext context, CUgraph graph, bool may_trace);
  void leave_instantiation(CUgraphExec instance);

  // The program has waited for the GPU, so a long sample may have ended. This may be the last
  // chance to read it: when the program exits, the Sanitizer API can no longer be called.
  void leave_wait();

 private:
  using Clock = std::chrono::steady_clock;

  struct Module {
    std::map<std::string, Function> functions;
    std::vector<std::string> callees;  // with atomics, and not inlined
    std::string cubin;                 // until it is saved
    int file = 0;
    bool callees_may_wait = false;
  };

  struct Shape {
    std::size_t id;
    Schedule schedule{};
    bool in_graph = false;
    std::shared_ptr<Timer> captured_timer{};
    std::uint64_t timed_capture = 0;  // the number of the last capture that got a timer
    std::set<std::string> reasons_given{};
  };

  struct Kernel {
    std::string name;
    int variant;  // how many others with its name came before it
    bool is_traced = false;
    bool may_wait = true;
    std::map<int, Shape> shapes{};  // by size class
  };

  // One kernel in one launch.
  struct Launch {
    Kernel* kernel;
    Shape* shape;
    CUmodule module;
    std::uint64_t blocks, threads;

    std::uint64_t number = 0;
    std::uint64_t threads_in_graph = 0;  // in all the nodes of its kernel
    std::shared_ptr<Timer> timer{};
    bool began = false;
  };

  struct Graph {
    std::vector<Launch> launches{};               // what is to be sampled in it
    std::optional<std::set<CUmodule>> modules{};  // nothing if they are not known
    // It can run with the patches of these, until it is first launched, uploaded or updated.
    std::set<CUmodule> has_room_for{};
    bool may_wait = true;
  };

  enum class Target { kernel, graph, instantiation };

  struct Sample {
    Gpu* gpu;
    Action action;
    std::vector<Launch> launches;
    Target target;
    CUstream stream = nullptr;
    std::set<CUmodule> patched{};
    // One for all the kernels of a graph, since they all see the last one that any was given.
    Workspace* space = nullptr;
    CUgraphExec graph = nullptr;
    bool may_wait = true;
    bool holds_program = false;  // until it has ended
    bool was_launched_again = false;
  };

  Gpu& gpu_of(CUcontext context);
  Kernel& kernel_named(const std::string& name, CUmodule module, const Gpu& gpu);
  Shape& shape_of(Kernel& kernel, std::uint64_t threads);
  [[nodiscard]] Action due(const Launch& launch, std::uint64_t number) const;
  [[nodiscard]] bool is_affordable() const;
  void skip(Shape& shape, const std::string& reason);
  std::unique_lock<std::mutex> enter();
  // Nothing for a kernel that is not traced.
  std::optional<Launch> launch_of(CUcontext context, const KernelCall& call,
                                  std::unique_lock<std::mutex>& tables);
  void capture(Shape& shape, Gpu& gpu, CUstream stream);
  void count_node(Kernel& kernel, const Sanitizer_LaunchData& begun);
  void begin(Sample sample);
  [[nodiscard]] bool keeps_a_graph_from_running(const Sample& sample) const;
  // Logs the reason. The caller holds `tables_`.
  bool refuses(const Sample& sample);
  bool claim(Sample sample);
  void count_as_sampled(Launch& launch);
  void prepare();
  void give_workspace(const Sanitizer_LaunchData& begun, Workspace* space,
                      std::unique_lock<std::mutex>& tables) const;
  void finish();
  // Finishes a sample that outlasted the wait for it, if it has ended.
  void finish_late();
  int save_trace();
  void log_trace(const Launch& launch, int trace_file);
  void end_sample(const char* failure);

  Folder& folder_;
  const std::optional<std::regex> pattern_;
  const bool time_only_;
  const Clock::time_point start_ = Clock::now();
  // The one that this thread is instantiating.
  static thread_local Graph new_graph_;

  // Each launch holds it while it is in the driver: a sample alone, and any other shared.
  std::shared_timed_mutex launching_;
  // Guards the rest. It is not held during any call to CUDA that may call back.
  std::mutex tables_;
  std::map<CUcontext, Gpu> gpus_;
  std::map<CUmodule, Module> modules_;
  // By name and by the hash of the code. Triton compiles many variants of a kernel under one name.
  std::map<std::string, std::map<std::size_t, Kernel>> kernels_;
  std::map<std::pair<CUcontext, CUfunction>, std::pair<Kernel*, CUmodule>> functions_;
  std::map<CUgraphExec, Graph> graphs_;
  std::size_t shapes_ = 0;
  int captures_ = 0;  // now
  std::uint64_t captures_begun_ = 0;
  Clock::duration spent_{};
  // Only a thread that holds `launching_` alone begins or ends it.
  std::optional<Sample> sample_;
};

}  // namespace contend::trace
