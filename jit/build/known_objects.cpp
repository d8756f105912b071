#include "jit/build/known_objects.h"

#include "runtime/dispatch/subtype.h"
#include "runtime/jdk/reflection/reflection.h"
#include "runtime/linker/final_fields.h"
#include "runtime/linker/handle_linkers.h"
#include "runtime/linker/objects.h"
#include "runtime/support/options.h"
#include "runtime/threads/safepoint.h"

namespace shunt::jit {
namespace {

// A Java thread that compiles does not poll, so objects stand still for it anyway.
std::unique_lock<std::mutex> holdObjectsStill() {
  return Thread::current() == nullptr ? holdOffSafepoints() : std::unique_lock<std::mutex>();
}

bool isKnown(const Node& node) {
  return node.opcode == Opcode::KnownObject;
}

Object* objectOf(const Node& node) {
  return decode(node.target<Ref>());
}

// Method handles and field updaters are fast only if their parts fold. Where the library replaces one, the old part
// stays valid.
bool isPartOfHandles(const Field& field) {
  const std::string_view holder = field.holder->name->view();
  const bool isUpdater =
      holder.starts_with("java/util/concurrent/atomic/") && holder.find("FieldUpdater$") != std::string_view::npos;
  return field.holder->loader->isBoot() && (isUpdater || holder.starts_with("java/lang/invoke/"));
}

// Whether the field keeps the value that its initialiser or constructor gave it.
bool isReallyFinal(const Field& field) {
  const std::string_view holder = field.holder->name->view();
  if (!field.access.isFinal() || holder == "java/lang/System" || holder == "java/lang/invoke/CallSite") {
    return false;
  }
  if (field.access.isStatic()) {
    return !mayBeReassigned(field);
  }
  return isTrustedFinal(field) || field.holder == &known::string.get() || isPartOfHandles(field);
}

}  // namespace

Node* KnownObjects::makeNode(const Ref* cell, Object* object) {
  if (object == nullptr) {
    return emitter_.zero(Kind::Reference);
  }
  Node& node = emitter_.make(Opcode::KnownObject, Kind::Reference);
  node.immediate = lowAddressOf(cell);
  node.exactClass = &object->klass();
  node.isNonNull = true;
  return emitter_.add(node);
}

Node* KnownObjects::inCell(const Ref* cell) {
  const auto lock = holdObjectsStill();
  return makeNode(cell, decode(*cell));
}

Node* KnownObjects::unboxed(const Ref* cell, Kind kind) {
  const auto lock = holdObjectsStill();
  return emitter_.graph().constant(kind, unbox(decode(*cell)).asLong());
}

Node* KnownObjects::valueAt(const Node& holder, size_t offset, BasicType type, bool mayBeZero) {
  const Slot value = loadValue(objectOf(holder), offset, type);
  if (type != BasicType::Reference || value.asRef() == Ref::Null) {
    Node* constant = emitter_.graph().constant(kindOf(type), value.asLong());
    return mayBeZero || !constant->isConstant(0) ? constant : nullptr;
  }
  Ref*& cell = cells_[{holder.immediate, offset}];
  if (cell == nullptr) {
    // The holder's realm keeps the value alive anyway, whereas the compiled method's might outlive it.
    const Ref* holderCell = &holder.target<Ref>();
    cell = Realm::of(holderCell).cellOfField(holderCell, offset, value.asObject());
  }
  return makeNode(cell, decode(*cell));
}

Node* KnownObjects::field(const Node& object, const Field& field) {
  if (!options.foldConstantFields || !isKnown(object) || !(field.isStable || isReallyFinal(field))) {
    return nullptr;
  }
  if (field.access.isStatic() ? !field.holder->isInitialized() : !isInstance(object, *field.holder)) {
    return nullptr;
  }
  // Zero may mean that a constructor has not yet set the field, but not in objects that it never lets escape. A
  // VarHandle needs this, since the mode of a plain read is zero.
  const bool isComplete = field.access.isStatic() || field.holder == &known::string.get() || isPartOfHandles(field);
  const bool mayBeZero = field.access.isFinal() && isComplete;
  const auto lock = holdObjectsStill();
  Node* value = valueAt(object, field.offset, field.type, mayBeZero);
  if (value != nullptr && isKnown(*value)) {
    value->hasStableElements = field.isStable && field.descriptor->view().starts_with('[');
  }
  return value;
}

Node* KnownObjects::element(const Node& array, const Node& index, BasicType type) {
  if (!array.hasStableElements || !index.isConstant()) {
    return nullptr;
  }
  const auto lock = holdObjectsStill();
  if (index.immediate < 0 || index.immediate >= asArray(objectOf(array))->length) {
    return nullptr;
  }
  return valueAt(array, arrayDataOffset(sizeOf(type)) + (index.immediate * sizeOf(type)), type, false);
}

Method* KnownObjects::linkedTarget(const Method& linker, const Node& receiver, const Node& member) {
  const auto lock = holdObjectsStill();
  if (linker.handleLinker == HandleLinker::InvokeBasic) {
    const bool isHandle = isInstance(receiver, *linker.holder);
    return isHandle ? findLinkedTarget(linker.handleLinker, receiver.target<Ref>(), Ref::Null) : nullptr;
  }
  return isKnown(member) ? methodOfMemberName(objectOf(member)) : nullptr;
}

Class* KnownObjects::mirroredClass(const Node& mirror) {
  if (!isKnown(mirror) || mirror.exactClass->shape != Shape::Mirror) {
    return nullptr;
  }
  const auto lock = holdObjectsStill();
  return &classOfMirror(objectOf(mirror));
}

std::optional<int32_t> KnownObjects::lengthOf(const Node& array) {
  if (!isKnown(array) || !array.exactClass->isArray()) {
    return std::nullopt;
  }
  const auto lock = holdObjectsStill();
  return asArray(objectOf(array))->length;
}

std::optional<bool> KnownObjects::areSame(const Node& a, const Node& b) {
  if (!isKnown(a) || !isKnown(b)) {
    return std::nullopt;
  }
  const auto lock = holdObjectsStill();
  return objectOf(a) == objectOf(b);
}

bool KnownObjects::isInstance(const Node& node, const Class& klass) {
  return isKnown(node) && isSubtype(*node.exactClass, klass);
}

Node* KnownObjects::presentValue(const Node& object, size_t offset) {
  const auto lock = holdObjectsStill();
  Object* value = loadValue(objectOf(object), offset, BasicType::Reference).asObject();
  Ref*& cell = cells_[{object.immediate, offset}];
  if (cell == nullptr && value != nullptr) {
    cell = emitter_.graph().holdings.newGuessedCell(value);
  }
  return makeNode(cell, cell == nullptr ? nullptr : decode(*cell));
}

std::optional<int32_t> KnownObjects::presentElement(const Node& ints, int32_t index) {
  if (!isInstance(ints, primitiveArrayClass(BasicType::Int)) || lengthOf(ints) <= index) {
    return std::nullopt;
  }
  const auto lock = holdObjectsStill();
  return asArray(objectOf(ints))->elements<int32_t>()[index];
}

}  // namespace shunt::jit
