// The supervisor's children. Each prints JSON lines for it to read.
#pragma once

namespace contend::bench {

// Runs the cases named on standard input, and prints {"started": name} and then {"row": ...} for
// each. It stops early after a DeviceError.
int run_worker(int device, unsigned round);

// Prints Backend::probe(), so that the supervisor itself never starts a GPU.
int run_probe(int device);

// Prints how fast the device reads its memory.
int run_speed_probe(int device);

}  // namespace contend::bench
