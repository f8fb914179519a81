#include "program/profile/screen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <utility>

#include "program/advise/figures.hpp"
#include "program/output.hpp"
#include "program/text/strings.hpp"

namespace contend::bench::profiler {
namespace {

constexpr std::size_t kColumns = 100;
constexpr std::ptrdiff_t kLines = 36;
constexpr std::size_t kMostSites = 2;
constexpr std::size_t kMostNotes = 2;  // of each kind

// On one line, with the middle left out if it is too long.
std::string fitted(std::string text, std::size_t width) {
  std::ranges::replace(text, '\n', ' ');
  text = printable(text);
  if (text.size() <= width) return valid_utf8(text);
  const std::size_t end = width / 3;
  return valid_utf8(text.substr(0, width - end - 3) + "..." + text.substr(text.size() - end));
}

// Without its return type, namespaces and parameters.
std::string short_name(const Json& kernel, std::size_t width) {
  std::string name;
  int depth = 0;
  std::size_t word = 0;  // where the current name began
  std::string full = kernel["name"];
  constexpr std::string_view kUnnamed = "(anonymous namespace)::";
  for (std::size_t at; (at = full.find(kUnnamed)) != full.npos;) full.erase(at, kUnnamed.size());
  for (const char letter : std::string_view(full).substr(full.starts_with("void ") ? 5 : 0)) {
    if (letter == '(' && depth == 0 && !name.empty()) break;
    depth += letter == '<' ? 1 : letter == '>' ? -1 : 0;
    name += letter;
    if (name.ends_with("::")) name.resize(word);
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0 && letter != '_' && letter != ':')
      word = name.size();
  }
  return fitted(name, width);
}

std::string wrapped(const std::string& text, const std::string& first, std::size_t indent) {
  std::istringstream words(text);
  std::string lines, line = fmt::format("{:<{}}", first, indent);
  for (std::string word; words >> word;) {
    if (line.size() > indent && line.size() + 1 + word.size() > kColumns)
      lines += std::exchange(line, std::string(indent, ' ')) + "\n";
    line += line.size() > indent ? " " + word : word;
  }
  return lines + line + "\n";
}

std::string counted(std::size_t count, const char* one, const char* many) {
  return fmt::format("{} {}", grouped(static_cast<std::int64_t>(count)), count == 1 ? one : many);
}

std::string own_time_of(const Json& kernel) {
  return kernel["measured_seconds"].is_null() ? "unknown" : duration(kernel["measured_seconds"]);
}

std::string site_lines(const Json& site) {
  const std::string place =
      site["line"].is_null()
          ? "no source line"
          : fmt::format(
                "{}:{}",
                fitted(std::filesystem::path(site["file"].get<std::string>()).filename(), 30),
                site["line"].get<int>());
  return fmt::format(
      "  {}  {}{}  {}\n"
      "    {} in {} memory; {:.1f} lanes per address in a warp; the hottest gets {}\n",
      place, fitted(site["instruction"], 40), site["retry_loop"] == true ? " in a retry loop" : "",
      duration(site["predicted_seconds"]), grouped(site["atomics"]),
      site["memory"].get<std::string>(), site["lanes_per_address"].get<double>(),
      percent(site["hottest_share"]));
}

std::string details(const Json& kernel) {
  constexpr std::size_t kIndent = 10;
  const Json& sites = kernel["sites"];
  std::string text = fmt::format(
      "\n{}\n  {}. In each, the atomics take {} (predicted); the kernel's time is {}.\n",
      short_name(kernel, kColumns), counted(kernel["launches"], "launch", "launches"),
      duration(kernel["predicted_seconds"]), own_time_of(kernel));
  for (std::size_t i = 0; i < std::min(sites.size(), kMostSites); ++i) text += site_lines(sites[i]);
  if (sites.size() > kMostSites)
    text +=
        fmt::format("  and {}\n", counted(sites.size() - kMostSites, "more site", "more sites"));
  const Json* first = nullptr;
  bool has_other_fixes = false;
  for (const Json& site : sites) {
    if (site["cause"].is_null()) continue;
    if (first == nullptr || ((*first)["fix"].is_null() && !site["fix"].is_null())) first = &site;
    has_other_fixes |= !site["fix"].is_null() && site["fix"] != (*first)["fix"];
  }
  if (first != nullptr) {
    text += wrapped((*first)["cause"], "  Cause", kIndent);
    std::istringstream code((*first)["fix"].is_null() ? "" : (*first)["fix"].get<std::string>());
    const char* title = "  Fix";
    for (std::string line; std::getline(code, line); title = "")
      text += fmt::format("{:<{}}{}\n", title, kIndent, line);
  }
  return text + wrapped(kernel["verdict"].get<std::string>() +
                            (has_other_fixes ? " That includes the other sites' fixes." : ""),
                        "  Gain", kIndent);
}

bool has_cause(const Json& kernel) {
  return std::any_of(kernel["sites"].begin(), kernel["sites"].end(),
                     [](const Json& site) { return !site["cause"].is_null(); });
}

std::string row(const Json& kernel) {
  const Json& gain = kernel["gain"];
  const std::string outlook =
      kernel["bottleneck"] == false ? "not the bottleneck"
      : gain.is_null()
          ? "gain unknown"
          : fmt::format("gain {:.1f}x to {:.1f}x", gain[0].get<double>(), gain[1].get<double>());
  return fmt::format("{:<44} {:>10} {:>9} {:>9}  {}\n", short_name(kernel, 44),
                     grouped(kernel["launches"]), duration(kernel["predicted_seconds"]),
                     own_time_of(kernel), outlook);
}

std::ptrdiff_t lines_in(const std::string& text) { return std::ranges::count(text, '\n'); }

std::string summary(const Json& profile) {
  const Json& kernels = profile["kernels"];
  std::string text = fmt::format("contend profile: traced {} with atomics; {} had none.\n",
                                 counted(kernels.size(), "kernel", "kernels"),
                                 counted(profile["kernels_without_atomics"], "other", "others"));
  if (kernels.empty()) return text;
  return text + fmt::format("The costs on {} are from {}.\n", fitted(kernels[0]["gpu_name"], 30),
                            fitted(kernels[0]["costs_from"], 45));
}

std::string closing(const Json& profile) {
  const Json& kernels = profile["kernels"];
  const Json& not_traced = profile["not_traced"];
  const Json& notes = profile["notes"];
  std::string text;
  const auto is_fine = [](const Json& kernel) { return kernel["bottleneck"] == false; };
  if (!kernels.empty() && std::all_of(kernels.begin(), kernels.end(), is_fine))
    text += "Atomics are not the bottleneck of any traced kernel, so there is nothing to fix.\n";
  if (!kernels.empty() && has_cause(kernels[0]) && kernels[0]["sites"][0]["line"].is_null())
    text += "For source lines in your own kernels, compile them with -lineinfo.\n";
  for (std::size_t i = 0; i < std::min(not_traced.size(), kMostNotes); ++i) {
    text += wrapped(fmt::format("Not fully traced: {}: {}.", short_name(not_traced[i], 40),
                                fitted(not_traced[i]["reason"], 120)),
                    "", 0);
  }
  if (not_traced.size() > kMostNotes)
    text += fmt::format("--out lists all {} that were not fully traced.\n", not_traced.size());
  // The last ones, which say how the program ended.
  for (std::size_t i = notes.size() - std::min(notes.size(), kMostNotes); i < notes.size(); ++i)
    text += wrapped(fitted(notes[i], 180), "", 0);
  if (notes.size() > kMostNotes) text += fmt::format("--out has all {} notes.\n", notes.size());
  return text.empty() ? "" : "\n" + text;
}

}  // namespace

