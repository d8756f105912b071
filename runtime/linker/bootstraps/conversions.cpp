#include "runtime/linker/bootstraps/conversions.h"

#include <fmt/core.h>

#include "runtime/dispatch/subtype.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/objects.h"
#include "runtime/model/descriptor.h"

namespace shunt::bootstraps {
namespace {

// JLS 5.1.2. BasicType lists the numbers from narrow to wide.
bool widensTo(BasicType from, BasicType to) {
  const bool isSigned = from != BasicType::Char;
  return from == to ||
         (from < to && from != BasicType::Boolean && to != BasicType::Char && (isSigned || to != BasicType::Short));
}

void writeWidening(CodeWriter& code, BasicType from, BasicType to) {
  const Kind source = kindOf(from);
  const Kind target = kindOf(to);
  if (source == target) {
    return;
  }
  if (source == Kind::Int) {
    code.emit(JVM_OPC_i2l + static_cast<int>(target) - static_cast<int>(Kind::Long));
  } else if (source == Kind::Long) {
    code.emit(target == Kind::Float ? JVM_OPC_l2f : JVM_OPC_l2d);
  } else {
    code.emit(JVM_OPC_f2d);
  }
}

void writeUnboxing(CodeWriter& code, BasicType type) {
  const std::string name = fmt::format("{}Value", primitiveName(type));
  const std::string descriptor = fmt::format("(){}", descriptorLetter(type));
  code.emit(JVM_OPC_invokevirtual, {.className = wrapperNameOf(type), .name = name, .descriptor = descriptor});
}

}  // namespace

bool isConvertible(Thread& thread, const Class& from, const Class& to) {
  if (to.isPrimitive()) {
    return widensTo(from.isPrimitive() ? from.elementType : primitiveWrappedBy(from), to.elementType);
  }
  return isSubtype(from.isPrimitive() ? loadClass(thread, Loader::boot(), wrapperNameOf(from.elementType)) : from, to);
}

void writeConversion(CodeWriter& code, const Class& from, const Class& to) {
  if (from.isPrimitive() && to.isPrimitive()) {
    writeWidening(code, from.elementType, to.elementType);
  } else if (from.isPrimitive()) {
    writeBoxing(code, from.elementType);
  } else if (to.isPrimitive()) {
    writeUnboxing(code, primitiveWrappedBy(from));
    writeWidening(code, primitiveWrappedBy(from), to.elementType);
  } else if (&from != &to && &to != &known::object.get()) {
    code.emit(JVM_OPC_checkcast, to.name->view());
  }
}

void writeBoxing(CodeWriter& code, BasicType type) {
  if (type != BasicType::Reference) {
    const std::string descriptor = fmt::format("({})L{};", descriptorLetter(type), wrapperNameOf(type));
    code.emit(JVM_OPC_invokestatic, {.className = wrapperNameOf(type), .name = "valueOf", .descriptor = descriptor});
  }
}

}  // namespace shunt::bootstraps
