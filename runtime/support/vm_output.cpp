#include "runtime/support/vm_output.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <stdexcept>
#include <vector>

#include "runtime/support/text.h"

namespace shunt {
namespace {

struct Log {
  LogRequest request;
  FILE* stream;
};

std::vector<Log> logs;

// NOLINTNEXTLINE(cert-dcl50-cpp): the hook takes a va_list
void printWithHook(FILE* stream, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  hostHooks.vfprintf(stream, format, arguments);
  va_end(arguments);
}

std::string startTime() {
  const time_t now = std::time(nullptr);
  tm local{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%F_%H-%M-%S", localtime_r(&now, &local));
  return text.data();
}

FILE* openOutput(const std::string& output) {
  if (output == "stdout" || output == "stderr") {
    return output == "stdout" ? stdout : stderr;
  }
  const std::string path = withProcessId(replaceAll(output, "%t", startTime()));
  FILE* file = std::fopen(path.c_str(), "we");
  if (file == nullptr) {
    throw std::runtime_error(fmt::format("Cannot write the log {}: {}", path, std::strerror(errno)));
  }
  return file;
}

}  // namespace

int printFormatted(FILE* stream, const char* format, va_list arguments) {
  return hostHooks.vfprintf != nullptr ? hostHooks.vfprintf(stream, format, arguments)
                                       : std::vfprintf(stream, format, arguments);
}

void printText(FILE* stream, std::string_view text) {
  if (text.empty()) {
    return;
  }
  if (hostHooks.vfprintf != nullptr && (stream == stdout || stream == stderr)) {
    printWithHook(stream, "%.*s", static_cast<int>(text.size()), text.data());
    return;
  }
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

void exitProcess(int32_t status) {
  if (hostHooks.exit != nullptr) {
    hostHooks.exit(status);
  }
  std::exit(status);
}

std::string withProcessId(std::string_view text) {
  std::string expanded;
  while (!text.empty()) {
    if (removePrefix(text, "%p")) {
      expanded += std::to_string(getpid());
    } else {
      expanded += text.front();
      text.remove_prefix(text.starts_with("%%") ? 2 : 1);
    }
  }
  return expanded;
}

void openLog(const LogRequest& request) {
  const auto sharesOutput = [&](const Log& log) { return log.request.output == request.output; };
  if (std::ranges::find(logs, request, &Log::request) == logs.end()) {
    const auto open = std::ranges::find_if(logs, sharesOutput);
    logs.push_back({.request = request, .stream = open != logs.end() ? open->stream : openOutput(request.output)});
  }
}

void writeLog(LogTopic topic, std::string_view line) {
  bool hasOutput = false;
  for (const Log& log : logs) {
    if (log.request.topic == topic) {
      printText(log.stream, line);
      hasOutput = true;
    }
  }
  if (!hasOutput) {
    printText(stdout, line);
  }
}

}  // namespace shunt
