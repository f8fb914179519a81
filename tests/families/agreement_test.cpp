// The check of add_kernel(), on arrays in host memory.
#include "own/agreement.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>
#include <span>

#include "own/output.hpp"

namespace contend::bench {
namespace {

using testing::IsSubstring;

struct HostMemory {
  template <class T>
  struct Array {
    explicit Array(const std::vector<T>& values) : values(values) {}
    explicit Array(i64 size, Contended /*how*/ = {}) : values(size) {}

    [[nodiscard]] T* data() const { return values.data(); }
    [[nodiscard]] i64 size() const { return std::ssize(values); }
    [[nodiscard]] std::vector<T> to_host() const { return values; }
    void copy_from(const Array& source) { values = source.values; }

    mutable std::vector<T> values;
  };

  template <class T>
  static double sum(i64 n, OutputTerm<T> term) {
    double total = 0;
    for (i64 i = 0; i < n; ++i) total += term(i);
    return total;
  }
};

template <class T>
using Kernel = std::function<void(std::span<T>)>;

template <class T>
Check verdict_on(const Kernel<T>& variant, const Kernel<T>& reference,
                 const std::vector<T>& initial, std::optional<double> tolerance = {}) try {
  T* pointer = nullptr;
  ComparedOutputs outputs;
  outputs.push_back(std::make_unique<OutputIn<T, HostMemory>>("out", pointer, initial));
  const auto run = [&](const Kernel<T>& kernel) {
    outputs.front()->reset();
    kernel({pointer, initial.size()});
  };
  const Agreement agreement(
      outputs, [&] { run(reference); }, tolerance);
  run(variant);
  return agreement.check();
} catch (const std::runtime_error& error) {
  return Check::wrong(error.what());
}

// For kernels that write the same values on every run.
template <class T>
std::string error_of(const std::vector<T>& found, const std::vector<T>& expected, T initial = 0,
                     std::optional<double> tolerance = {}) {
  return verdict_on<T>([&](auto out) { std::ranges::copy(found, out.begin()); },
                       [&](auto out) { std::ranges::copy(expected, out.begin()); },
                       std::vector<T>(found.size(), initial), tolerance)
      .error;
}

// Floats that are added into random cells, in an order that varies as a GPU's does: at random, but
// only among the threads that run at once.
struct Adds {
  static constexpr int kCount = 1 << 16;
  static constexpr int kAtOnce = 1 << 10;

  Adds(int cells, float least) : zeros(cells) {
    std::uniform_real_distribution<float> value(least, 1.37F);
    for (int i = 0; i < kCount; ++i) updates.emplace_back(random() % cells, value(random));
  }

  Kernel<float> atomically() {
    return [this](auto out) {
      for (auto first = updates.begin(); first != updates.end(); first += kAtOnce)
        std::shuffle(first, first + kAtOnce, random);
      for (const auto& [cell, value] : updates) out[cell] += value;
    };
  }

  Kernel<float> in_double(int count) {
    return [this, count](auto out) {
      std::vector<double> sums(out.size());
      for (int i = 0; i < count; ++i) sums[updates[i].first] += updates[i].second;
      std::copy(sums.begin(), sums.end(), out.begin());
    };
  }

