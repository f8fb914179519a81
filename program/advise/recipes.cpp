#include "program/advise/recipes.hpp"

#include <string_view>

namespace contend::bench {

extern const char* const recipes_text;  // recipes.cuh

std::string recipe(const std::string& job, const std::string& strategy) {
  const std::string mark = "\n// recipe ";
  const std::string heading = mark + job + "/" + strategy + "\n";
  std::string_view text = recipes_text;
  const std::size_t start = text.find(heading);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + heading.size());
  return std::string(text.substr(0, text.find(mark)));
}

std::string recipe_with_ignored_keys(const std::string& job, const std::string& strategy,
                                     bool inside_bins) {
  const std::string plain = recipe(job, strategy);
  if (plain.empty()) return {};
  // CUB's histogram and Contend's histogram and rows need no other form.
  const std::string checked = recipe(job, strategy + "/checked");
  std::string code = checked.empty() ? plain : checked;
  if (strategy.starts_with("sort_")) code = recipe("ignore", "sorting") + code;
  return inside_bins ? recipe("ignore", "replacing") + "\n" + code : code;
}

}  // namespace contend::bench
