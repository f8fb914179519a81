#include "program/record/resume.hpp"

#include <fmt/format.h>

#include <array>
#include <map>

#include "harness/digest.hpp"
#include "harness/system.hpp"
#include "program/record/file.hpp"

namespace contend::bench {
namespace {

// With the run's date mixed in, it does not name the card from one file to the next.
std::string card_digest(const Json& context, const Plan& plan) {
  return digest(plan.device.uuid + one_line(context.value("date", Json())));
}

std::string differing_field(const Json& earlier, const Json& context) {
  constexpr std::array kFields{
      "contend_schema",  "device", "gpu_name", "sm_count",   "memory_bytes", "driver", "cpu_name",
      "contend_version", "commit", "toolkit",  "build_type", "preset",       "label",  "rounds"};
  for (const char* field : kFields) {
    // As they are written, where bytes that are not UTF-8 have been replaced.
    const std::string was = one_line(earlier.value(field, Json()));
    const std::string is = one_line(context.value(field, Json()));
    if (was != is) return fmt::format("its {} is {}, and this run's is {}", field, was, is);
  }
  return {};
}

// Rows are measured round by round, so a case's rounds count up from 0.
bool rows_fit(const std::vector<Json>& rows, const Plan& plan) {
  std::map<Json, int> rounds;
  for (const Case& one : plan.cases) rounds[one.name] = 0;
  return std::all_of(rows.begin(), rows.end(), [&](const Json& row) {
    const auto seen = row.contains("name") ? rounds.find(row["name"]) : rounds.end();
    return seen != rounds.end() && seen->second < plan.rounds &&
           row.value("repetition_index", Json()) == seen->second++;
  });
}

}  // namespace

Json mark_unfinished(Json context, const Plan& plan) {
  std::string names;
  for (const Case& one : plan.cases) names += one.name + "\n";
  context["build_digest"] = digest(read_file(kThisProgram));
  context["cases_digest"] = digest(names);
  context["card_digest"] = card_digest(context, plan);
  context["partial"] = true;
  return context;
}

std::string why_not_resume(const Record& earlier, const Json& context, const Plan& plan) {
  if (std::string field = differing_field(earlier.context, context); !field.empty()) return field;
  const auto was = [&](const char* field) { return earlier.context.value(field, Json()); };
  if (was("build_digest") != context["build_digest"]) return "it was measured by another build";
  if (was("cases_digest") != context["cases_digest"])
    return "it has a different selection of cases";
  if (was("card_digest") != card_digest(earlier.context, plan)) {
    return "it was measured on another card of the same model";
  }
  if (!rows_fit(earlier.rows, plan) || (!earlier.partial() && earlier.rows.size() < plan.rows())) {
    return "its rows do not match its cases and rounds";
  }
  for (const char* field : {"duration_s", "resumed", "other_processes"}) {
    if (!earlier.context.value(field, Json(0)).is_number())
      return fmt::format("its {} is not a number", field);
  }
  return {};
}

}  // namespace contend::bench
