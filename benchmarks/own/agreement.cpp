#include "own/agreement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace contend::bench {
namespace {

// Two runs of one kernel add in nearly the same order, so they share most of their rounding errors.
// A right kernel that adds in another order is several times further from them.
constexpr double kMargin = 32;
// Beyond this, a wrong answer could pass for rounding.
constexpr double kMostTolerance = 0.05;
constexpr int kMostRepeats = 8;
constexpr std::chrono::seconds kTimeForRepeats{1};

// The Euclidean norm of the errors over that of the sizes.
double difference(const ComparedOutput& output) {
  const double errors = output.sum(OutputSum::squared_errors);
  if (errors == 0 || std::isinf(errors)) return errors;
  // Two roots, since the quotient of a tiny error and a large size could round to zero.
  const double found = std::sqrt(errors) / std::sqrt(output.sum(OutputSum::squared_sizes));
  return std::max(found, std::numeric_limits<double>::min());
}

std::string size_and_place(const ComparedOutput& output, double found) {
  const std::string size = output.rounding > 0 ? fmt::format(" by {:.1e} of its norm", found) : "";
  return fmt::format("{}: {}", size, output.errors_in_words());
}

}  // namespace

Agreement::Agreement(const ComparedOutputs& outputs, const std::function<void()>& run_reference,
                     std::optional<double> users_tolerance) {
  if (users_tolerance && !(*users_tolerance >= 0 && *users_tolerance < 1)) {
    throw std::runtime_error(fmt::format(
        "the tolerance is relative, and must be at least 0 and below 1, not {}", *users_tolerance));
  }
  if (outputs.empty())
    throw std::runtime_error("the set-up declared no output, so there is nothing to check");
  run_reference();
  bool wrote = false;
  for (const auto& output : outputs) {
    const std::optional<double> rounding = output->keep_as_expected();
    wrote = wrote || rounding;
    const bool has_floats = output->rounding > 0;
    const double least = std::min(rounding.value_or(0), kMostTolerance);
    limits_.push_back({output.get(), has_floats ? users_tolerance.value_or(least) : 0,
                       has_floats && !users_tolerance});
  }
  if (!wrote) {
    throw std::runtime_error(
        "the reference left every output as it was, or wrote only NaN or infinity, so there is "
        "nothing to check");
  }
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + kTimeForRepeats;
  for (int repeat = 0; repeat < kMostRepeats && Clock::now() < deadline; ++repeat) {
    run_reference();
    std::ranges::for_each(limits_, allow_for_variation);
  }
}

void Agreement::allow_for_variation(Limit& limit) {
  const double variation = difference(*limit.output);
  if (variation > (limit.is_default ? kMostTolerance / 2 : limit.tolerance)) {
    throw std::runtime_error(fmt::format(
        "'{}' differs between two runs of the reference{}. The reference may have a race, or the "
        "output may depend on the order of its threads, as a list or a sum that cancels does",
        limit.output->name, size_and_place(*limit.output, variation)));
  }
  if (limit.is_default)
    limit.tolerance = std::clamp(kMargin * variation, limit.tolerance, kMostTolerance);
}

Check Agreement::check() const {
  Check verdict{"", {{"difference", 0}, {"tolerance", 0}}};
  double nearest = 0;
  for (const auto& [output, tolerance, is_default] : limits_) {
    const double found = difference(*output);
    // In a large array, a few elements that were never written hardly change the norm.
    const bool gross = is_default && found > 0 && output->sum(OutputSum::gross_errors) > 0;
    if (found > tolerance || gross) {
      std::string why = fmt::format("'{}' differs from the reference's{}", output->name,
                                    size_and_place(*output, found));
      if (output->rounding > 0 && found > tolerance)
        why += fmt::format(". The tolerance is {:.1e}", tolerance);
      if (is_default && !gross) why += ". If that is only rounding, set .tolerance";
      return Check::wrong(why);
    }
    if (tolerance > 0 && found / tolerance >= nearest) {
      nearest = found / tolerance;
      verdict.counters = {{"difference", found}, {"tolerance", tolerance}};
    }
  }
  return verdict;
}

}  // namespace contend::bench
