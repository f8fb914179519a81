// Fills in a profile from the keys.
#pragma once

#include "program/advise/keyfile/store.hpp"

namespace contend::bench::keyfile {

// The count, the runs and the collisions: what depends on the keys' order.
void profile_order(const Offsets& keys, Profile& profile);

// The distinct keys, the entropy and the hottest key. `span` is the greatest offset.
// With `renumber`, each key becomes its rank among the distinct ones.
void profile_counts(Offsets& keys, std::uint64_t span, bool renumber, const KeyProgress& progress,
                    Profile& profile);

}  // namespace contend::bench::keyfile
