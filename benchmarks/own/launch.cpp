#include "own/launch.hpp"

#include <vector>

#include "harness/cuda/device_array.hpp"
#include "harness/cuda/launch_shape.hpp"

namespace contend::bench {

// The arrays that a strategy asked for in its first launch, to be handed out again in each later
// one.
class TempStorage {
 public:
  void* next(std::size_t bytes) {
    if (first_launch) arrays.emplace_back(static_cast<std::int64_t>(bytes), kContended);
    if (handed_out >= arrays.size() || arrays[handed_out].bytes() != bytes)
      throw std::runtime_error("it must ask temp() for the same sizes in every launch");
    return arrays[handed_out++].data();
  }

  std::vector<DeviceArray<char>> arrays;
  std::size_t handed_out = 0;
  bool first_launch = true;
};

void* next_temp(TempStorage& storage, std::size_t bytes) { return storage.next(bytes); }

namespace {

// Work on another stream would escape the timing, and a wait would be held up by the timing gate.
Shape shape_on_stream(const std::function<void()>& run) {
  Shape shape;
  try {
    shape = captured_shape(run);
  } catch (const DeviceError& error) {
    throw DeviceError(
        "it must queue all its work on the input's `stream`, and neither wait for the GPU nor call "
        "cudaMalloc; temp() gives storage. CUDA said: " +
        std::string(error.what()));
  }
  if (shape.grid == 0) throw DeviceError("it launched no kernel on the input's `stream`");
  return shape;
}

}  // namespace

Launch own_launch(Workload& w, const std::function<void(const GpuInput&)>& call) {
  const auto storage = std::make_shared<TempStorage>();
  Launch launch{[=] {
    storage->handed_out = 0;
    call({stream(), gpu().sm_count, storage.get()});
    check(cudaGetLastError());
  }};
  // Untimed, and not captured, so that it may allocate, or throw Skip.
  w.reset();
  launch.run();
  check(cudaDeviceSynchronize());
  storage->first_launch = false;
  launch.shape = shape_on_stream(launch.run);
  launch.reset = [=] {
    for (const auto& array : storage->arrays) array.poison();
  };
  for (const auto& array : storage->arrays) launch.temp_bytes += array.bytes();
  return launch;
}

}  // namespace contend::bench
