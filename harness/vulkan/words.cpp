// Arrays in the device's memory: copying them, and moving the contended ones.
#include <fmt/format.h>

#include <cstring>
#include <random>

#include "harness/strata.hpp"
#include "harness/vulkan/pieces.hpp"
#include "harness/vulkan/session.hpp"

namespace contend::bench::vulkan {
namespace {

constexpr std::size_t kStagingBytes = 32 << 20;

struct Movable : OffsetRange {
  std::weak_ptr<Allocation> allocation;
};

std::vector<Movable> movables;  // in the order of their creation

struct Staging {
  std::shared_ptr<Allocation> memory =
      allocate(kStagingBytes, vk::MemoryPropertyFlagBits::eHostVisible |
                                  vk::MemoryPropertyFlagBits::eHostCoherent);
  void* mapped = memory->memory.mapMemory(0, kStagingBytes);
};

const Staging& staging() {
  static const auto* const one = new Staging;
  return *one;
}

}  // namespace

Words::Words(std::int64_t size, std::optional<Contended> moves)
    : size_(std::max<std::int64_t>(size, 1)) {
  const std::size_t most = session().physical.properties.limits.maxStorageBufferRange;
  if (bytes() > most) {
    throw Skip(fmt::format("needs an array of {} MiB, and this device binds at most {}",
                           bytes() >> 20, most >> 20));
  }
  const OffsetRange offsets(bytes(), moves.value_or(kContended));
  allocation_ =
      allocate(bytes() + (moves ? offsets.range : 0), vk::MemoryPropertyFlagBits::eDeviceLocal);
  if (moves) movables.push_back({offsets, allocation_});
}

void Words::fill(std::uint32_t word) const {
  if (session().dry_run) return;
  constexpr std::int64_t kLeastWords = 1 << 20;
  run_paced(pace_of({size_}, size_, kLeastWords, size_), [&](std::int64_t first, std::int64_t end) {
    session().next_command().fillBuffer(*allocation_->buffer, allocation_->offset + 4 * first,
                                        4 * (end - first), word);
    session().keep(allocation_);
  });
}

void Words::write(const void* from) const {
  for (std::size_t done = 0; done < bytes(); done += kStagingBytes) {
    const std::size_t piece = std::min(kStagingBytes, bytes() - done);
    std::memcpy(staging().mapped, static_cast<const char*>(from) + done, piece);
    session().next_command().copyBuffer(*staging().memory->buffer, *allocation_->buffer,
                                        vk::BufferCopy(0, allocation_->offset + done, piece));
    session().finish();
  }
}

void Words::read(std::int64_t first, std::int64_t count, void* to) const {
  const std::size_t start = allocation_->offset + 4 * first;
  const std::size_t all = 4 * count;
  for (std::size_t done = 0; done < all; done += kStagingBytes) {
    const std::size_t piece = std::min(kStagingBytes, all - done);
    // Or a copy that never ran would return what an earlier one left there.
    std::memset(staging().mapped, kPoisonWord & 0xFF, piece);
    session().next_command().copyBuffer(*allocation_->buffer, *staging().memory->buffer,
                                        vk::BufferCopy(start + done, 0, piece));
    session().finish();
    std::memcpy(static_cast<char*>(to) + done, staging().mapped, piece);
  }
}

// Each array takes one address from each equal part of its range. Unlike CUDA's they are not sorted
// by latency first, since a shader may have no clock.
void move_contended(int placement, int placements, unsigned seed) {
  std::erase_if(movables, [](const Movable& one) { return one.allocation.expired(); });
  for (unsigned array = 0; array < movables.size(); ++array) {
    const Movable& one = movables[array];
    const unsigned stratum = stratum_of(array, placement, placements, seed);
    const std::size_t part = one.range / one.alignment / placements;
    std::seed_seq seeds{seed, array, stratum};
    const std::size_t within = std::mt19937(seeds)() % part;
    one.allocation.lock()->offset = (stratum * part + within) * one.alignment;
  }
}

}  // namespace contend::bench::vulkan
