// The advice in words, from the rankings and the profile alone.
#pragma once

#include <string>

#include "program/advise/job.hpp"
#include "program/advise/ranking.hpp"

namespace contend::bench {

// Each needs a ranking that has a winner.

// The strategy to use: a winner that a user can call, and of those the easiest to adopt. If no
// winner can be called, the fastest that can. Empty if there is none.
std::string strategy_to_call(const Ranking& ranking);

std::string verdict(const Job& job, const Ranking& ranking);
std::string reason(const Job& job, const Ranking& ranking, const Profile& profile);

// What the ranking does not cover: updates that the user's kernel computes.
std::string if_computed(const Job& job, const Ranking& ranking, const Profile& profile);

// The error of the strategy to call, and how to get the same bits on every run. Empty if the family
// reports no error for it.
std::string accuracy(const Ranking& ranking);

// `done` is what was done to the keys: "Shuffled" or "Sorted".
std::string effect_of_order(const Ranking& own, const Ranking& reordered, const std::string& done);

// Whether the input is so small that reading it takes less than launching a kernel.
bool is_small(const Job& job);

}  // namespace contend::bench
