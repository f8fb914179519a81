// The sweeps of `rows` that have the axis `op`: `add`, `min` or `max`.
#pragma once

#include "rows/sweeps.hpp"

namespace contend::bench::rows_family {

inline const Axis kUniform{"keys", {"uniform"}};
inline const Axis kUniformAndZipf{"keys", {"uniform", "zipf"}};

inline Axis rows_in(std::int64_t n) { return {"n", {n}}; }
inline Axis rows_out(std::int64_t bins) { return {"bins", {bins}}; }

inline Inputs added(const Axis& n, const Axis& width, const Axis& bins, const Axis& keys = kUniform,
                    const char* type = "f32") {
  return cross({{"op", {"add"}}, {"type", {type}}, n, width, bins, keys});
}

// Edges whose rows are `gathered`, or gathered and `weighted`.
inline Inputs graph(const Axis& source, const Axis& n, const Axis& width, const Axis& nodes,
                    const Axis& keys = kUniform) {
  return cross({{"op", {"add"}}, {"type", {"f32"}}, source, n, width, nodes, keys});
}

inline Inputs kept(const Axis& op, const Axis& values, const Axis& n, const Axis& width,
                   const Axis& bins, const Axis& keys = kUniform) {
  return cross({op, {"type", {"f32"}}, values, n, width, bins, keys});
}

inline std::vector<Sweep> small_sweeps() {
  const Axis& keys = kUniformAndZipf;
  const Axis sorted{"keys", {"sorted"}};
  return {
      {.title = "Few rows, as in a minibatch",
       .inputs = concatenated({added(rows_in(4097), wide(32), rows_out(10'000)),
                               added(rows_in(13'000), wide(64), rows_out(2700)),
                               added(rows_in(16'384), wide(32), rows_out(10'000'000))}),
       .strategies = {"global", "global_vector", "tuned"}},
      {.title = "Few rows, in more shapes",
       .preset = Preset::full,
       .inputs =
           concatenated({added(rows_in(512), wide(768), rows_out(50'257), keys),
                         added({"n", {4096, 4097}}, wide(32), rows_out(10'000), keys),
                         added(rows_in(8192), wide(1024), rows_out(32'000), keys),
                         added(rows_in(13'000), wide(64), rows_out(2700), keys),
                         added(rows_in(16'384), wide(32), rows_out(10'000'000), keys),
                         added(rows_in(50'000), wide(256), rows_out(128), keys),
                         added(rows_in(100'000), {"width", {16, 128}}, rows_out(10'000), keys),
                         added(rows_in(13'000), wide(64), rows_out(2700), keys, "bf16")}),
       .strategies = {"global", "global_vector", "bulk_reduce", "tuned", "ceiling"}},
      {.title = "Rows of three floats",
       .inputs = concatenated({added(rows_in(1'000'000), wide(3), rows_out(100'000)),
                               added(rows_in(5'000'000), wide(3), rows_out(100'000), sorted)}),
       .strategies = {"global", "tuned"}},
      {.title = "Rows of three floats, in more shapes",
       .preset = Preset::full,
       .inputs = concatenated({added(rows_in(1'000'000), wide(3), rows_out(100'000), keys),
                               added(rows_in(10'000'000), wide(3), rows_out(10'000'000), keys)}),
       .strategies = {"global", "tuned", "ceiling"}}};
}

inline std::vector<Sweep> gathered_sweeps() {
  const Axis plain{"source", {"gathered"}};
  const Axis both{"source", {"gathered", "weighted"}};
  const Axis orders{"keys", {"uniform", "sorted"}};
  const auto large = [](const Axis& source, const Axis& keys) {
    return graph(source, rows_in(2'300'000), wide(128), rows_out(169'343), keys);
  };
  const auto small = [](const Axis& source, const Axis& keys) {
    return graph(source, rows_in(100'000), wide(64), rows_out(10'000), keys);
  };
  return {{.title = "Rows gathered along a graph's edges",
           .inputs = concatenated({large(plain, kUniform), small(plain, kUniform),
                                   large({"source", {"weighted"}}, {"keys", {"sorted"}})}),
           .strategies = {"global_vector", "global_vector_long", "tuned"}},
          {.title = "Rows gathered along the edges of three graphs, with and without weights",
           .preset = Preset::full,
           .inputs =
               concatenated({large(both, orders),
                             graph(both, rows_in(5'000'000), wide(32), rows_out(1'000'000), orders),
                             small(both, orders)}),
           .strategies = {"global", "global_vector", "global_vector_long", "tuned"}}};
}

inline std::vector<Sweep> extreme_sweeps() {
  const Axis max{"op", {"max"}};
  const Axis random{"values", {"random"}};
  const auto every_form = [](const Axis& keys) {
    const Axis ops{"op", {"min", "max"}};
    const Axis values{"values", {"random", "ascending"}};
    return concatenated({kept(ops, values, rows_in(13'000), wide(64), rows_out(2700), keys),
                         kept(ops, values, rows_in(1'000'000), wide(64), rows_out(100'000), keys)});
  };
  return {{.title = "The maximum of rows, with each strategy's call for that operation",
           .inputs = kept(max, random, rows_in(1'000'000), wide(64), rows_out(100'000)),
           .strategies = {"global", "libcudacxx", "tuned"}},
          {.title = "Minimum and maximum of rows, with random and ascending values",
           .preset = Preset::full,
           .inputs = every_form(kUniform),
           .strategies = {"global", "libcudacxx", "tuned"}},
          {.title = "Minimum and maximum of contended rows",
           .preset = Preset::full,
           .inputs = every_form({"keys", {"zipf", "sorted"}}),
           .strategies = {"global", "tuned"}}};
}

// Where contend/detail/core/choice.cuh changes the engine on an H100.
inline std::vector<Sweep> threshold_sweeps() {
  const Axis& keys = kUniformAndZipf;
  const Axis million = rows_out(1'000'000);
  const auto gathering = [](const Axis& n, const Axis& nodes) {
    return graph({"source", {"gathered"}}, n, wide(128), nodes);
  };
  return {{.title = "Both sides of the size at which the library starts to sort",
           .inputs = added(around("n", 408'083), wide(128), rows_out(10'000)),
           .strategies = {"global_vector", "tiles", "sort", "tuned"}},
          {.title = "Both sides of the library's thresholds",
           .preset = Preset::full,
           .inputs = concatenated(
               {added(around("n", 408'083), wide(128), rows_out(10'000), keys),
                added(around("n", 367'606), wide(128), million, keys),
                added(around("n", 815'049), wide(128), rows_out(10'000), keys),
                added(around("n", 659'977), wide(128), million, keys),
                added(around("n", 2'466'123), wide(32), million, keys),
                added(rows_in(4'000'000), wide(16), around("bins", 409'601), keys),
                added(rows_in(4'000'000), wide(32), around("bins", 983'040), keys),
                added(rows_in(4'000'000), wide(32), around("bins", 2'322'514), keys),
                added(rows_in(1'000'000), {"width", {72, 76, 80, 84}}, rows_out(20'000), keys)}),
           .strategies = {"global_vector", "bulk_reduce", "tiles", "sort", "tuned"}},
          {.title = "Both sides of the library's thresholds for bf16",
           .preset = Preset::full,
           .inputs = concatenated(
               {added(around("n", 146'370), wide(4), million, keys, "bf16"),
                added(around("n", 2833), wide(128), rows_out(10'000), keys, "bf16"),
                added(around("n", 13'887), wide(128), million, keys, "bf16"),
                added(around("n", 91'970), wide(128), rows_out(10'000), keys, "bf16")}),
           .strategies = {"global", "tiles", "sort", "tuned"}},
          {.title = "Both sides of the library's thresholds for gathered rows",
           .preset = Preset::full,
           .inputs = concatenated({gathering(rows_in(2'000'000), around("bins", 51'201)),
                                   gathering(rows_in(2'000'000), around("bins", 102'401)),
                                   gathering(rows_in(2'000'000), around("bins", 327'680)),
                                   gathering(around("n", 800'000), rows_out(200'000))}),
           .strategies = {"global_vector", "tiles", "sort", "tuned"}}};
}

}  // namespace contend::bench::rows_family
