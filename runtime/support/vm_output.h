#pragma once

#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

// How the VM itself speaks and ends, which a program that embeds it may take over.
namespace shunt {

// Those of the invocation API. Each may be null.
struct HostHooks {
  int (*vfprintf)(FILE* stream, const char* format, va_list arguments) = nullptr;
  void (*exit)(int32_t status) = nullptr;
  void (*abort)() = nullptr;
};

inline HostHooks hostHooks;

int printFormatted(FILE* stream, const char* format, va_list arguments);
// At once and in one piece.
void printText(FILE* stream, std::string_view text);
[[noreturn]] void exitProcess(int32_t status);

// With the process id in place of each %p, and one percent sign in place of two.
std::string withProcessId(std::string_view text);

enum class LogTopic : uint8_t { Collections, ClassLoading };

// One part of an -Xlog option. The output is "stdout", "stderr" or the name of a file, in which %p stands for the
// process id and %t for the time.
struct LogRequest {
  LogTopic topic;
  std::string output;

  bool operator==(const LogRequest&) const = default;
};

// Throws std::runtime_error if the file cannot be made.
void openLog(const LogRequest& request);
// To each output of the topic, or to standard output if it has none.
void writeLog(LogTopic topic, std::string_view line);

}  // namespace shunt
