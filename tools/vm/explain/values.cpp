#include "tools/vm/explain/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "runtime/bytecode/bytecode_text.h"
#include "runtime/heap/generations.h"
#include "runtime/heap/roots.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/strings.h"
#include "runtime/model/known.h"
#include "runtime/support/utf8.h"
#include "tools/vm/explain/wording.h"

namespace shunt::explain {
namespace {

std::string describeString(Object* string) {
  constexpr int32_t kLongest = 32;
  const int32_t length = stringLength(string);
  std::u16string start(std::min(length, kLongest), u'\0');
  copyCharacters(string, 0, start);
  return quotedText(encodeModifiedUtf8(start)) + (length > kLongest ? "..." : "");
}

std::string describeCharacter(char16_t character) {
  const std::string quoted = quotedText(encodeModifiedUtf8({&character, 1}));
  return '\'' + quoted.substr(1, quoted.size() - 2) + '\'';
}

}  // namespace

std::string ValueNames::of(FrameValue value) {
  return value.kind == Kind::Reference ? of(value.slot.asObject()) : numberText(value.slot, value.kind);
}

std::string ValueNames::of(Object* object) {
  if (object == nullptr) {
    return "null";
  }
  const Class& klass = object->klass();
  // Between its `new` and its constructor a string has no characters.
  if (&klass == &known::string.get() && known::stringValue.objectOf(object) != nullptr) {
    return describeString(object);
  }
  if (klass.shape == Shape::Mirror) {
    return shortName(classOfMirror(object)) + ".class";
  }
  std::string name = shortName(klass);
  if (klass.isArray()) {
    name.insert(name.find(']'), std::to_string(asArray(object)->length));
  }
  name += fmt::format("#{}", numberOf(object));
  const BasicType boxed = boxedType(object);
  return boxed == BasicType::Reference ? name : fmt::format("{}({})", name, describePrimitive(unbox(object), boxed));
}

std::string ValueNames::of(Object* holder, const Field& field) {
  const Slot value = loadValue(holder, field.offset, field.type);
  return field.type == BasicType::Reference ? of(value.asObject()) : describePrimitive(value, field.type);
}

size_t ValueNames::numberOf(Object* object) {
  const auto found = std::ranges::find(cells_, encode(object), [](const Ref* cell) { return *cell; });
  if (found != cells_.end()) {
    return found - cells_.begin() + 1;
  }
  cells_.push_back(newGlobalCell(object, CellStrength::Weak));
  return cells_.size();
}

std::string describePrimitive(Slot value, BasicType type) {
  switch (type) {
    case BasicType::Boolean:
      return value.asInt() != 0 ? "true" : "false";
    case BasicType::Char:
      return describeCharacter(static_cast<char16_t>(value.asInt()));
    default:
      return numberText(value, kindOf(type));
  }
}

std::string describeMarkWord(uint32_t markWord) {
  constexpr std::array kLockStates{"unlocked", "locked", "has a monitor", "forwarded"};
  const uint32_t hash = markWord >> mark::kHashShift;
  return fmt::format("{:#010x}: {}, age {}, {}", markWord, kLockStates[markWord & mark::kLockMask],
                     (markWord & mark::kAgeMask) >> mark::kAgeShift,
                     hash == 0 ? "no hash" : fmt::format("identity hash {}", hash));
}

std::string_view spaceOf(const Object* object) {
  if (!generations.isYoung(encode(object))) {
    return "the old space";
  }
  const Space& eden = generations.eden;
  return addressOf(object) - eden.begin() < eden.reserved().size ? "eden" : "a survivor space";
}

std::vector<const Field*> instanceFieldsOf(const Class& klass) {
  std::vector<const Field*> fields;
  for (const Class* holder = &klass; holder != nullptr; holder = holder->super) {
    for (const Field& field : holder->fields) {
      if (!field.access.isStatic()) {
        fields.push_back(&field);
      }
    }
  }
  std::ranges::sort(fields, {}, &Field::offset);
  return fields;
}

const Field* fieldHiding(const Field& field, const Class& klass) {
  for (const Class* holder = &klass; holder != nullptr && holder != field.holder; holder = holder->super) {
    if (const auto found = std::ranges::find(holder->fields, field.name, &Field::name); found != holder->fields.end()) {
      return &*found;
    }
  }
  return nullptr;
}

}  // namespace shunt::explain
