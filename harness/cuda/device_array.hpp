// GPU memory owned by an object.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "harness/cuda/gpu.hpp"
#include "harness/cuda/guards.hpp"
#include "harness/cuda/placement.hpp"

namespace contend::bench {

// With room for guard_bytes() on each side. Throws Skip if the card has too little free.
std::shared_ptr<void> allocate(std::size_t bytes);

// The most bytes that allocate() has had out at once since the last call.
std::size_t take_peak_bytes();

// `count` objects in pinned host memory, which the GPU can reach too. Uninitialised.
template <class T>
std::shared_ptr<T> pinned(std::size_t count = 1) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, count * sizeof(T), cudaHostAllocMapped));
  return {static_cast<T*>(memory), cudaFreeHost};
}

// Eight bytes of an array after poison().
constexpr std::uint64_t kPoison = 0x5A5A5A5A5A5A5A5A;

// Uninitialised, and ordered on stream(). Copies share the memory, so that a Launch's functions
// can own their storage.
template <class T>
class DeviceArray {
 public:
  DeviceArray() = default;
  explicit DeviceArray(std::int64_t size)
      : size_(size),
        memory_(allocate(bytes())),
        guards_(guard_array([memory = memory_] { return memory.get(); }, size, sizeof(T))) {}
  DeviceArray(std::int64_t size, Contended how)
      : size_(size),
        movable_(std::make_shared<MovableMemory>(bytes(), how)),
        guards_(guard_array([memory = movable_] { return memory->address(); }, size, sizeof(T))) {}
  explicit DeviceArray(const std::vector<T>& values)
      : DeviceArray(static_cast<std::int64_t>(values.size())) {
    check(cudaMemcpyAsync(data(), values.data(), bytes(), cudaMemcpyHostToDevice, stream()));
    synchronize();
  }

  [[nodiscard]] T* data() const {
    return static_cast<T*>(movable_ ? movable_->address() : memory_.get());
  }
  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return static_cast<std::size_t>(size_) * sizeof(T); }

  void fill_bytes(int byte) const { check(cudaMemsetAsync(data(), byte, bytes(), stream())); }
  void clear() const { fill_bytes(0); }
  // Fills with a value that is never a correct answer, so that the check finds unwritten elements.
  void poison() const { fill_bytes(kPoison & 0xFF); }

  // `source` has the same size.
  void copy_from(const DeviceArray& source) const {
    check(cudaMemcpyAsync(data(), source.data(), bytes(), cudaMemcpyDeviceToDevice, stream()));
  }

  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> values(static_cast<std::size_t>(size_));
    check(cudaMemcpyAsync(values.data(), data(), bytes(), cudaMemcpyDeviceToHost, stream()));
    synchronize();
    return values;
  }

  [[nodiscard]] T at(std::int64_t index) const {
    T value;
    check(cudaMemcpyAsync(&value, data() + index, sizeof(T), cudaMemcpyDeviceToHost, stream()));
    synchronize();
    return value;
  }

 private:
  std::int64_t size_ = 0;
  std::shared_ptr<void> memory_;
  std::shared_ptr<MovableMemory> movable_;  // in place of memory_
  std::shared_ptr<void> guards_;
};

}  // namespace contend::bench
