// Long jobs as several launches, so that none nears the watchdog of a GPU with a display.
#pragma once

#include "harness/pace.hpp"

namespace contend::bench {

// The longest kernel of any preset takes half of this on an H100, so nothing is split there.
inline Pace::Limits launch_limits{.piece_seconds = 0.25, .whole_seconds = 8};

// A granule for items of a few bytes. It keeps every piece aligned for any load.
constexpr std::int64_t kLeastPiece = 4096;

// A function that does all `size` items, by calling `queue` for as few pieces as the limits allow.
// Its first run finds those pieces, and waits for the GPU. That run is the warm-up.
std::function<void()> in_pieces(std::int64_t size, std::int64_t granule, QueuePiece queue,
                                const Pace::Limits& limits = launch_limits);

// The most pieces that any job has had since the last call; at least 1.
int take_most_pieces();

}  // namespace contend::bench
