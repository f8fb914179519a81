#include "program/advise/answer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "program/advise/figures.hpp"
#include "program/advise/ranking.hpp"
#include "program/advise/recipes.hpp"
#include "program/advise/sentences.hpp"

namespace contend::bench {
namespace {

Json speed_beside(const Standing& one, const Standing* peer) {
  return peer == nullptr ? Json() : Json(peer->seconds / one.seconds);
}

Json describe(const Ranking& ranking, const Family& family) {
  const Standing* ceiling = ranking.ceiling ? &*ranking.ceiling : nullptr;
  const Standing* global = ranking.best_of(Advice::Column::atomics);
  const Standing* cub = ranking.best_of(Advice::Column::cub);
  const Standing* peer = ranking.best_of(family.strategy(family.peer).advice.column);
  Json strategies = Json::array();
  for (const Standing& one : ranking.standings) {
    const Strategy& declared = family.strategy(one.strategy);
    strategies.push_back({{"name", one.strategy},
                          {"about", declared.about},
                          {"seconds", one.seconds},
                          {"spread", (one.most_seconds - one.least_seconds) / one.seconds},
                          {"speedup_over_global", speed_beside(one, global)},
                          {"speedup_over_cub", speed_beside(one, cub)},
                          {"share_of_ceiling", speed_beside(one, ceiling)},
                          {"temp_bytes", one.temp_bytes},
                          {"measured_keys", one.keys},
                          {"prefix", one.on_prefix}});
    if (one.relative_error) {
      strategies.back().update({{"relative_error", *one.relative_error},
                                {"same_bits", one.same_bits},
                                {"inaccurate", one.inaccurate()}});
    }
    if (!declared.caveat.empty()) strategies.back()["caveat"] = declared.caveat;
    if (!declared.note.empty()) strategies.back()["note"] = declared.note;
  }
  return {{"strategies", strategies},
          {"winners", ranking.winners},
          {"best_peer_call", peer == nullptr ? Json() : Json(peer->strategy)},
          {"ceiling_seconds", ceiling == nullptr ? Json() : Json(ceiling->seconds)},
          {"skipped", ranking.skipped},
          {"failed", ranking.failed}};
}

void add_notes(Json& notes, const Job& job, const Profile& profile, const Record& record) {
  if (is_small(job)) {
    notes.push_back(
        fmt::format("The {} is small, so launch cost dominates. More keys of the same kind may "
                    "rank differently.",
                    job.keys < profile.count ? "part that was measured" : "file"));
  }
  if (job.keys < profile.count) {
    notes.push_back(
        fmt::format("Everything ran on the first {} keys. {}", grouped(job.keys), job.why_not_all));
  }
  if (record.context.value("other_processes", 0) > 0)
    notes.push_back("Another process was using the GPU, so times may be wrong.");
  const auto throttled = [](const Json& row) { return row.contains("throttled"); };
  if (std::any_of(record.rows.begin(), record.rows.end(), throttled))
    notes.push_back("The GPU was throttled.");
}

// Whether a check of bounds would let an ignored key through. Renumbering leaves it no bin.
bool ignores_a_bin(const Json& answer, const Job& job) {
  const auto is_bin = [&](const Json& key) {
    return key.is_number_unsigned() && key.get<std::uint64_t>() < std::uint64_t(job.bins);
  };
  const Json& keys = answer["ignored_keys"];
  return !answer["renumbered"].get<bool>() && std::any_of(keys.begin(), keys.end(), is_bin);
}

std::string note_on_ignored_keys(const Json& answer, const Job& job) {
  std::string note =
      "The times are for the keys that remain, without the cost of reading the ignored ones.";
  if (answer["renumbered"]) return note + " Give those a number outside the bins, such as -1.";
  if (!ignores_a_bin(answer, job)) return note;
  return note +
         " An ignored key is also a valid bin, so the code first replaces it. That step was not "
         "timed.";
}

std::string code_for(const Json& answer, const Job& job, const std::string& call) {
  if (!answer.contains("ignored")) return recipe(job.name, call);
  return recipe_with_ignored_keys(job.name, call, ignores_a_bin(answer, job));
}

}  // namespace

Json profile_answer(const KeyFile& file) {
  const Profile& profile = file.profile;
  Json answer = {{"count", profile.count},
                 {"distinct", profile.distinct},
                 {"min", Json::parse(profile.min)},
                 {"max", Json::parse(profile.max)},
                 {"entropy_bits", profile.entropy_bits},
                 {"hottest_share", profile.hottest_share},
                 {"mean_run_length", profile.mean_run_length},
                 {"warp_collisions", profile.warp_collisions},
                 {"block_collisions", profile.block_collisions},
                 {"warp_depth", profile.warp_depth},
                 {"collisions_sampled", profile.collisions_sampled},
                 {"bins", file.bins > 0 ? Json(file.bins) : Json()},
                 {"renumbered", file.renumbered},
                 {"format", file.format},
                 {"notes", file.notes},
                 {"measured", false}};
  if (!file.ignored_keys.empty()) answer["ignored"] = file.ignored;
  for (const std::string& key : file.ignored_keys)
    answer["ignored_keys"].push_back(Json::parse(key));
  return answer;
}

void add_advice(Json& answer, const Job& job, const Profile& profile,
                const std::vector<Case>& cases, const Record& record) {
  const Family& family = *cases.front().family;
  const Ranking own = rank(cases, record.rows, kFileOrder, job.keys);
  answer.update({{"measured", true},
                 {"gpu_name", record.context["gpu_name"]},
                 {"job", job.name},
                 {"type", job.type},
                 {"measured_keys", job.keys}});
  if (job.adds_rows()) answer["width"] = job.width;
  answer.update(describe(own, family));
  if (answer["renumbered"]) {
    answer["notes"].push_back(
        "The times and the code are for the renumbered keys. Your program must renumber its keys "
        "first, and that step was not timed.");
  }
  if (answer.contains("ignored")) {
    const std::string note = note_on_ignored_keys(answer, job);
    answer["notes"].push_back(note);
  }
  add_notes(answer["notes"], job, profile, record);
  for (const auto& [field, order, done] :
       {std::tuple("shuffled", kShuffled, "Shuffled"), std::tuple("sorted", kSorted, "Sorted")}) {
    const Ranking reordered = rank(cases, record.rows, order, job.keys);
    answer[field] = describe(reordered, family);
    if (!own.winners.empty()) answer[field]["effect"] = effect_of_order(own, reordered, done);
  }
  if (own.winners.empty()) return;
  const std::string call = strategy_to_call(own);
  answer.update({{"call", call.empty() ? Json() : Json(call)},
                 {"verdict", verdict(job, own)},
                 {"why", reason(job, own, profile)},
                 {"if_computed", if_computed(job, own, profile)},
                 {"code", code_for(answer, job, call)}});
  if (const std::string text = accuracy(own); job.adds_rows() && !text.empty())
    answer["accuracy"] = text;
}

}  // namespace contend::bench
