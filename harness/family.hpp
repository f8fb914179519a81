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
#include "harness/workload.hpp"

namespace contend::bench {

// Each preset includes the smaller ones.
enum class Preset { quick, standard, full };

enum class Processor { gpu, cpu };

inline const char* processor_name(Processor processor) {
  return processor == Processor::gpu ? "gpu" : "cpu";
}

enum class Role {
  contender,
  reference,  // a yardstick that does not do the job
  fault,      // deliberately wrong and in no preset: a test proves that the check rejects it
};

// How `contend advise` ranks and describes a strategy.
struct Advice {
  // The column of ratios that it belongs to. A ratio is to the fastest of a column's strategies.
  enum class Column { none, atomics, cub };
  // What can make it too slow to run on all of a file's keys.
  enum class Limit { none, hot_cell, retries };

  std::string title{};  // what a user knows it as, where that is not its name
  // What it does in place of one global atomic per key. Empty for plain atomics themselves.
  std::string technique = "counts in shared memory first";
  int preference = 0;  // 1 for the easiest to adopt, and so on; 0 if users cannot call it
  Column column = Column::none;
  Limit limit = Limit::none;
  bool deterministic = false;  // it promises the same bits on every run
};

struct Strategy {
  std::string name;
  std::string about;
  Role role = Role::contender;
  std::string caveat{};  // what it asks of its caller that the peer does not
  std::function<Launch(Workload&)> prepare{};
  bool library = false;  // a call of Contend's library, or a kernel inside one
  std::string kind{};    // "plain", "tuned" or "ceiling", for those that the report singles out
  std::string note{};    // a fact to show beside ratios to it
  Advice advice{};
  // Whether the input is of the kind that `prepare` takes.
  std::function<bool(const Workload*)> takes = [](const Workload*) { return true; };
  bool own = false;  // the user's, and not part of Contend
};

inline Strategy in_library(Strategy strategy) {
  strategy.library = true;
  return strategy;
}

// A call of the library, as opposed to a kernel inside one.
inline Strategy as_tuned(Strategy strategy) {
  strategy.kind = "tuned";
  return in_library(std::move(strategy));
}

// One plain atomic per item.
inline Strategy as_plain(Strategy strategy) {
  strategy.kind = "plain";
  return strategy;
}

struct Sweep {
  std::string title;
  Preset preset = Preset::standard;
  Inputs inputs;
  std::vector<std::string> strategies{};  // none: all that were declared before the sweep
  std::string along{};                    // the numeric axis to draw curves over, if any
  std::vector<std::string> grid{};        // or the two axes of a heat map: rows, then columns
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
  std::string name;
  std::string question;
  std::string unit;  // GB/s, Gop/s, Mop/s, us (per launch) or ns (per item)
  std::string item;
  std::string peer;  // the strategy that the others are compared with
  Processor processor = Processor::gpu;
  std::vector<Figure> figures{};
  std::vector<Strategy> strategies{};
  std::vector<Sweep> sweeps{};
  std::function<std::unique_ptr<Workload>(const Axes&)> build{};
  // If the peer can be called in several ways, the strategy for each. On each input, ratios are to
  // the fastest of them.
  std::vector<std::string> peer_calls{};
  std::string backend{};  // "vulkan"; empty for CUDA and the CPU
  std::vector<Range> ranges{};
  Refusal refusal{};
  bool own = false;    // the user's, and not part of Contend
  std::string file{};  // that declares it

  [[nodiscard]] const Strategy& strategy(const std::string& strategy_name) const;
  void add(Sweep sweep);
};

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

// The strategy, with a `prepare` that takes one kind of workload.
template <class Kind>
Strategy running_on(Strategy strategy, std::function<Launch(Kind&)> prepare) {
  strategy.prepare = [prepare = std::move(prepare)](Workload& workload) {
    return prepare(dynamic_cast<Kind&>(workload));
  };
  strategy.takes = [](const Workload* workload) {
    return dynamic_cast<const Kind*>(workload) != nullptr;
  };
  return strategy;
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