std::string title_of(const Json& kernel) { return short_name(kernel, kColumns); }

std::string screen_of(const Json& profile) {
  constexpr std::ptrdiff_t kTableFrame = 3;  // a blank line, the headings, and what is left out
  const Json& kernels = profile["kernels"];
  std::string text = summary(profile);
  std::ptrdiff_t room = kLines - lines_in(text) - lines_in(closing(profile)) - kTableFrame;
  std::vector<const Json*> others;
  bool has_room = true;
  for (const Json& kernel : kernels) {
    const std::string long_form = has_room && has_cause(kernel) ? details(kernel) : "";
    has_room = has_room && lines_in(long_form) < room;
    if (long_form.empty() || !has_room) {
      others.push_back(&kernel);
      continue;
    }
    text += long_form;
    room -= lines_in(long_form);
  }
  if (!others.empty()) {
    text +=
        fmt::format("\n{:<44} {:>10} {:>9} {:>9}\n", "Kernel", "Launches", "Atomics", "Own time");
  }
  const std::size_t rows = std::min<std::size_t>(others.size(), room);
  for (std::size_t i = 0; i < rows; ++i) text += row(*others[i]);
  if (rows < others.size())
    text += fmt::format("and {} more. --out has them all.\n", others.size() - rows);
  return text + closing(profile);
}

}  // namespace contend::bench::profiler
