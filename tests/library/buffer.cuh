// What the library's tests share: checked calls, and device memory between guard zones.
#pragma once

#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <vector>

namespace contend::test {

inline void ok(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

// Starts `offset` items past a 256-byte boundary, filled with junk. A write just outside it fails
// the test.
template <class T>
class Buffer {
 public:
  explicit Buffer(std::int64_t size, int offset = 0)
      : size_(size), before_(kGuardBytes + offset * sizeof(T)) {
    ok(cudaMalloc(&memory_, before_ + bytes() + kGuardBytes));
    ok(cudaMemset(memory_, kJunk, before_ + bytes() + kGuardBytes));
    ok(cudaDeviceSynchronize());
  }

  explicit Buffer(const std::vector<T>& values, int offset = 0) : Buffer(values.size(), offset) {
    ok(cudaMemcpy(data(), values.data(), bytes(), cudaMemcpyHostToDevice));
    ok(cudaDeviceSynchronize());
  }

  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  ~Buffer() {
    for (const std::size_t start : {before_ - kGuardBytes, before_ + bytes()}) {
      std::vector<char> guard(kGuardBytes);
      EXPECT_EQ(cudaMemcpy(guard.data(), memory_ + start, kGuardBytes, cudaMemcpyDeviceToHost),
                cudaSuccess);
      EXPECT_EQ(guard, std::vector<char>(kGuardBytes, kJunk)) << "a write out of bounds";
    }
    EXPECT_EQ(cudaFree(memory_), cudaSuccess);
  }

  T* data() const { return reinterpret_cast<T*>(memory_ + before_); }
  std::int64_t size() const { return size_; }
  std::size_t bytes() const { return size_ * sizeof(T); }
  void clear() const { ok(cudaMemset(data(), 0, bytes())); }

  std::vector<T> to_host(std::int64_t first, std::int64_t count) const {
    std::vector<T> values(count);
    ok(cudaDeviceSynchronize());
    ok(cudaMemcpy(values.data(), data() + first, count * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }
  std::vector<T> to_host() const { return to_host(0, size_); }
  T at(std::int64_t index) const { return to_host(index, 1)[0]; }

 private:
  static constexpr std::size_t kGuardBytes = 256;
  static constexpr char kJunk = 0x5A;

  std::int64_t size_;
  std::size_t before_;
  char* memory_ = nullptr;
};

// Runs `call(temp, bytes)` in CUB's two steps, with storage that is not aligned. Returns its size.
template <class Call>
std::size_t call_with_temp(Call call) {
  std::size_t bytes = 0;
  ok(call(nullptr, bytes));
  const Buffer<char> temp(bytes, 3);
  ok(call(temp.data(), bytes));
  ok(cudaDeviceSynchronize());
  return bytes;
}

inline bool gpu_has_free(std::size_t bytes) {
  std::size_t free = 0;
  std::size_t total = 0;
  ok(cudaMemGetInfo(&free, &total));
  return bytes < free;
}

class Stream {
 public:
  Stream() { ok(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking)); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { EXPECT_EQ(cudaStreamDestroy(stream_), cudaSuccess); }
  operator cudaStream_t() const { return stream_; }

 private:
  cudaStream_t stream_ = nullptr;
};

// Names the first difference, where printing two long vectors would not.
template <class T>
testing::AssertionResult same(const std::vector<T>& found, const std::vector<T>& expected) {
  if (found.size() != expected.size()) {
    return testing::AssertionFailure() << found.size() << " items, not " << expected.size();
  }
  const auto [left, right] = std::mismatch(found.begin(), found.end(), expected.begin());
  if (left == found.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "item " << left - found.begin() << " is " << testing::PrintToString(*left) << ", not "
         << testing::PrintToString(*right);
}

}  // namespace contend::test
