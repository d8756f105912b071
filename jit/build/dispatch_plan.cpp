#include "jit/build/dispatch_plan.h"

#include <algorithm>
#include <optional>

#include "jit/directives.h"
#include "runtime/bytecode/register_code.h"
#include "runtime/dispatch/subtype.h"
#include "runtime/linker/resolution.h"
#include "runtime/support/options.h"

namespace shunt::jit {
namespace {

using Targets = std::span<const Profile::Target>;

// A chain of class tests beats a jump table up to about this length.
constexpr size_t kMaxTested = 8;
// Where there are more targets than that, one gets a test of its own only if it has this share of the calls.
constexpr float kDominantShare = 0.15F;
// A jump table must be worth a copy of each body, and has a row for each class id in its span.
constexpr size_t kMaxJumpTableBodySize = 35;
constexpr size_t kMaxJumpTableRows = 2048;

// The costs that decide between branches and conditional moves, in cycles.
constexpr float kMispredictionCost = 20;
constexpr float kInstructionCost = 0.2F;
constexpr uint32_t kSelectInstructions = 2;
constexpr uint32_t kMaxSpeculatedInstructions = 16;

// Counts the instructions of methods that may run for a receiver of another class, whose result is then dropped.
// They must not branch, throw or store, and may read only memory that every such receiver has.
class SpeculationJudge {
 public:
  explicit SpeculationJudge(Targets targets) {
    for (const Profile::Target& target : targets) {
      admitted_.insert(admitted_.end(), target.classes.begin(), target.classes.end());
    }
  }

  bool accepts(const Method& method) {
    budget_ = kMaxSpeculatedInstructions;
    return method.resultType != BasicType::Void && acceptsBody(method);
  }

  uint32_t instructionCount() const { return instructionCount_; }

 private:
  bool acceptsBody(const Method& method) {
    const RegisterCode* code = method.registerCode.get();
    return code != nullptr && mayInline(method) && !isBlackhole(method) &&
           std::ranges::all_of(code->instructions, [&](const Instruction& instruction) {
             const bool replacesReceiver = !method.access.isStatic() && instruction.result == 0;
             return !replacesReceiver && budget_-- > 0 && accepts(*code, instruction);
           });
  }

  bool accepts(const RegisterCode& code, const Instruction& instruction) {
    switch (instruction.operation) {
      case Operation::Return:
        return true;
      case Operation::Branch:
      case Operation::Jump:
      case Operation::Switch:
      case Operation::Divide:
      case Operation::Remainder:
        return false;
      case Operation::Invoke:
        return instruction.site().kind == InvokeKind::Static && isReady(instruction) &&
               acceptsBody(*instruction.site().resolved);
      case Operation::GetField:
        instructionCount_++;
        return readsReceiver(code, instruction) && isReady(instruction) && allHave(*instruction.linked<Field>());
      default:
        instructionCount_++;
        return !instruction.canThrow();
    }
  }

  static bool readsReceiver(const RegisterCode& code, const Instruction& instruction) {
    const Operand object = code.operandsOf(instruction)[0];
    return !code.method->access.isStatic() && !object.isConstant && object.index == 0;
  }

  // Any bits will do as a number, but the collector must never see a false reference.
  bool allHave(const Field& field) const {
    return !field.access.isVolatile() && std::ranges::all_of(admitted_, [&](const Class* klass) {
      return field.type == BasicType::Reference ? isSubtype(*klass, *field.holder)
                                                : field.offset + sizeOf(field.type) <= klass->instanceSize;
    });
  }

  std::vector<const Class*> admitted_;
  uint32_t instructionCount_ = 0;
  int32_t budget_ = 0;
};

std::optional<float> costOfSelecting(Targets targets) {
  SpeculationJudge judge(targets);
  if (!std::ranges::all_of(targets, [&](const Profile::Target& target) { return judge.accepts(*target.method); })) {
    return std::nullopt;
  }
  return kInstructionCost * static_cast<float>(judge.instructionCount() + (kSelectInstructions * targets.size()));
}

// How many of the hottest targets are best run without a branch between them.
size_t countSelected(const Profile& profile) {
  const Targets targets = profile.targets;
  uint64_t others = profile.calls - targets.front().count;
  float bestCost = kMispredictionCost * profile.shareOf(std::min(others, profile.surprises));
  size_t bestCount = 0;
  for (size_t count = 2; count <= std::min(targets.size(), kMaxTested); count++) {
    others -= targets[count - 1].count;
    const std::optional<float> bodies = costOfSelecting(targets.first(count));
    if (!bodies) {
      break;
    }
    if (const float cost = *bodies + (kMispredictionCost * profile.shareOf(others)); cost < bestCost) {
      bestCost = cost;
      bestCount = count;
    }
  }
  return bestCount;
}

bool suitsJumpTable(Targets targets) {
  const auto isSmall = [](const Profile::Target& target) {
    return !target.method->bytecode.empty() && target.method->bytecode.size() <= kMaxJumpTableBodySize;
  };
  const auto [lowest, highest] = spanOfIds(targets);
  return highest - lowest < kMaxJumpTableRows && std::ranges::all_of(targets, isSmall);
}

}  // namespace

std::pair<uint32_t, uint32_t> spanOfIds(Targets targets) {
  uint32_t lowest = UINT32_MAX;
  uint32_t highest = 0;
  for (const Profile::Target& target : targets) {
    for (const Class* klass : target.classes) {
      lowest = std::min(lowest, klass->id);
      highest = std::max(highest, klass->id);
    }
  }
  return {lowest, highest};
}

DispatchPlan::DispatchPlan(const Profile& profile) {
  const Targets targets = profile.targets;
  if (options.useSelectDispatch && options.inlineMethods && !targets.empty()) {
    selected = targets.first(countSelected(profile));
  }
  tested = targets.subspan(selected.size());
  if (tested.size() > kMaxTested) {
    usesJumpTable = options.useJumpTableDispatch && options.inlineMethods && suitsJumpTable(tested);
  }
  if ((tested.size() > kMaxTested && !usesJumpTable) || profile.hasOverflowed) {
    const auto isDominant = [&](const Profile::Target& target) {
      return profile.shareOf(target.count) >= kDominantShare;
    };
    tested = tested.first(std::ranges::count_if(tested, isDominant));
    usesJumpTable = false;
  }
  isComplete = !profile.hasOverflowed && selected.size() + tested.size() == targets.size();
}

}  // namespace shunt::jit
