#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/threads/thread.h"
#include "tools/vm/explain/step_notes.h"
#include "tools/vm/explain/wording.h"

namespace shunt::explain {

// Writes down one run of a line on one thread. The interpreter shows it the frame before each bytecode, so what a
// bytecode did is known at the next one of the same frame; any callee's steps come between.
class RunTrace {
 public:
  RunTrace(std::string title, const Observation& first, ValueNames& names);

  // These two return whether the run goes on. `isOnLine` matters only for the line's own frame.
  bool beforeBytecode(Thread& thread, const Observation& observation, bool isOnLine);
  bool beforeUnwinding(Thread& thread, const Slot* frame);
  void noteExit();

  std::string text() const { return '\n' + join(lines_, "\n") + '\n'; }
  // A weak cell with the reference that the line stored or returned last, or else with its first new object; or null.
  Ref* subject() const { return subject_; }

 private:
  struct Frame {
    const Slot* base;
    int32_t line;
    std::optional<StepInProgress> step{};  // the newest
    size_t row = 0;                        // of the step, among the lines
  };

  void write(std::string_view text);
  void write(const Notes& notes);
  void writeStack(size_t row, const Observation& observation);
  void writeFrame(const Observation& observation);
  void writeProgress(const Method* entered);
  void writeException(Object* exception);
  void writeChangedHeaders();

  bool enter(Thread& thread, const Observation& observation);
  bool begin(const Observation& observation);
  void complete(const Observation& after);
  void considerSubject(FrameValue value);

  ValueNames& names_;
  Texts lines_;
  std::vector<Frame> frames_;        // those that are shown, from the line's own
  std::vector<uint32_t> markWords_;  // of the numbered objects, after the latest step
  uint32_t ownSteps_ = 0;
  uint32_t calleeSteps_ = 0;
  Ref* subject_ = nullptr;
};

}  // namespace shunt::explain
