#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "runtime/bytecode/register_code.h"

// Register code has no operand stack, and forgets a local once nothing reads it. In an observed method the translator
// puts an Observe before each bytecode, whose operands are the whole frame that the specification describes. So the
// ordinary interpreter computes every value, and the collector keeps them up to date.
namespace shunt {

class Thread;

// One value of the specification's frame. An unset local, and the second half of a long or a double, is Void.
struct FrameValue {
  Slot slot;
  Kind kind;
};

// A frame that is about to run a bytecode. Its references hold until the next safepoint.
struct Observation {
  const RegisterCode& code;
  const Instruction& instruction;
  const Slot* frame;  // a callee's is higher than its caller's

  Method& method() const { return *code.method; }
  uint32_t bci() const { return instruction.bci; }
  // The stack is listed from its bottom, with a long or a double as one value.
  uint32_t stackSize() const { return instruction.detail; }
  FrameValue stackValue(uint32_t position) const { return valueOf(code.operandsOf(instruction)[position]); }
  FrameValue top(uint32_t depth = 0) const { return stackValue(stackSize() - 1 - depth); }
  uint32_t localCount() const { return instruction.operandCount - stackSize(); }
  FrameValue local(uint32_t index) const { return stackValue(stackSize() + index); }

  FrameValue valueOf(Operand operand) const {
    return {.slot = operand.isConstant ? code.constants[operand.index] : frame[operand.index], .kind = operand.kind};
  }
};

// Which bytecodes an observer wants to see. The others cost one compare.
enum class Attention : uint8_t { None, Watched, All };

// Any Java thread may call these, and none of them reaches a safepoint.
class BytecodeObserver {
 public:
  // Asked when the method is translated. Such a method must not be compiled, and must not have a jsr.
  virtual bool observes(const Method& method) = 0;
  // Returns whether this bytecode is among the watched ones, as each is at first.
  virtual bool beforeBytecode(Thread& thread, const Observation& observation) = 0;
  // The pending exception ends this interpreted frame, observed or not.
  virtual void beforeUnwinding(Thread& thread, const Slot* frame) = 0;

  std::atomic<Attention> attention = Attention::Watched;

 protected:
  ~BytecodeObserver() = default;
};

inline BytecodeObserver* bytecodeObserver = nullptr;

}  // namespace shunt
