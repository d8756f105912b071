#include "tools/vm/explain/step_notes.h"

#include <fmt/core.h>

#include <optional>

#include "runtime/bytecode/local_kinds.h"
#include "runtime/dispatch/subtype.h"
#include "runtime/heap/heap.h"
#include "runtime/linker/resolution.h"
#include "tools/vm/explain/call_notes.h"
#include "tools/vm/explain/wording.h"

namespace shunt::explain {
namespace {

// The constant of the class that the bytecode names, or 0.
uint16_t classIndexOf(const Bytecode& bytecode, const ConstantPool& constants) {
  switch (bytecode.form) {
    case Form::New:
    case Form::NewReferenceArray:
    case Form::CheckCast:
    case Form::InstanceOf:
      return bytecode.operand;
    case Form::GetStatic:
    case Form::PutStatic:
    case Form::GetField:
    case Form::PutField:
    case Form::Invoke:
      return constants.has(bytecode.operand, ConstantTag::InvokeDynamic) ? 0 : constants[bytecode.operand].first;
    default:
      return 0;
  }
}

// Of the instructions up to the next Observe, the one that names a constant.
const Instruction* linkingInstructionAfter(const Observation& observation) {
  const Instruction* found = nullptr;
  const RegisterCode& code = observation.code;
  for (const Instruction& next : code.instructions.subspan(code.indexOf(observation.instruction) + 1)) {
    if (next.operation == Operation::Observe || next.bci != observation.bci()) {
      break;
    }
    found = next.canThrow() && next.detail != 0 ? &next : found;
  }
  return found;
}

Notes noteLoading(StepInProgress& step) {
  const Class& referrer = *step.method->holder;
  const Class* klass = step.missingClassIndex == 0 ? nullptr : resolvedClassOrNull(referrer, step.missingClassIndex);
  if (klass == nullptr) {
    return {};
  }
  step.missingClassIndex = 0;
  if (klass->loader != referrer.loader || klass->isArray()) {
    return {};
  }
  return {{"load", fmt::format("{} is needed for the first time, so the {} loader loads it", shortName(*klass),
                               loaderName(klass->loader->object()))}};
}

std::string storedText(const StepInProgress& store, BasicType type) {
  return type == BasicType::Reference ? store.top().text : describePrimitive(store.top().number, type);
}

Notes noteStaticStore(const StepInProgress& step, const Field& field) {
  return {{"field", fmt::format("{} becomes {}", shortName(field), storedText(step, field.type))}};
}

Notes noteElementStore(const StepInProgress& step) {
  const SeenValue& array = step.top(2);
  const BasicType type = array.klass->shape == Shape::ReferenceArray ? BasicType::Reference : array.klass->elementType;
  return {{"element", fmt::format("index {} of {} becomes {}", step.top(1).text, array.text, storedText(step, type))}};
}

Notes noteInstanceField(const StepInProgress& step, const Field& field) {
  const bool stores = step.bytecode.form == Form::PutField;
  const SeenValue& object = step.top(stores ? 1 : 0);
  if (object.klass == nullptr) {
    return {};
  }
  Notes notes{{"field", fmt::format("{} is at offset {} of {}{}", shortName(field), field.offset, object.text,
                                    stores ? ", and becomes " + storedText(step, field.type) : "")}};
  if (const Field* hiding = step.method->isConstructor() ? nullptr : fieldHiding(field, *object.klass)) {
    notes.push_back({"", fmt::format("{} is another field: javac chose by the declared type", shortName(*hiding))});
  }
  return notes;
}

std::string describeSubtypeTest(const Class& actual, const Class& wanted) {
  const std::string name = shortName(actual);
  if (wanted.isArray()) {
    return actual.isArray() ? "the types of the elements decide" : name + " is not an array";
  }
  if (wanted.depth >= Class::kDisplaySize) {
    return fmt::format("{} is {}in {}'s table of supertypes", shortName(wanted),
                       isSubtype(actual, wanted) ? "" : "not ", name);
  }
  const Class* there = pointerAt<Class>(actual.display[wanted.depth]);
  return fmt::format("{} is {} below Object; at that level, {}'s superclass chain has {}", shortName(wanted),
                     counted(wanted.depth, "level"), name, there == nullptr ? "nothing" : shortName(*there));
}

Notes noteTypeTest(const StepInProgress& step, const Class& wanted) {
  const SeenValue& object = step.top();
  const bool passes = isSubtype(*object.klass, wanted);
  const bool isCast = step.bytecode.form == Form::CheckCast;
  const std::string_view success = isCast ? "yes, and the cast changes neither the object nor the reference" : "yes";
  return {{"object", fmt::format("the class word of {} points to {}", object.text, shortName(*object.klass))},
          {"test", describeSubtypeTest(*object.klass, wanted)},
          {"outcome", std::string(passes ? success : "no")}};
}

bool isTypeTest(const Bytecode& bytecode) {
  return bytecode.form == Form::CheckCast || bytecode.form == Form::InstanceOf;
}

// Nothing while the instruction is not linked.
std::optional<Notes> noteLink(const StepInProgress& step) {
  if (step.bytecode.form == Form::Invoke) {
    return noteDispatch(step);
  }
  if (isTypeTest(step.bytecode) && step.top().klass == nullptr) {
    return Notes{{"outcome", "null passes every cast, and is an instance of nothing"}};
  }
  if (step.instruction == nullptr || step.instruction->link.get() == 0) {
    return std::nullopt;
  }
  switch (step.bytecode.form) {
    case Form::GetField:
    case Form::PutField:
      return noteInstanceField(step, *step.instruction->linked<Field>());
    case Form::CheckCast:
    case Form::InstanceOf:
      return noteTypeTest(step, *step.instruction->linked<Class>());
    default:
      return Notes();
  }
}

Notes noteAllocation(Object* object, ValueNames& names) {
  Notes notes{
      {"allocate", fmt::format("{} zeroed bytes in {}", sizeOfObject(object), spaceOf(object))},
      {"header", "mark word " + describeMarkWord(object->markWord)},
      {"", "class word points to " + shortName(object->klass())},
  };
  Texts fields;
  for (const Field* field : instanceFieldsOf(object->klass())) {
    fields.push_back(fmt::format("{} = {}", shortName(*field), names.of(object, *field)));
  }
  if (!fields.empty() && isProgramClass(object->klass()) && !object->klass().extendsBootClass("java/lang/Throwable")) {
    notes.push_back({"fields", join(fields)});
  }
  return notes;
}

Notes noteLocal(const StepInProgress& step, const Observation& after, ValueNames& names) {
  const Bytecode& bytecode = step.bytecode;
  // A variable's scope starts after its first store, and may end with its last.
  const uint32_t bci = variableAt(*step.method, bytecode.operand, bytecode.bci) != nullptr ? bytecode.bci : after.bci();
  if (bytecode.form == Form::Store) {
    return {{"local", describeLocal(*step.method, bci, bytecode.operand, step.top().kind, step.top().text)}};
  }
  if (bytecode.operand >= after.localCount() || after.local(bytecode.operand).kind == Kind::Void) {
    return {};
  }
  const std::string value = names.of(after.local(bytecode.operand));
  return {{"local", describeLocal(*step.method, bci, bytecode.operand, Kind::Int, value)}};
}

}  // namespace

StepInProgress::StepInProgress(const Observation& before, ValueNames& names)
    : method(&before.method()),
      bytecode(decodeBytecode(method->bytecode, before.bci())),
      instruction(linkingInstructionAfter(before)) {
  for (uint32_t position = 0; position < before.stackSize(); position++) {
    const FrameValue value = before.stackValue(position);
    const Object* object = value.kind == Kind::Reference ? value.slot.asObject() : nullptr;
    Class* klass = object == nullptr ? nullptr : &object->klass();
    stack.push_back({.text = names.of(value), .kind = value.kind, .number = value.slot, .klass = klass});
  }
  const uint16_t classIndex = classIndexOf(bytecode, constants());
  const Class& referrer = *method->holder;
  if (classIndex != 0 && referrer.loader->findClass(constants().classNameAt(classIndex)) == nullptr) {
    missingClassIndex = classIndex;
  }
  if (bytecode.form == Form::Invoke && instruction != nullptr) {
    const CallSite& site = instruction->site();
    wasLinked = site.binding.get() != Binding::Unlinked;
    wasMegamorphic = site.state() == CacheState::Megamorphic;
    cacheEntries = site.entryCount();
  }
}

Notes noteLinking(StepInProgress& step) {
  Notes notes = noteLoading(step);
  if (const std::optional<Notes> link = step.isLinkTold ? std::nullopt : noteLink(step)) {
    step.isLinkTold = true;
    notes.insert(notes.end(), link->begin(), link->end());
  }
  return notes;
}

Notes noteEffects(const StepInProgress& step, const Observation& after, ValueNames& names) {
  switch (step.bytecode.form) {
    case Form::New:
    case Form::NewPrimitiveArray:
    case Form::NewReferenceArray:
      return noteAllocation(after.top().slot.asObject(), names);
    case Form::NewMultiArray: {
      Notes notes = noteAllocation(after.top().slot.asObject(), names);
      notes.push_back({"elements", "each is an array of its own, allocated in the same way"});
      return notes;
    }
    case Form::Store:
    case Form::Increment:
      return noteLocal(step, after, names);
    case Form::PutStatic:
      return noteStaticStore(step, *step.instruction->linked<Field>());
    case Form::ArrayStore:
      return noteElementStore(step);
    default:
      return {};
  }
}

std::string describeLocal(const Method& method, uint32_t bci, uint32_t local, Kind kind, std::string_view value) {
  std::string text = wordsOf(kind) == 2 ? fmt::format("{}-{}", local, local + 1) : std::to_string(local);
  if (const LocalVariable* variable = variableAt(method, local, bci)) {
    text += fmt::format(" {}", method.holder->constants.utf8At(variable->nameIndex)->view());
  } else if (local == 0 && !method.access.isStatic()) {
    text += " this";
  }
  return fmt::format("{} = {}", text, value);
}

}  // namespace shunt::explain
