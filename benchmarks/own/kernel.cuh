// Adds any kernel as a family of its own, checked against a reference. See docs/any-kernel.md.
#pragma once

#include <functional>
#include <stdexcept>
#include <type_traits>

#include "own/kernel_family.hpp"
#include "own/output.hpp"
#include "support/each.cuh"

namespace contend::bench {

struct DeviceMemory {
  template <class T>
  using Array = DeviceArray<T>;

  template <class T>
  static double sum(i64 n, OutputTerm<T> term) {
    return sum_over<double>(n, term);
  }
};

// Makes the arrays of one input. They live until its last variant has been measured.
class KernelSetup {
 public:
  KernelSetup(const Axes& axes, KernelArrays& arrays, std::size_t data_bytes)
      : axes(axes), arrays_(arrays), data_bytes_(data_bytes) {}

  // A copy in device memory.
  template <class T>
  const T* input(const std::vector<T>& values) {
    const auto array = std::make_shared<DeviceArray<T>>(values);
    arrays_.inputs.push_back(array);
    return array->data();
  }

  // An array that is checked, and is set to `initial` before every launch, outside the timing.
  // `pointer` is a member of your struct. It is set before every launch too, since the array moves.
  template <class T>
  void output(const std::string& name, T*& pointer, const std::vector<T>& initial) {
    static_assert(kRounding<T> >= 0,
                  "an output is an array of floats or integers: declare a float4 as four floats");
    const auto offset = reinterpret_cast<std::uintptr_t>(&pointer) -
                        reinterpret_cast<std::uintptr_t>(arrays_.data.get());
    if (offset >= data_bytes_)
      throw std::runtime_error("the pointer to '" + name + "' must be a member of your struct");
    if (initial.empty()) throw std::runtime_error("the output '" + name + "' has no elements");
    arrays_.outputs.push_back(std::make_unique<OutputIn<T, DeviceMemory>>(name, pointer, initial));
  }

  // Without this, {100} would be taken for a size.
  template <class T>
  void output(const std::string& name, T*& pointer,
              std::initializer_list<std::type_identity_t<T>> initial) {
    output(name, pointer, std::vector<T>(initial));
  }

  // The same, for an array that starts as zeros.
  template <class T>
  void output(const std::string& name, T*& pointer, std::size_t size) {
    output(name, pointer, std::vector<T>(size, T{}));
  }

  const Axes& axes;  // axes.number("n") is this input's value of the axis `n`

 private:
  KernelArrays& arrays_;
  std::size_t data_bytes_;
};

template <class Data>
struct KernelInput : GpuInput, Data {};

template <class Data>
struct KernelVariant {
  Own name;
  std::function<void(const KernelInput<Data>&)> call;  // timed
};

// `Data` is your struct of pointers and sizes.
template <class Data>
struct OwnKernel {
  Own name;
  std::function<void(Data&, KernelSetup&)> setup;
  KernelVariant<Data> reference;
  std::vector<KernelVariant<Data>> variants{};
  Inputs inputs = cross({});
  // For floats, relative to an output's norm. By default it follows from how much the reference
  // varies between runs.
  std::optional<double> tolerance{};
};

template <class Data>
Declare<> add_kernel(const OwnKernel<Data>& kernel) {
  static_assert(std::is_trivially_copyable_v<Data>,
                "your struct is copied for every launch, so it may hold only pointers and numbers");
  std::vector<UntypedVariant> variants;
  const auto add = [&](const KernelVariant<Data>& variant) {
    variants.push_back({variant.name, [call = variant.call](const GpuInput& gpu, const void* data) {
                          call({gpu, *static_cast<const Data*>(data)});
                        }});
  };
  add(kernel.reference);
  for (const auto& variant : kernel.variants) add(variant);

  const auto set_up = [fill = kernel.setup](const Axes& axes) {
    if (!fill) throw std::runtime_error("add_kernel needs a .setup");
    const auto data = std::make_shared<Data>();
    KernelArrays arrays{data};
    KernelSetup setup(axes, arrays, sizeof(Data));
    fill(*data, setup);
    return arrays;
  };
  return declare_kernel(kernel.name, set_up, variants, kernel.inputs, kernel.tolerance);
}

}  // namespace contend::bench
