#include "runtime/bytecode/value_origins.h"

#include <algorithm>

#include "runtime/model/class.h"
#include "runtime/model/descriptor.h"

namespace shunt {
namespace {

constexpr uint32_t kTrackedLocals = 64;
// Beyond this many saved words the search gives up, and the message says less.
constexpr size_t kMostWords = 1'000'000;

uint32_t wordsOfType(std::string_view descriptor) {
  return wordsOf(kindOf(basicTypeOf(descriptor)));
}

// False only in a handler that nothing can reach, since the translator has checked the rest.
bool hasSuitableConstant(const ConstantPool& constants, const Bytecode& bytecode) {
  const auto has = [&](ConstantTag tag) { return constants.has(bytecode.operand, tag); };
  switch (bytecode.form) {
    case Form::GetStatic:
    case Form::PutStatic:
    case Form::GetField:
    case Form::PutField:
      return has(ConstantTag::Field);
    case Form::Invoke:
      return bytecode.variantAs<InvokeKind>() == InvokeKind::Dynamic
                 ? has(ConstantTag::InvokeDynamic)
                 : has(ConstantTag::Method) || has(ConstantTag::InterfaceMethod);
    default:
      return true;
  }
}

}  // namespace

// Passes over the code in order until the goal is reached. So a loop's later rounds do not count, as in HotSpot,
// whose messages programs compare with.
ValueOrigins::ValueOrigins(const Method& method, uint32_t goal) : method_(method) {
  states_[0] = {};
  for (const BytecodeHandler& handler : method.handlers) {
    states_.try_emplace(handler.handlerBci, State{.origins = {handler.handlerBci}});
  }
  size_t words = 0;
  for (bool hasGrown = true; hasGrown;) {
    hasGrown = false;
    for (const auto& [bci, before] : states_) {
      if (bci == goal || words > kMostWords) {
        return;
      }
      const Bytecode bytecode = decodeBytecode(method.bytecode, bci);
      if (!hasSuitableConstant(method.holder->constants, bytecode)) {
        continue;
      }
      State after = before;
      apply(bytecode, after);
      const auto flowTo = [&](uint32_t target) {
        if (target < method.bytecode.size() && merge(target, after)) {
          hasGrown = true;
          words += after.origins.size();
        }
      };
      forEachTarget(method.bytecode, bytecode, flowTo);
      if (bytecode.fallsThrough() && bytecode.form != Form::Jsr) {
        flowTo(bytecode.next);
      }
    }
  }
}

bool ValueOrigins::merge(uint32_t bci, const State& state) {
  const auto [entry, isNew] = states_.try_emplace(bci, state);
  State& merged = entry->second;
  merged.writtenLocals |= state.writtenLocals;
  for (size_t word = 0; word < std::min(merged.origins.size(), state.origins.size()); word++) {
    if (merged.origins[word] != state.origins[word]) {
      merged.origins[word] = kUnknown;
    }
  }
  return isNew;
}

std::optional<uint32_t> ValueOrigins::originOf(uint32_t bci, uint32_t depth) const {
  const auto entry = states_.find(bci);
  if (entry == states_.end() || depth >= entry->second.origins.size()) {
    return std::nullopt;
  }
  const uint32_t origin = entry->second.origins.rbegin()[depth];
  return origin == kUnknown ? std::nullopt : std::optional(origin);
}

bool ValueOrigins::isWritten(uint32_t bci, uint32_t local) const {
  return local >= kTrackedLocals || ((states_.at(bci).writtenLocals >> local) & 1) != 0;
}

void ValueOrigins::apply(const Bytecode& bytecode, State& state) const {
  std::vector<uint32_t>& origins = state.origins;
  const uint32_t popped = wordsPopped(bytecode);
  if (origins.size() < popped) {
    origins.insert(origins.begin(), popped - origins.size(), kUnknown);  // only in a handler that nothing can reach
  }
  if (bytecode.form == Form::Dup || bytecode.form == Form::Dup2) {
    const std::vector copied(origins.end() - (popped - bytecode.variant), origins.end());
    origins.insert(origins.end() - popped, copied.begin(), copied.end());
  } else if (bytecode.form == Form::Swap) {
    std::iter_swap(origins.end() - 1, origins.end() - 2);
  } else if (bytecode.form != Form::CheckCast) {
    origins.resize(origins.size() - popped);
    origins.insert(origins.end(), wordsPushed(bytecode), bytecode.bci);
  }
  if (bytecode.form == Form::Store && bytecode.operand < kTrackedLocals) {
    state.writtenLocals |= uint64_t{(1U << popped) - 1} << bytecode.operand;
  }
}

// Of a field, or of a method's result.
uint32_t ValueOrigins::wordsOfMember(const Bytecode& bytecode) const {
  const std::string_view descriptor = method_.holder->constants.memberDescriptorAt(bytecode.operand)->view();
  return wordsOfType(bytecode.form == Form::Invoke ? splitMethodDescriptor(descriptor).result : descriptor);
}

uint32_t ValueOrigins::wordsPopped(const Bytecode& bytecode) const {
  const uint32_t value = wordsOf(kindOf(bytecode.type));
  switch (bytecode.form) {
    case Form::Store:
    case Form::Negate:
    case Form::Convert:
    case Form::IfZero:
    case Form::Switch:
    case Form::Return:
      return value;
    case Form::Arithmetic:
    case Form::Compare:
    case Form::If:
      return 2 * value;
    case Form::Shift:
      return value + 1;
    case Form::ArrayStore:
      return 2 + value;
    case Form::ArrayLoad:
    case Form::Swap:
      return 2;
    case Form::Pop:
      return bytecode.variant;
    case Form::Dup:
      return 1 + bytecode.variant;
    case Form::Dup2:
      return 2 + bytecode.variant;
    case Form::PutStatic:
      return wordsOfMember(bytecode);
    case Form::PutField:
      return 1 + wordsOfMember(bytecode);
    case Form::NewMultiArray:
      return bytecode.extra;
    case Form::Invoke: {
      const auto kind = bytecode.variantAs<InvokeKind>();
      uint32_t words = kind == InvokeKind::Static || kind == InvokeKind::Dynamic ? 0 : 1;
      const Symbol* descriptor = method_.holder->constants.memberDescriptorAt(bytecode.operand);
      for (const std::string_view parameter : splitMethodDescriptor(descriptor->view()).parameters) {
        words += wordsOfType(parameter);
      }
      return words;
    }
    case Form::GetField:
    case Form::NewPrimitiveArray:
    case Form::NewReferenceArray:
    case Form::ArrayLength:
    case Form::Throw:
    case Form::CheckCast:
    case Form::InstanceOf:
    case Form::MonitorEnter:
    case Form::MonitorExit:
      return 1;
    default:
      return 0;
  }
}

uint32_t ValueOrigins::wordsPushed(const Bytecode& bytecode) const {
  switch (bytecode.form) {
    case Form::Constant:
    case Form::Load:
    case Form::ArrayLoad:
    case Form::Arithmetic:
    case Form::Shift:
    case Form::Negate:
      return wordsOf(kindOf(bytecode.type));
    case Form::LoadConstant:
      return bytecode.variant;
    case Form::Convert:
      return wordsOf(kindOf(bytecode.variantAs<BasicType>()));
    case Form::GetStatic:
    case Form::GetField:
    case Form::Invoke:
      return wordsOfMember(bytecode);
    case Form::Compare:
    case Form::Jsr:
    case Form::New:
    case Form::NewPrimitiveArray:
    case Form::NewReferenceArray:
    case Form::NewMultiArray:
    case Form::ArrayLength:
    case Form::InstanceOf:
      return 1;
    default:
      return 0;
  }
}

}  // namespace shunt
