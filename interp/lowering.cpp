#include "interp/lowering.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "interp/arithmetic.h"
#include "interp/arrays.h"
#include "interp/calls.h"
#include "interp/control.h"
#include "interp/counting.h"
#include "interp/fusion.h"
#include "interp/objects.h"
#include "interp/observing.h"
#include "interp/quickening.h"
#include "interp/tiering.h"

namespace shunt::interp {
namespace {

// The most instructions, its branch included, that a loop's test may have and still be repeated at the loop's end.
constexpr uint32_t kMaxRepeatedTest = 4;
constexpr uint16_t kNoSlot = Instruction::kNoResult;

// A step whose place in memory is not yet known.
struct Draft {
  Step step;
  StepHandler handler = nullptr;
  uint32_t index = 0;  // of the instruction
  Sources sources{};
  std::optional<uint32_t> target{};  // the instruction that it jumps to
  const SwitchTable* table = nullptr;
};

bool commutes(const Instruction& instruction) {
  using enum Operation;
  const Operation operation = instruction.operation;
  return operation == Add || operation == Multiply || operation == And || operation == Or || operation == Xor;
}

class Lowering {
 public:
  explicit Lowering(const RegisterCode& code)
      : code_(code), marks_(code.instructions.size()), firstDrafts_(code.instructions.size()) {
    drafts_.reserve(code.instructions.size() + 1);
  }

  Step* run() {
    markTargets();
    if (isCounting_) {
      Draft& counter = append();
      counter.handler = buildCallCounter(counter.step);
    }
    for (uint32_t index = 0; index < code_.instructions.size(); index++) {
      index_ = index;
      firstDrafts_[index] = drafts_.size();
      if (marks_[index].isTarget) {
        lastSlot_ = kNoSlot;
      }
      if (marks_[index].isLoopHeader && isCounting_) {
        Draft& counter = append();
        counter.handler = buildLoopCounter(counter.step);
      }
      lowerInstruction(code_.instructions[index]);
    }
    return place();
  }

 private:
  struct Marks {
    bool isTarget = false;
    bool isLoopHeader = false;
  };

  void markTargets() {
    for (const Instruction& instruction : code_.instructions) {
      const uint32_t index = code_.indexOf(instruction);
      marks_[index].isTarget |= instruction.isJumpTarget;
      code_.forEachTarget(instruction, [&](uint32_t target) { marks_[target].isLoopHeader |= target <= index; });
      if (const std::optional<uint32_t> test = repeatableTest(index)) {
        marks_[*test + 1].isTarget = true;
      }
    }
  }

  // For a jump back to a short test that leaves the loop, that test's branch. Repeating the test saves the jump.
  std::optional<uint32_t> repeatableTest(uint32_t index) const {
    const Instruction& jump = code_.instructions[index];
    if (jump.operation != Operation::Jump || isCounting_) {
      return std::nullopt;
    }
    for (uint32_t next = jump.detail; next < std::min(index, jump.detail + kMaxRepeatedTest); next++) {
      const Instruction& instruction = code_.instructions[next];
      if (instruction.operation == Operation::Branch) {
        return instruction.detail > index ? std::optional(next) : std::nullopt;
      }
      if (!instruction.fallsThrough()) {
        break;
      }
    }
    return std::nullopt;
  }

  uint16_t frameSize() const { return code_.slotCount + kScratchSlots + kHeaderSlots; }

  Draft& append() {
    Draft& draft = drafts_.emplace_back();
    draft.index = index_;
    draft.step.result = code_.slotCount;
    draft.step.frameSize = frameSize();
    lastSlot_ = kNoSlot;
    return draft;
  }

  void setResult(Draft& draft, uint16_t slot) {
    if (slot != kNoSlot) {
      draft.step.result = slot;
      lastSlot_ = slot;
    }
  }

  void appendConstant(Operand constant, uint16_t slot) {
    Draft& draft = append();
    draft.step.immediate = code_.constants[constant.index];
    draft.handler = moveHandler(constant.kind, {Source::Immediate});
    setResult(draft, slot);
  }

