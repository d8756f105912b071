#include "runtime/support/hotspot_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "runtime/support/command_line.h"
#include "runtime/support/hotspot_flags.h"
#include "runtime/support/option_table.h"
#include "runtime/support/text.h"

namespace shunt {
namespace {

// A pattern that ends in '*' stands for every option that starts so; in a replacement, '*' is the rest of that option.
struct Rule {
  std::string_view pattern;
  std::string_view text;
};

constexpr auto kSynonyms = std::to_array<Rule>({
    {"-XX:MaxHeapSize=*", "-Xmx*"},
    {"-XX:InitialHeapSize=*", "-Xms*"},
    {"-Xmaxjitcodesize*", "-XX:ReservedCodeCacheSize=*"},
    {"-Xrs", "-XX:+ReduceSignalUsage"},
    {"-XX:-UseCompiler", "-Xint"},
    {"-Xfuture", "-Xverify:all"},
    {"-XX:+PrintGCDetails", "-XX:+PrintGC"},
    {"-Xloggc:*", "-Xlog:gc:file=\"*\""},
    {"-verbose:gc", "-Xlog:gc"},
    {"-verbose:class", "-Xlog:class+load"},
    {"-verbose", "-Xlog:class+load"},
});

constexpr auto kFractions = std::to_array<Rule>({
    {"-XX:MaxRAMFraction=*", "-XX:MaxRAMPercentage=*"},
    {"-XX:DefaultMaxRAMFraction=*", "-XX:MaxRAMPercentage=*"},
    {"-XX:MinRAMFraction=*", "-XX:MinRAMPercentage=*"},
    {"-XX:InitialRAMFraction=*", "-XX:InitialRAMPercentage=*"},
});

constexpr auto kRefusals = std::to_array<Rule>({
    {"-agentlib:jdwp*", "JDWP debuggers"},
    {"-Xrunjdwp*", "JDWP debuggers"},
    {"-agentlib:*", "native JVMTI agents"},
    {"-agentpath:*", "native JVMTI agents"},
    {"-Xrun*", "native JVMTI agents"},
    {"-XX:StartFlightRecording*", "the Flight Recorder (JFR)"},
    {"-XX:FlightRecorderOptions*", "the Flight Recorder (JFR)"},
    {"-XX:+FlightRecorder", "the Flight Recorder (JFR)"},
    {"-XX:+StartAttachListener", "the attach mechanism"},
    {"-XX:+EnableJVMCI*", "JVMCI compilers"},
    {"-XX:+UseJVMCICompiler", "JVMCI compilers"},
    {"-Xbootclasspath:*", "replacing the boot class path; use --patch-module"},
    {"-Xbootclasspath/p:*", "replacing the boot class path; use --patch-module"},
});

enum class Effect : uint8_t { Tuning, Compilation, Unsupported };

struct Group {
  Effect effect;
  std::string_view title;
  std::string_view flags;
  std::string_view patterns;  // of the options that PrintFlagsFinal does not list
};

constexpr auto kGroups = std::to_array<Group>({
    {Effect::Tuning, "Ignored, since programs give the same results", kTuningFlags,
     "-Xmn* -Xminf* -Xmaxf* -Xdebug -Xnoagent -Xoss* -Xsqnopause -Xoptimize -Xusealtsigs -Xprof "
     "--illegal-access=* -XX:+CreateMinidumpOnCrash -XX:-CreateMinidumpOnCrash -XX:SuspendRetry* "
     "-XX:+AssertOnSuspendWaitFailure"},
    {Effect::Compilation, "Ignored with a note, since they change compilation or dispatch on HotSpot", kCompilerFlags,
     ""},
    {Effect::Unsupported, "Ignored with a note, since they are not supported", kUnsupportedFlags,
     "-Xcheck:jni -verbose:jni -verbose:module -Xinternalversion"},
});

// Shunt's options that are not rows of its table.
constexpr std::string_view kOtherOptions =
    "-Xint -Xcomp -Xmixed -Xbatch -Xmx -Xms -Xss -Xlog -Xshare -Xverify -Xbootclasspath/a -javaagent -verbose "
    "-enableassertions -disableassertions --enable-preview --module-path --add-modules --add-exports --add-opens "
    "--add-reads --patch-module -classpath -version -XX:CompileCommand -XX:MaxDirectMemorySize -XX:MaxRAM "
    "-XX:MaxMetaspaceSize -XX:ReservedCodeCacheSize -XX:MaxHeapSize -XX:InitialHeapSize -XX:ThreadStackSize "
    "-XX:VMOptionsFile -XX:Flags -XX:+HeapDumpOnOutOfMemoryError -XX:+IgnoreUnrecognizedVMOptions";

// What '*' stands for, if the pattern matches.
std::optional<std::string_view> match(std::string_view pattern, std::string_view argument) {
  if (!pattern.ends_with('*')) {
    return argument == pattern ? std::optional<std::string_view>("") : std::nullopt;
  }
  pattern.remove_suffix(1);
  return removePrefix(argument, pattern) ? std::optional(argument) : std::nullopt;
}

// Of "+Name", "Name=" or "Name=value".
std::string_view flagName(std::string_view setting) {
  setting.remove_prefix(setting.starts_with('+') || setting.starts_with('-') ? 1 : 0);
  return setting.substr(0, setting.find('='));
}

std::string percentageOf(std::string_view argument, std::string_view fraction) {
  const uint64_t divisor = parseScaled(fraction).value_or(0);
  if (divisor == 0) {
    throw CommandLineError(fmt::format("Invalid option {}: expected a whole number above 0", argument));
  }
  return fmt::format("{}", 100.0 / static_cast<double>(divisor));
}

std::string stackSizeOption(std::string_view argument, std::string_view text) {
  const std::optional<uint64_t> kibibytes = parseScaled(text);
  if (!kibibytes) {
    throw CommandLineError(fmt::format("Invalid option {}: expected a number of KiB", argument));
  }
  return fmt::format("-Xss{}k", *kibibytes);
}

std::string noteOn(std::string_view argument, Effect effect) {
  if (effect == Effect::Compilation) {
    return fmt::format("ignoring {}, which changes compilation or dispatch on HotSpot", argument);
  }
  return effect == Effect::Unsupported ? noteOnUnsupported(argument) : "";
}

std::optional<std::string> ignoreFlag(std::string_view argument, const Group& group) {
  std::string_view setting = argument;
  if (!removePrefix(setting, "-XX:")) {
    return std::nullopt;
  }
  const std::string_view name = flagName(setting);
  const std::vector<std::string_view> flags = splitWords(group.flags);
  const auto flag = std::ranges::find(flags, name, flagName);
  if (flag == flags.end()) {
    return std::nullopt;
  }
  const bool hasSign = !setting.starts_with(name);
  const bool hasValue = setting.find('=') != std::string_view::npos;
  if (flag->ends_with('=') && (hasSign || !hasValue)) {
    throw CommandLineError(fmt::format("Invalid option {}: expected -XX:{}=VALUE", argument, name));
  }
  if (!flag->ends_with('=') && (!hasSign || hasValue)) {
    throw CommandLineError(fmt::format("Invalid option {0}: expected -XX:+{1} or -XX:-{1}", argument, name));
  }
  const bool isDefault = hasSign && setting == *flag;
  return isDefault ? "" : noteOn(argument, group.effect);
}

std::string spellingOf(std::string_view flag) {
  return fmt::format("-XX:{}{}", flag.ends_with('=') ? "" : "+", flagName(flag));
}

std::vector<std::string> knownOptions() {
  const std::vector<std::string_view> others = splitWords(kOtherOptions);
  std::vector<std::string> known(others.begin(), others.end());
  for (const OptionValue& option : optionValues(Options())) {
    known.push_back(fmt::format("-XX:{}{}", std::holds_alternative<bool>(option.value) ? "+" : "", option.name));
  }
  for (const Group& group : kGroups) {
    std::ranges::transform(splitWords(group.flags), std::back_inserter(known), spellingOf);
  }
  return known;
}

// Without its dashes, "XX", sign and value, in lower case.
std::string bareName(std::string_view option) {
  const std::string name = toLowerCase(option.substr(std::min(option.find_first_not_of('-'), option.size())));
  std::string_view rest = name;
  if (removePrefix(rest, "xx:") || removePrefix(rest, "xx") || removePrefix(rest, "x:")) {
    return std::string(flagName(rest));
  }
  return std::string(rest.substr(0, rest.find_first_of("=:0123456789")));
}

}  // namespace

std::optional<std::string> synonymOf(std::string_view argument) {
  for (const auto [pattern, replacement] : kSynonyms) {
    if (const auto rest = match(pattern, argument)) {
      return replaceAll(replacement, "*", *rest);
    }
  }
  for (const auto [pattern, replacement] : kFractions) {
    if (const auto fraction = match(pattern, argument)) {
      return replaceAll(replacement, "*", percentageOf(argument, *fraction));
    }
  }
  if (const auto kibibytes = match("-XX:ThreadStackSize=*", argument)) {
    return stackSizeOption(argument, *kibibytes);
  }
  return std::nullopt;
}

std::optional<std::string> ignoreHotSpotOption(std::string_view argument) {
  for (const auto [pattern, service] : kRefusals) {
    if (match(pattern, argument)) {
      throw CommandLineError(fmt::format("{}: Shunt does not support {}", argument, service));
    }
  }
  for (const Group& group : kGroups) {
    if (std::optional<std::string> note = ignoreFlag(argument, group)) {
      return note;
    }
    const auto matches = [&](std::string_view pattern) { return match(pattern, argument).has_value(); };
    if (std::ranges::any_of(splitWords(group.patterns), matches)) {
      return noteOn(argument, group.effect);
    }
  }
  return std::nullopt;
}

std::string noteOnUnsupported(std::string_view argument) {
  return fmt::format("ignoring {}, which is not supported", argument);
}

std::string describeIgnoredOptions() {
  std::string listing;
  for (const Group& group : kGroups) {
    listing += fmt::format("{}:\n", group.title);
    for (const std::string_view pattern : splitWords(group.patterns)) {
      listing += fmt::format("  {}\n", pattern);
    }
    for (const std::string_view flag : splitWords(group.flags)) {
      listing += fmt::format("  -XX:{}\n", flagName(flag));
    }
  }
  return listing;
}

std::optional<std::string> nearestOption(std::string_view argument) {
  constexpr size_t kLongestName = 64;
  constexpr size_t kLettersPerMistake = 4;
  const std::string name = bareName(argument).substr(0, kLongestName);
  std::optional<std::string> nearest;
  size_t least = (name.size() / kLettersPerMistake) + 2;
  for (const std::string& known : knownOptions()) {
    if (const size_t distance = editDistance(name, bareName(known)); distance < least) {
      least = distance;
      nearest = known;
    }
  }
  return nearest;
}

}  // namespace shunt
