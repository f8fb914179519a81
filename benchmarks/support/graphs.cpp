#include "support/graphs.hpp"

#include <cmath>
#include <numeric>
#include <random>

namespace contend::bench {
namespace {

using Vertex = std::uint32_t;

// `ends` holds each edge's two ends side by side.
SearchGraph from_ends(Vertex vertices, const std::vector<Vertex>& ends) {
  SearchGraph graph{std::vector<Vertex>(vertices + 1), std::vector<Vertex>(ends.size())};
  for (const Vertex end : ends) ++graph.starts[end];
  std::partial_sum(graph.starts.begin(), graph.starts.end(), graph.starts.begin());
  for (std::size_t i = 0; i < ends.size(); ++i) graph.edges[--graph.starts[ends[i]]] = ends[i ^ 1];
  return graph;
}

}  // namespace

SearchGraph grid_graph(Vertex vertices) {
  const auto side = static_cast<Vertex>(std::lround(std::sqrt(vertices)));
  std::vector<Vertex> ends;
  for (Vertex vertex = 0; vertex < vertices; ++vertex) {
    if (vertex % side != 0) ends.insert(ends.end(), {vertex, vertex - 1});
    if (vertex >= side) ends.insert(ends.end(), {vertex, vertex - side});
  }
  return from_ends(vertices, ends);
}

SearchGraph power_law_graph(Vertex vertices) {
  constexpr int kLinks = 4;
  std::mt19937 random(10);
  std::vector<Vertex> ends{1, 0};
  for (Vertex vertex = 2; vertex < vertices; ++vertex) {
    const std::size_t old_ends = ends.size();
    for (int link = 0; link < kLinks; ++link)
      ends.insert(ends.end(), {vertex, ends[random() % old_ends]});
  }
  return from_ends(vertices, ends);
}

std::vector<Vertex> depths_from_first_vertex(const SearchGraph& graph) {
  std::vector<Vertex> depths(graph.starts.size() - 1, ~Vertex{0});
  std::vector<Vertex> found{0};
  depths[0] = 0;
  for (std::size_t next = 0; next < found.size(); ++next) {
    const Vertex vertex = found[next];
    for (Vertex edge = graph.starts[vertex]; edge < graph.starts[vertex + 1]; ++edge) {
      const Vertex neighbour = graph.edges[edge];
      if (depths[neighbour] != ~Vertex{0}) continue;
      depths[neighbour] = depths[vertex] + 1;
      found.push_back(neighbour);
    }
  }
  return depths;
}

}  // namespace contend::bench
