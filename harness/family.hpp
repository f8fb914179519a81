// How a family declares itself. All of it is plain data, built without a CUDA call.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "harness/axes.hpp"
#include "harness/strategy.hpp"
#include "harness/workload.hpp"

namespace contend::bench {

// Each preset includes the smaller ones.
enum class Preset { quick, standard, full };

enum class Processor { gpu, cpu };

inline const char* processor_name(Processor processor) {
  return processor == Processor::gpu ? "gpu" : "cpu";
}

struct Sweep {
  std::string title;
  Preset preset = Preset::standard;
  Inputs inputs;
  std::vector<std::string> strategies{};  // none: all that were declared before the sweep
  std::string along{};                    // the numeric axis to draw curves over, if any
  std::vector<std::string> grid{};        // or the two axes of a heat map: rows, then columns

  // These adapt a sweep that two back ends share.
  [[nodiscard]] Sweep with_preset(Preset other) const;
  [[nodiscard]] Sweep with_strategies(std::vector<std::string> others) const;
  // Keeps the inputs that have one of the axis's values.
  [[nodiscard]] Sweep limited_to(const Axis& axis) const;
};

// A counter that the family's check reports and the report shows in a table of its own.
struct Figure {
  std::string counter;
  std::string title;
};

// An axis to which `--set` may give new values: numbers within bounds, or, for an axis of words,
// any word that one of the family's sweeps has.
struct Range {
  std::string axis;
  std::int64_t least = 0;
  std::int64_t most = 0;
  std::int64_t small = 0;  // `--small` lowers greater values to this; 0 if it leaves them
};

// Why a strategy cannot be measured on an input whose values are each in range. Empty if it can.
using Refusal = std::function<std::string(const std::string& strategy, const Axes&)>;

struct Family {
  std::string name{};
  std::string question{};
  std::string unit{};  // GB/s, Gop/s, Mop/s, us (per launch) or ns (per item)
  std::string item{};
  std::string peer{};  // the strategy that the others are compared with
  Processor processor = Processor::gpu;
  std::vector<Figure> figures{};
  std::vector<Strategy> strategies{};
  std::vector<Sweep> sweeps{};
  std::function<std::unique_ptr<Workload>(const Axes&)> build{};
  // If the peer can be called in several ways, the strategy for each. On each input, ratios are to
  // the fastest of them.
  std::vector<std::string> peer_calls{};
  std::string peer_title{};  // what a reader knows the fastest of those calls as
  std::string backend{};     // "vulkan"; empty for CUDA and the CPU
  std::vector<Range> ranges{};
  Refusal refusal{};
  bool own = false;    // the user's, and not part of Contend
  std::string file{};  // that declares it

  [[nodiscard]] const Strategy& strategy(const std::string& strategy_name) const;
  void add(Sweep sweep);
};

// The part of a family that is the same on every back end.
struct Question {
  const char* family;
  const char* text;
  const char* unit;
  const char* item;
};

// `rest` has the fields that depend on the back end.
Family asking(const Question& question, Family rest);

// The families that can run, or else those that wait for choose_backend(backend).
std::deque<Family>& families(const std::string& backend = "");

// A `build` function that constructs a `With` for inputs that have the axis, and a `Without` for
// the others.
template <class With, class Without>
auto by_axis(const char* axis) {
  return [axis](const Axes& axes) -> std::unique_ptr<Workload> {
    if (axes.has(axis)) return std::make_unique<With>(axes);
    return std::make_unique<Without>(axes);
  };
}

// Contend's own files are compiled with this definition, and a user's are not.
#ifdef CONTEND_BUILT_IN
constexpr bool kInUsersFile = false;
#else
constexpr bool kInUsersFile = true;
#endif

// Registers a family whose inputs are built by `W(const Axes&)`. A family with several kinds of
// input gives its own `build`, and each strategy takes the kind that it runs on.
template <class W = Workload>
class Declare {
 public:
  explicit Declare(Family family, bool own = kInUsersFile, const char* file = __builtin_FILE())
      : family_(&families(family.backend).emplace_back(std::move(family))) {
    family_->own = own;
    family_->file = file;
    if constexpr (!std::is_abstract_v<W>) {
      if (family_->build) return;
      family_->build = [](const Axes& axes) { return std::make_unique<W>(axes); };
    }
  }

  template <class Kind = W>
  Declare& strategy(Strategy strategy, std::type_identity_t<std::function<Launch(Kind&)>> prepare) {
    strategy.own = family_->own;
    family_->strategies.push_back(running_on<Kind>(std::move(strategy), std::move(prepare)));
    return *this;
  }

  template <class Kind = W>
  Declare& fault(const std::string& name,
                 std::type_identity_t<std::function<Launch(Kind&)>> prepare) {
    return strategy<Kind>({name, "", Role::fault}, std::move(prepare));
  }

  // Sets the advice of the strategy that was declared last.
  Declare& advice(Advice advice) {
    family_->strategies.back().advice = std::move(advice);
    return *this;
  }

  Declare& sweep(Sweep sweep) {
    family_->add(std::move(sweep));
    return *this;
  }

  Declare& sweeps(const std::vector<Sweep>& sweeps) {
    for (const Sweep& sweep : sweeps) family_->add(sweep);
    return *this;
  }

  // What `--set` may change. Without this call, a user's family accepts any number, and a built-in
  // family accepts only the inputs of its sweeps.
  Declare& settable(std::vector<Range> ranges, Refusal refusal = {}) {
    family_->ranges = std::move(ranges);
    family_->refusal = std::move(refusal);
    return *this;
  }

 private:
  Family* family_;
};

}  // namespace contend::bench
