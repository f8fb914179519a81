#pragma once

#include <string>

namespace contend::bench {

// How `contend advise` ranks and describes a strategy.
struct Advice {
  // The column of ratios that it belongs to. A ratio is to the fastest of a column's strategies.
  enum class Column { none, atomics, cub };
  // What can make it too slow to run on all of a file's keys.
  enum class Limit { none, hot_cell, retries };

  // What it does in place of one global atomic per key. Empty for plain atomics themselves.
  std::string technique = "counts in shared memory first";
  int preference = 0;  // 1 for the easiest to adopt, and so on; 0 if users cannot call it
  Column column = Column::none;
  Limit limit = Limit::none;
  bool deterministic = false;  // it promises the same bits on every run
};

// For the strategy with one plain atomic per item.
inline Advice plain_atomics_advice() {
  return {.technique = "",
          .preference = 1,
          .column = Advice::Column::atomics,
          .limit = Advice::Limit::hot_cell};
}

}  // namespace contend::bench
