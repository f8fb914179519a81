#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace contend::bench {

// Keeps keys in the order they were written, so that a row starts with its name.
using Json = nlohmann::ordered_json;

// Strict JSON on one line. Bytes that are not UTF-8, as in a label, are replaced.
inline std::string one_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace contend::bench
