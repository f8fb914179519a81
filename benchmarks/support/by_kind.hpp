// One strategy for several kinds of workload.
#pragma once

#include <functional>
#include <type_traits>

#include "harness/workload.hpp"

namespace contend::bench {

template <class Kind>
using Prepare = std::type_identity_t<std::function<Launch(Kind&)>>;

// Takes a function for each kind, and calls the one for the workload's.
template <class Kind, class... Others>
Prepare<Workload> by_kind(Prepare<Kind> prepare, Prepare<Others>... others) {
  return [=](Workload& workload) {
    if (auto* found = dynamic_cast<Kind*>(&workload)) return prepare(*found);
    if constexpr (sizeof...(Others) > 0) {
      return by_kind<Others...>(others...)(workload);
    } else {
      throw Skip("takes another kind of input");
    }
  };
}

}  // namespace contend::bench
