#include "program/advise/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "program/advise/figures.hpp"
#include "program/advise/job.hpp"
#include "program/advise/ranking.hpp"

namespace contend::bench {
namespace {

std::string text_of(const Json& value) { return value.get<std::string>(); }

std::string paragraph(const std::string& text) {
  constexpr std::size_t kWidth = 80;
  std::istringstream words(text);
  std::string lines;
  std::string line;
  for (std::string word; words >> word;) {
    if (!line.empty() && line.size() + 1 + word.size() > kWidth)
      lines += std::exchange(line, "") + "\n";
    line += line.empty() ? word : " " + word;
  }
  return lines + line + "\n";
}

std::string profile(const Json& answer) {
  std::string text;
  const auto line = [&](const char* title, const std::string& value) {
    text += fmt::format("{:<13}{}\n", title, value);
  };
  line("Format", text_of(answer["format"]));
  line("Keys", fmt::format("{}, from {} to {}", grouped(answer["count"]), answer["min"].dump(),
                           answer["max"].dump()));
  if (answer.contains("ignored")) {
    std::vector<std::string> keys;
    for (const Json& key : answer["ignored_keys"]) keys.push_back(key.dump());
    line("Ignored",
         fmt::format("{} more, equal to {}", grouped(answer["ignored"]), fmt::join(keys, " or ")));
  }
  line("Distinct",
       grouped(answer["distinct"]) + (answer["renumbered"] ? ", renumbered from 0" : ""));
  line("Entropy", fmt::format("{:.2f} bits", answer["entropy_bits"].get<double>()));
  line("Hottest key", percent(answer["hottest_share"]) + " of all keys");
  line("Mean run", three_digits(answer["mean_run_length"]) + " equal keys");
  line("In a warp",
       fmt::format("{} of keys repeat an earlier one; {} share the busiest address",
                   percent(answer["warp_collisions"]), three_digits(answer["warp_depth"])));
  line("In a block",
       percent(answer["block_collisions"]) + " repeat" +
           (answer["collisions_sampled"] ? " (both from a sample of the blocks)" : ""));
  return text;
}

std::string table(const Json& answer) {
  // CUB has no call that adds rows, so there its column shows the error.
  const bool adds_rows = answer["job"] == kRowsJob;
  std::size_t name_width = 15;
  for (const Json& one : answer["strategies"])
    name_width = std::max(name_width, 2 + text_of(one["name"]).size());
  const auto row = [&](const std::string& name, const auto&... cells) {
    return fmt::format("{:<{}}", name, name_width) +
           (adds_rows ? fmt::format("{:>9}{:>7}{:>11}{:>9}{:>12}{:>11}\n", cells...)
                      : fmt::format("{:>10}{:>8}{:>10}{:>10}{:>12}{:>11}\n", cells...));
  };
  const auto error = [](const Json& one) {
    return one.contains("relative_error") ? error_size(one["relative_error"]) : "-";
  };
  const auto ratio = [](const Json& value) -> std::string {
    if (value.is_null()) return "-";
    return value < 0.01 ? "<0.01x" : three_digits(value) + "x";
  };
  const auto share = [](const Json& value) {
    return value.is_null() ? "-" : fmt::format("{:.1f}%", 100 * value.get<double>());
  };
  const Json& winners = answer["winners"];
  std::string text = row("  Strategy", "Time", "Spread", "vs global",
                         adds_rows ? "Error" : "vs CUB", "Of ceiling", "Temporary");
  std::string footnotes;
  bool any_inaccurate = false;
  for (const Json& one : answer["strategies"]) {
    const std::string name = text_of(one["name"]);
    const bool wins = std::find(winners.begin(), winners.end(), name) != winners.end();
    const bool inaccurate = one.value("inaccurate", false);
    any_inaccurate = any_inaccurate || inaccurate;
    const char* mark = inaccurate ? "! " : "  ";
    text += row((wins ? "* " : mark) + name,
                fmt::format("{}{}", one["prefix"] ? "~" : "", duration(one["seconds"])),
                share(one["spread"]), ratio(one["speedup_over_global"]),
                adds_rows ? error(one) : ratio(one["speedup_over_cub"]),
                share(one["share_of_ceiling"]), byte_size(one["temp_bytes"]));
    if (one["prefix"])
      footnotes += fmt::format("~ {} would take too long: scaled from the first {} keys.\n", name,
                               grouped(one["measured_keys"]));
    if (one.contains("caveat")) footnotes += paragraph(name + ": " + text_of(one["caveat"]));
    if (one.contains("note")) footnotes += paragraph(text_of(one["note"]));
  }
  if (any_inaccurate) {
    footnotes += paragraph(fmt::format(
        "! Inaccurate: its relative error is over {:g}%, so it loses to any accurate strategy.",
        100 * kMostRelativeError));
  }
  const Json& peer = answer["best_peer_call"];
  if (adds_rows) {
    footnotes += "\"Error\" is relative to double-precision sums, on values between 0 and 1.\n";
    if (peer.is_string() && peer != "global")
      footnotes += "\"vs global\" is against the fastest atomics here: " + text_of(peer) + ".\n";
  } else if (answer["job"] == "scatter") {
    if (peer.is_string() && peer != "global")
      footnotes += "\"vs global\" is against the faster atomicAdd here: " + text_of(peer) + ".\n";
  } else if (peer.is_string()) {
    footnotes += "\"vs CUB\" is against its faster call here: " + text_of(peer) + ".\n";
  }
  return text +
         "\n* The fastest, within the noise. Above 1x is faster.\n\"Of ceiling\" is the speed "
         "relative to only reading and writing the data.\n" +
         footnotes;
}

std::string left_out(const Json& answer) {
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const auto& skip : answer["skipped"].items())
    by_reason[text_of(skip.value())].push_back(skip.key());
  std::string text;
  for (const auto& [reason, names] : by_reason)
    text += paragraph(fmt::format("Not run: {} ({}).", fmt::join(names, ", "), reason));
  for (const Json* order : {&answer, &answer["shuffled"], &answer["sorted"]}) {
    for (const auto& failure : (*order)["failed"].items()) {
      text +=
          paragraph(fmt::format("FAILED{}: {}: {}", order == &answer ? "" : " on reordered keys",
                                failure.key(), text_of(failure.value())));
    }
  }
  return text;
}

std::string job_in_words(const Json& answer) {
  const std::string items = grouped(answer["measured_keys"]) + " " + text_of(answer["type"]);
  if (answer["job"] == kRowsJob) {
    return fmt::format("Adding {} rows of width {} into {} rows", items, grouped(answer["width"]),
                       grouped(answer["bins"]));
  }
  return fmt::format("A {} of {} {} into {} bins", text_of(answer["job"]), items,
                     answer["job"] == "scatter" ? "values" : "keys", grouped(answer["bins"]));
}

std::string advice(const Json& answer) {
  std::string text =
      fmt::format("\n{}, on {}:\n\n", job_in_words(answer), text_of(answer["gpu_name"]));
  text += table(answer) + left_out(answer);
  if (!answer.contains("verdict"))
    return text + "\nNo strategy ran on all the keys, so there is no advice.\n";
  return text + "\n" + paragraph(text_of(answer["verdict"])) +
         paragraph("Why: " + text_of(answer["why"])) +
         (answer.contains("accuracy") ? paragraph("Accuracy: " + text_of(answer["accuracy"]))
                                      : "") +
         paragraph(text_of(answer["shuffled"]["effect"])) +
         paragraph(text_of(answer["sorted"]["effect"])) + "\n" +
         paragraph(text_of(answer["if_computed"])) + "\n" + text_of(answer["code"]);
}

std::string predictions(const Json& cards) {
  std::size_t name_width = 0;
  for (const Json& card : cards)
    name_width = std::max(name_width, text_of(card["gpu_name"]).size());
  const auto row = [&](const std::string& name, const auto&... cells) {
    return fmt::format("  {:<{}}{:>10}{:>10}{:>10}{:>14}\n", name, name_width, cells...);
  };
  std::string text =
      "\nPredicted, not measured: one plain atomicAdd per key, with a thread for each.\n\n" +
      row("GPU", "Time", "Base", "Hot keys", "Cache misses");
  std::vector<std::string> with_drift;
  for (const Json& card : cards) {
    const double seconds = card["seconds"];
    const auto share = [&](const char* part) {
      return fmt::format("{:.0f}%", 100 * card[part].get<double>() / seconds);
    };
    text += row(text_of(card["gpu_name"]), seconds < 1e-6 ? "<1 us" : duration(seconds),
                share("spread_seconds"), share("hot_seconds"), share("miss_seconds"));
    if (card["seconds_with_drift"] < seconds / 2) {
      with_drift.push_back(fmt::format("{} on the {}", duration(card["seconds_with_drift"]),
                                       text_of(card["gpu_name"])));
    }
  }
  text += "\n" + paragraph(
                     "The base is the time that the adds would take if no key were hot and all "
                     "bins were in the cache. The launch takes a few microseconds more. See "
                     "docs/cost-model.md.");
  if (with_drift.empty()) return text;
  return text + paragraph(fmt::format(
                    "The hot keys change along the file. In a grid-stride loop the warps "
                    "drift apart, which can bring the time down as far as {}.",
                    fmt::join(with_drift, " and ")));
}

}  // namespace

std::string answer_as_text(const Json& answer) {
  std::string text = profile(answer);
  if (!answer["notes"].empty()) text += "\n";
  for (const Json& note : answer["notes"]) text += paragraph("Note: " + text_of(note));
  if (answer.contains("predicted")) return text + predictions(answer["predicted"]);
  return answer["measured"] ? text + advice(answer) : text;
}

}  // namespace contend::bench
