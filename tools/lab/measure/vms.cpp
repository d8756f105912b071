#include "tools/lab/measure/vms.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <sched.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "tools/lab/common/installation.h"
#include "tools/lab/common/process.h"
#include "tools/lab/common/text.h"

namespace shunt::lab::measure {
namespace {

constexpr Seconds kTimeToStart(60);
constexpr int kLeastRelease = 17;

// From the first line like "name = value" or "name : value".
std::string valueIn(std::string_view text, std::string_view name, char separator) {
  for (const std::string_view line : splitLines(text)) {
    const size_t split = line.find(separator);
    if (split != std::string_view::npos && trim(line.substr(0, split)) == name) {
      return std::string(trim(line.substr(split + 1)));
    }
  }
  return "";
}

Vm probe(const Path& launcher) {
  const ProcessResult result =
      runProcess({launcher, "-XshowSettings:properties", "-version"}, {.timeout = kTimeToStart});
  const auto property = [&](std::string_view name) { return valueIn(result.errors, name, '='); };
  if (!result.succeeded()) {
    throw std::runtime_error(
        fmt::format("{} -version {}:\n{}", launcher.string(), result.describeEnding(), trim(result.errors)));
  }
  const std::string vmName = property("java.vm.name");
  return {.name = "Shunt",
          .launcher = launcher,
          .isHotSpot = vmName.starts_with("OpenJDK") || vmName.find("HotSpot") != std::string::npos,
          .release = static_cast<int>(std::strtol(property("java.specification.version").c_str(), nullptr, 10)),
          .version = fmt::format("{} {}, JDK {} ({})", vmName, property("java.vm.version"),
                                 property("java.runtime.version"), property("java.vendor"))};
}

Vm probeHotSpot(const Path& jdk, const std::vector<Vm>& others) {
  Vm vm = probe(is_directory(jdk) ? jdk / "bin/java" : jdk);
  if (!vm.isHotSpot || vm.release < kLeastRelease) {
    throw std::runtime_error(fmt::format("{} is not a HotSpot of Java {} or later", jdk.string(), kLeastRelease));
  }
  vm.name = fmt::format("HotSpot {}", vm.release);
  if (std::ranges::count(others, vm.name, &Vm::name) > 0) {
    vm.name += fmt::format(" #{}", others.size());
  }
  return vm;
}

// As a shell would need it.
std::string quoted(const std::string& word) {
  const bool isPlain = !word.empty() && word.find_first_of(" \t\n\"'\\$`&|;<>()*?[]{}#~!") == std::string::npos;
  return isPlain ? word : "'" + replaceAll(word, "'", "'\\''") + "'";
}

std::string ownCommandLine() {
  const std::string words = readFile("/proc/self/cmdline");
  std::string line = "shunt-lab";
  for (size_t end = words.find('\0'); end + 1 < words.size(); end = words.find('\0', end + 1)) {
    line += ' ' + quoted(std::string(&words[end + 1]));
  }
  return line;
}

std::string describeCpu() {
  const std::string info = readFile("/proc/cpuinfo");
  std::string model = valueIn(info, "model name", ':');
  // Linux has no names for ARM processors.
  if (model.empty()) {
    model =
        fmt::format("implementer {}, part {}", valueIn(info, "CPU implementer", ':'), valueIn(info, "CPU part", ':'));
  }
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof(allowed), &allowed);
  return fmt::format("{}, {} available", model, CPU_COUNT(&allowed));
}

std::string describeSystem() {
  utsname system{};
  uname(&system);
  return fmt::format("{} {} on {}", system.sysname, system.release, system.machine);
}

}  // namespace

std::string tierOption(const std::string& tier) {
  if (tier == "interpreter") {
    return "-Xint";
  }
  return tier == "baseline" ? "-XX:TieredStopAtLevel=1" : "-XX:TieredStopAtLevel=4";
}

void refuseTierOptions(const Words& options) {
  for (const std::string& option : options) {
    if (option == "-Xint" || option.starts_with("-XX:TieredStopAtLevel=") || option == "-XX:-TieredCompilation") {
      throw std::runtime_error(
          fmt::format("{} would override the tiers that are compared: choose them with --tier", option));
    }
  }
}

void VmChoice::declare(Options& options) {
  options.add("--hotspot", furtherJdks_, "A further HotSpot beside JDK 17's: its home, or its java").valueName("JDK");
  options.add("--no-hotspot", withoutHotSpot_, "Leave out JDK 17's HotSpot");
}

std::vector<Vm> VmChoice::find() const {
  std::vector<Vm> vms{probe(shuntLauncher())};
  for (const std::string& jdk : (withoutHotSpot_ ? Words{} : Words{stockJdk()}) + furtherJdks_) {
    vms.push_back(probeHotSpot(jdk, vms));
  }
  return vms;
}

std::vector<Fact> describeSetting(const std::vector<Vm>& vms) {
  std::vector<Fact> facts{{"Command", ownCommandLine()},
                          {"Date", fmt::format("{:%Y-%m-%d %H:%M} UTC", fmt::gmtime(std::time(nullptr)))},
                          {"CPU", describeCpu()},
                          {"System", describeSystem()},
                          {"shunt-lab", std::string(shuntVersion())}};
  for (const Vm& vm : vms) {
    facts.push_back({vm.name, vm.version});
  }
  for (const char* variable : {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"}) {
    if (const std::optional<std::string> value = environmentVariable(variable)) {
      facts.push_back({variable, *value});
    }
  }
  return facts;
}

}  // namespace shunt::lab::measure