  // The instruction's step, with its operands and result but no handler yet.
  Draft& appendFor(const Instruction& instruction, bool swapsOperands = false) {
    const size_t count = instruction.operandCount;
    std::array<Operand, Step::kMaxOperands> operands{};
    std::copy_n(code_.operandsOf(instruction).begin(), count, operands.begin());
    if (swapsOperands) {
      std::swap(operands[0], operands[1]);
    }
    const bool takesImmediate =
        count > 1 || instruction.operation == Operation::Move || instruction.operation == Operation::Return;
    for (size_t index = 0; index < count - (takesImmediate && count > 0 ? 1 : 0); index++) {
      if (operands[index].isConstant) {
        const auto scratch = static_cast<uint16_t>(code_.slotCount + index);
        appendConstant(operands[index], scratch);
        operands[index] = {.index = scratch, .kind = operands[index].kind, .isConstant = false};
      }
    }

    uint16_t lastSlot = lastSlot_;
    Draft& draft = append();
    for (size_t index = 0; index < count; index++) {
      const Operand operand = operands[index];
      if (operand.isConstant) {
        draft.sources[index] = Source::Immediate;
        draft.step.immediate = code_.constants[operand.index];
      } else if (operand.index == lastSlot) {
        draft.sources[index] = Source::Last;
        lastSlot = kNoSlot;
      } else {
        draft.step.operands[index] = operand.index;
      }
    }
    setResult(draft, instruction.result);
    return draft;
  }

  Kind operandKind(const Instruction& instruction) const {
    return instruction.operandCount == 0 ? Kind::Void : code_.operandsOf(instruction)[0].kind;
  }

  bool startsWithConstant(const Instruction& instruction) const { return code_.operandsOf(instruction)[0].isConstant; }

  void appendCountOfTypeTest(const Instruction& test) {
    Draft& draft = append();
    draft.step.immediate = {sitelog::probeFor({.code = code_, .instruction = test, .route = sitelog::Route::TypeTest})};
    draft.handler = handlerOf<countTypeTest>;
  }

  void lowerInstruction(const Instruction& instruction) {
    const bool isTypeTest =
        instruction.operation == Operation::CheckCast || instruction.operation == Operation::InstanceOf;
    if (isTypeTest && sitelog::isOn) {
      appendCountOfTypeTest(instruction);
    }
    switch (instruction.operation) {
      case Operation::Branch:
        return lowerBranch(instruction, testOf(instruction), instruction.detail, edgeTo(instruction.detail));
      case Operation::Jump:
        return lowerJump(instruction);
      case Operation::Switch:
        return lowerSwitch(instruction);
      case Operation::Invoke:
        return lowerInvoke(instruction);
      case Operation::Throw:
        append().handler = slowPath<throwOperand>;
        return;
      case Operation::Observe:
        append().handler = observationHandler();
        return;
      case Operation::NewMultiArray:
        append().handler = slowPath<linkAndQuicken>;
        return setResult(drafts_.back(), instruction.result);
      default:
        Draft& draft = appendFor(instruction, commutes(instruction) && startsWithConstant(instruction));
        draft.handler = handlerFor(instruction, draft.sources);
    }
  }

  StepHandler handlerFor(const Instruction& instruction, const Sources& sources) const {
    using enum Operation;
    if (instruction.operation >= Add && instruction.operation <= Compare) {
      return arithmeticHandler(instruction, operandKind(instruction), sources);
    }
    switch (instruction.operation) {
      case Move:
        return moveHandler(operandKind(instruction), sources);
      case Return:
        return returnHandler(operandKind(instruction), sources);
      case ArrayLength:
      case ArrayLoad:
      case ArrayStore:
        return arrayHandler(instruction, sources);
      case RegisterFinalizer:
      case MonitorEnter:
      case MonitorExit:
        return objectHandler(instruction.operation, sources);
      case FindLinkedTarget:
        return linkedTargetHandler(sources);
      default:
        return slowPath<linkAndQuicken>;
    }
  }

  Edge edgeTo(uint32_t target) const { return target <= index_ ? Edge::Backward : Edge::Forward; }

  BranchTest testOf(const Instruction& branch) const {
    return {.kind = operandKind(branch), .condition = branch.condition, .whenUnordered = branch.whenUnordered};
  }

  void lowerBranch(const Instruction& branch, BranchTest test, uint32_t target, Edge edge) {
    const bool swapsOperands = startsWithConstant(branch);
    if (swapsOperands) {
      test.condition = mirrored(test.condition);
    }
    Draft& draft = appendFor(branch, swapsOperands);
    draft.handler = branchHandler(test, edge, draft.sources);
    draft.target = target;
  }

