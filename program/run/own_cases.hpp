// Which cases a program with a user's own strategies runs.
#pragma once

#include "harness/family.hpp"

namespace contend::bench {

// Leaves a strategy that was added to one of Contend's families only in its headline sweeps: those
// of the smallest preset that it is in.
void keep_to_headlines(Family& family);

// Leaves only the sweeps with a user's strategy, and in them only the peer's calls, the library's
// calls and the ceiling beside it.
void keep_own_and_peers(Family& family);

}  // namespace contend::bench
