// One way to do a family's job.
#pragma once

#include <functional>
#include <string>
#include <utility>

#include "harness/advice.hpp"
#include "harness/workload.hpp"

namespace contend::bench {

enum class Role {
  contender,
  reference,  // a yardstick that does not do the job
  fault,      // deliberately wrong and in no preset: a test proves that the check rejects it
};

struct Strategy {
  std::string name;
  std::string about;
  Role role = Role::contender;
  std::string caveat{};  // what it asks of its caller that the peer does not
  std::string title{};   // what a reader knows it as, such as "atomicAdd"; by default, its name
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

// For a back end on which a shared strategy works in another way.
inline Strategy described_as(Strategy strategy, std::string about) {
  strategy.about = std::move(about);
  return strategy;
}

inline Strategy with_caveat(Strategy strategy, std::string caveat) {
  strategy.caveat = std::move(caveat);
  return strategy;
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

}  // namespace contend::bench
