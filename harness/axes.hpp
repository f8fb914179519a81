// The axes that name an input, and the sets of inputs that a sweep is made of.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

namespace contend::bench {

// One input: a value for each axis, in the order of the case's name.
class Axes {
 public:
  using Entry = std::pair<std::string, std::string>;

  [[nodiscard]] Axes with(const std::string& axis, const std::string& value) const;
  [[nodiscard]] bool has(const std::string& axis) const;
  [[nodiscard]] const std::string& text(const std::string& axis) const;
  [[nodiscard]] std::int64_t number(const std::string& axis) const;
  [[nodiscard]] bool is(const std::string& axis, const std::string& value) const;
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  // "/bins:256/keys:zipf"
  [[nodiscard]] std::string path() const;

 private:
  std::vector<Entry> entries_;
};

struct Axis {
  Axis(std::string name, std::initializer_list<std::int64_t> numbers);
  // A template, so that {0} is a number and not a null pointer.
  template <class Letter>
  Axis(std::string name, std::initializer_list<const Letter*> words)
      : name(std::move(name)), values(words.begin(), words.end()) {}

  std::string name;
  std::vector<std::string> values;
};

using Inputs = std::vector<Axes>;

// Every combination of the values. The last axis varies fastest.
Inputs cross(std::initializer_list<Axis> axes);

}  // namespace contend::bench
