// What a Vulkan family is written against. It includes no header of Vulkan's.
//
// Commands are recorded, and each waits for the one before it. They run when a result is read, or
// when the stopwatch takes a sample. Long work is split, and submitted a piece at a time, because a
// driver resets a GPU that spends about two seconds on one submission.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/pace.hpp"
#include "harness/strata.hpp"
#include "harness/workload.hpp"

namespace contend::bench::vulkan {

struct Gpu {
  int units;          // SMs or compute units where the driver tells, and else a guess
  int subgroup_size;  // the largest that the driver may choose
  int most_threads;   // in a workgroup; at most 1,024
  std::size_t shared_bytes;
  bool software;
  bool has_memory_model;
  bool adds_doubles;  // atomically, in a buffer
  // The types with an atomic add in shared memory, such as "f32". SPIR-V does not tell these
  // features from those for buffers. So a family must ask, and name such a variant "shared_...".
  std::set<std::string> shared_adds;
};

// Starts Vulkan on the first call. Throws Skip, with the reason, if the device cannot be used.
const Gpu& gpu();

// A CPU's speed varies severalfold with its other load, so a software device gets shorter pieces.
inline Pace::Limits dispatch_limits() {
  return {.piece_seconds = gpu().software ? 0.02 : 0.1, .whole_seconds = 15};
}

// A function that does all `size` items, by calling `record` for as few pieces as the limits allow.
// It is for a shader that loops over its items, since Kernel::dispatch() cannot split such a one.
std::function<void()> in_pieces(std::int64_t size, std::int64_t granule, QueuePiece record);

// Runs the commands that `record` records, and returns how long the host waited for them.
double seconds_of(const std::function<void()>& record);

// How many steps of churn() one invocation does in a second.
double steps_per_second();

constexpr std::uint32_t kPoisonWord = 0x5A5A5A5A;

struct Allocation;

// 32-bit words in the device's memory, uninitialised. Copies share them. Throws Skip if they do not
// fit.
class Words {
 public:
  explicit Words(std::int64_t size, std::optional<Contended> moves = {});
  template <class T, class Allocator>
  explicit Words(const std::vector<T, Allocator>& values) : Words(std::ssize(values)) {
    static_assert(sizeof(T) == 4);
    write(values.data());
  }

  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return 4 * static_cast<std::size_t>(size_); }
  [[nodiscard]] const std::shared_ptr<Allocation>& allocation() const { return allocation_; }

  void fill(std::uint32_t word) const;
  void clear() const { fill(0); }
  // Fills with a value that is never a correct answer, so that the check finds unwritten elements.
  void poison() const { fill(kPoisonWord); }

  template <class T = std::uint32_t>
  [[nodiscard]] std::vector<T> to_host() const {
    static_assert(sizeof(T) == 4);
    std::vector<T> values(size_);
    read(0, size_, values.data());
    return values;
  }

  [[nodiscard]] std::uint32_t at(std::int64_t index) const {
    std::uint32_t word = 0;
    read(index, 1, &word);
    return word;
  }

 private:
  void write(const void* from) const;
  void read(std::int64_t first, std::int64_t count, void* to) const;

  std::int64_t size_;
  std::shared_ptr<Allocation> allocation_;
};

struct Pipeline;

// A shader, ready to run. Throws Skip if its SPIR-V needs what the device lacks.
class Kernel {
 public:
  // `shader` is "<file>.<variant>". Its constant 0 is `threads`, and constant 1 is `shared_words`.
  // Constants 2 and 3 are `choices`, for a shader whose cases differ by more than a variant.
  Kernel(const std::string& shader, int threads, std::int64_t shared_words = 1,
         std::array<int, 2> choices = {});

  // `arrays` are bindings 0, 1 and so on, and `arguments` are the push constants, of 32 bits each.
  // If the device is slow, the workgroups run in several pieces, each from an even index on. That
  // is not done for a shader that reads gl_NumWorkGroups.
  void dispatch(std::int64_t groups, std::initializer_list<Words> arrays,
                std::initializer_list<std::int64_t> arguments = {}) const;
  // The same in one piece, however long it takes, for workgroups that must run together.
  void dispatch_whole(std::int64_t groups, std::initializer_list<Words> arrays,
                      std::initializer_list<std::int64_t> arguments = {}) const;

  // For a shader whose costly workgroups come last, so that its first pieces would mislead.
  std::int64_t most_groups_per_piece = std::numeric_limits<std::int64_t>::max();

  // How many workgroups give each item an invocation.
  [[nodiscard]] std::int64_t groups_for(std::int64_t items) const {
    return std::max<std::int64_t>(1, (items + threads_ - 1) / threads_);
  }

 private:
  void record(std::int64_t first_group, std::int64_t end, std::initializer_list<Words> arrays,
              std::initializer_list<std::int64_t> arguments) const;

  int threads_;
  std::shared_ptr<Pipeline> pipeline_;
};

}  // namespace contend::bench::vulkan
