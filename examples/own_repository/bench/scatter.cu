#include "own/scatter.cuh"

#include "scatter_add.cuh"

const auto added = contend::bench::add_scatter<float, double>("my_scatter", [](const auto& in) {
  const auto blocks = static_cast<unsigned>((in.n + kScatterThreads - 1) / kScatterThreads);
  scatter_add<<<blocks, kScatterThreads, 0, in.stream>>>(in.keys, in.values, in.n, in.cells);
});
