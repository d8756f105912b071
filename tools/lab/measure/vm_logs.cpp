#include "tools/lab/measure/vm_logs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <iterator>
#include <map>
#include <sstream>
#include <stdexcept>

#include "tools/lab/common/text.h"

namespace shunt::lab::measure {
namespace {

constexpr double kMillisPerSecond = 1e3;
constexpr double kMicrosPerMilli = 1e3;
constexpr double kNanosPerMilli = 1e6;

// HotSpot's performance data, the file that jstat reads. Its numbers are in the machine's byte order.
struct PerfDataHeader {
  uint32_t magic;
  uint32_t orderAndVersion;
  int32_t usedBytes;
  int32_t overflowBytes;
  int64_t modificationTime;
  int32_t firstEntry;
  int32_t entryCount;
};

struct PerfDataEntry {
  int32_t length;
  int32_t nameOffset;
  int32_t vectorLength;
  char type;
  uint8_t flags;
  uint8_t units;
  uint8_t variability;
  int32_t dataOffset;
};

template <typename Value>
Value readAt(std::string_view bytes, size_t offset) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof(Value)) {
    throw std::runtime_error("left performance data that is cut short");
  }
  Value value;
  std::memcpy(&value, bytes.data() + offset, sizeof(value));
  return value;
}

std::map<std::string_view, double> readLongs(std::string_view perfData) {
  std::map<std::string_view, double> longs;
  const auto header = readAt<PerfDataHeader>(perfData, 0);
  size_t offset = header.firstEntry;
  for (int32_t i = 0; i < header.entryCount; i++) {
    const auto entry = readAt<PerfDataEntry>(perfData, offset);
    if (entry.type == 'J') {
      const std::string_view name = perfData.substr(offset + entry.nameOffset);
      longs[name.substr(0, name.find('\0'))] = readAt<int64_t>(perfData, offset + entry.dataOffset);
    }
    offset += entry.length;
  }
  return longs;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// A line of a tier log, whose second word or later names a method.
struct LogLine {
  Words words;
  Words::const_iterator method;
  std::string_view text;
};

// "compiled p.C::m (31 bytes) loop at 7 optimized"
std::string shuntKind(const LogLine& line) {
  const bool isOptimized = contains(line.text.substr(line.text.rfind("bytes)") + 1), " optimized");
  if (line.words[1] == "compiled") {
    return isOptimized ? "optimized" : "baseline";
  }
  return line.words[1] == "retired" && isOptimized ? "discarded" : "";
}

// "17 % 4 p.C::m @ 4 (32 bytes) made not entrant", where 4 is C2's level, and 0 a native method's wrapper.
std::string hotSpotKind(const LogLine& line) {
  const std::string& level = *std::prev(line.method);
  if (line.text.ends_with("bytes)") && level != "0") {
    return level == "4" ? "optimized" : "baseline";
  }
  return contains(line.text, "made not entrant") && level == "4" ? "discarded" : "";
}

}  // namespace

Words counterOptions(bool isHotSpot, const Path& file) {
  return {isHotSpot ? "-XX:PerfDataSaveFile=" + file.string() : "-XX:+PrintStatistics"};
}

std::optional<VmTimes> readHotSpotCounters(std::string_view perfData) {
  std::map<std::string_view, double> longs = readLongs(perfData);
  const double ticksPerMilli = longs["sun.os.hrt.frequency"] / kMillisPerSecond;
  if (ticksPerMilli == 0) {
    return std::nullopt;
  }
  VmTimes times{.compilerMillis = longs["java.ci.totalTime"] / ticksPerMilli};
  for (const auto& [name, ticks] : longs) {
    if (name.starts_with("sun.gc.collector.") && name.ends_with(".time")) {
      times.collectorMillis += ticks / ticksPerMilli;
    }
  }
  return times;
}

std::optional<VmTimes> takeShuntCounters(std::string& errors) {
  constexpr std::string_view kHeading = "Shunt statistics:\n";
  const size_t start = errors.rfind(kHeading);
  if (start == std::string::npos) {
    return std::nullopt;
  }
  std::istringstream lines(errors.substr(start + kHeading.size()));
  errors.erase(start);
  std::map<std::string, double> counts;
  double count = 0;
  for (std::string label; std::getline(lines >> count >> std::ws, label);) {
    counts[label] = count;
  }
  if (!counts.contains("microseconds compiling") || !counts.contains("microseconds collecting")) {
    return std::nullopt;
  }
  return VmTimes{.compilerMillis = counts["microseconds compiling"] / kMicrosPerMilli,
                 .collectorMillis = counts["microseconds collecting"] / kMicrosPerMilli};
}

std::string tierLogOption(bool isHotSpot, const Path& file) {
  return isHotSpot ? fmt::format("-Xlog:jit+compilation=debug:file=\"{}\":timenanos:filecount=0", file.string())
                   : "-XX:TierLog=" + file.string();
}

std::vector<TierChange> readTierLog(bool isHotSpot, std::string_view log, int64_t origin) {
  std::vector<TierChange> changes;
  for (const std::string_view text : splitLines(log)) {
    std::istringstream words{std::string(text)};
    LogLine line{.words = {std::istream_iterator<std::string>(words), {}}, .method = {}, .text = trim(text)};
    line.method = std::ranges::find_if(line.words, [](const std::string& word) { return contains(word, "::"); });
    if (!text.starts_with('[') || line.method == line.words.end() || line.method == line.words.begin()) {
      continue;
    }
    const int64_t nanos = std::stoll(line.words.front().substr(1)) - origin;
    const std::string kind = isHotSpot ? hotSpotKind(line) : shuntKind(line);
    if (nanos >= 0 && !kind.empty()) {
      changes.push_back({.time = static_cast<double>(nanos) / kNanosPerMilli, .kind = kind, .method = *line.method});
    }
  }
  return changes;
}

}  // namespace shunt::lab::measure
