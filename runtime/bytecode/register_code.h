#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "runtime/dispatch/call_site.h"
#include "runtime/model/method.h"

// Register code is the one input of all tiers. An instruction reads operands, which are frame slots or constants, and
// then writes at most one slot; if it throws, it writes nothing. The first slots hold the arguments, one each.
//
// The translator has removed the operand stack, subroutines (by copying them) and unreachable code. It has made
// explicit the locking of a synchronized method and the narrowing of a boolean, byte, char or short result.
// Instructions keep the order of their bytecodes, apart from those additions. Loops may be irreducible.
namespace shunt {

// Name, and whether it can throw or reach a safepoint. `type` is the instruction's BasicType.
// clang-format off
#define SHUNT_OPERATIONS(X) \
  X(Move, false)              /* result = a */ \
  X(Add, false)               /* result = a op b, in `type` */ \
  X(Subtract, false) \
  X(Multiply, false) \
  X(Divide, true)             /* only ints and longs throw */ \
  X(Remainder, true) \
  X(And, false) \
  X(Or, false) \
  X(Xor, false) \
  X(ShiftLeft, false)         /* b is an int */ \
  X(ShiftRight, false) \
  X(ShiftRightUnsigned, false) \
  X(Negate, false) \
  X(Convert, false)           /* result = a, from its kind to `type`; an int becomes a boolean by its lowest bit */ \
  X(Compare, false)           /* result = -1, 0 or 1 for a and b of `type`; if unordered, whenUnordered ? 1 : -1 */ \
  X(Branch, false)            /* go to `detail` if a `condition` b, of `type`; if unordered, go there if whenUnordered */ \
  X(Jump, false)              /* go to `detail` */ \
  X(Switch, false)            /* on a, by switches[detail] */ \
  X(Return, false)            /* a, or nothing */ \
  X(Throw, true)              /* a */ \
  X(LoadConstant, true)       /* result = constant `detail` of `type`; links to a cell, for a primitive to its box */ \
  X(GetField, true)           /* result = a.field; `detail` is the constant, `type` the field's; links to the Field */ \
  X(PutField, true)           /* a.field = b, which is already 0 or 1 for a boolean field */ \
  X(GetStatic, true)          /* result = field */ \
  X(PutStatic, true)          /* field = a, likewise */ \
  X(ArrayLength, true)        /* result = a.length */ \
  X(ArrayLoad, true)          /* result = a[b], of `type`; Byte serves boolean arrays too */ \
  X(ArrayStore, true)         /* a[b] = c; with Byte, a boolean array gets the lowest bit, with Boolean c is 0 or 1 */ \
  X(New, true)                /* result = an instance of constant `detail`; links to the Class */ \
  X(NewArray, true)           /* result = a elements of `type`, or of constant `detail`; links to the array Class */ \
  X(NewMultiArray, true)      /* the operands are lengths; links to the array Class, constant `detail` */ \
  X(RegisterFinalizer, true)  /* if a's class has one; stands for the call of Object's constructor */ \
  X(CheckCast, true)          /* of a to constant `detail`; no result; links to the Class, but not for null */ \
  X(InstanceOf, true)         /* result = a instanceof constant `detail`; links likewise */ \
  X(MonitorEnter, true)       /* a */ \
  X(MonitorExit, true)        /* a */ \
  X(LoadAppendix, true)       /* result = the last argument of the Dynamic Invoke that is next; links to a cell */ \
  X(FindLinkedTarget, true)   /* result = findLinkedTarget(a, b), a Method's address as an int */ \
  X(Observe, false)           /* shows an observer the `detail` values of the bytecode's stack, then its locals */ \
  X(Invoke, true)             /* result = site(operands), of `type`; Computed has the target as an extra last operand */
// clang-format on

enum class Operation : uint8_t {
#define SHUNT_OPERATION_NAME(name, leavesFrame) name,
  SHUNT_OPERATIONS(SHUNT_OPERATION_NAME)
#undef SHUNT_OPERATION_NAME
};

// In pairs of opposites.
enum class Condition : uint8_t { Equal, NotEqual, Less, GreaterOrEqual, Greater, LessOrEqual };

constexpr Condition negated(Condition condition) {
  return static_cast<Condition>(static_cast<uint8_t>(condition) ^ 1);
}

// The condition that holds of (b, a) when this one holds of (a, b).
constexpr Condition mirrored(Condition condition) {
  switch (condition) {
    case Condition::Less:
      return Condition::Greater;
    case Condition::GreaterOrEqual:
      return Condition::LessOrEqual;
    case Condition::Greater:
      return Condition::Less;
    case Condition::LessOrEqual:
      return Condition::GreaterOrEqual;
    default:
      return condition;
  }
}

struct Operand {
  uint16_t index;  // of a slot, or into RegisterCode::constants; the only constant reference is null
  Kind kind;
  bool isConstant;
};

struct Instruction {
  static constexpr uint16_t kNoResult = 0xFFFF;

  Operation operation = Operation::Move;
  BasicType type = BasicType::Void;
  Condition condition = Condition::Equal;
  bool whenUnordered = false;
  uint16_t bci = 0;
  uint16_t result = kNoResult;
  uint32_t firstOperand = 0;
  uint32_t detail = 0;  // for Invoke and LoadAppendix, the constant that names the method
  uint16_t operandCount = 0;
  bool isJumpTarget = false;  // of a branch, a switch or a handler
  // A low address. For Invoke it is the CallSite, from the start. Otherwise it is 0 until linkInstruction sets it.
  Published<uint32_t> link;

  bool hasResult() const { return result != kNoResult; }
  Kind resultKind() const;
  // Whether it can throw or reach a safepoint.
  bool canThrow() const;
  bool fallsThrough() const;

  template <typename T>
  T* linked() const {
    return pointerAt<T>(link.get());
  }
  CallSite& site() const { return *linked<CallSite>(); }
};

struct SwitchCase {
  int32_t key;
  uint32_t target;
};

struct SwitchTable {
  std::span<const SwitchCase> cases;  // ascending
  uint32_t defaultTarget;
};

// Covers the instructions from `start` up to `end`. The first that matches wins, and gets the exception in
// RegisterCode::exceptionSlot.
struct Handler {
  uint32_t start;
  uint32_t end;
  uint32_t target;
  uint16_t catchTypeIndex;  // 0 catches everything
};

class Liveness;

struct RegisterCode {
  Method* method = nullptr;
  uint16_t slotCount = 0;
  uint16_t exceptionSlot = 0;
  std::span<const Instruction> instructions;
  std::span<const Operand> operands;
  std::span<const Slot> constants;
  std::span<const SwitchTable> switches;
  std::span<const Handler> handlers;
  std::span<CallSite> sites;
  Published<const Liveness*> liveness;

  std::span<const Operand> operandsOf(const Instruction& instruction) const {
    return operands.subspan(instruction.firstOperand, instruction.operandCount);
  }
  uint32_t indexOf(const Instruction& instruction) const {
    return static_cast<uint32_t>(&instruction - instructions.data());
  }
  // Where a Jump, a Branch or a Switch can go, other than by falling through.
  template <typename Visitor>
  void forEachTarget(const Instruction& instruction, Visitor visit) const {
    if (instruction.operation == Operation::Jump || instruction.operation == Operation::Branch) {
      visit(instruction.detail);
    } else if (instruction.operation == Operation::Switch) {
      const SwitchTable& table = switches[instruction.detail];
      visit(table.defaultTarget);
      for (const SwitchCase& each : table.cases) {
        visit(each.target);
      }
    }
  }
};

}  // namespace shunt
