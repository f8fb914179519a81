// How the addresses of some instructions collide.
#pragma once

#include <set>

#include "program/profile/sample.hpp"

namespace contend::bench::profiler {

using Group = std::set<int>;  // of a sample's sites

// The instructions of each atomic in the source, which unrolling and inlining have multiplied.
// Without line information, those are the ones with one opcode and overlapping addresses.
std::vector<Group> calls_in(const Sample& sample);

// The instructions that one fix replaces: the calls with one opcode on one array.
std::vector<Group> arrays_in(const Sample& sample);

struct Pattern {
  static constexpr int kBins = 32;

  Site site;                     // the first instruction, with the counts of all
  double lanes = 0;              // in a step
  double lanes_per_address = 0;  // the same
  double one_address = 0;        // the share of the steps in which all lanes have the same address
  // The shares of the atomics on the hottest address, and on the hottest queue's addresses.
  double hottest_share = 0, hottest_queue_share = 0;
  std::uint64_t hottest = 0;
  std::uint64_t first = 0, span = 0;  // of all the addresses, in bytes
  std::uint64_t block_span = 0;       // the most that one block uses
  int record = 1;                     // how many neighbouring cells a thread updates in a row
  bool is_stencil = false;            // whether the lanes then move on together to another record
  bool is_rows = false;               // whether most steps cover a run of neighbouring cells
  bool is_lock = false;
  std::array<double, kBins> shares{};  // of the atomics, in equal parts of the span
};

Pattern pattern_of(const Sample& sample, const Group& group);

// Whether the step updates the cells next to those of the warp's previous one.
bool continues_record(const Step& step, const Sample& sample, const Group& group);

// The same step, with one lane for each of its addresses.
Step merged(Step step);

}  // namespace contend::bench::profiler
