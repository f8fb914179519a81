#include "harness/axes.hpp"

#include <algorithm>
#include <stdexcept>

namespace contend::bench {

Axes Axes::with(const std::string& axis, const std::string& value) const {
  Axes longer = *this;
  longer.entries_.emplace_back(axis, value);
  return longer;
}

bool Axes::has(const std::string& axis) const {
  return std::any_of(entries_.begin(), entries_.end(),
                     [&](const Entry& entry) { return entry.first == axis; });
}

const std::string& Axes::text(const std::string& axis) const {
  for (const auto& [name, value] : entries_) {
    if (name == axis) return value;
  }
  throw std::logic_error("the input " + path() + " has no axis '" + axis + "'");
}

std::int64_t Axes::number(const std::string& axis) const { return std::stoll(text(axis)); }

bool Axes::is(const std::string& axis, const std::string& value) const {
  return has(axis) && text(axis) == value;
}

std::string Axes::path() const {
  std::string path;
  for (const auto& [name, value] : entries_) {
    path.append("/").append(name).append(":").append(value);
  }
  return path;
}

Axis::Axis(std::string name, std::initializer_list<std::int64_t> numbers) : name(std::move(name)) {
  for (const std::int64_t number : numbers) values.push_back(std::to_string(number));
}

Inputs cross(std::initializer_list<Axis> axes) {
  Inputs inputs(1);
  for (const Axis& axis : axes) {
    Inputs longer;
    for (const Axes& input : inputs) {
      for (const std::string& value : axis.values) longer.push_back(input.with(axis.name, value));
    }
    inputs = std::move(longer);
  }
  return inputs;
}

}  // namespace contend::bench
