// What the tests of the key readers share.
#pragma once

#include <gtest/gtest.h>

#include <random>

#include "memory.hpp"

namespace contend::bench {

inline KeyOptions with_column(const std::string& column) {
  KeyOptions options;
  options.column = column;
  return options;
}

inline KeyOptions with_dtype(const std::string& dtype, bool renumber = false) {
  KeyOptions options;
  options.dtype = dtype;
  options.renumber = renumber;
  return options;
}

inline KeyOptions renumbering() { return with_dtype("", true); }

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

inline testing::AssertionResult mentions(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "\"" << text << "\" lacks \"" << part << "\"";
}

inline std::string notes_of(const KeyFile& file) {
  std::string notes;
  for (const std::string& note : file.notes) notes.append(note).append("\n");
  return notes;
}

inline std::string error_of(const std::string& bytes, const KeyOptions& options = {},
                            Delivery how = {}) {
  try {
    read_bytes(bytes, options, how);
  } catch (const BadKeys& error) {
    return error.what();
  }
  return "no error";
}

// Seeded, and the same with every standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}
  std::uint64_t bits() { return engine_(); }
  std::uint64_t below(std::uint64_t limit) { return engine_() % limit; }
  bool one_in(std::uint64_t odds) { return below(odds) == 0; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace contend::bench
