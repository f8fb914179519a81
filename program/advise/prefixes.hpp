// How much of a file a strategy can process in a reasonable time. Beyond 2^22 bins keys share
// counters, which can only shorten a prefix.
#pragma once

#include <cstdint>

#include "program/advise/keyfile/keys.hpp"

namespace contend::bench {

// The length of the longest prefix in which no key occurs more than `most` times.
std::int64_t prefix_with_hits(const KeyFile& file, std::int64_t most);

// The same for at most `most` ordered pairs of equal keys that a GPU would hold at the same time.
std::int64_t prefix_with_rivals(const KeyFile& file, std::int64_t most);

}  // namespace contend::bench
