#include "runtime/support/command_line.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "runtime/support/address_map.h"
#include "runtime/support/hotspot_options.h"
#include "runtime/support/log_option.h"
#include "runtime/support/option_table.h"
#include "runtime/support/text.h"

namespace shunt {
namespace {

struct SizeLimits {
  const char* what;
  size_t least;
  size_t greatest;
};

// The heap knows how large it can be, and says so itself.
constexpr size_t kAnySize = std::numeric_limits<int64_t>::max();
constexpr SizeLimits kMaxHeapLimits{.what = "maximum heap size", .least = 2 * kMiB, .greatest = kAnySize};
constexpr SizeLimits kInitialHeapLimits{.what = "initial heap size", .least = 0, .greatest = kAnySize};
constexpr SizeLimits kStackLimits{.what = "thread stack size", .least = 136 * kKiB, .greatest = kGiB};
constexpr SizeLimits kDirectMemoryLimits{.what = "direct memory size", .least = 0, .greatest = kAnySize};
constexpr SizeLimits kMachineMemoryLimits{.what = "size of memory", .least = 0, .greatest = kAnySize};
constexpr SizeLimits kMetaspaceLimits{.what = "metaspace size", .least = 0, .greatest = kAnySize};
constexpr SizeLimits kCodeCacheLimits{.what = "code cache size", .least = 64 * kKiB, .greatest = kAnySize};

// The class library reads these as properties. One that ends in '.' may repeat, and is numbered from 0.
struct ModuleOption {
  std::string_view prefix;
  std::string_view property;
};

constexpr std::array<ModuleOption, 9> kModuleOptions{{
    {.prefix = "--module-path=", .property = "jdk.module.path"},
    {.prefix = "--upgrade-module-path=", .property = "jdk.module.upgrade.path"},
    {.prefix = "--limit-modules=", .property = "jdk.module.limitmods"},
    {.prefix = "--add-modules=", .property = "jdk.module.addmods."},
    {.prefix = "--add-reads=", .property = "jdk.module.addreads."},
    {.prefix = "--add-exports=", .property = "jdk.module.addexports."},
    {.prefix = "--add-opens=", .property = "jdk.module.addopens."},
    {.prefix = "--patch-module=", .property = "jdk.module.patch."},
    {.prefix = "--enable-native-access=", .property = "jdk.module.enable.native.access."},
}};

constexpr std::string_view kIgnoreUnrecognized = "-XX:+IgnoreUnrecognizedVMOptions";

size_t parseSize(std::string_view argument, std::string_view text, const SizeLimits& limits) {
  const std::optional<uint64_t> bytes = parseScaled(text);
  if (!bytes) {
    throw CommandLineError(fmt::format("Invalid {}: {}", limits.what, argument));
  }
  if (*bytes > limits.greatest) {
    throw CommandLineError(
        fmt::format("Invalid {}: {} (the limit is {}m)", limits.what, argument, limits.greatest / kMiB));
  }
  if (*bytes < limits.least) {
    throw CommandLineError(
        fmt::format("Invalid {}: {} (specify at least {}k)", limits.what, argument, limits.least / kKiB));
  }
  return *bytes;
}

bool isAddedByLauncher(std::string_view argument) {
  return argument.starts_with("-Djava.class.path=") || argument.starts_with("-Dsun.java.command=") ||
         argument.starts_with("-Dsun.java.launcher");
}

class CommandLineParser {
 public:
  // Returns false if the argument is not an option of this VM.
  bool accept(std::string_view argument) {
    if (const std::optional<std::string> synonym = synonymOf(argument)) {
      return accept(*synonym);
    }
    return acceptProperty(argument) || acceptMode(argument) || acceptSize(argument) || acceptAssertions(argument) ||
           acceptModuleOption(argument) || acceptBootClassPath(argument) || acceptCompileCommand(argument) ||
           acceptAgent(argument) || acceptLog(argument) || acceptTableOption(argument) || acceptIgnored(argument);
  }

  CommandLine finish() && {
    Options& values = line_.options;
    applyDispatchPreset(values);
    values.backgroundCompilation = mode_ != Mode::Compiled;
    // Presets come first, wherever they were on the command line.
    for (const std::string_view setting : tableSettings_) {
      applyOption(values, setting);
    }
    values.verboseGC |= isLogged(LogTopic::Collections);
    values.verboseClass = isLogged(LogTopic::ClassLoading);
    if (mode_ == Mode::Interpreted) {
      values.tieredStopAtLevel = 0;
    }
    values.compileEverything = mode_ == Mode::Compiled && values.tieredStopAtLevel > 0;
    if (values.maxHeapSize != 0 && values.initialHeapSize > values.maxHeapSize) {
      throw CommandLineError("The initial heap size (-Xms) is larger than the maximum heap size (-Xmx)");
    }
    return std::move(line_);
  }

 private:
  enum class Mode : uint8_t { Mixed, Interpreted, Compiled };

