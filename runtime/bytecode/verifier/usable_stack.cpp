#include "runtime/bytecode/verifier/usable_stack.h"

#include <algorithm>
#include <array>

#include "runtime/bytecode/verifier/rules.h"
#include "runtime/bytecode/verifier/stack_map.h"

namespace shunt {
namespace verifier {
namespace {

UsableStacks readUsableStacks(const Method& method) {
  const auto noClass = [](std::string_view name) -> const Class& { refuse("Reading a stack map needs no {}", name); };
  TypeSystem types(*method.holder, noClass);
  std::array<std::byte, kKiB> scratch{};
  Workspace workspace(scratch);
  const MethodCode code(types, method, workspace);
  Frame frame(method, workspace);
  const uint32_t argumentWords = enterMethod(types, method, frame);
  const StackMap map = readStackMap(types, code, frame, argumentWords, workspace);
  UsableStacks usable;
  for (uint32_t bci = 0; bci < map.size(); bci++) {
    const std::span<const Type> stack = map[bci] == nullptr ? std::span<const Type>() : map[bci]->stack;
    if (const auto unusable = std::find(stack.rbegin(), stack.rend(), kTop); unusable != stack.rend()) {
      usable[bci] = unusable - stack.rbegin();
    }
  }
  return usable;
}

}  // namespace
}  // namespace verifier

UsableStacks findUsableStacks(const Method& method) {
  try {
    return verifier::readUsableStacks(method);
  } catch (const MalformedBytecode&) {
    return {};
  } catch (const ClassFileError&) {
    return {};
  }
}

}  // namespace shunt
