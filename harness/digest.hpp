#pragma once

#include <string>
#include <string_view>

namespace contend::bench {

// Sixteen hex digits that tell contents apart; not secure. They appear in case names, so the
// function must never change.
std::string digest(std::string_view bytes);

}  // namespace contend::bench
