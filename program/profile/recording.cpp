#include "program/profile/recording.hpp"

#include <cstring>
#include <fstream>
#include <sstream>
#include <utility>

namespace contend::bench::profiler {
namespace {

void read_process(const std::filesystem::path& folder, Recording& recording) {
  std::ifstream log(folder / "log");
  std::ifstream launches(folder / "launches", std::ios::binary);
  std::map<std::int64_t, Shape*> shapes;
  TracedLaunch next;
  int plain_kernels = 0;
  // A last line with no end was cut short.
  for (std::string line; std::getline(log, line) && !log.eof();) {
    std::istringstream fields(line);
    const auto rest = [&] {
      std::string text;
      std::getline(fields >> std::ws, text);
      return text;
    };
    std::string event, file, cubin;
    std::int64_t id = 0;
    fields >> event;
    if (event == "plain") {
      ++plain_kernels;
    } else if (event == "problem") {
      recording.problems.insert(rest());
    } else if (Code one; event == "function") {
      if (fields >> file >> one.symbol >> one.pc >> one.bytes) next.code.push_back(one);
    } else if (event == "nodes") {
      fields >> next.threads_in_graph;
    } else if (int size_class = 0; event == "shape" && fields >> id >> size_class) {
      std::int64_t count = 0;
      launches.seekg(id * std::streamoff{sizeof count});
      launches.read(reinterpret_cast<char*>(&count), sizeof count);
      shapes[id] = &recording.kernels[rest()][size_class];
      shapes[id]->launches += count;
    } else if (!(fields >> id) || !shapes.contains(id)) {
      recording.problems.insert("a part of the trace is damaged");
    } else if (event == "graph") {
      shapes[id]->in_graph = true;
    } else if (event == "skipped") {
      shapes[id]->skipped.insert(rest());
    } else if (TimedLaunch timed; event == "time") {
      fields >> timed.stands_for >> timed.blocks >> timed.seconds >> timed.empty_seconds;
      timed.seconds /= 1e9;
      timed.empty_seconds /= 1e9;
      if (fields && timed.blocks > 0) shapes[id]->timed.push_back(timed);
    } else if (TracedLaunch traced = std::exchange(next, {});
               fields >> traced.number >> traced.blocks >> traced.threads >> file >> cubin >>
               traced.major_version) {
      traced.gpu_name = rest();
      traced.trace = folder / (file + ".trace");
      traced.cubin = folder / (cubin + ".cubin");
      shapes[id]->traced.push_back(traced);
    }
  }
  // Processes of one program mostly have the same kernels.
  recording.plain_kernels = std::max(recording.plain_kernels, plain_kernels);
  ++recording.processes;
}

}  // namespace

Recording read_recording(const std::filesystem::path& folder) {
  Recording recording;
  const std::set<std::filesystem::path> in_order{std::filesystem::directory_iterator(folder), {}};
  for (const std::filesystem::path& process : in_order) read_process(process, recording);
  return recording;
}

void add_times(Recording& recording, const Recording& timed) {
  for (const auto& [name, shapes] : timed.kernels) {
    if (!recording.kernels.contains(name)) continue;
    Shapes& known = recording.kernels[name];
    for (const auto& [size_class, shape] : shapes) {
      if (known.contains(size_class) && !shape.timed.empty()) known[size_class].timed = shape.timed;
    }
  }
}

}  // namespace contend::bench::profiler
