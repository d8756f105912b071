#include "tools/lab/common/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <future>
#include <system_error>

#include "tools/lab/common/files.h"

namespace shunt::lab {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kTimedOutStatus = 124;
constexpr int64_t kBytesPerKib = 1024;
constexpr int64_t kMostOutputBytes = int64_t{1} << 30;
constexpr auto kWatchInterval = std::chrono::milliseconds(50);

std::atomic<int> caughtSignal = 0;
std::atomic<int> runningChildren = 0;

// One interrupt may arrive twice, sent to the process and to its group, and must not orphan a child for that.
void onInterrupt(int signal) {
  if (caughtSignal.exchange(signal) != 0 && runningChildren == 0) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

void throwIfInterrupted() {
  if (const int signal = caughtSignal; signal != 0) {
    throw Interrupted{kSignalStatusBase + signal};
  }
}

// A file in memory. Unlike a pipe it never fills, so the child cannot block on it.
class Capture {
 public:
  Capture() : descriptor_(memfd_create("capture", MFD_CLOEXEC)) {}
  ~Capture() { close(descriptor_); }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;

  int descriptor() const { return descriptor_; }
  int64_t size() const { return static_cast<int64_t>(std::filesystem::file_size(path())); }
  std::string text() const { return readFile(path()); }

 private:
  std::string path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

  int descriptor_;
};

std::vector<char*> nullTerminated(Words& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

Words environmentWith(const Words& settings) {
  Words environment = settings;
  for (char** entry = environ; *entry != nullptr; entry++) {
    const std::string_view inherited = *entry;
    const std::string_view name = inherited.substr(0, inherited.find('=') + 1);
    if (std::ranges::none_of(settings, [&](const std::string& setting) { return setting.starts_with(name); })) {
      environment.emplace_back(inherited);
    }
  }
  return environment;
}

class Child {
 public:
  Child(Words command, const ProcessOptions& options) : options_(options) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    if (!options.sharesTerminal) {
      posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, options.input.c_str(), O_RDONLY, 0);
      posix_spawn_file_actions_adddup2(&actions, output_.descriptor(), STDOUT_FILENO);
      posix_spawn_file_actions_adddup2(&actions, errors_.descriptor(), STDERR_FILENO);
      posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    }
    Words environment = environmentWith(options.environment);
    start_ = Clock::now();
    const int error = posix_spawnp(&id_, command.at(0).c_str(), &actions, &attributes, nullTerminated(command).data(),
                                   nullTerminated(environment).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
      throw std::system_error(error, std::generic_category(), "cannot run " + command.front());
    }
    runningChildren++;
  }

  ~Child() { runningChildren--; }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ProcessResult finish() {
    std::future<Clock::time_point> end = std::async(std::launch::async, [this] { return awaitEnd(); });
    std::optional<Ending> forced;
    while (end.wait_for(kWatchInterval) == std::future_status::timeout) {
      forced = forced ? forced : exceededLimit();
      if (forced) {
        send(SIGKILL);
      } else if (caughtSignal != 0) {
        passOnInterrupt();
      }
    }
    send(SIGKILL);
    ProcessResult result = reap();
    throwIfInterrupted();
    result.elapsed = end.get() - start_;
    result.ending = forced.value_or(result.ending);
    if (forced == Ending::TimedOut) {
      result.status = kTimedOutStatus;
    }
    if (forced != Ending::TooMuchOutput) {
      result.output = output_.text();
      result.errors = errors_.text();
    }
    return result;
  }

 private:
  // Leaves the child a zombie, so that its id cannot pass to another process while we may still signal it.
  Clock::time_point awaitEnd() const {
    siginfo_t ignored;
    TEMP_FAILURE_RETRY(waitid(P_PID, id_, &ignored, WEXITED | WNOWAIT));
    return Clock::now();
  }

  std::optional<Ending> exceededLimit() const {
    if (options_.timeout && Clock::now() - start_ > *options_.timeout) {
      return Ending::TimedOut;
    }
    if (output_.size() + errors_.size() > kMostOutputBytes) {
      return Ending::TooMuchOutput;
    }
    return std::nullopt;
  }

  // A child on our terminal gets to shut down in order, and has had Ctrl-C from the terminal itself.
  void passOnInterrupt() const {
    if (!options_.sharesTerminal) {
      send(SIGKILL);
    } else if (caughtSignal != SIGINT) {
      send(caughtSignal);
    }
  }

  void send(int signal) const { kill(options_.sharesTerminal ? id_ : -id_, signal); }

  ProcessResult reap() const {
    int status = 0;
    rusage usage{};
    TEMP_FAILURE_RETRY(wait4(id_, &status, 0, &usage));
    const auto toSeconds = [](timeval time) { return Seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec); };
    ProcessResult result;
    result.ending = WIFSIGNALED(status) ? Ending::Signalled : Ending::Exited;
    result.status = WIFSIGNALED(status) ? kSignalStatusBase + WTERMSIG(status) : WEXITSTATUS(status);
    result.start = start_;
    result.cpuTime = toSeconds(usage.ru_utime) + toSeconds(usage.ru_stime);
    rusage own{};
    getrusage(RUSAGE_SELF, &own);
    if (usage.ru_maxrss > own.ru_maxrss) {
      result.peakResidentBytes = usage.ru_maxrss * kBytesPerKib;
    }
    return result;
  }

  const ProcessOptions& options_;
  const Capture output_;
  const Capture errors_;
  Clock::time_point start_;
  pid_t id_ = 0;
};

}  // namespace

std::string ProcessResult::describeEnding() const {
  switch (ending) {
    case Ending::Signalled:
      return fmt::format("was ended by signal {} ({})", status - kSignalStatusBase,
                         strsignal(status - kSignalStatusBase));
    case Ending::TimedOut:
      return fmt::format("did not end in {:.1f} s, and was killed", elapsed.count());
    case Ending::TooMuchOutput:
      return "printed more than 1 GiB, and was killed";
    case Ending::Exited:
      break;
  }
  return fmt::format("exited with status {}", status);
}

std::optional<std::string> environmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

ProcessResult runProcess(const Words& command, const ProcessOptions& options) {
  throwIfInterrupted();
  std::fflush(stdout);
  return Child(command, options).finish();
}

void surviveBrokenPipes() {
  // Unlike SIG_IGN, a handler does not pass to children.
  std::signal(SIGPIPE, [](int) {});
}

void catchInterrupts() {
  struct sigaction action{};
  action.sa_handler = onInterrupt;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited{};
    sigaction(signal, nullptr, &inherited);
    // Under nohup, a hang-up stays ignored.
    if (inherited.sa_handler != SIG_IGN) {
      sigaction(signal, &action, nullptr);
    }
  }
}

}  // namespace shunt::lab
