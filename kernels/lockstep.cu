// The kernels that also run under the lockstep scheduling of GPUs before Volta. The build keeps
// this file's PTX, and benchmarks/support/scheduling.cpp has the driver compile it for an old
// target.
#include "progress/counters.cuh"
#include "token/hops.cuh"

namespace contend::bench {

extern "C" __global__ void relay_by_volatile(Relay relay) { relay_columns<VolatileWait>(relay); }
extern "C" __global__ void relay_by_cas(Relay relay) { relay_columns<CasWait>(relay); }

}  // namespace contend::bench
