#include "program/run/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "program/output.hpp"

namespace contend::bench {
namespace {

using Words = std::vector<std::string>;

bool among(const Words& words, const std::string& word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

void add_once(Words& words, const std::string& word) {
  if (!among(words, word)) words.push_back(word);
}

bool is_number(const std::string& value) {
  constexpr std::size_t kMostDigits = 18;
  return !value.empty() && value.size() <= kMostDigits &&
         value.find_first_not_of("0123456789") == value.npos;
}

std::string trimmed(std::string text) {
  text.erase(0, text.find_first_not_of(' '));
  text.erase(text.find_last_not_of(' ') + 1);
  return text;
}

Words values_in(const Inputs& inputs, const std::string& axis) {
  Words values;
  for (const Axes& input : inputs) {
    if (input.has(axis)) add_once(values, input.text(axis));
  }
  return values;
}

// Every combination of the new values, in the order in which cross() would give them.
Inputs replaced(const Inputs& inputs, const Settings& settings) {
  std::map<std::vector<std::size_t>, Axes> ordered;
  for (const Axes& input : inputs) {
    decltype(ordered) made{{{}, {}}};
    for (const auto& [axis, old_value] : input.entries()) {
      const Words values = settings.contains(axis) ? settings.at(axis) : values_in(inputs, axis);
      decltype(ordered) longer;
      for (std::size_t place = 0; place < values.size(); ++place) {
        if (!settings.contains(axis) && values[place] != old_value) continue;
        for (const auto& [places, start] : made) {
          auto key = places;
          key.push_back(place);
          longer[key] = start.with(axis, values[place]);
        }
      }
      made = std::move(longer);
    }
    ordered.merge(made);
  }
  Inputs result;
  for (const auto& [places, input] : ordered) result.push_back(input);
  return result;
}

// "By bins and keys, at type u32, n 5000000"
std::string title_for(const Inputs& inputs) {
  Words varying;
  Words fixed;
  for (const auto& [axis, value] : inputs.front().entries()) {
    if (values_in(inputs, axis).size() > 1) {
      varying.push_back(axis);
    } else {
      fixed.push_back(fmt::format("{} {}", axis, value));
    }
  }
  if (varying.empty()) return fmt::format("At {}", fmt::join(fixed, ", "));
  return fmt::format("By {}{}{}", fmt::join(varying, " and "), fixed.empty() ? "" : ", at ",
                     fmt::join(fixed, ", "));
}

bool same_input(const Axes& one, const Axes& other) { return one.entries() == other.entries(); }

// A sweep that changes gets a new title that describes its inputs. Sweeps that differed only in
// what changed become one.
void change_inputs(Family& family, const std::function<Inputs(const Inputs&)>& change) {
  std::vector<Sweep> sweeps;
  for (Sweep sweep : family.sweeps) {
    const Inputs inputs = change(sweep.inputs);
    const auto has_them = [&](const Sweep& one) {
      return std::ranges::equal(one.inputs, inputs, same_input);
    };
    if (has_them(sweep)) {
      sweeps.push_back(std::move(sweep));
    } else if (const auto same = std::ranges::find_if(sweeps, has_them); same != sweeps.end()) {
      for (const std::string& strategy : sweep.strategies) add_once(same->strategies, strategy);
    } else {
      sweep.inputs = inputs;
      sweep.title = title_for(inputs);
      sweeps.push_back(std::move(sweep));
    }
  }
  family.sweeps = std::move(sweeps);
}

// As its file declares them, in sweeps of any preset.
Words declared_values(const Family& family, const std::string& axis) {
  Words values;
  for (const Sweep& sweep : family.sweeps) {
    for (const std::string& value : values_in(sweep.inputs, axis)) add_once(values, value);
  }
  return values;
}

// Whether the strategy has a declared input that differs from the case's only on the `free` axes.
bool is_declared(const Family& family, const Case& one, const Words& free) {
  const auto alike = [&](const Axes::Entry& a, const Axes::Entry& b) {
    return a.first == b.first && (a.second == b.second || among(free, a.first));
  };
  return std::ranges::any_of(family.sweeps, [&](const Sweep& sweep) {
    return among(sweep.strategies, one.strategy->name) &&
           std::ranges::any_of(sweep.inputs, [&](const Axes& input) {
             return std::ranges::equal(input.entries(), one.axes.entries(), alike);
           });
  });
}

bool is_changed(const Case& one, const Settings& settings) {
  return std::ranges::any_of(settings, [&](const auto& each) { return one.axes.has(each.first); });
}

std::string why_refused(const Case& one, const Settings& settings) {
  const Family& family = family_named(one.family->name);
  if (is_declared(family, one, {})) return {};
  Words free;
  Words bound;
  for (const auto& [axis, value] : one.axes.entries()) {
    if (!settings.contains(axis)) continue;
    const Words declared = declared_values(family, axis);
    const bool numeric = std::ranges::all_of(declared, is_number);
    const auto range = std::ranges::find(family.ranges, axis, &Range::axis);
    const bool ranged = range != family.ranges.end();
    if (numeric ? !is_number(value) : !among(declared, value))
      return fmt::format("{} takes no {} '{}'", family.name, axis, value);
    if (numeric && ranged && (std::stoll(value) < range->least || std::stoll(value) > range->most))
      return fmt::format("{} takes {} from {} to {}", family.name, axis, range->least, range->most);
    (ranged || (family.own && family.ranges.empty()) ? free : bound).push_back(axis);
  }
  if (!is_declared(family, one, free)) {
    return fmt::format("{} takes only the values of {} that its own sweeps have", family.name,
                       fmt::join(bound, " and "));
  }
  return family.refusal ? family.refusal(one.strategy->name, one.axes) : "";
}

void require_known(const std::string& axis, const Words& values, const std::vector<Case>& cases) {
  std::set<std::string> axes;
  std::set<std::string> names;
  for (const Case& one : cases) {
    for (const Axes::Entry& entry : one.axes.entries()) axes.insert(entry.first);
    if (one.axes.has(axis)) names.insert(one.family->name);
  }
  if (names.empty()) {
    throw UsageError(fmt::format("--set: no selected case has the axis '{}'. They have: {}", axis,
                                 fmt::join(axes, ", ")));
  }
  Words known;
  for (const std::string& name : names) {
    for (const std::string& value : declared_values(family_named(name), axis))
      add_once(known, value);
  }
  const bool numeric = std::ranges::any_of(known, is_number);
  for (const std::string& value : values) {
    if (among(known, value) || (numeric && is_number(value))) continue;
    throw UsageError(fmt::format("--set {}: '{}' is not {}", axis, value,
                                 numeric ? "a whole number of up to 18 digits, such as 5000000"
                                         : fmt::format("one of {}", fmt::join(known, ", "))));
  }
}

}  // namespace

Settings parse_settings(const std::vector<std::string>& arguments) {
  Settings settings;
  for (const std::string& argument : arguments) {
    const auto refuse = [&](const char* why) {
      throw UsageError(fmt::format("--set '{:.200}' {}", argument, why));
    };
    const std::size_t equals = argument.find('=');
    if (equals == argument.npos) refuse("must have the form AXIS=VALUE[,VALUE...]");
    Words& values = settings[trimmed(argument.substr(0, equals))];
    if (!values.empty()) refuse("sets an axis again; give all its values at once, with commas");
    for (std::size_t end = equals; end != argument.npos;) {
      const std::size_t start = end + 1;
      end = argument.find(',', start);
      const std::string value = trimmed(argument.substr(start, end - start));
      if (value.empty()) refuse("has an empty value");
      if (is_number(value) && value.size() > 1 && value[0] == '0')
        refuse("has a number that starts with 0. Commas separate values, so write 5000, not 5,000");
      add_once(values, value);
    }
  }
  return settings;
}

void apply_settings(const Settings& settings, Family& family) {
  change_inputs(family, [&](const Inputs& inputs) {
    const auto has_axis = [&](const auto& each) { return !values_in(inputs, each.first).empty(); };
    return std::ranges::any_of(settings, has_axis) ? replaced(inputs, settings) : inputs;
  });
}

void make_small(Family& family) {
  change_inputs(family, [&](const Inputs& inputs) {
    Settings lowered;
    for (const Range& range : family.ranges) {
      if (range.small == 0) continue;
      for (const std::string& value : values_in(inputs, range.axis))
        add_once(lowered[range.axis],
                 std::to_string(std::min<std::int64_t>(std::stoll(value), range.small)));
    }
    return lowered.empty() ? inputs : replaced(inputs, lowered);
  });
}

void refuse_cases(const Settings& settings, bool small, std::vector<Case>& cases) {
  for (Case& one : cases) {
    Settings changed = settings;
    for (const Range& range : one.family->ranges) {
      if (small && range.small > 0) changed.try_emplace(range.axis);
    }
    if (is_changed(one, changed)) one.refusal = why_refused(one, changed);
  }
}

void require_taken(const Settings& settings, const std::vector<Case>& cases) {
  for (const auto& [axis, values] : settings) require_known(axis, values, cases);
  const auto changed = [&](const Case& one) { return is_changed(one, settings); };
  const auto taken = [&](const Case& one) { return changed(one) && one.refusal.empty(); };
  if (settings.empty() || std::ranges::any_of(cases, taken)) return;
  const Case& first = *std::ranges::find_if(cases, changed);
  throw UsageError(
      fmt::format("--set: no selected case takes those values. {}: {}", first.name, first.refusal));
}

}  // namespace contend::bench
