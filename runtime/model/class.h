#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "runtime/model/constant_pool.h"
#include "runtime/model/method.h"
#include "runtime/model/object.h"

namespace shunt {

struct Loader;
struct Package;
struct Realm;

enum class ClassState : uint8_t { Loaded, Linked, BeingInitialized, Erroneous, Initialized };

// How the collector sizes and scans an instance.
enum class Shape : uint8_t { Instance, Reference, Mirror, ReferenceArray, PrimitiveArray, Primitive };
enum class ReferenceStrength : uint8_t { None, Soft, Weak, Final, Phantom };

// One row of the classic itable: where an interface's block of methods is. Rows are sorted by interface id.
struct ItableRow {
  Class* interface;
  Method** methods;
};

// One bucket of a class's perfect hash table of supertypes. Both halves are low addresses; an empty bucket is zero.
struct SupertypeBucket {
  uint32_t classWord;
  uint32_t methods;  // the interface's itable block
};

struct InnerClass {
  uint16_t innerIndex;
  uint16_t outerIndex;
  uint16_t nameIndex;
  uint16_t access;
};

struct RecordComponent : Declaration {
  const Symbol* name = nullptr;
  const Symbol* descriptor = nullptr;
};

struct ClassDeclaration : Declaration {
  const Symbol* sourceFile = nullptr;
  uint16_t majorVersion = 0;
  uint16_t minorVersion = 0;
  uint16_t thisClassIndex = 0;
  uint16_t nestHostIndex = 0;
  uint16_t enclosingClassIndex = 0;
  uint16_t enclosingMethodIndex = 0;  // a NameAndType, or 0
  bool isRecord = false;
  bool isSealed = false;
  std::span<const InnerClass> innerClasses;
  std::span<const uint16_t> nestMemberIndices;
  std::span<const uint16_t> permittedSubclassIndices;
  std::span<const RecordComponent> recordComponents;
};

// A class, interface, array class or primitive type. Layout and dispatch tables are complete once it is published.
// Its vtable follows it in memory, so a virtual call is one load away from the class word.
struct Class {
  static constexpr uint32_t kDisplaySize = 8;

  // Subtype tests. A class with depth < kDisplaySize is at display[depth] in all its subclasses. Interfaces and deeper
  // classes have depth == kDisplaySize, and are at supertypes[(hash >> supertypeShift) & supertypeMask] in all their
  // subtypes, themselves included. Array classes have that depth too, but are tested by component.
  std::array<uint32_t, kDisplaySize> display{};
  uint32_t depth = 0;
  uint32_t hash = 0;
  uint32_t supertypeShift = 0;
  uint32_t supertypeMask = 0;
  const SupertypeBucket* supertypes = nullptr;

  // Layout.
  uint32_t instanceSize = 0;  // aligned, with the header
  Shape shape = Shape::Instance;
  ReferenceStrength referenceStrength = ReferenceStrength::None;
  BasicType elementType = BasicType::Void;  // of an array class; of a primitive type, that type
  bool hasFinalizer = false;
  std::span<const uint32_t> referenceOffsets;  // ascending, inherited ones too; without Reference.referent
  Realm* mortalRealm = nullptr;                // null if the class is never unloaded
  bool isClassLoader = false;
  Class* component = nullptr;
  uint32_t fieldsEnd = 0;   // where a subclass's fields may start
  uint32_t mirrorSize = 0;  // aligned size of this class's java.lang.Class object, which ends in the static fields
  uint32_t staticReferencesOffset = 0;  // the static references are adjacent
  uint32_t staticReferenceCount = 0;

  Published<ClassState> state;
  AccessFlags access;     // as the VM enforces them
  AccessFlags modifiers;  // as the source declared them
  bool isHidden = false;
  bool needsVerification = false;
  uint32_t id = 0;               // dense
  const Symbol* name = nullptr;  // "java/lang/String", "[I", "int"; hidden: "p/C+0x...", shown as "p.C/0x..."
  Loader* loader = nullptr;
  Package* package = nullptr;  // of an array, its element's
  Ref* mirrorCell = nullptr;
  Class* super = nullptr;  // Object for interfaces and arrays
  std::span<Class*> directInterfaces;
  Published<Class*> arrayClass;
  Published<Class*> nestHost;
  uint32_t initializingThreadId = 0;
  Ref* initializationError = nullptr;

  std::span<Field> fields;    // in declaration order, injected ones last
  std::span<Method> methods;  // in declaration order
  ConstantPool constants;
  ClassDeclaration declaration;

  std::span<const ItableRow> itable;  // every superinterface
  uint32_t vtableLength = 0;

  // In both tables, null stands for a selection that fails; selectMethod says why.
  std::span<Method*> vtable() { return {reinterpret_cast<Method**>(this + 1), vtableLength}; }

  uint32_t classWord() const { return lowAddressOf(this); }
  uint32_t tableHash() const { return name->hash; }
  Object* mirror() const { return decode(*mirrorCell); }
  bool isArray() const { return component != nullptr; }
  bool isPrimitive() const { return shape == Shape::Primitive; }
  bool isInterface() const { return access.isInterface(); }
  bool isInitialized() const { return state.get() == ClassState::Initialized; }
  // Whether it is the boot loader's class of this name.
  bool isBootClass(std::string_view bootName) const;
  bool extendsBootClass(std::string_view bootName) const;

  // Among the members that this class itself declares.
  Method* findMethod(const Symbol* methodName, const Symbol* descriptor) const;
  Field* findField(const Symbol* fieldName, const Symbol* descriptor) const;
  // The row of its InnerClasses attribute that describes the class itself, or null.
  const InnerClass* findOwnInnerClassRow() const;
  // As Class.getName gives it.
  std::string externalName() const;
  // "I", "[I", "Lp/C;".
  std::string descriptor() const;
};

// The injected field of java.lang.Class that holds the address of the Class comes right after the header.
inline constexpr uint32_t kMirrorClassOffset = kObjectHeaderSize;
inline Class& classOfMirror(Object* mirror) {
  return *pointerAt<Class>(mirror->at<uint32_t>(kMirrorClassOffset));
}

}  // namespace shunt
