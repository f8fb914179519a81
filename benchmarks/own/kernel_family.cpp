#include "own/kernel_family.hpp"

#include "harness/cuda/gpu.hpp"
#include "own/launch.hpp"

namespace contend::bench {
namespace {

class AgainstReference final : public Workload {
 public:
  AgainstReference(KernelArrays arrays, const UntypedVariant& reference,
                   std::optional<double> tolerance)
      : arrays_(std::move(arrays)), agreement_(arrays_.outputs, one_run_of(reference), tolerance) {
    items = 1;
    placements = kPlacements;
  }

  void reset() override {
    for (const auto& output : arrays_.outputs) output->reset();
  }

  Check verify() override { return agreement_.check(); }

  Launch launch_of(const UntypedVariant& variant) {
    return own_launch(*this, [call = variant.call, data = arrays_.data](const GpuInput& gpu) {
      call(gpu, data.get());
    });
  }

 private:
  // Every variant's case fails with the reference's mistake, so the message must say whose it is.
  std::function<void()> one_run_of(const UntypedVariant& reference) {
    check(cudaDeviceSynchronize());  // the set-up may have queued work on any stream
    try {
      return [this, launch = launch_of(reference)] {
        reset_for(*this, launch);
        launch.run();
      };
    } catch (const DeviceReset&) {
      throw;
    } catch (const DeviceError& error) {
      throw DeviceError("the reference '" + reference.name.name + "' failed: " + error.what());
    }
  }

  KernelArrays arrays_;
  Agreement agreement_;
};

}  // namespace

Declare<> declare_kernel(const Own& name, std::function<KernelArrays(const Axes&)> set_up,
                         const std::vector<UntypedVariant>& variants, const Inputs& inputs,
                         std::optional<double> tolerance) {
  const UntypedVariant& reference = variants.front();
  Declare<> family(
      {.name = name.name,
       .question = name.about.empty() ? "Which variant is the fastest?" : name.about,
       .unit = "us",
       .item = "launch",
       .peer = reference.name.name,
       .figures = {{"difference", "Difference from the reference, relative to the output's norm"},
                   {"tolerance", "The largest difference that the check allows"}},
       .build =
           [set_up = std::move(set_up), reference, tolerance](const Axes& axes) {
             return std::make_unique<AgainstReference>(set_up(axes), reference, tolerance);
           }},
      true, name.file.c_str());
  for (const UntypedVariant& variant : variants) {
    const char* role = &variant == &reference ? "Your reference" : "Your variant";
    family.strategy<AgainstReference>(
        {.name = variant.name.name,
         .about = variant.name.about.empty() ? role : variant.name.about},
        [variant](AgainstReference& w) { return w.launch_of(variant); });
  }
  return family.sweep({.title = "Your inputs", .preset = Preset::quick, .inputs = inputs});
}

}  // namespace contend::bench
