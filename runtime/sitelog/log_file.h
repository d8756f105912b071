#pragma once

#include <chrono>
#include <cstdio>

#include "runtime/sitelog/json_line.h"
#include "runtime/sitelog/site_log.h"

namespace shunt::sitelog {

const char* nameOf(CodeTier tier);

// The file that -XX:SiteLog names, and its clock.
class LogFile {
 public:
  // Throws std::runtime_error.
  LogFile();

  // In microseconds.
  uint64_t time() const;
  // A line with the time and the tier.
  JsonObject event(const char* name, CodeTier tier) const;

  // Once the file is closed, these do nothing. A failure closes it with a warning, and the program runs on.
  void write(const JsonObject& line);
  void flush();
  void close();
  bool isClosed() const { return stream_ == nullptr; }

 private:
  void giveUp();

  std::string path_;
  std::FILE* stream_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace shunt::sitelog
