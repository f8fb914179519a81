// Facts of the host's processor.
#pragma once

#include <string>

namespace contend::bench {

std::string cpu_name();

// The hardware threads that this process may run on, which on a cluster is not all of the node's.
int usable_cpus();

}  // namespace contend::bench
