// How the readers report bad input. Each layer that knows more of where puts that in front.
#pragma once

#include <fmt/format.h>

#include <utility>

#include "program/advise/keyfile/keys.hpp"

namespace contend::bench::keyfile {

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> cause, Args&&... args) {
  throw BadKeys(fmt::format(cause, std::forward<Args>(args)...));
}

}  // namespace contend::bench::keyfile
