#include "runtime/sitelog/log_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "runtime/support/options.h"
#include "runtime/support/vm_output.h"

namespace shunt::sitelog {
namespace {

std::string describeFailure(const std::string& path, std::string_view cause) {
  return fmt::format("Cannot write the site log {}: {}", path, cause);
}

// A file is emptied only once it is this process's, since a child JVM may inherit the option.
std::FILE* claim(const std::string& path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, DEFFILEMODE);
  struct stat status{};
  if (descriptor < 0 || fstat(descriptor, &status) != 0) {
    throw std::runtime_error(describeFailure(path, std::strerror(errno)));
  }
  const bool isFile = S_ISREG(status.st_mode);
  if (isFile && flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw std::runtime_error(describeFailure(path, "another VM is writing it. With %p in the name, each has its own."));
  }
  std::FILE* stream = isFile && ftruncate(descriptor, 0) != 0 ? nullptr : fdopen(descriptor, "w");
  if (stream == nullptr) {
    throw std::runtime_error(describeFailure(path, std::strerror(errno)));
  }
  return stream;
}

}  // namespace

const char* nameOf(CodeTier tier) {
  constexpr std::array kNames{"interpreter", "baseline", "optimized", "vm"};
  return kNames[static_cast<size_t>(tier)];
}

LogFile::LogFile() : path_(withProcessId(options.siteLog)), stream_(claim(path_)) {}

uint64_t LogFile::time() const {
  return std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - start_).count();
}

JsonObject LogFile::event(const char* name, CodeTier tier) const {
  return eventLine(name).add("time", time()).add("tier", nameOf(tier));
}

void LogFile::write(const JsonObject& line) {
  if (!isClosed() && (std::fputs(line.text.c_str(), stream_) == EOF || std::fputc('\n', stream_) == EOF)) {
    giveUp();
  }
}

void LogFile::flush() {
  if (!isClosed() && std::fflush(stream_) == EOF) {
    giveUp();
  }
}

void LogFile::close() {
  flush();
  if (!isClosed()) {
    std::fclose(std::exchange(stream_, nullptr));
  }
}

void LogFile::giveUp() {
  printText(stderr, fmt::format("Shunt: warning: {}\n", describeFailure(path_, std::strerror(errno))));
  std::fclose(std::exchange(stream_, nullptr));
}

}  // namespace shunt::sitelog
