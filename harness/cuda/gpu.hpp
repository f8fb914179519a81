// The process's GPU: its stream, its facts, and the one way that CUDA calls are checked.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include "harness/stopwatch.hpp"

namespace contend::bench {

using CudaError = DeviceError;

void check(cudaError_t status, const char* file = __builtin_FILE(), int line = __builtin_LINE());

// Everything runs on this stream. Unlike the legacy default stream, it can be captured.
inline cudaStream_t stream() { return cudaStreamPerThread; }

void synchronize();

// Mangled. Empty before CUDA 12.3, which cannot tell.
const char* kernel_name(const void* kernel);

struct Gpu {
  int sm_count;
  int compute_capability;  // 90 for sm_90
  int peak_clock_mhz;
  std::size_t l2_bytes;
  std::size_t shared_bytes;  // the most that one block can have
  bool has_watchdog;         // it is reset after a kernel of about two seconds
};

// Chooses the device. Call it before gpu(); it makes no CUDA call itself.
void use_device(int index);

// Starts CUDA on the first call. Throws Skip, with the reason, where there is no usable GPU.
const Gpu& gpu();

Stopwatch& gpu_stopwatch();

}  // namespace contend::bench
