#include "runtime/bytecode/bytecode_text.h"

#include <fmt/core.h>

#include <cmath>

#include "runtime/model/descriptor.h"

namespace shunt {
namespace {

template <typename Floating>
std::string floatingText(Floating value, std::string_view suffix) {
  if (std::isnan(value)) {
    return "NaN";
  }
  if (std::isinf(value)) {
    return value > 0 ? "Infinity" : "-Infinity";
  }
  const std::string digits = fmt::format("{}", value);
  return fmt::format("{}{}{}", digits, digits.find_first_of(".e") == std::string::npos ? ".0" : "", suffix);
}

std::string classText(const Symbol* name) {
  return name->view().starts_with('[') ? sourceTypeName(name->view()) : dottedName(name->view());
}

std::string memberText(const ConstantPool& constants, uint32_t index) {
  const std::string_view descriptor = constants.memberDescriptorAt(index)->view();
  return fmt::format("{}{}{}", constants.memberNameAt(index)->view(), descriptor.starts_with('(') ? "" : ":",
                     descriptor);
}

std::string constantText(const ConstantPool& constants, uint32_t index) {
  const auto number = [&](Kind kind) { return numberText({constants[index].value.get()}, kind); };
  switch (index < constants.entries.size() ? constants[index].tag : ConstantTag::Unused) {
    case ConstantTag::Integer:
      return number(Kind::Int);
    case ConstantTag::Long:
      return number(Kind::Long);
    case ConstantTag::Float:
      return number(Kind::Float);
    case ConstantTag::Double:
      return number(Kind::Double);
    case ConstantTag::String:
      return quotedText(constants.utf8At(constants[index].first)->view());
    case ConstantTag::Class:
      return classText(constants.classNameAt(index));
    case ConstantTag::MethodType:
      return std::string(constants.utf8At(constants[index].first)->view());
    case ConstantTag::MethodHandle:
      return constantText(constants, constants[index].second);
    case ConstantTag::Field:
    case ConstantTag::Method:
    case ConstantTag::InterfaceMethod:
      return classText(constants.memberClassNameAt(index)) + '.' + memberText(constants, index);
    case ConstantTag::Dynamic:
    case ConstantTag::InvokeDynamic:
      return memberText(constants, index);
    default:
      return fmt::format("#{}", index);
  }
}

std::string switchText(const Method& method, const Bytecode& bytecode) {
  std::string text = "{";
  forEachCase(method.bytecode, bytecode,
              [&](SwitchCase switchCase) { text += fmt::format("{}: {}, ", switchCase.key, switchCase.target); });
  return text + fmt::format("default: {}}}", bytecode.operand);
}

// Of an instruction that is longer than its opcode.
std::string operandText(const Method& method, const Bytecode& bytecode) {
  const ConstantPool& constants = method.holder->constants;
  switch (bytecode.form) {
    case Form::Increment:
      return fmt::format("{}, {}", bytecode.operand, bytecode.extra);
    case Form::Switch:
      return switchText(method, bytecode);
    case Form::NewPrimitiveArray:
      return std::string(primitiveName(primitiveOfArrayCode(bytecode.operand)));
    case Form::NewMultiArray:
      return fmt::format("{}, {}", constantText(constants, bytecode.operand), bytecode.extra);
    case Form::LoadConstant:
    case Form::GetStatic:
    case Form::PutStatic:
    case Form::GetField:
    case Form::PutField:
    case Form::Invoke:
    case Form::New:
    case Form::NewReferenceArray:
    case Form::CheckCast:
    case Form::InstanceOf:
      return constantText(constants, bytecode.operand);
    default:
      return std::to_string(static_cast<int32_t>(bytecode.operand));
  }
}

}  // namespace

std::string bytecodeText(const Method& method, uint32_t bci) {
  const Bytecode bytecode = decodeBytecode(method.bytecode, bci);
  std::string text(mnemonicAt(method.bytecode, bci));
  if (text == "wide") {
    text += fmt::format(" {}", mnemonicAt(method.bytecode, bci + 1));
  }
  return bytecode.next == bci + 1 ? text : text + ' ' + operandText(method, bytecode);
}

std::string numberText(Slot value, Kind kind) {
  switch (kind) {
    case Kind::Long:
      return fmt::format("{}L", value.asLong());
    case Kind::Float:
      return floatingText(value.asFloat(), "f");
    case Kind::Double:
      return floatingText(value.asDouble(), "");
    default:
      return std::to_string(value.asInt());
  }
}

std::string quotedText(std::string_view text) {
  constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t";
  constexpr std::string_view kLetters = "\"\\bfnrt";
  constexpr std::string_view kModifiedZero = "\xC0\x80";
  constexpr uint8_t kDelete = 0x7F;
  std::string quoted = "\"";
  for (; !text.empty(); text.remove_prefix(1)) {
    const auto byte = static_cast<uint8_t>(text.front());
    if (const size_t escape = kEscaped.find(text.front()); escape != std::string_view::npos) {
      quoted += {'\\', kLetters[escape]};
    } else if (text.starts_with(kModifiedZero)) {
      quoted += "\\u0000";
      text.remove_prefix(1);
    } else if (byte < ' ' || byte == kDelete) {
      quoted += fmt::format("\\u{:04x}", byte);
    } else {
      quoted += text.front();
    }
  }
  return quoted + '"';
}

}  // namespace shunt
