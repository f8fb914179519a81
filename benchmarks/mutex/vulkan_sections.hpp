// Critical sections under the locks of mutex/locks.comp: the input of `mutex` and of `progress`.
#pragma once

#include "support/vulkan/checks.hpp"

namespace contend::bench::vulkan {

struct Sections : Workload {
  // One invocation in every `thread_stride` contends.
  Sections(i64 n, i64 lock_count, i64 work, Shape shape, i64 thread_stride)
      : work(work),
        shape(shape),
        thread_stride(thread_stride),
        expected(right_cells(n, lock_count)),
        locks(2 * lock_count, kContended),
        cells(2 * lock_count, kContended) {
    items = n;
    contenders = shape.grid * shape.block / thread_stride;
    cache = Cache::warm;
    placements = kPlacements;
  }

  // Each lock's count of sections, and then their sum.
  static std::vector<u32> right_cells(i64 n, i64 lock_count) {
    std::vector<u32> words(2 * lock_count);
    for (u32 i = 0; i < n; ++i) {
      const std::size_t which = lock_count == 1 ? 0 : random_below(6, i, lock_count);
      ++words[2 * which];
      words[2 * which + 1] += i;
    }
    return words;
  }

  void reset() override {
    for (const Words* array : {&locks, &cells, &guard.waits}) array->clear();
  }

  Check verify() override {
    return guard.unless_gave_up(check_equal(cells, expected, "counts and sums"));
  }

  [[nodiscard]] i64 sections_counted() const {
    const std::vector<u32> found = cells.to_host();
    i64 sum = 0;
    for (std::size_t i = 0; i < found.size(); i += 2) sum += found[i];
    return sum;
  }

  [[nodiscard]] Launch running(const std::string& variant, i64 n, i64 patience) const {
    const Kernel kernel("locks." + variant, static_cast<int>(shape.block));
    return {in_pieces(n, 256, [=, this](i64 first, i64 end) {
      kernel.dispatch_whole(shape.grid, {locks, cells, guard.waits},
                            {first, end, thread_stride, cells.size() / 2, work, 0, patience});
    })};
  }

  [[nodiscard]] Launch running(const std::string& variant) const {
    return running(variant, items, SpinGuard::patience());
  }

  // As a mistake that may lose updates, or run out of `patience`.
  [[nodiscard]] Launch demonstrating(const std::string& variant, i64 patience) const {
    Launch launch = running(variant, items, patience);
    launch.verify = [this] { return demonstration(sections_counted(), items, guard.gave_up()); };
    return launch;
  }

  // Right only while no two lanes of a subgroup contend.
  [[nodiscard]] Launch spinning(const std::string& variant) const {
    const bool lanes_contend = shape.block > 1 && thread_stride == 1;
    return lanes_contend ? demonstrating(variant, SpinGuard::short_patience()) : running(variant);
  }

  [[nodiscard]] Launch without_the_last() const {
    return running("fenced_in_loop", items - 1, SpinGuard::patience());
  }

  i64 work;
  Shape shape;
  i64 thread_stride;
  Words expected;
  Words locks;
  Words cells;
  SpinGuard guard;
};

inline auto under(const char* variant) {
  return [=](const Sections& w) { return w.running(variant); };
}

inline auto spinning_on(const char* variant) {
  return [=](const Sections& w) { return w.spinning(variant); };
}

// A mistake that always finishes.
inline auto losing_under(const char* variant) {
  return [=](const Sections& w) { return w.demonstrating(variant, SpinGuard::patience()); };
}

}  // namespace contend::bench::vulkan
