#include "runtime/linker/final_fields.h"

#include <classfile_constants.h>

#include <algorithm>
#include <climits>

namespace shunt {
namespace {

constexpr uint8_t kPutStatic = JVM_OPC_putstatic;
constexpr ptrdiff_t kPutStaticLength = 3;

// The compiler asks at every use of the field, so this searches the bytes and does not decode them.
bool mayAssign(const Method& method, const Field& field) {
  const ConstantPool& constants = method.holder->constants;
  const auto end = method.bytecode.end();
  for (auto at = std::find(method.bytecode.begin(), end, kPutStatic); end - at >= kPutStaticLength;
       at = std::find(at + 1, end, kPutStatic)) {
    const uint32_t index = (uint32_t{at[1]} << CHAR_BIT) | at[2];
    if (constants.has(index, ConstantTag::Field) && constants.memberNameAt(index) == field.name) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool mayBeReassigned(const Field& field) {
  const auto reassigns = [&](const Method& method) { return !method.isClassInitializer() && mayAssign(method, field); };
  return !onlyInitializersAssignFinals(*field.holder) && std::ranges::any_of(field.holder->methods, reassigns);
}

}  // namespace shunt
