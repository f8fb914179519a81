// Graphs to search, from fixed seeds, and the answer by a search on the CPU.
#pragma once

#include <cstdint>
#include <vector>

namespace contend::bench {

// Connected and undirected. Vertex v's neighbours are edges[starts[v]] to edges[starts[v + 1] - 1].
struct SearchGraph {
  std::vector<std::uint32_t> starts;
  std::vector<std::uint32_t> edges;
};

// A square, each vertex joined to the four beside it. `vertices` is a square number.
SearchGraph grid_graph(std::uint32_t vertices);

// Barabasi and Albert's: each new vertex joins four old ones, chosen by their degree.
SearchGraph power_law_graph(std::uint32_t vertices);

std::vector<std::uint32_t> depths_from_first_vertex(const SearchGraph& graph);

}  // namespace contend::bench
