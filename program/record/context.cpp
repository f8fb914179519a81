#include "program/record/context.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>
#include <set>

#include "harness/backend.hpp"
#include "harness/project.hpp"
#include "harness/system.hpp"
#include "program/record/build_info.hpp"

namespace contend::bench {
namespace {

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", std::gmtime(&now));
  return text.data();
}

std::string commit() {
  if (*build::commit != '\0') return build::commit;
  const char* given = std::getenv("CONTEND_COMMIT");
  return given != nullptr && *given != '\0' ? given : "unknown";
}

// Each axis of a sweep with its values, in the order they first appear.
Json describe_axes(const Inputs& inputs) {
  Json values = Json::object();
  for (const Axes& input : inputs) {
    for (const auto& [axis, value] : input.entries()) {
      Json& known = values[axis];
      if (std::find(known.begin(), known.end(), value) == known.end()) known.push_back(value);
    }
  }
  Json axes = Json::array();
  for (const auto& axis : values.items()) {
    axes.push_back({{"name", axis.key()}, {"values", axis.value()}});
  }
  return axes;
}

// A sweep need not have every combination of its axes' values, and `--small` can merge inputs.
std::size_t count_distinct(const Inputs& inputs) {
  std::set<std::string> paths;
  for (const Axes& input : inputs) paths.insert(input.path());
  return paths.size();
}

Json describe(const Family& family, Preset preset) {
  Json strategies = Json::array();
  for (const Strategy& strategy : family.strategies) {
    if (strategy.role == Role::fault) continue;
    strategies.push_back({{"name", strategy.name}, {"about", strategy.about}});
    if (!strategy.title.empty()) strategies.back()["title"] = strategy.title;
    if (!strategy.caveat.empty()) strategies.back()["caveat"] = strategy.caveat;
    if (!strategy.note.empty()) strategies.back()["note"] = strategy.note;
    if (!strategy.kind.empty()) strategies.back()["kind"] = strategy.kind;
    if (strategy.library) strategies.back()["library"] = true;
    if (strategy.own) {
      strategies.back()["own"] = true;
      if (strategy.kind.empty()) strategies.back()["kind"] = "other";  // whatever its name
    }
  }
  Json figures = Json::array();
  for (const Figure& figure : family.figures) {
    figures.push_back({{"counter", figure.counter}, {"title", figure.title}});
  }
  Json sweeps = Json::array();
  for (const Sweep& sweep : family.sweeps) {
    if (sweep.preset > preset) continue;
    sweeps.push_back({{"title", sweep.title},
                      {"axes", describe_axes(sweep.inputs)},
                      {"input_count", count_distinct(sweep.inputs)},
                      {"strategies", sweep.strategies}});
    if (!sweep.along.empty()) sweeps.back()["along"] = sweep.along;
    if (!sweep.grid.empty()) sweeps.back()["grid"] = sweep.grid;
  }
  std::vector<std::string> peer_calls = family.peer_calls;
  if (peer_calls.empty() && !family.peer.empty()) peer_calls = {family.peer};
  Json described = {{"name", family.name},
                    {"question", family.question},
                    {"processor", processor_name(family.processor)},
                    {"unit", family.unit},
                    {"item", family.item},
                    {"peer", family.peer},
                    {"peer_calls", peer_calls},
                    {"strategies", strategies},
                    {"figures", figures},
                    {"sweeps", sweeps}};
  if (!family.peer_title.empty()) described["peer_title"] = family.peer_title;
  return described;
}

}  // namespace

Json make_context(const RunSettings& settings, const Json& gpu_facts,
                  const std::vector<Case>& cases) {
  const Processor processor = gpu_facts.contains("gpu_name") ? Processor::gpu : Processor::cpu;
  Json context = {
      {"contend_schema", kSchema},
      {"contend_version", build::version},
      {"date", utc_now()},
      {"device", processor_name(processor)},
      {"backend", backend_for(processor)->name},
      {"gpu_name", nullptr},
  };
  context.update(gpu_facts);
  if (Backend* backend = backend_for(Processor::gpu)) context.update(backend->build_facts());
  context.update({
      {"cpu_name", cpu_name()},
      {"num_cpus", usable_cpus()},
      {"build_type", build::type},
      {"commit", commit()},
      {"dirty", build::dirty},
      {"preset", preset_name(settings.preset)},
      {"label", settings.label},
      {"rounds", settings.rounds},
      {"method", kMethod},
      {"families", Json::array()},
  });
  if (const Project& own = project(); !own.name.empty()) {
    context.update({{"project", own.name},
                    {"project_commit", own.commit.empty() ? "unknown" : own.commit},
                    {"project_dirty", own.dirty}});
    // Report the less optimised of the two builds, since that one limits the speed.
    if (own.build_type != "Release") context["build_type"] = own.build_type;
  }
  const Family* last = nullptr;
  for (const Case& one : cases) {
    if (one.family != last) context["families"].push_back(describe(*one.family, settings.preset));
    last = one.family;
  }
  return context;
}

}  // namespace contend::bench
