#include "jit/passes/vectors/vector_steps.h"

#include <algorithm>

#include "jit/codegen/assembler.h"

namespace shunt::jit {
namespace {

using Action = VectorStep::Action;
using Operand = VectorStep::Operand;

constexpr size_t kMaxSteps = 250;
constexpr size_t kNeverUsed = 0;
constexpr size_t kUsedToTheEnd = SIZE_MAX;

// A node has all its inputs in registers. These leave room for the number of iterations and for the result.
constexpr ptrdiff_t kMaxGeneralInputs = std::popcount(kGeneralRegisters) - 2;
constexpr ptrdiff_t kMaxFloatingInputs = std::popcount(kFloatingRegisters) / 2;

bool isAccess(const VectorStep& step) {
  return step.action == Action::Load || step.action == Action::Store;
}

std::span<const Operand> operandsOf(const VectorStep& step) {
  return {step.operands.begin(), std::ranges::find(step.operands, VectorStep::kNone)};
}

template <typename Matches>
int64_t findOrAdd(std::vector<Node*>& nodes, Node& node, Matches matches) {
  const auto index = std::ranges::find_if(nodes, matches) - nodes.begin();
  if (index == std::ssize(nodes)) {
    nodes.push_back(&node);
  }
  return index;
}

// Numbers the registers in the order of the steps. One that the setup fills for the body is never used again.
class RegisterNumbers {
 public:
  RegisterNumbers(std::span<const size_t> lastUses, Operand reserved)
      : lastUses_(lastUses), numbers_(lastUses.size(), VectorStep::kNone), count_(reserved) {}

  VectorStep assign(VectorStep step, size_t index) {
    for (Operand& operand : std::span(step.operands).first(operandsOf(step).size())) {
      const bool isLastUse = lastUses_[operand] == index;
      operand = numbers_[operand];
      if (isLastUse && std::ranges::count(unused_, operand) == 0) {
        unused_.push_back(operand);
      }
    }
    if (step.action != Action::Store) {
      step.result = take();
      numbers_[index] = step.result;
    }
    return step;
  }

  Operand of(Operand step) const { return numbers_[step]; }
  Operand count() const { return count_; }

 private:
  Operand take() {
    if (unused_.empty()) {
      return count_++;
    }
    const Operand number = unused_.back();
    unused_.pop_back();
    return number;
  }

  std::span<const size_t> lastUses_;
  std::vector<Operand> numbers_;  // by step
  std::vector<Operand> unused_;
  Operand count_;
};

// By step, whether it differs from one turn to the next.
std::vector<bool> findVarying(std::span<const VectorStep> steps) {
  std::vector<bool> varies;
  for (const VectorStep& step : steps) {
    varies.push_back(isAccess(step) || step.action == Action::Position ||
                     std::ranges::any_of(operandsOf(step), [&](Operand operand) -> bool { return varies[operand]; }));
  }
  return varies;
}

}  // namespace

Vector VectorSteps::add(VectorStep step, std::initializer_list<Vector> operands) {
  if (hasFailed_ || steps_.size() == kMaxSteps) {
    return fail(step.resultType);
  }
  std::ranges::transform(operands, step.operands.begin(), &Vector::step);
  const auto index = (isAccess(step) ? steps_.end() : std::ranges::find(steps_, step)) - steps_.begin();
  if (index == std::ssize(steps_)) {
    steps_.push_back(step);
  }
  return {.step = static_cast<Operand>(index), .type = step.resultType};
}

Vector VectorSteps::constant(BasicType type, int64_t bits) {
  const BasicType integer = isFloating(kindOf(type)) ? typeOf(integerKindLike(kindOf(type))) : type;
  return add({.action = Action::Constant, .type = integer, .immediate = bits}).as(type);
}

Vector VectorSteps::invariant(BasicType type, Node& value) {
  return value.isConstant() ? constant(type, value.immediate)
                            : add({.action = Action::Input, .type = type, .immediate = numberOf(value)});
}

Vector VectorSteps::load(BasicType type, Node& access) {
  return add({.action = Action::Load, .type = type, .immediate = numberOf(access)});
}

void VectorSteps::store(Node& access, Vector value) {
  add({.action = Action::Store, .type = value.type, .immediate = numberOf(access)}, {value});
}

void VectorSteps::reduce(Opcode opcode, Vector terms, Vector start) {
  reduction_ = {.opcode = opcode, .terms = terms.step, .start = start.step};
}

Vector VectorSteps::fail(BasicType type) {
  hasFailed_ = true;
  return {.type = type};
}

// A load and a store of one element share their address.
int64_t VectorSteps::numberOf(Node& source) {
  return findOrAdd(sources_, source, [&](const Node* other) {
    const bool isSameElement = source.opcode == Opcode::Store && other->opcode == Opcode::Load &&
                               other->block == source.block && other->inputs[0] == source.inputs[0] &&
                               other->inputs[1] == source.inputs[1] && other->immediate == source.immediate;
    return other == &source || isSameElement;
  });
}

// By step, the last step that needs it. A store counts as needed.
std::vector<size_t> VectorSteps::findLastUses() const {
  const std::vector<bool> varies = findVarying(steps_);
  std::vector<size_t> lastUses(steps_.size(), kNeverUsed);
  if (reduction_) {
    lastUses[reduction_->terms] = kUsedToTheEnd;
    lastUses[reduction_->start] = kUsedToTheEnd;
  }
  for (size_t i = steps_.size(); i-- > 0;) {
    if (steps_[i].action == Action::Store) {
      lastUses[i] = kUsedToTheEnd;
    }
    if (lastUses[i] != kNeverUsed) {
      for (const Operand operand : operandsOf(steps_[i])) {
        lastUses[operand] = std::max(lastUses[operand], varies[i] == varies[operand] ? i : kUsedToTheEnd);
      }
    }
  }
  return lastUses;
}

std::optional<VectorSteps::Plan> VectorSteps::finish(Graph& graph) const {
  if (hasFailed_) {
    return std::nullopt;
  }
  const std::vector<bool> varies = findVarying(steps_);
  const std::vector<size_t> lastUses = findLastUses();
  RegisterNumbers registers(lastUses, reduction_ ? VectorProgram::Reduction::kRegisters : 0);
  Plan plan;
  const auto collect = [&](bool isBody) {
    std::vector<VectorStep> part;
    for (size_t i = 0; i < steps_.size(); i++) {
      if (varies[i] != isBody || lastUses[i] == kNeverUsed) {
        continue;
      }
      VectorStep& step = part.emplace_back(registers.assign(steps_[i], i));
      if (isAccess(step) || step.action == Action::Input) {
        Node* source = sources_[step.immediate];
        step.immediate = findOrAdd(plan.inputs, *source, [&](const Node* input) { return input == source; });
      }
      plan.widestLane = std::max(plan.widestLane, sizeOf(step.resultType));
    }
    return graph.copy(part);
  };
  plan.program.setup = collect(false);
  const auto floatingInputs = std::ranges::count_if(plan.inputs, isFloating, &Node::kind);
  plan.program.body = collect(true);
  if (reduction_) {
    plan.program.reduction = {.opcode = reduction_->opcode,
                              .terms = registers.of(reduction_->terms),
                              .start = registers.of(reduction_->start)};
  }
  const bool fits = floatingInputs <= kMaxFloatingInputs &&
                    std::ssize(plan.inputs) - floatingInputs <= kMaxGeneralInputs &&
                    floatingInputs + registers.count() <= std::popcount(Assembler::vectorRegisters());
  return fits ? std::optional(plan) : std::nullopt;
}

}  // namespace shunt::jit
