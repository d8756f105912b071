#include "runtime/bytecode/register_code.h"

namespace shunt {

Kind Instruction::resultKind() const {
  switch (operation) {
    case Operation::Compare:
    case Operation::ArrayLength:
    case Operation::InstanceOf:
    case Operation::FindLinkedTarget:
      return Kind::Int;
    case Operation::NewArray:
      return Kind::Reference;
    default:
      return hasResult() ? kindOf(type) : Kind::Void;
  }
}

bool Instruction::canThrow() const {
#define SHUNT_OPERATION_THROWS(name, leavesFrame) leavesFrame,
  static constexpr bool kThrows[] = {SHUNT_OPERATIONS(SHUNT_OPERATION_THROWS)};
#undef SHUNT_OPERATION_THROWS
  if (operation == Operation::Divide || operation == Operation::Remainder) {
    return type == BasicType::Int || type == BasicType::Long;
  }
  return kThrows[static_cast<size_t>(operation)];
}

bool Instruction::fallsThrough() const {
  return operation != Operation::Jump && operation != Operation::Switch && operation != Operation::Return &&
         operation != Operation::Throw;
}

}  // namespace shunt
