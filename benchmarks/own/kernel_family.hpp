// The family that add_kernel() declares, apart from the types of the user's data.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "own/agreement.hpp"
#include "own/input.hpp"

namespace contend::bench {

// What the user's set-up made for one input.
struct KernelArrays {
  std::shared_ptr<void> data;  // the user's struct
  std::vector<std::shared_ptr<void>> inputs{};
  ComparedOutputs outputs{};
};

struct UntypedVariant {
  Own name;
  std::function<void(const GpuInput&, const void* data)> call;
};

// The first variant is the reference.
Declare<> declare_kernel(const Own& name, std::function<KernelArrays(const Axes&)> set_up,
                         const std::vector<UntypedVariant>& variants, const Inputs& inputs,
                         std::optional<double> tolerance);

}  // namespace contend::bench