  bool isLogged(LogTopic topic) const { return std::ranges::count(line_.logs, topic, &LogRequest::topic) != 0; }

  void setProperty(std::string_view key, std::string_view value) {
    const auto [position, isNew] = propertyPositions_.try_emplace(std::string(key), line_.properties.size());
    if (isNew) {
      line_.properties.push_back({.key = std::string(key), .value = {}});
    }
    line_.properties[position->second].value = value;
  }

  bool acceptProperty(std::string_view argument) {
    if (!removePrefix(argument, "-D")) {
      return false;
    }
    const std::string_view key = argument.substr(0, argument.find('='));
    setProperty(key, argument.substr(std::min(key.size() + 1, argument.size())));
    if (key.starts_with("com.sun.management") && !std::exchange(line_.startsJmxServer, true)) {
      acceptModuleOption("--add-modules=jdk.management.agent");
    }
    if (argument == "java.compiler=NONE" || argument == "java.compiler=") {
      mode_ = Mode::Interpreted;
    }
    return true;
  }

  bool acceptMode(std::string_view argument) {
    if (argument == "-Xint") {
      mode_ = Mode::Interpreted;
    } else if (argument == "-Xcomp") {
      mode_ = Mode::Compiled;
    } else if (argument == "-Xmixed") {
      mode_ = Mode::Mixed;
    } else if (argument == "-Xnoclassgc") {
      tableSettings_.emplace_back("-ClassUnloading");
    } else if (argument == "-Xbatch") {
      tableSettings_.emplace_back("-BackgroundCompilation");
    } else if (argument == "-Xverify:all" || argument == "-Xverify") {
      tableSettings_.insert(tableSettings_.end(), {"+BytecodeVerificationLocal", "+BytecodeVerificationRemote"});
    } else if (argument == "-Xverify:remote") {
      tableSettings_.insert(tableSettings_.end(), {"-BytecodeVerificationLocal", "+BytecodeVerificationRemote"});
    } else if (argument == "-Xverify:none" || argument == "-noverify") {
      tableSettings_.insert(tableSettings_.end(), {"-BytecodeVerificationLocal", "-BytecodeVerificationRemote"});
    } else if (argument == "-XX:+PrintGC") {
      line_.options.verboseGC = true;
    } else if (argument == "-XX:+HeapDumpOnOutOfMemoryError" || argument == "-XX:-HeapDumpOnOutOfMemoryError") {
      line_.options.asksForHeapDump = argument.starts_with("-XX:+");
    } else if (argument == "--enable-preview") {
      line_.options.enablePreview = true;
    } else {
      return acceptSharing(argument);
    }
    return true;
  }

  bool acceptSharing(std::string_view argument) {
    // In the order of Sharing.
    constexpr auto kSpellings =
        std::to_array<std::string_view>({"-Xshare:off", "-Xshare:auto", "-Xshare:on", "-Xshare:dump"});
    const auto* found = std::ranges::find(kSpellings, argument);
    if (found != kSpellings.end()) {
      line_.options.sharing = static_cast<Sharing>(found - kSpellings.begin());
    }
    return found != kSpellings.end();
  }

  bool acceptSize(std::string_view argument) {
    std::string_view size = argument;
    if (removePrefix(size, "-Xmx")) {
      line_.options.maxHeapSize = parseSize(argument, size, kMaxHeapLimits);
    } else if (removePrefix(size, "-Xms")) {
      line_.options.initialHeapSize = parseSize(argument, size, kInitialHeapLimits);
    } else if (argument == "-Xss0" || argument == "-Xss0k") {
      line_.options.stackSize = Options().stackSize;
    } else if (removePrefix(size, "-XX:MaxRAM=")) {
      line_.options.machineMemory = parseSize(argument, size, kMachineMemoryLimits);
    } else if (removePrefix(size, "-XX:MaxMetaspaceSize=")) {
      line_.options.maxMetaspaceSize = parseSize(argument, size, kMetaspaceLimits);
    } else if (removePrefix(size, "-XX:ReservedCodeCacheSize=")) {
      const size_t bytes = std::min(parseSize(argument, size, kCodeCacheLimits), kCompiledCodeRange.size);
      tableSettings_.push_back(fmt::format("CodeCacheKiB={}", bytes / kKiB));
    } else if (removePrefix(size, "-Xss")) {
      line_.options.stackSize = parseSize(argument, size, kStackLimits);
    } else if (removePrefix(size, "-XX:MaxDirectMemorySize=")) {
      setProperty("sun.nio.MaxDirectMemorySize", std::to_string(parseSize(argument, size, kDirectMemoryLimits)));
    } else {
      return false;
    }
    return true;
  }

