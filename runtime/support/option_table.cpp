#include "runtime/support/option_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <string>
#include <type_traits>

#include "runtime/support/command_line.h"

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

uint64_t parseNumber(const Setting& setting, uint64_t least, uint64_t greatest) {
  const std::string_view digits = setting.value.value_or("");
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (setting.enable || error != std::errc() || end != digits.end() || number < least || number > greatest) {
    setting.refuse(fmt::format("-XX:{}=N with N from {} to {}", setting.name, least, greatest));
  }
  return number;
}

template <typename Type>
Type parseValue(const Setting& setting, uint64_t least, uint64_t greatest) {
  if constexpr (std::is_same_v<Type, bool>) {
    return parseSwitch(setting);
  } else if constexpr (std::is_enum_v<Type>) {
    return parseChoice<Type>(setting);
  } else {
    return static_cast<Type>(parseNumber(setting, least, greatest));
  }
}

template <typename Type>
std::string describeOption(std::string_view name, Type value, std::string_view help) {
  std::string text;
  if constexpr (std::is_same_v<Type, bool> || std::is_enum_v<Type>) {
    text = valueNames(value)[static_cast<size_t>(value)];
  } else {
    text = std::to_string(value);
  }
  return fmt::format("{:<34} = {:<8} {}\n", name, text, help);
}

}  // namespace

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

void applyDispatchPreset(Options& values) {
  const DispatchPolicy policy = values.dispatch;
  values.useDispatchTables = policy >= DispatchPolicy::Tables;
  values.useInlineCaches = policy >= DispatchPolicy::Mono;
  values.inlineCacheSize = policy == DispatchPolicy::Mono ? 1 : Options().inlineCacheSize;
  values.useHashedItables = policy == DispatchPolicy::Full;
  values.useGuardedInlining = policy == DispatchPolicy::Full;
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
