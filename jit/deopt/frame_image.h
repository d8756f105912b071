#pragma once

#include <optional>
#include <vector>

#include "jit/code/compiled_code.h"
#include "jit/code/exit_values.h"
#include "runtime/linker/executors.h"
#include "runtime/threads/handles.h"

namespace shunt::jit {

// All that a compiled frame held at an exit. It depends on neither the frame nor its code, and keeps its references in
// handles.
class FrameImage {
 public:
  // Reaches no safepoint.
  FrameImage(Thread& thread, const CompiledCode& code, const Exit& exit, const void* stackPointer);

  // Makes and locks the objects that the compiler had removed. False, with nothing locked, if the heap is full.
  bool restoreObjects();
  // Good until the next safepoint. Objects that have not been restored are null.
  std::vector<ResumedFrame> frames() const;

 private:
  struct Value {
    Slot bits{};
    Handle object{};  // of a reference, in place of the bits

    Slot get() const { return object.cell() == nullptr ? bits : object.slot(); }
  };
  struct Part {
    uint32_t offset;
    BasicType type;
    Value value;
  };
  struct RemovedObject {
    Handle handle;
    Class* klass;
    int32_t length;
    uint32_t lockCount;
    const Ref* boxCache;
    std::vector<Part> parts;
  };
  struct Frame {
    const RegisterCode* code;
    uint32_t instruction;
    std::vector<std::pair<uint16_t, Value>> liveSlots;
  };

  void readFrames(const FrameState& state, bool isInnermost);
  Value readValue(Kind kind);
  Value readObject(Class& klass);
  Value hold(Kind kind, Slot bits);
  Object* make(const RemovedObject& removed);

  Thread& thread_;
  const Slot* words_;  // of the compiled frame, from the lowest saved register on
  NumberReader reader_;
  std::vector<Frame> frames_;
  std::vector<RemovedObject> objects_;
};

}  // namespace shunt::jit
