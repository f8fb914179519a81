// What the tracer leaves for the analysis. Each traced process makes a folder with these files:
//
//   log        A line for each event, with tabs between its fields:
//                shape     SHAPE  SIZE_CLASS  NAME       launches of one kernel, of about one size
//                function  TRACE  SYMBOL  PC  BYTES      code that the next trace may have run
//                nodes     THREADS                       the next trace is of a whole graph, in
//                which
//                                                        its kernel had these threads in all
//                trace     SHAPE  LAUNCH  BLOCKS  THREADS  TRACE  CUBIN  MAJOR_VERSION  GPU_NAME
//                time      SHAPE  LAUNCH  BLOCKS  NANOSECONDS  THOSE_OF_AN_EMPTY_KERNEL
//                graph     SHAPE                         it was launched as part of a graph
//                skipped   SHAPE  REASON
//                plain                                   a kernel with no atomic instruction
//                problem   TEXT
//              A time's LAUNCH is the traced launch that it stands for. Kernels with one NAME and
//              different code have different size classes.
//   launches   A 64-bit count for each shape
//   N.trace    A Counts, and then the parts of Trace's arrays that are in use
//   N.cubin    A module's code
#pragma once

#include <cstdint>

namespace contend::trace {

// The environment of the traced program.
constexpr const char* kFolderVariable = "CONTEND_PROFILE_FOLDER";
constexpr const char* kKernelVariable = "CONTEND_PROFILE_KERNEL";
constexpr const char* kTimeOnlyVariable = "CONTEND_PROFILE_TIME_ONLY";

constexpr std::uint32_t kLanes = 32;
constexpr std::uint32_t kSites = 512;

// A *step* is one warp's execution of one atomic instruction.
struct Step {
  std::uint64_t address;  // of the first active lane
  std::uint32_t burst;
  std::uint32_t block;
  std::uint32_t lanes;  // a bit for each active one
  std::uint16_t site;
  std::uint16_t previous_site;  // of the first lane's previous atomic, or kSites if it had none
  std::int32_t moved;           // the first lane's address, less that of its previous atomic
  std::uint16_t moved_alike;    // whether all lanes moved equally far
  // Whether the lanes are some of those of the warp's previous step, at the same site and addresses
  std::uint16_t repeats;
  std::uint32_t low[kLanes];  // the low half of each active lane's address
};

// One atomic instruction. The counts cover the whole launch, and their index is Step::repeats.
struct Site {
  std::uint64_t pc;  // plus 1 for shared memory, which a generic atomic may use too; 0 if free
  std::uint64_t steps[2];
  std::uint64_t atomics[2];
  std::uint64_t bytes;
};

struct Counts {
  std::uint64_t steps;
  std::uint64_t touches;
  std::uint64_t steps_without_site;
  Site sites[kSites];
};

// A *burst* is this many consecutive steps of the whole GPU, which is about one for each warp that
// a large GPU runs at once. They show which atomics meet.
constexpr std::uint32_t kBurstSteps = 8192;
constexpr std::uint32_t kBursts = 7;
// Single steps of each site, for one that the bursts miss.
constexpr std::uint32_t kSiteSteps = 31;
// A *touch* is a use of a sector that has not been used lately. They show what the cache holds.
constexpr std::uint32_t kTouches = 1 << 18;
constexpr std::uint32_t kTouchOneIn = 64;

struct Touch {
  std::uint32_t sector;
  std::uint32_t site;
};

// Both kinds of sample are spread evenly over a launch whose length is not known in advance. Item i
// goes to place i % N if i is a multiple of a stride, which doubles whenever N strides have passed.
// N is odd, so the new items replace exactly those that the longer stride leaves out.
struct Trace {
  Counts counts;
  Touch touches[kTouches];  // the first ones, in one of kTouchOneIn groups of 16 sectors
  Step bursts[kBursts * kBurstSteps];
  Step of_sites[kSites][kSiteSteps];
};

// The device memory of one traced launch. All before `trace.touches` starts as zeros.
struct Workspace {
  static constexpr std::uint32_t kThreads = 1 << 19;
  static constexpr std::uint32_t kRecentBits = 12;

  struct alignas(16) Previous {
    std::uint32_t low;
    std::uint32_t block_and_site;
    std::uint32_t lanes;
  } previous[kThreads];  // the last atomic of each resident thread
  std::uint32_t recent_sectors[1 << kRecentBits];
  Trace trace;
};

// A patched kernel is given the address of its workspace plus this, which marks it as one.
constexpr std::uint32_t kWorkspaceMark = 0xA5;

}  // namespace contend::trace