  bool acceptAssertions(std::string_view argument) {
    AssertionSwitches& assertions = line_.assertions;
    const bool enabled = argument.starts_with("-e");
    if (argument == "-esa" || argument == "-enablesystemassertions" || argument == "-dsa" ||
        argument == "-disablesystemassertions") {
      assertions.systemDefault = enabled;
      return true;
    }
    const std::string_view option = argument.substr(0, argument.find(':'));
    if (option != "-ea" && option != "-enableassertions" && option != "-da" && option != "-disableassertions") {
      return false;
    }
    constexpr std::string_view kPackageSuffix = "...";
    std::string_view name = argument.substr(std::min(option.size() + 1, argument.size()));
    if (name.empty()) {
      assertions.userDefault = enabled;
    } else if (name.ends_with(kPackageSuffix)) {
      name.remove_suffix(kPackageSuffix.size());
      assertions.packages.push_back({.name = std::string(name), .enabled = enabled});
    } else {
      assertions.classes.push_back({.name = std::string(name), .enabled = enabled});
    }
    return true;
  }

  bool acceptModuleOption(std::string_view argument) {
    for (size_t i = 0; i < kModuleOptions.size(); i++) {
      const auto [prefix, property] = kModuleOptions[i];
      if (removePrefix(argument, prefix)) {
        if (prefix == "--patch-module=") {
          addModulePatch(argument);
        }
        const std::string number = property.ends_with('.') ? std::to_string(moduleOptionCounts_[i]++) : "";
        setProperty(std::string(property) + number, argument);
        return true;
      }
    }
    return false;
  }

  void addModulePatch(std::string_view patch) {
    const size_t equals = patch.find('=');
    if (equals == 0 || equals == std::string_view::npos) {
      throw CommandLineError(fmt::format("Invalid option --patch-module={}: expected MODULE=PATHS", patch));
    }
    line_.modulePatches.push_back(
        {.module = std::string(patch.substr(0, equals)), .paths = std::string(patch.substr(equals + 1))});
  }

  bool acceptBootClassPath(std::string_view argument) {
    if (!removePrefix(argument, "-Xbootclasspath/a:")) {
      return false;
    }
    std::string& paths = line_.bootClassPathAppend;
    paths.append(paths.empty() ? "" : ":").append(argument);
    setProperty("jdk.boot.class.path.append", paths);
    return true;
  }

  bool acceptCompileCommand(std::string_view argument) {
    if (!removePrefix(argument, "-XX:CompileCommand=")) {
      return false;
    }
    line_.compileCommands.emplace_back(argument);
    return true;
  }

  bool acceptAgent(std::string_view argument) {
    if (!removePrefix(argument, "-javaagent:")) {
      return false;
    }
    const std::string_view jar = argument.substr(0, argument.find('='));
    if (jar.empty()) {
      throw CommandLineError("Invalid option -javaagent: expected -javaagent:JAR[=ARGUMENT]");
    }
    line_.agents.push_back({.jar = std::string(jar), .argument = std::nullopt});
    if (jar.size() < argument.size()) {
      line_.agents.back().argument = argument.substr(jar.size() + 1);
    }
    return acceptModuleOption("--add-modules=java.instrument");
  }

  bool acceptTableOption(std::string_view argument) {
    if (!removePrefix(argument, "-XX:") || !applyOption(line_.options, argument)) {
      return false;
    }
    tableSettings_.emplace_back(argument);
    return true;
  }

  bool acceptLog(std::string_view argument) {
    if (argument != "-Xlog" && !argument.starts_with("-Xlog:")) {
      return false;
    }
    applyLogOption(line_, argument);
    return true;
  }

  bool acceptIgnored(std::string_view argument) {
    const std::optional<std::string> note = ignoreHotSpotOption(argument);
    if (note && !note->empty()) {
      line_.notes.push_back(*note);
    }
    return note || argument == kIgnoreUnrecognized || argument == "-XX:-IgnoreUnrecognizedVMOptions";
  }

  CommandLine line_;
  Mode mode_ = Mode::Mixed;
  std::vector<std::string> tableSettings_;
  std::unordered_map<std::string, size_t> propertyPositions_;
  std::array<size_t, kModuleOptions.size()> moduleOptionCounts_{};
};

}  // namespace

CommandLine parseCommandLine(std::span<const std::string> arguments, bool ignoreUnrecognized) {
  ignoreUnrecognized |= std::ranges::find(arguments, kIgnoreUnrecognized) != arguments.end();
  CommandLineParser parser;
  for (const std::string& argument : arguments) {
    const bool mayIgnore = ignoreUnrecognized && (argument.starts_with("-X") || argument.starts_with('_'));
    if (!parser.accept(argument) && !mayIgnore) {
      const std::optional<std::string> nearest = nearestOption(argument);
      throw CommandLineError("Unrecognized option: " + argument + (nearest ? "\nDid you mean " + *nearest + "?" : ""));
    }
  }
  CommandLine line = std::move(parser).finish();
  std::ranges::remove_copy_if(arguments, std::back_inserter(line.inputArguments), isAddedByLauncher);
  return line;
}

}  // namespace shunt
