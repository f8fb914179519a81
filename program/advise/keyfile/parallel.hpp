// Runs numbered tasks on all cores.
#pragma once

#include "program/advise/keyfile/keys.hpp"

namespace contend::bench::keyfile {

// More would add scratch memory and no speed: the work is bound by memory by then.
constexpr std::size_t kMostThreads = 16;

// The caller's thread works too, and it alone reports progress. A task's exception is passed on.
void for_each_task(std::size_t count, const char* step, const KeyProgress& progress,
                   const std::function<void(std::size_t)>& task);

}  // namespace contend::bench::keyfile
