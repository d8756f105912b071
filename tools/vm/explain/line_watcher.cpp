#include "tools/vm/explain/line_watcher.h"

#include <fmt/core.h>

#include <charconv>
#include <stdexcept>

#include "runtime/linker/strings.h"
#include "runtime/support/options.h"

namespace shunt::explain {
namespace {

// Once the last wanted run is shown, counting stops here, so that a hot line does not hold up the program.
constexpr uint64_t kMostRunsCounted = 1'000'000;
constexpr uint64_t kMostRunsShown = 1000;

// "1,5-7".
std::set<uint64_t> parseRuns(std::string_view text) {
  const auto refuse = [&] {
    throw std::runtime_error(
        fmt::format("\"{}\" is not a list of runs like 3 or 1,5-7. They count from 1, and at most {} can be shown.",
                    text, kMostRunsShown));
  };
  const char* next = text.begin();
  const auto skip = [&](char separator) {
    const bool isThere = next != text.end() && *next == separator;
    next += isThere ? 1 : 0;
    return isThere;
  };
  const auto readNumber = [&] {
    uint32_t number = 0;
    next = std::from_chars(next, text.end(), number).ptr;
    return number;
  };
  std::set<uint64_t> runs;
  do {
    const uint64_t first = readNumber();
    const uint64_t last = skip('-') ? readNumber() : first;
    if (first == 0 || last < first || runs.size() + (last - first) >= kMostRunsShown) {
      refuse();
    }
    for (uint64_t run = first; run <= last; run++) {
      runs.insert(run);
    }
  } while (skip(','));
  if (next != text.end()) {
    refuse();
  }
  return runs;
}

bool hasSubroutine(const Method& method) {
  for (uint32_t bci = 0; bci < method.bytecode.size();) {
    const Bytecode bytecode = decodeBytecode(method.bytecode, bci);
    if (bytecode.form == Form::Jsr) {
      return true;
    }
    bci = bytecode.next;
  }
  return false;
}

}  // namespace

LineWatcher::LineWatcher()
    : line_{.file = options.explainFile, .number = static_cast<int32_t>(options.explainLine)},
      wantedRuns_(parseRuns(options.explainRuns)) {}

bool LineWatcher::observes(const Method& method) {
  return isProgramClass(*method.holder) && !hasSubroutine(method);
}

bool LineWatcher::beforeBytecode(Thread& thread, const Observation& observation) {
  const std::scoped_lock lock(mutex_);
  if (hasExited_) {
    return false;
  }
  const uint32_t bci = observation.bci();
  const LineExtent& extent = extents_.try_emplace(&observation.code, observation.code, line_).first->second;
  const bool isOnLine = extent.contains(bci);
  ThreadRuns& runs = threads_[thread.id];
  const bool wasOnLine = !runs.frames.empty() && runs.frames.back() == observation.frame;
  if (isOnLine && !wasOnLine) {
    runs.frames.push_back(observation.frame);
    countRun(thread, observation, runs);
  }
  if (runs.trace && !runs.trace->beforeBytecode(thread, observation, isOnLine)) {
    finishTrace(runs);
  }
  if (isOnLine ? decodeBytecode(observation.method().bytecode, bci).form == Form::Return : wasOnLine) {
    runs.frames.pop_back();
  }
  return extent.touches(bci);
}

void LineWatcher::beforeUnwinding(Thread& thread, const Slot* frame) {
  const std::scoped_lock lock(mutex_);
  const auto found = threads_.find(thread.id);
  if (found == threads_.end()) {
    return;
  }
  ThreadRuns& runs = found->second;
  if (runs.trace && !runs.trace->beforeUnwinding(thread, frame)) {
    finishTrace(runs);
  }
  if (!runs.frames.empty() && runs.frames.back() == frame) {
    runs.frames.pop_back();
  }
}

void LineWatcher::afterCollection(bool wasFull) {
  const std::scoped_lock lock(mutex_);
  for (Follower& follower : followers_) {
    follower.afterCollection(wasFull);
  }
}

void LineWatcher::atExit() {
  const std::scoped_lock lock(mutex_);
  hasExited_ = true;
  for (auto& [id, runs] : threads_) {
    if (runs.trace) {
      runs.trace->noteExit();
      finishTrace(runs);
    }
  }
  for (Follower& follower : std::exchange(followers_, {})) {
    follower.atExit();
  }
  if (runCount_ == 0) {
    throw std::runtime_error(line_.whyItNeverRan());
  }
  if (const auto missed = wantedRuns_.upper_bound(runCount_); missed != wantedRuns_.end()) {
    throw std::runtime_error(
        fmt::format("{} ran {}, so there is no run {}.", line_.name(), counted(runCount_, "time"), *missed));
  }
  if (lacksSubject_) {
    throw std::runtime_error(fmt::format("{} neither made, stored nor returned an object to follow.", line_.name()));
  }
  print(summary());
}

void LineWatcher::countRun(Thread& thread, const Observation& observation, ThreadRuns& runs) {
  runCount_++;
  if (wantedRuns_.contains(runCount_) && runs.trace) {
    nestedRuns_.push_back(std::to_string(runCount_));
  } else if (wantedRuns_.contains(runCount_)) {
    const std::string threadName = nameOf(thread);
    runs.trace.emplace(fmt::format("=== run {}{} of {}", runCount_, threadName == "main" ? "" : " in " + threadName,
                                   quoteSource(observation.method(), observation.bci())),
                       observation, names_);
    traceCount_++;
  }
  updateAttention();
}

void LineWatcher::finishTrace(ThreadRuns& runs) {
  print(runs.trace->text());
  if (Ref* subject = runs.trace->subject(); subject != nullptr && *subject != Ref::Null) {
    followers_.emplace_back(subject, names_.of(decode(*subject)));
  } else {
    lacksSubject_ |= options.explainFollow;
  }
  runs.trace.reset();
  traceCount_--;
  updateAttention();
}

void LineWatcher::updateAttention() {
  const bool isCounting = runCount_ <= std::max(kMostRunsCounted, *wantedRuns_.rbegin());
  const Attention otherwise = isCounting ? Attention::Watched : Attention::None;
  attention.store(traceCount_ > 0 ? Attention::All : otherwise, std::memory_order_relaxed);
}

std::string LineWatcher::summary() const {
  std::string text;
  if (attention == Attention::None) {
    text = fmt::format("\n{} ran more than {} times; --run chooses among them.\n", line_.name(), runCount_ - 1);
  } else if (runCount_ > wantedRuns_.size()) {
    text = fmt::format("\n{} ran {} times; --run chooses among them.\n", line_.name(), runCount_);
  }
  if (!nestedRuns_.empty()) {
    text +=
        fmt::format("\nNot shown apart, since another run that is shown had not ended: run {}.\n", join(nestedRuns_));
  }
  return text;
}

}  // namespace shunt::explain
