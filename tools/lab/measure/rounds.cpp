#include "tools/lab/measure/rounds.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <sys/times.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <numeric>
#include <random>

#include "tools/lab/common/text.h"

namespace shunt::lab::measure {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kLinesOfFailure = 8;
constexpr size_t kLongestLine = 300;

// One line on standard error, if that is a terminal.
class Progress {
 public:
  explicit Progress(size_t steps) : steps_(steps) {}
  ~Progress() { show(""); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void startStep(const std::string& what) {
    const Seconds left = (Clock::now() - start_) * (steps_ - done_) / std::max<size_t>(done_, 1);
    const std::string forecast = done_ < kStepsToForecast ? "" : fmt::format(", about {:.0f} s left", left.count());
    show(fmt::format("{} of {}{}: {}", done_ + 1, steps_, forecast, printable(what)));
    done_++;
  }

  void dropStep() { steps_--; }

 private:
  static constexpr size_t kStepsToForecast = 4;
  static constexpr size_t kUsualColumns = 80;

  static void show(const std::string& line) {
    winsize size{};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0) {
      fmt::print(stderr, "\r{}\x1b[K", line.substr(0, (size.ws_col == 0 ? kUsualColumns : size.ws_col) - 1));
    }
  }

  const Clock::time_point start_ = Clock::now();
  size_t steps_;
  size_t done_ = 0;
};

// In clock ticks, since the machine or this process started.
struct CpuTimes {
  double all = 0;
  double busy = 0;
  double ours = 0;

  static CpuTimes now() {
    double user = 0;
    double nice = 0;
    double system = 0;
    double idle = 0;
    double waiting = 0;
    std::string label;
    std::ifstream("/proc/stat") >> label >> user >> nice >> system >> idle >> waiting;
    tms own{};
    times(&own);
    return {.all = user + nice + system + idle + waiting,
            .busy = user + nice + system,
            .ours = static_cast<double>(own.tms_utime + own.tms_stime + own.tms_cutime + own.tms_cstime)};
  }

  double otherShareSince(const CpuTimes& start) const {
    return std::max(0.0, (busy - start.busy) - (ours - start.ours)) / std::max(1.0, all - start.all);
  }
};

void measureOnce(Subject& subject, int round, const std::function<Sample()>& measure) {
  try {
    subject.samples.push_back(measure());
    subject.samples.back().round = round;
  } catch (const std::exception& error) {
    subject.failure = error.what();
  }
}

}  // namespace

void runRounds(Results& results, const std::function<Sample(size_t)>& measure) {
  std::vector<size_t> order(results.subjects.size());
  std::iota(order.begin(), order.end(), 0);
  std::mt19937_64 random(results.seed);
  const CpuTimes start = CpuTimes::now();
  Progress progress(order.size() * results.rounds);
  try {
    for (int round = 1; round <= results.rounds; round++) {
      std::ranges::shuffle(order, random);
      for (const size_t index : order) {
        Subject& subject = results.subjects[index];
        if (subject.failure.empty()) {
          progress.startStep(subject.title());
          measureOnce(subject, round, [&] { return measure(index); });
        } else {
          progress.dropStep();
        }
      }
    }
  } catch (const Interrupted&) {
    results.wasInterrupted = true;
  }
  results.otherLoad = CpuTimes::now().otherShareSince(start);
}

std::string describeFailure(const ProcessResult& result) {
  std::string text = result.describeEnding();
  if (result.ending == Ending::TimedOut) {
    return text + " (--timeout allows more)";
  }
  std::vector<std::string_view> lines = splitLines(trim(trim(result.errors).empty() ? result.output : result.errors));
  // A stack trace says most in its first line, and a log in its last.
  if (lines.size() > kLinesOfFailure) {
    lines.erase(lines.begin() + (kLinesOfFailure / 2) + 1, lines.end() - (kLinesOfFailure / 2) + 1);
    lines[kLinesOfFailure / 2] = "...";
  }
  for (const std::string_view line : lines) {
    text += fmt::format("\n    {}", printable(trim(line.substr(0, kLongestLine))));
  }
  return text;
}

}  // namespace shunt::lab::measure
