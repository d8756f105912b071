#include "runtime/bytecode/verifier/type_system.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "runtime/dispatch/subtype.h"
#include "runtime/model/descriptor.h"

namespace shunt::verifier {
namespace {

// In the order of Name.
constexpr auto kListedNames = std::to_array<std::string_view>(
    {"java/lang/Object", "java/lang/Cloneable", "java/io/Serializable", "java/lang/Throwable", "java/lang/String",
     "java/lang/Class", "java/lang/invoke/MethodType", "java/lang/invoke/MethodHandle"});

// What a typical class needs, so that the tables seldom grow.
constexpr size_t kBytesPerConstant = 64;
constexpr size_t kConstantsPerEntry = 4;

bool isInterfaceOfArrays(Name name) {
  return name == Name::Cloneable || name == Name::Serializable;
}

// An int[][] is an Object[].
Type withoutPrimitiveElement(Type type) {
  return type.hasPrimitiveElement() ? Type::of(Name::Object, type.dimensions - 1) : type;
}

}  // namespace

TypeSystem::TypeSystem(const Class& current, ClassSource source)
    : current_(current), source_(source), memory_(current.constants.entries.size() * kBytesPerConstant) {
  const size_t constantCount = current.constants.entries.size();
  classAt_.resize(constantCount);
  signatureAt_.resize(constantCount);
  names_.reserve(kListedNames.size() + (constantCount / kConstantsPerEntry));
  signatures_.reserve(constantCount / kConstantsPerEntry);
  entries_.resize(static_cast<size_t>(Name::Object));
  for (const std::string_view text : kListedNames) {
    nameOf(text);
  }
  // A hidden class has a name that no other constant or descriptor of its own spells.
  const Name own = nameOf(current.name->view());
  entryOf(own).klass = &current;
  classAt_[current.declaration.thisClassIndex] = Type::of(own);
}

Name TypeSystem::addEntry(Entry entry) {
  entries_.push_back(entry);
  return static_cast<Name>(entries_.size() - 1);
}

Name TypeSystem::nameOf(std::string_view text) {
  const auto [position, isNew] = names_.try_emplace(text);
  if (isNew) {
    position->second = addEntry({.text = text});
  }
  return position->second;
}

// A superclass that a merge has found. The current loader may mean another class by its name, or none.
Name TypeSystem::nameOf(const Class& superclass) {
  if (superclass.super == nullptr) {
    return Name::Object;
  }
  const auto [position, isNew] = superclassNames_.try_emplace(&superclass);
  if (isNew) {
    position->second = addEntry({.text = superclass.name->view(), .klass = &superclass});
  }
  return position->second;
}

const Class& TypeSystem::load(Name name) {
  Entry& entry = entryOf(name);
  if (entry.klass == nullptr) {
    entry.klass = &source_(entry.text);
  }
  return *entry.klass;
}

Type TypeSystem::typeOfDescriptor(std::string_view descriptor) {
  const size_t dimensions = descriptor.find_first_not_of('[');
  const std::string_view element = descriptor.substr(dimensions);
  const BasicType type = basicTypeOf(element);
  if (type == BasicType::Reference) {
    return Type::of(nameOf(element.substr(1, element.size() - 2)), dimensions);
  }
  return dimensions == 0 ? Type::ofPrimitive(type) : Type::of(static_cast<Name>(type), dimensions);
}

Type TypeSystem::classAt(uint16_t index) {
  Type& type = classAt_[index];
  if (type == kTop) {
    const std::string_view text = current_.constants.classNameAt(index)->view();
    type = text.starts_with('[') ? typeOfDescriptor(text) : Type::of(nameOf(text));
  }
  return type;
}

Signature TypeSystem::readSignature(std::string_view descriptor) {
  if (!descriptor.starts_with('(')) {
    return {.parameters = {}, .result = typeOfDescriptor(descriptor)};
  }
  auto& parameters = *std::pmr::polymorphic_allocator(&memory_).new_object<std::pmr::vector<Type>>();
  uint32_t words = 0;
  const std::string_view result = forEachParameter(descriptor, [&](std::string_view parameter) {
    parameters.push_back(typeOfDescriptor(parameter));
    words += parameters.back().isTwoWords() ? 2 : 1;
  });
  return {.parameters = parameters, .parameterWords = words, .result = typeOfDescriptor(result)};
}

const Signature& TypeSystem::signatureOf(const Symbol* descriptor) {
  const auto [position, isNew] = signatures_.try_emplace(descriptor);
  if (isNew) {
    position->second = readSignature(descriptor->view());
  }
  return position->second;
}

const Signature& TypeSystem::signatureAt(uint16_t index) {
  if (signatureAt_[index] == nullptr) {
    signatureAt_[index] = &signatureOf(current_.constants.memberDescriptorAt(index));
  }
  return *signatureAt_[index];
}

bool TypeSystem::isAssignableToReference(Type from, Type to) {
  if (from.tag != Type::Tag::Reference) {
    return from == kNull;
  }
  if (from.dimensions < to.dimensions || to.hasPrimitiveElement()) {
    return false;
  }
  if (from.dimensions == to.dimensions && from.hasPrimitiveElement()) {
    return false;
  }
  if (to.element() == Name::Object) {
    return true;
  }
  const Class& target = load(to.element());
  if (from.dimensions > to.dimensions) {
    return isInterfaceOfArrays(to.element());
  }
  return target.isInterface() || isSubtype(load(from.element()), target);
}

Name TypeSystem::commonSuperclass(Name known, Name arriving) {
  if (known == arriving) {
    return known;
  }
  if (known == Name::Object || arriving == Name::Object || load(known).isInterface() || load(arriving).isInterface()) {
    return Name::Object;
  }
  const Class* common = &load(known);
  while (!isSubtype(load(arriving), *common)) {
    common = common->super;
  }
  if (common == &load(known)) {
    return known;
  }
  return common == &load(arriving) ? arriving : nameOf(*common);
}

Type TypeSystem::merge(Type known, Type arriving) {
  if (known == arriving) {
    return known;
  }
  if (!known.isInitializedReference() || !arriving.isInitializedReference()) {
    return kTop;
  }
  if (known == kNull || arriving == kNull) {
    return known == kNull ? arriving : known;
  }
  known = withoutPrimitiveElement(known);
  arriving = withoutPrimitiveElement(arriving);
  if (known.dimensions == arriving.dimensions) {
    return Type::of(commonSuperclass(known.element(), arriving.element()), known.dimensions);
  }
  const Type shallower = known.dimensions < arriving.dimensions ? known : arriving;
  return isInterfaceOfArrays(shallower.element()) ? shallower : Type::of(Name::Object, shallower.dimensions);
}

std::string TypeSystem::describe(Type type) const {
  switch (type.tag) {
    case Type::Tag::Top:
      return "an unusable value";
    case Type::Tag::Int:
      return "int";
    case Type::Tag::Long:
      return "long";
    case Type::Tag::Float:
      return "float";
    case Type::Tag::Double:
      return "double";
    case Type::Tag::SecondWord:
      return "half of a long or double";
    case Type::Tag::Null:
      return "null";
    case Type::Tag::UninitializedThis:
      return "uninitialized this";
    case Type::Tag::Uninitialized:
      return fmt::format("the uninitialized object from {}", type.id);
    case Type::Tag::ReturnAddress:
      return "a return address";
    case Type::Tag::Reference:
      break;
  }
  std::string text = type.hasPrimitiveElement() ? std::string(primitiveName(static_cast<BasicType>(type.id)))
                                                : dottedName(entries_[type.id].text);
  for (uint16_t dimension = 0; dimension < type.dimensions; dimension++) {
    text += "[]";
  }
  return text;
}

}  // namespace shunt::verifier
