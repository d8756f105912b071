#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "tools/lab/common/words.h"

namespace shunt::lab {

using Seconds = std::chrono::duration<double>;

constexpr int kSignalStatusBase = 128;

struct ProcessOptions {
  std::optional<Seconds> timeout{};
  Words environment{};  // NAME=VALUE, each in place of our own NAME
  std::string input = "/dev/null";
  // The child shares our standard streams and process group, so nothing is captured, and `input` is not used.
  bool sharesTerminal = false;
};

enum class Ending : uint8_t { Exited, Signalled, TimedOut, TooMuchOutput };

struct ProcessResult {
  Ending ending = Ending::Exited;
  int status = 0;  // as a shell reports it: 128 plus the signal for a crash, and 124 for a run that took too long
  std::string output;
  std::string errors;
  std::chrono::steady_clock::time_point start;
  Seconds elapsed{};
  Seconds cpuTime{};
  // The kernel starts a child's peak at its parent's, so one below ours is not known.
  std::optional<int64_t> peakResidentBytes;

  bool succeeded() const { return status == 0; }

  // Completes "The program ...", for example with "exited with status 1".
  std::string describeEnding() const;
};

// The value of one of our own environment variables.
std::optional<std::string> environmentVariable(const char* name);

// Runs a program, found on the PATH unless it has a slash, to its end. Then it kills what is left of its process group.
// Throws std::system_error if the program cannot be started.
ProcessResult runProcess(const Words& command, const ProcessOptions& options = {});

// Not a std::exception, so that it passes the handlers of ordinary failures.
struct Interrupted {
  int status;
};

// From now on SIGINT, SIGTERM or SIGHUP during runProcess ends the child, and runProcess throws Interrupted. So does a
// signal between two runs, at the next one; a second such signal ends this process at once.
void catchInterrupts();

// From now on a write to a closed pipe fails with EPIPE and does not end this process, which can then clean up.
void surviveBrokenPipes();

}  // namespace shunt::lab
