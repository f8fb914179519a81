// Splits, compares and quotes the text of a user's file.
#pragma once

#include <string>

namespace contend::bench {

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != text.npos;
}

// Removes the first line of `text`, with any kind of line end.
std::string_view take_line(std::string_view& text);

// Replaces what is not UTF-8 with U+FFFD, as the two functions below also do.
std::string valid_utf8(std::string_view text);
std::string lower_case(std::string_view text);
// In quotes, shortened and with no control character, for a message.
std::string shown(std::string_view text, std::size_t longest = 60);

}  // namespace contend::bench
