#pragma once

#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "runtime/support/options.h"
#include "runtime/support/vm_output.h"

namespace shunt {

struct SystemProperty {
  std::string key;
  std::string value;

  bool operator==(const SystemProperty&) const = default;
};

// -ea:NAME or -da:NAME. The name has dots; a package's has lost its "...", and the unnamed package's is empty.
struct AssertionSwitch {
  std::string name;
  bool enabled;

  bool operator==(const AssertionSwitch&) const = default;
};

// The lists are in command-line order. For the same name, the last switch wins.
struct AssertionSwitches {
  bool userDefault = false;    // -ea
  bool systemDefault = false;  // -esa
  std::vector<AssertionSwitch> classes;
  std::vector<AssertionSwitch> packages;
};

struct ModulePatch {
  std::string module;
  std::string paths;
};

// -javaagent:JAR[=ARGUMENT]
struct AgentOption {
  std::string jar;
  std::optional<std::string> argument;
};

struct CommandLine {
  Options options;
  // -D, and the options that the class library reads as properties. Each key occurs once, with its last value.
  std::vector<SystemProperty> properties;
  AssertionSwitches assertions;
  std::string bootClassPathAppend;  // -Xbootclasspath/a, joined with ':'
  std::vector<ModulePatch> modulePatches;
  std::vector<std::string> compileCommands;
  std::vector<AgentOption> agents;
  bool startsJmxServer = false;  // -Dcom.sun.management...
  std::vector<LogRequest> logs;
  std::vector<std::string> notes;  // for the user, about options that are ignored
  // For RuntimeMXBean.getInputArguments: every option but those the launcher adds.
  std::vector<std::string> inputArguments;
};

// The message names the option and what is wrong with it.
class CommandLineError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Parses the options that JNI_CreateJavaVM receives. `ignoreUnrecognized` is JNI's: it skips unknown options that start
// with "-X" or "_". Throws CommandLineError.
CommandLine parseCommandLine(std::span<const std::string> arguments, bool ignoreUnrecognized = false);

// The arguments between those of JAVA_TOOL_OPTIONS and _JAVA_OPTIONS, and with the contents of -XX:VMOptionsFile and
// -XX:Flags in place of those options. Says on standard error which variables it picked up. Throws CommandLineError.
std::vector<std::string> withToolOptions(std::span<const std::string> arguments);

// What -XX:+PrintFlagsFinal prints: a line for each -XX: option, with its value and help.
std::string describeOptions(const Options& values);
// What -XX:+PrintCommandLineFlags prints: one line with the -XX: options that do not have their default.
std::string describeChangedOptions(const Options& values);

}  // namespace shunt
