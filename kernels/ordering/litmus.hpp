// Litmus tests: two threads each access two words, x and y, which start as 0. Every store is of 1.
//
//                      first party     second party    the weak outcome
//   message passing    x = 1; y = 1    read y, then x  y was 1 and x was 0
//   store buffering    x = 1; read y   y = 1; read x   both were 0
//   load buffering     read y; x = 1   read x; y = 1   both were 1
//
// No interleaving of the two parties gives the weak outcome, so it shows that accesses were
// reordered. litmus.cuh and litmus.comp run many instances at once. Blocks 2k and 2k + 1 are the
// two parties.
#pragma once

namespace contend::bench {

enum class LitmusTest { message_passing, store_buffering, load_buffering };

constexpr int kLitmusThreads = 256;
constexpr int kLitmusInstances = 128;  // per pair of blocks; the other threads make the stress
constexpr int kLitmusStride = 8;       // words between two tested words
constexpr int kStressedBits = 14;      // the stress goes to 2^14 cache lines
constexpr int kMeetingTries = 64;

}  // namespace contend::bench
