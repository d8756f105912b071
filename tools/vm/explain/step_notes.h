#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/bytecode/bytecodes.h"
#include "tools/vm/explain/values.h"

namespace shunt::explain {

struct Note {
  std::string_view topic;
  std::string text;
};
using Notes = std::vector<Note>;

// A value as it was before a bytecode took it from the stack. The object may have moved since.
struct SeenValue {
  std::string text;
  Kind kind;
  Slot number;   // meaningless for a reference
  Class* klass;  // null for null and for a number
};

// A bytecode that is under way, with what it found when it started. Its notes compare that with the VM's state now.
struct StepInProgress {
  StepInProgress(const Observation& before, ValueNames& names);

  const SeenValue& top(size_t depth = 0) const { return stack[stack.size() - 1 - depth]; }
  const ConstantPool& constants() const { return method->holder->constants; }

  Method* method;
  Bytecode bytecode;
  const Instruction* instruction;  // the one that links what the bytecode names, if any
  std::vector<SeenValue> stack;
  uint16_t missingClassIndex = 0;  // the constant of a class that it names, if its loader did not know that one
  bool wasLinked = false;          // of a call, like the next two
  bool wasMegamorphic = false;
  uint32_t cacheEntries = 0;

  bool isLinkTold = false;
  bool isFrameTold = false;
  bool hasEnteredCallee = false;  // a method of the program, shown or not
};

// What the step has found out on its way to a field, a class or a method. Each note is given once, at the first chance.
Notes noteLinking(StepInProgress& step);
// What a step that has not thrown has left behind.
Notes noteEffects(const StepInProgress& step, const Observation& after, ValueNames& names);

// "1 p = Child#2". A long or a double takes two slots: "2-3 total = 5L".
std::string describeLocal(const Method& method, uint32_t bci, uint32_t local, Kind kind, std::string_view value);

}  // namespace shunt::explain
