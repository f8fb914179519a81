// Everything that only Linux has. The rest of the code needs no more than POSIX and flock().
#pragma once

#include <string>

namespace contend::bench {

std::string cpu_name();

// The hardware threads that this process may run on, which on a cluster is not all of the node's.
int usable_cpus();

// A path to the running program, which holds even if its file has been replaced.
extern const char* const kThisProgram;

// The descriptor of a new file in memory, which children inherit; or -1, with errno set.
int open_memory_file();

// Has this process killed when its parent ends.
void end_with_parent();

}  // namespace contend::bench
