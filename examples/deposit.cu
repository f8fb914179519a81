// The example of docs/profile.md. Each particle adds its momentum and its mass to the eight grid
// nodes around it. Compile it with -DFIXED for the change that `contend profile` suggests.
#include <cstdio>
#include <vector>

#include "contend/warp.cuh"

constexpr int kCells = 64;  // along each axis
constexpr int kSide = kCells + 1;
constexpr int kPerCell = 16;
constexpr int kParticles = kCells * kCells * kCells * kPerCell;

// The particles are sorted by cell. Their positions and velocities are made up from their numbers.
__global__ void deposit(float* nodes) {
  const int particle = blockIdx.x * blockDim.x + threadIdx.x;
  const int cell = particle / kPerCell;
  const int x = cell % kCells, y = cell / kCells % kCells, z = cell / kCells / kCells;
  const float inside = (particle % kPerCell + 0.5F) / kPerCell;
#ifdef FIXED
  contend::warp_grouping lanes;
#endif
  for (int corner = 0; corner < 8; ++corner) {
    const int dx = corner / 4, dy = corner / 2 % 2, dz = corner % 2;
    const float mass = (dx ? inside : 1 - inside) / 4;
    const float values[4] = {mass * x, mass * y, mass * z, mass};
    float* node = nodes + 4 * (((z + dz) * kSide + y + dy) * kSide + x + dx);
#ifdef FIXED
    lanes.add(node, values);
#else
    for (int i = 0; i < 4; ++i) atomicAdd(node + i, values[i]);
#endif
  }
}

int main() {
  std::vector<float> sums(4 * kSide * kSide * kSide);
  const size_t bytes = sums.size() * sizeof(float);
  float* nodes = nullptr;
  cudaMalloc(&nodes, bytes);
  for (int step = 0; step < 100; ++step) {
    cudaMemset(nodes, 0, bytes);
    deposit<<<kParticles / 256, 256>>>(nodes);
  }
  const cudaError_t status = cudaMemcpy(sums.data(), nodes, bytes, cudaMemcpyDeviceToHost);
  if (status != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
    return 1;
  }
  double mass = 0;
  for (size_t i = 3; i < sums.size(); i += 4) mass += sums[i];
  std::printf("Total mass: %.0f\n", mass);
}
