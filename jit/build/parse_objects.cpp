#include "jit/build/parser.h"
#include "runtime/dispatch/subtype.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/resolution.h"
#include "runtime/model/descriptor.h"
#include "runtime/model/known.h"

// Each instruction that names something has two forms. If that is linked now, the code has it built in. Otherwise the
// code links it when it first gets there, and reads the link each time, until the method is compiled again.
namespace shunt::jit {
namespace {

Slot unboxConstant(Ref box) {
  return unbox(decode(box));
}

int32_t hasClass(Ref object, uint32_t classWord) {
  return isSubtype(decode(object)->klass(), *pointerAt<Class>(classWord)) ? 1 : 0;
}

Place placeOf(Node* object, const Field& field) {
  // The collector clears a referent behind the program's back, so no load of it may stand in for another.
  const bool isReferent = field.name->view() == "referent" && field.holder->name->view() == "java/lang/ref/Reference";
  const MemoryOrder unlessVolatile = isReferent ? MemoryOrder::Acquire : MemoryOrder::Plain;
  Place place = plainFieldOf(object, field);
  place.order = field.access.isVolatile() ? MemoryOrder::Volatile : unlessVolatile;
  return place;
}

}  // namespace

// A static method runs only once its class is initialised, or on the thread that is initialising it.
bool Parser::isInitializedHere(const Class& klass) const {
  const Method& method = *code_.method;
  return klass.isInitialized() || (method.holder == &klass && method.access.isStatic()) ||
         (caller_ != nullptr && caller_->isInitializedHere(klass));
}

// Whether the current instruction is linked, and needs no check that its class is initialised.
bool Parser::isUsable() const {
  if (!tryLinkInstruction(code_, instruction())) {
    return false;
  }
  const Class* klass = classToInitialize(instruction());
  return klass == nullptr || isInitializedHere(*klass);
}

// Gives Instruction::link.
Node* Parser::linkAtRunTime() {
  if (hasProfile() && mayGuess(DeoptReason::Unlinked)) {
    deoptimize(DeoptReason::Unlinked);
  }
  Node& countdown = makeCountdown(RuntimeFunction::Link, 0);
  countdown.writes = kAllMemory;
  addThrowing(countdown);
  return emit_.load({.offset = lowAddressOf(instruction().link.address()), .order = MemoryOrder::Acquire});
}

Node* Parser::mirrorOf(Node* classWord) {
  if (classWord->isConstant()) {
    return objects().inCell(classWord->target<Class>().mirrorCell);
  }
  Node* cell = emit_.load({.base = classWord, .offset = offsetof(Class, mirrorCell)});
  Node* mirror = emit_.load({.base = cell, .type = BasicType::Reference});
  mirror->isNonNull = true;
  mirror->exactClass = &known::javaClass.get();
  return mirror;
}

// Undoes mirrorOf. Null for any other value.
Node* Parser::classWordBehind(const Node& mirror) const {
  if (mirror.exactClass != &known::javaClass.get()) {
    return nullptr;
  }
  if (const Class* klass = KnownObjects::mirroredClass(mirror)) {
    return emit_.address(klass);
  }
  const Node* cell = mirror.opcode == Opcode::Load ? mirror.inputs[0] : nullptr;
  const bool isCellOfClass = cell != nullptr && cell->opcode == Opcode::Load && cell->kind == Kind::Int &&
                             cell->immediate == offsetof(Class, mirrorCell) && cell->inputs[0]->isClassWord();
  return isCellOfClass ? cell->inputs[0] : nullptr;
}

void Parser::parseConstant() {
  const Kind kind = instruction().resultKind();
  if (isUsable()) {
    const Ref* cell = instruction().linked<Ref>();
    setResult(kind == Kind::Reference ? objects().inCell(cell) : objects().unboxed(cell, kind));
    return;
  }
  Node* object = emit_.load({.base = linkAtRunTime(), .type = BasicType::Reference});
  if (isFloating(kind)) {
    setResult(emit_.add(Opcode::Copy, kind, {emit_.callLeaf(unboxConstant, integerKindLike(kind), {object})}));
  } else {
    setResult(kind == Kind::Reference ? object : emit_.callLeaf(unboxConstant, kind, {object}));
  }
}

// An array of primitives has no subclasses.
void Parser::declareType(Node& value, std::string_view descriptor) {
  if (descriptor.size() == 2) {
    value.exactClass = &primitiveArrayClass(basicTypeOf(descriptor.substr(1)));
  }
}

Node* Parser::loadField(Node* object, const Field& field) {
  if (Node* constant = objects().field(*object, field)) {
    return constant;
  }
  Node* value = emit_.load(placeOf(object, field));
  declareType(*value, field.descriptor->view());
  return value;
}

// There is no object for a static field, and nothing stored by a load.
void Parser::parseField(Node* object, Node* stored) {
  if (!isUsable()) {
    parseUnlinkedField(object, stored);
    return;
  }
  const Field& field = *instruction().linked<Field>();
  Node* holder = object == nullptr ? objects().inCell(field.holder->mirrorCell) : object;
  checkNotNull(holder);
  if (stored == nullptr) {
    setResult(loadField(holder, field));
  } else {
    emit_.store(placeOf(holder, field), stored);
  }
}

void Parser::parseUnlinkedField(Node* object, Node* stored) {
  Node* field = linkAtRunTime();
  Node* holder = object == nullptr ? mirrorOf(emit_.load({.base = field, .offset = offsetof(Field, holder)})) : object;
  checkNotNull(holder);
  const Place place{.base = holder,
                    .index = emit_.load({.base = field, .offset = offsetof(Field, offset)}),
                    .type = instruction().type,
                    .memory = kAllMemory,
                    .order = stored == nullptr ? MemoryOrder::Volatile : MemoryOrder::Release};
  if (stored == nullptr) {
    setResult(emit_.load(place));
    return;
  }
  emit_.store(place, stored);
  Node* access = emit_.load({.base = field, .offset = offsetof(Field, access), .type = BasicType::Char});
  Node* volatileFlag = emit_.binary(Opcode::And, access, emit_.int32(AccessFlags::kVolatile));
  Join done;
  emit_.leaveIf(Relation::Equal, volatileFlag, emit_.int32(0), done, {});
  emit_.markCold();
  emit_.fence(MemoryOrder::Volatile);
  emit_.jump(done);
  emit_.enter(done);
}

Place Parser::checkedElement(BasicType type) {
  Node* array = operand(0);
  checkNotNull(array);
  check(Relation::Below, operand(1), emit_.lengthOf(array), RuntimeFunction::ThrowIndexOutOfBounds);
  return elementOf(array, operand(1), type);
}

void Parser::parseArrayLoad() {
  Node* constant = objects().element(*operand(0), *operand(1), instruction().type);
  setResult(constant != nullptr ? constant : emit_.load(checkedElement(instruction().type)));
}

void Parser::parseArrayStore() {
  const Place element = checkedElement(instruction().type);
  Node* value = operand(2);
  // One instruction stores both bytes and booleans.
  const bool mayNeedNarrowing = element.type == BasicType::Byte && !value->isConstant(0) && !value->isConstant(1);
  if (element.type == BasicType::Reference) {
    addThrowing(emit_.make(Opcode::CheckStore, Kind::Void, {element.base, value}));
  } else if (mayNeedNarrowing && element.base->exactClass == nullptr && mayGuess(DeoptReason::UnreachedCode)) {
    Node* bytes = emit_.address(&primitiveArrayClass(BasicType::Byte));
    guard(Relation::Equal, emit_.classOf(element.base), bytes, DeoptReason::UnreachedCode);
  } else if (mayNeedNarrowing) {
    Node* booleans = emit_.address(&primitiveArrayClass(BasicType::Boolean));
    const Fork isBoolean = emit_.branch(Relation::Equal, emit_.classOf(element.base), booleans);
    Join narrowed;
    if (emit_.enter(isBoolean.yes) && isBoolean.no != nullptr) {
      emit_.markCold();
    }
    emit_.jump(narrowed, {emit_.convert(BasicType::Boolean, value)});
    emit_.enter(isBoolean.no);
    emit_.jump(narrowed, {value});
    value = emit_.enter(narrowed);
  }
  emit_.store(element, value);
}

Node* Parser::allocate(Node& allocation, Class& klass) {
  allocation.klass = &klass;
  allocation.exactClass = &klass;
  allocation.isNonNull = true;
  return addThrowing(allocation);
}

Node* Parser::newInstance(Class& klass) {
  return allocate(emit_.make(Opcode::New, Kind::Reference), klass);
}

Node* Parser::newArray(Class& arrayClass, Node* length) {
  return allocate(emit_.make(Opcode::NewArray, Kind::Reference, {length}), arrayClass);
}

void Parser::parseNew() {
  setResult(isUsable() ? newInstance(*instruction().linked<Class>())
                       : callRuntime(RuntimeFunction::NewInstance, Kind::Reference, {linkAtRunTime()}));
}

void Parser::parseNewArray() {
  setResult(isUsable() ? newArray(*instruction().linked<Class>(), operand(0))
                       : callRuntime(RuntimeFunction::NewArray, Kind::Reference, {linkAtRunTime(), operand(0)}));
}

void Parser::parseNewMultiArray() {
  Node* arrayClass = isUsable() ? emit_.address(instruction().linked<Class>()) : linkAtRunTime();
  const uint16_t dimensions = instruction().operandCount;
  Node* lengths = newArray(primitiveArrayClass(BasicType::Int), emit_.int32(dimensions));
  for (uint16_t i = 0; i < dimensions; i++) {
    emit_.store(elementOf(lengths, emit_.int32(i), BasicType::Int), operand(i));
  }
  setResult(callRuntime(RuntimeFunction::NewMultiArray, Kind::Reference, {arrayClass, lengths}));
}

void Parser::parseRegisterFinalizer() {
  Node* object = operand(0);
  if (object->exactClass != nullptr && !object->exactClass->hasFinalizer) {
    return;
  }
  Node* flag =
      emit_.load({.base = emit_.classOf(object), .offset = offsetof(Class, hasFinalizer), .type = BasicType::Boolean});
  Join done;
  emit_.leaveIf(Relation::Equal, flag, emit_.int32(0), done, {});
  emit_.markCold();
  callRuntime(RuntimeFunction::RegisterFinalizer, Kind::Void, {object});
  emit_.jump(done);
  emit_.enter(done);
}

void Parser::checkCast(Node* object, Class& klass) {
  Join done;
  if (profilesTestsOf(klass)) {
    leaveTypeTestIfNull(object, done, {});
    object = guessOnlyClass(object);
  }
  const bool isGuard = options.useGuards && mayGuess(DeoptReason::FailedCast);
  Node& node = emit_.make(isGuard ? Opcode::GuardType : Opcode::CheckCast, Kind::Void, {object});
  node.klass = &klass;
  if (isGuard) {
    addGuard(node, DeoptReason::FailedCast);
  } else {
    addThrowing(node);
  }
  emit_.jump(done);
  emit_.enter(done);
}

void Parser::parseCheckCast() {
  countTypeTest();
  Node* object = operand(0);
  if (isUsable()) {
    checkCast(object, *instruction().linked<Class>());
    return;
  }
  Join done;
  emit_.leaveIfNull(object, done, {});
  Node* klass = linkAtRunTime();
  emit_.leaveIf(Relation::NotEqual, instanceOf(object, klass), emit_.int32(0), done, {});
  throwFromRuntime(RuntimeFunction::ThrowClassCast, {object, klass});
  emit_.enter(done);
}

Node* Parser::instanceOf(Node* object, Class& klass) {
  Join result;
  leaveTypeTestIfNull(object, result, {emit_.int32(0)});
  const Fork isInstance = emit_.branchOnType(profilesTestsOf(klass) ? guessOnlyClass(object) : object, klass);
  emit_.enter(isInstance.yes);
  emit_.jump(result, {emit_.int32(1)});
  emit_.enter(isInstance.no);
  emit_.jump(result, {emit_.int32(0)});
  return emit_.enter(result);
}

Node* Parser::instanceOf(Node* object, Node* classWord) {
  Join result;
  emit_.leaveIfNull(object, result, {emit_.int32(0)});
  emit_.jump(result, {emit_.callLeaf(hasClass, Kind::Int, {object, classWord})});
  return emit_.enter(result);
}

void Parser::parseInstanceOf() {
  countTypeTest();
  Node* object = operand(0);
  if (isUsable()) {
    setResult(instanceOf(object, *instruction().linked<Class>()));
    return;
  }
  Join result;
  emit_.leaveIfNull(object, result, {emit_.int32(0)});
  emit_.jump(result, {instanceOf(object, linkAtRunTime())});
  setResult(emit_.enter(result));
}

void Parser::parseMonitor(Opcode opcode) {
  checkNotNull(operand(0));
  Node& node = emit_.make(opcode, Kind::Void, {operand(0)});
  node.writes = kAllMemory;
  addThrowing(node);
}

}  // namespace shunt::jit
