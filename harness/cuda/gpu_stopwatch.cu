// The stream during one sample:  [padding] [flush L2] [gate] start [the launch] stop [clock probe]
// The host opens the gate once all of that is queued, so the events see no launch latency.
#include <chrono>
#include <cuda/atomic>
#include <memory>

#include "contend/detail/waiting/clock.cuh"
#include "harness/cuda/device_array.hpp"
#include "harness/cuda/launch.cuh"
#include "harness/cuda/launch_shape.hpp"
#include "harness/stopwatch.hpp"
#include "harness/usual_clock.hpp"

namespace contend::bench {
namespace {

constexpr std::uint64_t kGateDeadlineNs = 1'000'000'000;  // half of what a watchdog allows
// Longer gives a finer clock reading, and lengthens every sample.
constexpr std::uint64_t kClockProbeNs = 20'000;
// An idle card reaches its peak clock well within this time.
constexpr std::chrono::milliseconds kClockPatience{250};
// The cache does not evict strictly the oldest line, so read several times its size.
constexpr std::size_t kFlushCaches = 3;
// A call's time varies by up to a microsecond with the number of earlier launches, modulo this.
constexpr int kLaunchCycle = 4;

// In pinned host memory, where both sides see it.
struct Mailbox {
  unsigned gate_open;
  unsigned gate_expired;
  double sm_clock_mhz;
};

// Relaxed: the flag carries no data. System scope: the host writes it.
using GateFlag = cuda::atomic_ref<unsigned, cuda::thread_scope_system>;

__global__ void wait_at_gate(Mailbox* mailbox) {
  const std::uint64_t deadline = detail::now_ns() + kGateDeadlineNs;
  while (GateFlag(mailbox->gate_open).load(cuda::memory_order_relaxed) == 0) {
    if (detail::now_ns() > deadline) {
      mailbox->gate_expired = 1;
      return;
    }
  }
}

// Counts cycles between two ticks of the global timer, which on some cards are a microsecond apart.
__global__ void probe_clock(Mailbox* mailbox) {
  const std::uint64_t entered = detail::now_ns();
  std::uint64_t start = entered;
  while (start == entered) start = detail::now_ns();
  const long long start_cycle = clock64();
  std::uint64_t stop = start;
  while (stop - start < kClockProbeNs) stop = detail::now_ns();
  mailbox->sm_clock_mhz = 1e3 * static_cast<double>(clock64() - start_cycle) / (stop - start);
}

// Reads, because a flush that writes leaves dirty lines whose write-back the timed launch pays for.
__global__ void evict_by_reading(uint4* zeros, std::int64_t size) {
  const std::int64_t i = blockIdx.x * std::int64_t{blockDim.x} + threadIdx.x;
  if (i >= size) return;
  const uint4 word = zeros[i];
  if ((word.x | word.y | word.z | word.w) != 0) zeros[i] = {};  // never, but it keeps the load
}

__global__ void do_nothing() {}

using Event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event));
  return {event, cudaEventDestroy};
}

// Keeps the gate closed during its lifetime, so that the gate opens even if a launch throws.
class Gate {
 public:
  explicit Gate(Mailbox& mailbox) : mailbox_(mailbox) {
    mailbox_.gate_open = 0;
    launch(wait_at_gate, {1, 1}, &mailbox_);
  }
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate() { GateFlag(mailbox_.gate_open).store(1, cuda::memory_order_relaxed); }

 private:
  Mailbox& mailbox_;
};

class GpuStopwatch : public Stopwatch {
 public:
  GpuStopwatch() { zeros_.clear(); }

  Shape shape_of(const Launch& launch) override {
    return launch.shape ? *launch.shape : captured_shape(launch.run);
  }

  void place(int placement, int placements) override {
    MovableMemory::move_all(placement, placements);
  }

  Sample time(const std::function<void()>& run, Cache cache, Timing timing) override {
    // With 0, 1, 2 and 3 padding launches in rotation, eight samples visit each point of the cycle
    // twice, however many launches a sample makes.
    for (int i = 0; i < padding_; ++i) launch(do_nothing, {1, 1});
    padding_ = (padding_ + 1) % kLaunchCycle;
    if (cache == Cache::cold) evict();
    mailbox_->gate_expired = 0;
    double queueing = 0;
    if (timing == Timing::gated) {
      const Gate gate(*mailbox_);
      queue_between_events(run);
    } else {
      synchronize();
      queueing = queue_between_events(run);
    }
    synchronize();
    if (mailbox_->gate_expired != 0) {
      throw std::runtime_error(
          "the launch waited for the GPU, which is blocked until all timed work is queued");
    }
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()));
    const double clock = mailbox_->sm_clock_mhz;
    return {milliseconds * 1e-3,
            clock,
            usual_clock_.is_throttled(clock),
            queueing,
            take_most_pieces(),
            milliseconds > 0 ? "" : "the GPU's timer did not advance"};
  }

  double bytes_per_second() override {
    return best_rate(
        *this, [this] { evict(); }, zeros_.bytes());
  }

 private:
  void evict() const {
    launch(evict_by_reading, grid_for(zeros_.size()), zeros_.data(), zeros_.size());
  }

  // This also loads the probe. Loading a kernel waits for the device, so none may be loaded first
  // behind the gate.
  double read_clock() const {
    launch(probe_clock, {1, 1}, mailbox_.get());
    synchronize();
    return mailbox_->sm_clock_mhz;
  }

  // Returns how long the host spent in `run`.
  double queue_between_events(const std::function<void()>& run) {
    check(cudaEventRecord(start_.get(), stream()));
    const double seconds = wall_seconds(run);
    check(cudaEventRecord(stop_.get(), stream()));
    launch(probe_clock, {1, 1}, mailbox_.get());
    return seconds;
  }

  DeviceArray<uint4> zeros_{
      static_cast<std::int64_t>(kFlushCaches * gpu().l2_bytes / sizeof(uint4))};
  std::shared_ptr<Mailbox> mailbox_ = pinned<Mailbox>();
  Event start_ = make_event();
  Event stop_ = make_event();
  UsualClock usual_clock_{static_cast<double>(gpu().peak_clock_mhz),
                          [this] { return read_clock(); }, kClockPatience};
  int padding_ = 0;
};

}  // namespace

Stopwatch& gpu_stopwatch() {
  static GpuStopwatch stopwatch;
  return stopwatch;
}

}  // namespace contend::bench
