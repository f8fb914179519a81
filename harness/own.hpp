// A user's own strategies, which join families that other files declare.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <utility>

#include "harness/family.hpp"

namespace contend::bench {

// A strategy's name, and a line about it for the report: "mine", or {"mine", "One add per key"}.
struct Own {
  Own(const char* name, const char* about = "", const char* file = __builtin_FILE())
      : name(name), about(about), file(file) {}

  std::string name;
  std::string about;
  std::string file;
};

// Whether a strategy runs on an input. It joins each sweep that has such an input.
using Fits = std::function<bool(const Axes&)>;

// Registers a strategy. Keep it in a variable at namespace scope.
class Added {
 public:
  Added(const std::string& family, const Own& own, Strategy strategy, Fits fits = {});
};

// For any family, given the type of its workload. The headers in own/ are simpler to use.
template <class W>
Added add_strategy(const std::string& family, const Own& own,
                   std::type_identity_t<std::function<Launch(W&)>> prepare, Fits fits = {}) {
  return {family, own, running_on<W>({}, std::move(prepare)), std::move(fits)};
}

struct BadDeclaration : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Puts the added strategies into their families, and checks all that the user declared. Files start
// in no fixed order, so main() calls this. Throws BadDeclaration.
void finish_declarations();

// Whether this program has a strategy or a family of the user's.
bool has_own_strategies();

}  // namespace contend::bench
