// The tracer's own work on the GPU, in one CUDA context. Each failure is a std::runtime_error.
#pragma once

#include <sanitizer.h>

#include <chrono>
#include <future>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "trace.hpp"

namespace contend::trace {

// The tracer's own calls to CUDA cause callbacks too, which it ignores.
inline thread_local bool in_tracer = false;

void check(SanitizerResult result, const char* what);
void check(CUresult result, const char* what);

struct KernelCall {
  CUfunction function;
  CUstream stream;
  std::uint64_t blocks;
  std::uint64_t threads;  // in a block
};

template <class Grid>
KernelCall kernel_call(CUfunction function, const Grid& grid, CUstream stream) {
  return {function, stream, std::uint64_t{grid.gridDimX} * grid.gridDimY * grid.gridDimZ,
          grid.blockDimX * grid.blockDimY * grid.blockDimZ};
}

struct GraphNodes {
  std::vector<KernelCall> kernels;
  bool others_may_wait = false;  // as a host function, or a wait for an event, may
};

// Including those of its child graphs.
GraphNodes nodes_in(CUgraph graph);

// The module and the name of a kernel, which it loads if CUDA has put that off.
std::pair<CUmodule, std::string> load_kernel(CUfunction function);

// Events around one launch. In a stream that is being captured, they become part of the graph.
class Timer {
 public:
  Timer(CUstream stream, bool captured);
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer();

  // Call it before an empty kernel, after that, and after the launch.
  void mark();
  // Once the GPU is idle: the nanoseconds of the launch, and those of the empty kernel.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> times() const;

 private:
  CUstream stream_;
  unsigned flags_;
  std::vector<CUevent> events_;
};

class Gpu {
 public:
  // For the current context.
  explicit Gpu(CUcontext context);

  // Waits until the context has no work, but only for some seconds: a kernel may itself be waiting
  // for what the program does next. After a failure it does not wait again until that work ends.
  bool becomes_idle();
  [[nodiscard]] bool is_known_busy(std::chrono::milliseconds after = {}) const;
  // Waits for that work, however long it takes. Only for work that ends by itself.
  void outwait() const;

  void patch(CUmodule module);

  [[nodiscard]] Workspace* new_workspace() const;
  void read(Workspace* space, Trace& trace) const;
  void free(Workspace* space) const;

  // Before a launch, after which the timer needs one more mark. The GPU is kept busy until the
  // launch is queued, so that the host's time to queue it does not count.
  std::shared_ptr<Timer> start_timer(CUstream stream, bool captured);

  std::string name;
  int major_version = 0;

 private:
  void spin(CUstream stream, std::uint64_t cycles) const;

  CUcontext context_;
  std::future<void> wait_;
  bool has_patches_ = false;
  CUfunction spin_ = nullptr;
};

}  // namespace contend::trace
