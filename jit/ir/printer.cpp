#include <fmt/core.h>

#include "jit/ir/graph.h"

namespace shunt::jit {
namespace {

constexpr auto kOpcodeNames = std::to_array<std::string_view>({
#define SHUNT_OPCODE_TEXT(name, traits) #name,
    SHUNT_OPCODES(SHUNT_OPCODE_TEXT)
#undef SHUNT_OPCODE_TEXT
});

constexpr auto kFunctionNames = std::to_array<std::string_view>({
#define SHUNT_FUNCTION_TEXT(Name, function) #Name,
    SHUNT_RUNTIME_FUNCTIONS(SHUNT_FUNCTION_TEXT)
#undef SHUNT_FUNCTION_TEXT
});

constexpr auto kReasonNames = std::to_array<std::string_view>({
#define SHUNT_REASON_TEXT(name, tolerance, text) #name,
    SHUNT_DEOPT_REASONS(SHUNT_REASON_TEXT)
#undef SHUNT_REASON_TEXT
});

constexpr std::array kRelationNames{"==", "!=", "<", ">=", ">", "<=", "u<", "u>=", "u>", "u<="};
constexpr std::string_view kKindLetters = "vilfdr";

std::string nameOf(const Node& node) {
  if (!node.isConstant()) {
    return fmt::format("{}{}", kKindLetters[static_cast<size_t>(node.kind)], node.id);
  }
  const Slot value{static_cast<uint64_t>(node.immediate)};
  switch (node.kind) {
    case Kind::Reference:
      return "null";
    case Kind::Float:
      return fmt::format("{}f", value.asFloat());
    case Kind::Double:
      return fmt::format("{}d", value.asDouble());
    default:
      return fmt::format("{}", node.immediate);
  }
}

std::string nameOf(const Method& method) {
  return fmt::format("{}.{}", method.holder->externalName(), method.name->view());
}

std::string detailOf(const Node& node) {
  const std::string_view relation = kRelationNames[static_cast<size_t>(node.relation)];
  const std::string_view function = kFunctionNames[static_cast<size_t>(node.function)];
  const std::string_view reason = kReasonNames[static_cast<size_t>(node.reason)];
  switch (node.opcode) {
    case Opcode::Branch:
    case Opcode::Select:
      return std::string(relation);
    case Opcode::Guard:
      return fmt::format("{} else {}", relation, reason);
    case Opcode::Deoptimize:
      return std::string(reason);
    case Opcode::Snapshot:
      return fmt::format("{} at {}", nameOf(*node.state->code->method), node.state->instruction);
    case Opcode::Check:
      return fmt::format("{} else {}", relation, function);
    case Opcode::Poll:
    case Opcode::Countdown:
    case Opcode::RuntimeCall:
      return std::string(function);
    case Opcode::GuardHierarchy:
    case Opcode::CallDirect:
      return nameOf(node.target<Method>());
    case Opcode::CallCached:
    case Opcode::CallByTable:
      return node.target<CallSite>().binding.get() == Binding::Unlinked ? "unlinked"
                                                                        : nameOf(*node.target<CallSite>().resolved);
    case Opcode::Parameter:
    case Opcode::Load:
    case Opcode::Store:
      return fmt::format("{}", node.immediate);
    default:
      return node.klass == nullptr ? "" : node.klass->externalName();
  }
}

std::string toString(const Node& node) {
  std::string text = node.kind == Kind::Void ? "  " : fmt::format("  {} = ", nameOf(node));
  text += kOpcodeNames[static_cast<size_t>(node.opcode)];
  if (const std::string detail = detailOf(node); !detail.empty()) {
    text += fmt::format(" [{}]", detail);
  }
  for (const Node* input : node.inputs) {
    text += " " + nameOf(*input);
  }
  return text;
}

std::string toString(std::string_view arrow, const List<Block*>& blocks) {
  std::string text(blocks.empty() ? "" : arrow);
  for (const Block* block : blocks) {
    text += fmt::format(" B{}", block->id);
  }
  return text;
}

}  // namespace

std::string toString(const Graph& graph) {
  std::string text;
  for (const Block* block : graph.blocks) {
    text += fmt::format("B{}{}{}{}{}:", block->id, block->likelihood ? fmt::format(" {:.3f}", *block->likelihood) : "",
                        block->isCold ? " cold" : "", block->isLoopHeader() ? " loop" : "",
                        toString(" <-", block->predecessors));
    for (const List<Node*>* nodes : {&block->phis, &block->nodes}) {
      for (const Node* node : *nodes) {
        text += "\n" + toString(*node);
      }
    }
    text += toString(" ->", block->successors) + "\n";
  }
  return text;
}

}  // namespace shunt::jit
