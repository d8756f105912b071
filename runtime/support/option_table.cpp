#include "runtime/support/option_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <forward_list>
#include <optional>
#include <string>
#include <type_traits>

#include "runtime/support/command_line.h"
#include "runtime/support/text.h"

namespace shunt {
namespace {

constexpr std::array<std::string_view, 2> valueNames(bool /*type*/) {
  return {"false", "true"};
}
constexpr std::array<std::string_view, 2> valueNames(ItableSearch /*type*/) {
  return {"linear", "binary"};
}
constexpr std::array<std::string_view, 5> valueNames(DispatchPolicy /*type*/) {
  return {"search", "tables", "mono", "poly", "full"};
}

// The text after "-XX:", taken apart.
struct Setting {
  explicit Setting(std::string_view setting) : text(setting) {
    if (setting.starts_with('+') || setting.starts_with('-')) {
      enable = setting.starts_with('+');
      setting.remove_prefix(1);
    }
    name = setting.substr(0, setting.find('='));
    if (name.size() < setting.size()) {
      value = setting.substr(name.size() + 1);
    }
  }

  [[noreturn]] void refuse(std::string_view expectation) const {
    throw CommandLineError(fmt::format("Invalid option -XX:{}: expected {}", text, expectation));
  }

  std::string_view text;
  std::string_view name;
  std::optional<bool> enable;
  std::optional<std::string_view> value;
};

bool parseSwitch(const Setting& setting) {
  if (!setting.enable || setting.value) {
    setting.refuse(fmt::format("-XX:+{0} or -XX:-{0}", setting.name));
  }
  return *setting.enable;
}

template <typename Choice>
Choice parseChoice(const Setting& setting) {
  constexpr auto kNames = valueNames(Choice{});
  const auto* found = std::ranges::find(kNames, setting.value.value_or(""));
  if (setting.enable || found == kNames.end()) {
    std::string choices;
    for (const std::string_view name : kNames) {
      choices.append(choices.empty() ? "" : "|").append(name);
    }
    setting.refuse(fmt::format("-XX:{}={}", setting.name, choices));
  }
  return static_cast<Choice>(found - kNames.begin());
}

// HotSpot allows more for these limits than any use needs, so a value above Shunt's range means the top of that range.
constexpr auto kCappedOptions =
    std::to_array<std::string_view>({"ActiveProcessorCount", "FreqInlineSize", "MaxInlineLevel", "MaxInlineSize",
                                     "MaxJavaStackTraceDepth", "ParallelGCThreads"});

// A double holds every integer that is in the range of an option.
std::optional<double> readInteger(std::string_view text) {
  const double sign = removePrefix(text, "-") ? -1 : 1;
  const std::optional<uint64_t> magnitude = parseScaled(text);
  return magnitude ? std::optional(sign * static_cast<double>(*magnitude)) : std::nullopt;
}

std::optional<double> readFraction(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

template <typename Number>
Number parseNumber(const Setting& setting, Number least, Number greatest) {
  const std::string_view text = setting.value.value_or("");
  std::optional<double> number = std::is_integral_v<Number> ? readInteger(text) : readFraction(text);
  if (number > greatest && std::ranges::count(kCappedOptions, setting.name) > 0) {
    number = greatest;
  }
  const bool isInRange = number >= least && number <= greatest;
  if (setting.enable || !number || !isInRange) {
    setting.refuse(fmt::format("-XX:{}=N with N from {} to {}", setting.name, least, greatest));
  }
  return static_cast<Number>(*number);
}

std::string_view parseText(const Setting& setting) {
  if (setting.enable || !setting.value) {
    setting.refuse(fmt::format("-XX:{}=TEXT", setting.name));
  }
  static std::forward_list<std::string> texts;
  return texts.emplace_front(*setting.value);
}

template <typename Type>
Type parseValue(const Setting& setting, int64_t least, int64_t greatest) {
  if constexpr (std::is_same_v<Type, bool>) {
    return parseSwitch(setting);
  } else if constexpr (std::is_enum_v<Type>) {
    return parseChoice<Type>(setting);
  } else if constexpr (std::is_same_v<Type, std::string_view>) {
    return parseText(setting);
  } else {
    return parseNumber(setting, static_cast<Type>(least), static_cast<Type>(greatest));
  }
}

template <typename Type>
std::string describeOption(std::string_view name, Type value, std::string_view help) {
  std::string text;
  if constexpr (std::is_same_v<Type, bool> || std::is_enum_v<Type>) {
    text = valueNames(value)[static_cast<size_t>(value)];
  } else {
    text = fmt::format("{}", value);
  }
  return fmt::format("{:<34} = {:<8} {}\n", name, text, help);
}

template <typename Type>
OptionValue optionValue(std::string_view name, Type value) {
  if constexpr (std::is_enum_v<Type>) {
    return {.name = name, .value = valueNames(value)[static_cast<size_t>(value)]};
  } else if constexpr (std::is_integral_v<Type> && !std::is_same_v<Type, bool>) {
    return {.name = name, .value = static_cast<int64_t>(value)};
  } else {
    return {.name = name, .value = value};
  }
}

template <typename Type>
std::string spellOption(std::string_view name, Type value) {
  if constexpr (std::is_same_v<Type, bool>) {
    return fmt::format("-XX:{}{} ", value ? '+' : '-', name);
  } else if constexpr (std::is_enum_v<Type>) {
    return fmt::format("-XX:{}={} ", name, valueNames(value)[static_cast<size_t>(value)]);
  } else {
    return fmt::format("-XX:{}={} ", name, value);
  }
}

}  // namespace

std::vector<OptionValue> optionValues(const Options& values) {
#define SHUNT_OPTION_VALUE(Type, field, name, initial, least, greatest, help) optionValue(name, values.field),
  return {SHUNT_OPTIONS(SHUNT_OPTION_VALUE)};
#undef SHUNT_OPTION_VALUE
}

bool applyOption(Options& values, std::string_view setting) {
  const Setting parts(setting);
#define SHUNT_APPLY_OPTION(Type, field, optionName, initial, least, greatest, help) \
  if (parts.name == (optionName)) {                                                 \
    values.field = parseValue<Type>(parts, least, greatest);                        \
    return true;                                                                    \
  }
  SHUNT_OPTIONS(SHUNT_APPLY_OPTION)
#undef SHUNT_APPLY_OPTION
  return false;
}

std::string_view nameOf(DispatchPolicy policy) {
  return valueNames(policy)[static_cast<size_t>(policy)];
}

void applyDispatchPreset(Options& values) {
  const DispatchPolicy policy = values.dispatch;
  values.useDispatchTables = policy >= DispatchPolicy::Tables;
  values.useInlineCaches = policy >= DispatchPolicy::Mono;
  values.inlineCacheSize = policy == DispatchPolicy::Mono ? 1 : Options().inlineCacheSize;
  values.useHashedItables = policy == DispatchPolicy::Full;
  values.useGuardedInlining = policy == DispatchPolicy::Full;
}

std::string describeChangedOptions(const Options& values) {
  constexpr Options kDefaults;
  std::string line;
#define SHUNT_SPELL_OPTION(Type, field, name, initial, least, greatest, help) \
  line += values.field != kDefaults.field ? spellOption(name, values.field) : "";
  SHUNT_OPTIONS(SHUNT_SPELL_OPTION)
#undef SHUNT_SPELL_OPTION
  return line + '\n';
}

std::string describeOptions(const Options& values) {
  std::string listing;
#define SHUNT_DESCRIBE_OPTION(Type, field, name, initial, least, greatest, help) \
  listing += describeOption(name, values.field, help);
  SHUNT_OPTIONS(SHUNT_DESCRIBE_OPTION)
#undef SHUNT_DESCRIBE_OPTION
  return listing;
}

}  // namespace shunt
