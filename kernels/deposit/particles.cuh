// Particle-to-grid in the material point method. Each particle adds its momentum and its mass to
// the 27 nodes around it, weighted by quadratic B-splines. Particles in one cell share all 27.
#pragma once

#include "common/index.cuh"

namespace contend::bench {

constexpr int kNodeValues = 4;
constexpr int kDepositThreads = 256;

struct alignas(16) Particle {
  float position[3];  // in cells; at least 0.5
  float mass;
  float velocity[3];
};

// A thread per particle, in whole blocks. The grid is a cube of `side` nodes. An adder that has
// group() is first told the particle's cell.
template <class Adder, class Sum>
__global__ void __launch_bounds__(kDepositThreads)
    deposit_particles(const Particle* particles, u32 side, Sum* nodes) {
  Adder add{nodes};
  const Particle particle = particles[thread_index()];
  u32 corner = 0;
  float weights[3][3];
#pragma unroll
  for (int axis = 2; axis >= 0; --axis) {
    const float cell = floorf(particle.position[axis] - 0.5F);
    const float x = particle.position[axis] - cell;
    corner = corner * side + u32(cell);
    weights[axis][0] = (1.5F - x) * (1.5F - x) / 2;
    weights[axis][1] = 0.75F - (x - 1) * (x - 1);
    weights[axis][2] = (x - 0.5F) * (x - 0.5F) / 2;
  }
  if constexpr (requires { add.group(corner); }) add.group(corner);

#pragma unroll
  for (int node = 0; node < 27; ++node) {
    const int x = node % 3, y = node / 3 % 3, z = node / 9;
    const float mass = particle.mass * weights[2][z] * weights[1][y] * weights[0][x];
    const float* v = particle.velocity;
    float values[kNodeValues] = {mass * v[0], mass * v[1], mass * v[2], mass};
    add(corner + (z * side + y) * side + x, values);
  }
}

}  // namespace contend::bench
