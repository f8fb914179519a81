// Numbers as people read them.
#pragma once

#include <cstdint>
#include <string>

namespace contend::bench {

std::string grouped(std::int64_t number);  // 1,048,576
std::string three_digits(double number);   // 0.0123, 1.50, 537, 1,200
std::string percent(double share);
std::string error_size(double relative_error);  // 1.7e-03
std::string duration(double seconds);
std::string byte_size(std::int64_t bytes);

}  // namespace contend::bench
