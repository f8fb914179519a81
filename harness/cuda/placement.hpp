// GPU memory that can be moved to other addresses between samples.
//
// What an atomic costs depends on which slice of the L2 cache holds its word, and how far that
// slice is from the SM. A figure for one address says little about the next run's address, so a
// case on few addresses is measured at many.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "harness/strata.hpp"

namespace contend::bench {

class MovableMemory {
 public:
  // Throws Skip if the card has too little free. It starts a page until it is first moved.
  explicit MovableMemory(std::size_t bytes, Contended how = {});
  MovableMemory(const MovableMemory&) = delete;
  MovableMemory& operator=(const MovableMemory&) = delete;
  ~MovableMemory();

  [[nodiscard]] void* address() const { return static_cast<char*>(memory_.get()) + offset_; }

  // Moves every MovableMemory to its address for one of `placements`, a power of two. Contents are
  // lost. The same arguments give the same addresses for as long as the memory lives.
  static void move_all(int placement, int placements);

  // Chooses the addresses that later moves draw from. Each round of a run has its own seed.
  static void seed(unsigned value);

 private:
  OffsetRange range_;
  std::shared_ptr<void> memory_;
  std::vector<std::size_t> offsets_;  // the nearest first; empty until the first move
  std::size_t offset_ = 0;
};

}  // namespace contend::bench
