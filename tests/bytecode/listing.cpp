#include "tests/bytecode/listing.h"

#include <fmt/core.h>

#include "runtime/bytecode/bytecode_text.h"
#include "runtime/model/descriptor.h"

namespace shunt {
namespace {

#define SHUNT_OPERATION_TEXT(name, leavesFrame) #name,
constexpr const char* kOperationNames[] = {SHUNT_OPERATIONS(SHUNT_OPERATION_TEXT)};
#undef SHUNT_OPERATION_TEXT
constexpr const char* kConditionNames[] = {"==", "!=", "<", ">=", ">", "<="};
constexpr const char* kInvokeKindNames[] = {"static", "special", "virtual", "interface", "dynamic", "computed"};

std::string describeOperand(const RegisterCode& code, Operand operand) {
  if (!operand.isConstant) {
    return fmt::format("s{}", operand.index);
  }
  const bool isNumber = operand.kind != Kind::Reference && operand.kind != Kind::Void;
  return isNumber ? numberText(code.constants[operand.index], operand.kind) : "null";
}

std::string describeConstant(const RegisterCode& code, uint32_t index) {
  const ConstantPool& constants = code.method->holder->constants;
  switch (constants[index].tag) {
    case ConstantTag::Class:
      return std::string(constants.classNameAt(index)->view());
    case ConstantTag::Field:
    case ConstantTag::Method:
    case ConstantTag::InterfaceMethod:
    case ConstantTag::Dynamic:
    case ConstantTag::InvokeDynamic:
      return std::string(constants.memberNameAt(index)->view());
    default:
      return fmt::format("#{}", index);
  }
}

// What follows the operands.
std::string describeDetail(const RegisterCode& code, const Instruction& instruction) {
  switch (instruction.operation) {
    case Operation::Observe:
      return "";
    case Operation::Compare:
      return instruction.whenUnordered ? " unordered is greater" : "";
    case Operation::Branch:
    case Operation::Jump:
      return fmt::format("{} -> {}", instruction.whenUnordered ? " or unordered" : "", instruction.detail);
    case Operation::Switch: {
      std::string text;
      for (const SwitchCase& switchCase : code.switches[instruction.detail].cases) {
        text += fmt::format(" {} -> {},", switchCase.key, switchCase.target);
      }
      return text + fmt::format(" else -> {}", code.switches[instruction.detail].defaultTarget);
    }
    case Operation::Invoke: {
      const char* kind = kInvokeKindNames[static_cast<size_t>(instruction.site().kind)];
      return instruction.detail == 0 ? fmt::format(" [{}]", kind)
                                     : fmt::format(" [{} {}]", kind, describeConstant(code, instruction.detail));
    }
    default:
      return instruction.detail == 0 ? "" : fmt::format(" [{}]", describeConstant(code, instruction.detail));
  }
}

std::string describeInstruction(const RegisterCode& code, const Instruction& instruction) {
  std::string text = instruction.hasResult() ? fmt::format("s{} = ", instruction.result) : "";
  text += kOperationNames[static_cast<size_t>(instruction.operation)];
  if (instruction.type != BasicType::Void && instruction.type != BasicType::Reference) {
    text += fmt::format(".{}", primitiveName(instruction.type));
  }
  std::string separator = " ";
  for (const Operand operand : code.operandsOf(instruction)) {
    text += separator + describeOperand(code, operand);
    const bool isBranch = instruction.operation == Operation::Branch;
    separator = isBranch ? fmt::format(" {} ", kConditionNames[static_cast<size_t>(instruction.condition)]) : ", ";
  }
  return text + describeDetail(code, instruction);
}

}  // namespace

std::string toString(const RegisterCode& code) {
  std::string text;
  for (const Instruction& instruction : code.instructions) {
    text += fmt::format("{}: {}\n", code.indexOf(instruction), describeInstruction(code, instruction));
  }
  for (const Handler& handler : code.handlers) {
    const std::string caught = handler.catchTypeIndex == 0 ? "all" : describeConstant(code, handler.catchTypeIndex);
    text += fmt::format("catch {} in {}..{}: s{} -> {}\n", caught, handler.start, handler.end - 1, code.exceptionSlot,
                        handler.target);
  }
  return text;
}

}  // namespace shunt
