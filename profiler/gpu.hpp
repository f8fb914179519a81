// The tracer's own work on the GPU, in one CUDA context. Each failure is a std::runtime_error.
#pragma once

#include <sanitizer.h>

#include <future>
#include <string>
#include <utility>

#include "trace.hpp"

namespace contend::trace {

void check(SanitizerResult result, const char* what);
void check(CUresult result, const char* what);

// The module of a kernel, which it loads if CUDA has put that off.
CUmodule load_kernel(CUfunction function);

class Gpu {
 public:
  // For the current context.
  explicit Gpu(CUcontext context);

  // Waits until the context has no work, but only for some seconds: a kernel may itself be waiting
  // for what the program does next. After a failure it does not wait again until that work ends.
  bool becomes_idle();
  [[nodiscard]] bool is_known_busy() const;

  void patch(CUmodule module);

  [[nodiscard]] Workspace* new_workspace() const;
  void read(Workspace* space, Trace& trace) const;
  void free(Workspace* space) const;

  // Around a launch. The GPU is kept busy until the launch is queued, so that the host's time to
  // queue it does not count.
  void start_timing(CUstream stream);
  void stop_timing(CUstream stream) const;
  // Once it is idle: the nanoseconds of that launch, and those of an empty kernel.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> times() const;

  std::string name;
  int major_version = 0;

 private:
  void spin(CUstream stream, std::uint64_t cycles) const;

  CUcontext context_;
  std::future<void> wait_;
  bool has_patches_ = false;
  CUfunction spin_ = nullptr;
  CUevent before_empty_ = nullptr, start_ = nullptr, stop_ = nullptr;
};

}  // namespace contend::trace
