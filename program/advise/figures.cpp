#include "program/advise/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace contend::bench {

std::string grouped(std::int64_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string three_digits(double number) {
  if (number <= 0) return "0";
  const double rounded = std::stod(fmt::format("{:.3g}", number));
  if (rounded >= 100) return grouped(std::llround(rounded));
  return fmt::format("{:.{}f}", rounded, 2 - static_cast<int>(std::floor(std::log10(rounded))));
}

std::string percent(double share) {
  if (share > 0 && share < 1e-5) return "under 0.001%";
  // Never round a fraction below 1 up to 100%.
  return three_digits(share < 1 ? std::min(100 * share, 99.9) : 100 * share) + "%";
}

std::string error_size(double relative_error) { return fmt::format("{:.1e}", relative_error); }

std::string duration(double seconds) {
  if (seconds >= 1) return three_digits(seconds) + " s";
  return seconds >= 1e-3 ? three_digits(seconds * 1e3) + " ms"
                         : three_digits(seconds * 1e6) + " us";
}

std::string byte_size(std::int64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  const double kib = static_cast<double>(bytes) / 1024;
  if (kib < 1024) return three_digits(kib) + " KiB";
  return kib < 1024 * 1024 ? three_digits(kib / 1024) + " MiB"
                           : three_digits(kib / 1024 / 1024) + " GiB";
}

}  // namespace contend::bench
