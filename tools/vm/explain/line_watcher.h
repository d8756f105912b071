#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "tools/vm/explain/follower.h"
#include "tools/vm/explain/run_trace.h"
#include "tools/vm/explain/source_line.h"

namespace shunt::explain {

// Counts the runs of the line that the options name, on all threads, and prints a trace of those that are asked for.
class LineWatcher final : public BytecodeObserver {
 public:
  // Throws std::runtime_error if -XX:ExplainRuns makes no sense.
  LineWatcher();

  bool observes(const Method& method) override;
  bool beforeBytecode(Thread& thread, const Observation& observation) override;
  void beforeUnwinding(Thread& thread, const Slot* frame) override;
  void afterCollection(bool wasFull);
  // Throws std::runtime_error if something that was asked for could not be shown.
  void atExit();

 private:
  struct ThreadRuns {
    std::vector<const Slot*> frames;  // those that are in the middle of a run
    std::optional<RunTrace> trace;
  };

  void countRun(Thread& thread, const Observation& observation, ThreadRuns& runs);
  void finishTrace(ThreadRuns& runs);
  void updateAttention();
  std::string summary() const;

  const SourceLine line_;
  const std::set<uint64_t> wantedRuns_;

  std::mutex mutex_;  // guards all the rest
  std::unordered_map<const RegisterCode*, LineExtent> extents_;
  std::map<uint32_t, ThreadRuns> threads_;  // by id
  ValueNames names_;
  std::vector<Follower> followers_;
  uint64_t runCount_ = 0;
  uint32_t traceCount_ = 0;  // under way
  Texts nestedRuns_;         // wanted, but begun during another one that was being shown
  bool lacksSubject_ = false;
  bool hasExited_ = false;
};

}  // namespace shunt::explain