  std::mt19937 random{7};
  std::vector<std::pair<std::size_t, float>> updates;
  std::vector<float> zeros;
};

TEST(Agreement, AcceptsAnyOrderOfAddsButNotALostBlock) {
  for (const int cells : {1, 16, 1000, 30'000}) {
    for (const float least : {0.F, -1.37F}) {
      Adds adds(cells, least);
      const auto error = [&](const Kernel<float>& variant) {
        return verdict_on(variant, adds.atomically(), adds.zeros).error;
      };
      EXPECT_EQ(error(adds.atomically()), "") << cells;
      EXPECT_EQ(error(adds.in_double(Adds::kCount)), "") << cells;
      EXPECT_NE(error(adds.in_double(Adds::kCount - 256)), "") << cells;
    }
  }
}

// The first run gives 1, and every later one `then`.
Check after_varying(double then, double found, std::optional<double> tolerance = {}) {
  int runs = 0;
  return verdict_on<double>([&](auto out) { out[0] = found; },
                            [&](auto out) { out[0] = runs++ == 0 ? 1 : then; }, {0}, tolerance);
}

TEST(Agreement, TheToleranceFollowsTheReferencesVariation) {
  const Check within = after_varying(1.0001, 1.003);
  EXPECT_NEAR(within.counters.at("tolerance"), 0.0032, 1e-9);
  EXPECT_NEAR(within.counters.at("difference"), 0.003, 1e-9);
  EXPECT_TRUE(after_varying(1.0001, 1.004).failed());
  EXPECT_EQ(after_varying(1, 1).counters.at("tolerance"), 1e-12);
  EXPECT_EQ(after_varying(1.02, 1).counters.at("tolerance"), 0.05);
}

TEST(Agreement, TheUsersToleranceReplacesIt) {
  EXPECT_FALSE(after_varying(1, 1.1, 0.2).failed());
  EXPECT_TRUE(after_varying(1, 1.0001, 0).failed());
  EXPECT_PRED_FORMAT2(IsSubstring, "between two runs", after_varying(1.01, 1, 0.001).error);
  EXPECT_PRED_FORMAT2(IsSubstring, "set .tolerance", after_varying(1, 1.001).error);
  for (const double bad : {-1.0, 1.0, std::nan("")})
    EXPECT_PRED_FORMAT2(IsSubstring, "at least 0 and below 1", after_varying(1, 1, bad).error);
}

TEST(Agreement, AFailureGivesTheSizeAndThePlace) {
  EXPECT_EQ(error_of<float>({3.3F, 0, 4.4F}, {3, 0, 4}),
            "'out' differs from the reference's by 1.0e-01 of its norm: 2 of 3 elements differ. "
            "The largest error is at index 2, which is 4.4, not 4. The tolerance is 1.0e-05. "
            "If that is only rounding, set .tolerance");
}

TEST(Agreement, IntegersAreExactWhateverTheTolerance) {
  constexpr std::int64_t kLarge = 1LL << 60;
  EXPECT_EQ(error_of<std::int64_t>({5, kLarge}, {5, kLarge}), "");
  EXPECT_EQ(error_of<std::int64_t>({5, kLarge + 1}, {5, kLarge}, 0, 0.5),
            "'out' differs from the reference's: 1 of 2 elements differ. The largest error is at "
            "index 1, which is 1152921504606846977, not 1152921504606846976");
}

TEST(Agreement, MarkersAndUntouchedValuesHideNoError) {
  for (const float marker : {1e10F, FLT_MAX, -1e30F, INFINITY, NAN}) {
    EXPECT_EQ(error_of<float>({1, marker}, {1, marker}), "") << marker;
    EXPECT_NE(error_of<float>({2, marker}, {1, marker}), "") << marker;
    EXPECT_NE(error_of<float>({1, marker}, {1, 2}), "") << marker;
    EXPECT_NE(error_of<float>({1, 2}, {1, marker}), "") << marker;
  }
  EXPECT_NE(error_of<float>({2, 1e9}, {1, 1e9}, 1e9), "");
}

TEST(Agreement, TakesDoublesOfAnyUsualSize) {
  EXPECT_NE(error_of<double>({2e-200}, {1e-200}), "");
  EXPECT_EQ(error_of<double>({2e30 * (1 + 1e-15), 6e33}, {2e30, 6e33}), "");
  EXPECT_NE(error_of<double>({3e30, 6e33}, {2e30, 6e33}), "");
}

TEST(Agreement, ASmallUpdateOfLargeValuesIsStillChecked) {
  std::vector<float> positions(1000);
  std::iota(positions.begin(), positions.end(), 0.5F);
  const auto moving = [](int steps, float step) {
    return [=](std::span<float> out) {
      for (int i = 0; i < steps; ++i) std::ranges::for_each(out, [=](float& x) { x += step; });
    };
  };
  const auto fails = [&](const Kernel<float>& variant) {
    return verdict_on<float>(variant, moving(1, 0.003F), positions).failed();
  };
  EXPECT_FALSE(fails(moving(2, 0.0015F)));
  EXPECT_TRUE(fails(moving(0, 0)));
  EXPECT_TRUE(fails(moving(1, -0.003F)));
  EXPECT_TRUE(fails(moving(2, 0.003F)));
}

TEST(Agreement, AFewUnwrittenElementsFailEvenWhereTheReferenceIsNoisy) {
  const auto writing = [](std::size_t count, float value) {
    return [=](std::span<float> out) { std::ranges::fill(out.first(count), value); };
  };
  const auto error = [&](std::size_t count, std::optional<double> tolerance) {
    int runs = 0;
    const auto reference = [&](auto out) { writing(out.size(), runs++ == 0 ? 1 : 1.01F)(out); };
    return verdict_on<float>(writing(count, 1.02F), reference, std::vector<float>(10'000),
                             tolerance)
        .error;
  };
  EXPECT_EQ(error(10'000, {}), "");
  EXPECT_PRED_FORMAT2(IsSubstring, "at index 9999, which is 0, not 1", error(9'999, {}));
  EXPECT_EQ(error(9'999, 0.05), "");
}

TEST(Agreement, RefusesAReferenceThatProvesNothing) {
  EXPECT_PRED_FORMAT2(IsSubstring, "nothing to check", error_of<float>({0, 0}, {0, 0}));
  EXPECT_PRED_FORMAT2(IsSubstring, "nothing to check", error_of<float>({NAN}, {NAN}));
  EXPECT_THROW(Agreement({}, [] {}, {}), std::runtime_error);
  EXPECT_PRED_FORMAT2(IsSubstring, "'out' differs between two runs of the reference by 1.0e-01",
                      after_varying(1.1, 1).error);
}

TEST(Agreement, ALargeOutputDoesNotHideASmallOne) {
  float* large = nullptr;
  float* small = nullptr;
  ComparedOutputs outputs;
  for (float** pointer : {&large, &small}) {
    outputs.push_back(
        std::make_unique<OutputIn<float, HostMemory>>("", *pointer, std::vector{0.F}));
    outputs.back()->reset();
  }
  if (large == nullptr || small == nullptr) FAIL() << "reset() must set the pointer";
  large[0] = 1e9;
  small[0] = 1;
  const Agreement agreement(
      outputs, [] {}, 0.1);
  large[0] *= 1.05F;
  small[0] *= 1.01F;
  EXPECT_NEAR(agreement.check().counters.at("difference"), 0.05, 1e-6);
  small[0] = 2;
  EXPECT_TRUE(agreement.check().failed());
}

}  // namespace
}  // namespace contend::bench