  void appendJump(uint32_t target) {
    Draft& draft = append();
    draft.handler = edgeTo(target) == Edge::Backward ? handlerOf<jump<Edge::Backward>> : handlerOf<jump<Edge::Forward>>;
    draft.target = target;
  }

  void lowerJump(const Instruction& jump) {
    const uint32_t jumpIndex = index_;
    const std::optional<uint32_t> test = repeatableTest(jumpIndex);
    if (!test) {
      return appendJump(jump.detail);
    }
    // The copies stand for the instructions that they repeat, whose handlers and reference maps they share.
    for (index_ = jump.detail; index_ < *test; index_++) {
      lowerInstruction(code_.instructions[index_]);
    }
    const Instruction& branch = code_.instructions[*test];
    lowerBranch(branch, testOf(branch).negation(), *test + 1, Edge::Backward);
    index_ = jumpIndex;
    if (branch.detail != jumpIndex + 1) {
      appendJump(branch.detail);
    }
  }

  void lowerSwitch(const Instruction& instruction) {
    bool goesBackward = false;
    code_.forEachTarget(instruction, [&](uint32_t target) { goesBackward |= target <= index_; });
    if (goesBackward) {
      append().handler = handlerOf<poll>;
    }
    appendFor(instruction).table = &code_.switches[instruction.detail];
  }

  // A constant goes straight to the callee's frame, where it then serves as its own source.
  void lowerInvoke(const Instruction& invoke) {
    const std::span arguments = code_.operandsOf(invoke).first(argumentCount(invoke));
    const auto destination = [&](size_t position) { return static_cast<uint16_t>(frameSize() + position); };
    const auto takeArguments = [&](Step& step, size_t first) {
      const size_t count = std::min(arguments.size() - first, Step::kMaxOperands);
      for (size_t index = 0; index < count; index++) {
        const Operand argument = arguments[first + index];
        step.operands[index] = argument.isConstant ? destination(first + index) : argument.index;
      }
      return count;
    };
    for (size_t position = 0; position < arguments.size(); position++) {
      if (arguments[position].isConstant) {
        appendConstant(arguments[position], destination(position));
      }
    }
    for (size_t first = Step::kMaxOperands; first < arguments.size(); first += Step::kMaxOperands) {
      Draft& draft = append();
      draft.step.result = destination(first);
      draft.handler = argumentsHandler(takeArguments(draft.step, first));
    }
    Draft& draft = append();
    takeArguments(draft.step, 0);
    draft.handler = slowPath<callSlowly>;
    setResult(draft, invoke.result);
  }

  const Body& makeBody(std::span<Step> steps, std::span<const uint32_t> addresses) const {
    Body& body = allocateStepData<Body>(code_, 1).front();
    body.code = &code_;
    body.steps = steps;
    body.handlerSteps = allocateStepData<uint32_t>(code_, code_.handlers.size());
    std::transform(code_.handlers.begin(), code_.handlers.end(), body.handlerSteps.begin(),
                   [&](const Handler& handler) { return addresses[handler.target]; });
    return body;
  }

  Step* place() const {
    const std::span steps = allocateSteps(code_, drafts_.size());
    std::vector<uint32_t> addresses(firstDrafts_.size());
    std::transform(firstDrafts_.begin(), firstDrafts_.end(), addresses.begin(),
                   [&](uint32_t draft) { return lowAddressOf(&steps[draft]); });
    const Body& body = makeBody(steps, addresses);
    for (size_t position = 0; position < steps.size(); position++) {
      const Draft& draft = drafts_[position];
      Step& step = steps[position];
      step = draft.step;
      originOf(&step) = {.bodyAddress = lowAddressOf(&body), .index = draft.index, .sources = draft.sources};
      if (draft.target) {
        step.data = addresses[*draft.target];
      }
      const bool isSwitch = draft.table != nullptr;
      setHandler(step, isSwitch ? buildSwitch(step, *draft.table, addresses, draft.sources) : draft.handler);
    }
    return steps.data();
  }

  const RegisterCode& code_;
  const bool isCounting_ = executors.compiler != nullptr;
  std::vector<Marks> marks_;
  std::vector<uint32_t> firstDrafts_;
  std::vector<Draft> drafts_;
  uint32_t index_ = 0;           // of the instruction being lowered
  uint16_t lastSlot_ = kNoSlot;  // the slot whose value is also the last result, on every way here
};

}  // namespace

Step* lower(const RegisterCode& code) {
  return Lowering(code).run();
}

}  // namespace shunt::interp
