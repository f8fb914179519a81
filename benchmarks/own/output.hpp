// An output of a user's kernel, beside its initial and its expected values.
#pragma once

#include "harness/strata.hpp"
#include "own/agreement.hpp"
#include "own/difference.hpp"

namespace contend::bench {

// `Memory` has an `Array<T>` like DeviceArray, and `sum(n, term)`. The tests give it host memory.
template <class T, class Memory>
class OutputIn final : public ComparedOutput {
 public:
  // reset() writes the array's current address to `pointer`.
  OutputIn(const std::string& name, T*& pointer, const std::vector<T>& initial)
      : ComparedOutput(name, kRounding<T>),
        pointer_(pointer),
        initial_(initial),
        expected_(initial_.size()),
        found_(initial_.size(), kContended) {}

  void reset() override {
    found_.copy_from(initial_);
    pointer_ = found_.data();
  }

  std::optional<double> keep_as_expected() override {
    expected_.copy_from(found_);
    const auto written = WrittenValues::in(expected_.to_host(), initial_.to_host());
    if (!written) return {};
    written_ = *written;
    return rounding * written_.values_over_sizes;
  }

  [[nodiscard]] double sum(OutputSum which) const override {
    return Memory::sum(found_.size(), OutputTerm<T>{which, found_.data(), expected_.data(),
                                                    initial_.data(), written_});
  }

  [[nodiscard]] std::string errors_in_words() const override {
    return describe_errors(found_.to_host(), expected_.to_host());
  }

 private:
  T*& pointer_;
  typename Memory::template Array<T> initial_;
  typename Memory::template Array<T> expected_;
  typename Memory::template Array<T> found_;
  WrittenValues written_;
};

}  // namespace contend::bench
