// Decides whether a kernel's outputs agree with those of a reference kernel.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "harness/workload.hpp"

namespace contend::bench {

// Over an output's elements; difference.hpp has the terms. An error is *gross* if it is over half
// of both the element's own size and a typical size.
enum class OutputSum { squared_errors, squared_sizes, gross_errors };

// An array that the kernels write.
class ComparedOutput {
 public:
  ComparedOutput(std::string name, double rounding) : name(std::move(name)), rounding(rounding) {}
  ComparedOutput(const ComparedOutput&) = delete;
  ComparedOutput& operator=(const ComparedOutput&) = delete;
  virtual ~ComparedOutput() = default;

  virtual void reset() = 0;  // to its initial values
  // Returns the difference that rounding may cause, or nothing if no finite value was written.
  virtual std::optional<double> keep_as_expected() = 0;
  [[nodiscard]] virtual double sum(OutputSum which) const = 0;
  [[nodiscard]] virtual std::string errors_in_words() const = 0;

  const std::string name;
  const double rounding;  // of its type; 0 for integers
};

using ComparedOutputs = std::vector<std::unique_ptr<ComparedOutput>>;

class Agreement {
 public:
  // Runs the reference, which must reset the outputs first, and then again to see how much it
  // varies. Throws where the check could not tell right from wrong.
  Agreement(const ComparedOutputs& outputs, const std::function<void()>& run_reference,
            std::optional<double> users_tolerance);

  // Its counters are the `difference` and the `tolerance` of the output nearest to failing.
  [[nodiscard]] Check check() const;

 private:
  struct Limit {
    const ComparedOutput* output;
    double tolerance;
    bool is_default;  // for floats, with no tolerance from the user
  };

  static void allow_for_variation(Limit& limit);

  std::vector<Limit> limits_;
};

}  // namespace contend::bench
