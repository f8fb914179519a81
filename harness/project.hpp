#pragma once

#include <string>

namespace contend::bench {

// The repository that the user's files are in. The build fills this in.
struct Project {
  std::string name;    // empty in a program that has no such files
  std::string commit;  // empty if they have no history
  bool dirty = false;
  std::string build_type;
};

Project& project();

}  // namespace contend::bench
