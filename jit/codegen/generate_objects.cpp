#include "jit/codegen/code_generator.h"
#include "runtime/heap/barrier.h"
#include "runtime/heap/heap.h"

namespace shunt::jit {
namespace {

constexpr size_t kLockCountOffset = offsetof(Thread, locks) + offsetof(LockStack, count);

// The entry of the thread's lock stack that is this far above the one whose index is in kScratchC.
Address lockEntry(int32_t distance) {
  constexpr int32_t kEntries = offsetof(Thread, locks) + offsetof(LockStack, entries);
  return {.base = kThread,
          .index = kScratchC,
          .shift = sizeShiftOf(BasicType::Reference),
          .offset = kEntries + (distance * static_cast<int32_t>(sizeof(Ref)))};
}

void changeLockState(Assembler& masm, Register object, uint32_t from, uint32_t to, Label onFailure) {
  const Address markWord = inObject(object, offsetof(Object, markWord));
  masm.load(BasicType::Int, kScratchA, markWord);
  if (from == mark::kUnlocked) {
    // An inflated lock gets here every time, and a swap that fails costs as much as one that succeeds.
    masm.branch(Kind::Int, Relation::CommonBit, kScratchA, int64_t{mark::kLockMask}, onFailure);
  } else {
    masm.binary(Opcode::And, Kind::Int, kScratchA, kScratchA, ~int64_t{mark::kLockMask});
  }
  masm.move(Kind::Int, kScratchB, kScratchA);
  static_assert(mark::kUnlocked == 0);
  const Register locked = from == mark::kUnlocked ? kScratchB : kScratchA;
  masm.binary(Opcode::Or, Kind::Int, locked, locked, from | to);
  masm.compareAndSwap(Kind::Int, markWord, kScratchA, kScratchB, onFailure);
}

}  // namespace

// May take kScratchC.
Address CodeGenerator::addressOf(const Node& access) {
  const Register base = input(access, 0);
  const Register index = input(access, 1);
  const auto offset = static_cast<int32_t>(access.immediate);
  if (!base.exists() || access.inputs[0]->kind != Kind::Reference) {
    return {.base = base, .index = index, .shift = access.shift, .offset = offset};
  }
  if (!index.exists() || access.shift == 0) {
    return {.base = index, .index = base, .shift = kRefShift, .offset = offset};
  }
  masm_.loadAddress(kScratchC, inObject(base, 0));
  return {.base = kScratchC, .index = index, .shift = access.shift, .offset = offset};
}

void CodeGenerator::dirtyCard(Address address) {
  masm_.loadAddress(kScratchB, address);
  masm_.binary(Opcode::ShiftRightUnsigned, Kind::Long, kScratchB, kScratchB, kCardShift);
  masm_.store(BasicType::Byte, at(kScratchB, kCardTableRange.begin), kDirtyCard);
}

void CodeGenerator::generateStore(const Node& node) {
  const Address address = addressOf(node);
  // As storeReference does. The release also stands for a barrier after allocation and after a constructor.
  const bool sharesObject = node.type == BasicType::Reference && !node.inputs[2]->isConstant() && !node.isInitializing;
  masm_.store(node.type, address, source(node, 2),
              sharesObject ? std::max(node.order, MemoryOrder::Release) : node.order);
  if (sharesObject) {
    dirtyCard(address);
  }
}

void CodeGenerator::generateAtomic(const Node& node) {
  const Address address = addressOf(node);
  if (node.opcode == Opcode::CompareAndExchange) {
    masm_.compareAndExchange(node.kind, address, input(node, 2), input(node, 3));
  } else if (node.opcode == Opcode::Exchange) {
    masm_.exchange(node.kind, address, input(node, 2));
  } else {
    masm_.fetchAndAdd(node.kind, address, input(node, 2));
  }
  if (node.kind == Kind::Reference) {
    dirtyCard(address);
  }
  masm_.move(node.kind, result(node), kScratchA);
}

// The buffer is zeroed, so only the class word and an array's length are left to write.
void CodeGenerator::generateNew(const Node& node) {
  const Class& klass = *node.klass;
  const Address top = inThread(offsetof(Thread, allocationTop));
  const Label done = masm_.newLabel();
  const Label slow = klass.isArray()
                         ? slowPath(node, RuntimeFunction::NewArray, {klass.classWord(), source(node, 0)}, done)
                         : slowPath(node, RuntimeFunction::NewInstance, {klass.classWord()}, done);
  masm_.load(BasicType::Long, kScratchA, top);
  if (klass.isArray() && node.inputs[0]->isConstant()) {
    masm_.loadAddress(kScratchB, at(kScratchA, arraySize(sizeOf(klass.elementType), node.inputs[0]->immediate)));
  } else if (klass.isArray()) {
    const auto shift = static_cast<uint8_t>(sizeShiftOf(klass.elementType));
    const auto roundedHeader = static_cast<int32_t>(arrayDataOffset(1U << shift) + kObjectAlignment - 1);
    masm_.branch(Kind::Int, Relation::Less, input(node, 0), 0, slow);
    masm_.loadAddress(kScratchB, {.base = kScratchA, .index = input(node, 0), .shift = shift, .offset = roundedHeader});
    masm_.binary(Opcode::And, Kind::Long, kScratchB, kScratchB, -int64_t{kObjectAlignment});
  } else {
    masm_.loadAddress(kScratchB, at(kScratchA, klass.instanceSize));
  }
  masm_.branch(BasicType::Long, Relation::Below, inThread(offsetof(Thread, allocationLimit)), kScratchB, slow);
  masm_.store(BasicType::Long, top, kScratchB);
  masm_.store(BasicType::Int, at(kScratchA, offsetof(Object, classWord)), klass.classWord());
  if (klass.isArray()) {
    masm_.store(BasicType::Int, at(kScratchA, kArrayLengthOffset), source(node, 0));
  }
  masm_.binary(Opcode::ShiftRightUnsigned, Kind::Long, kResultRegister, kScratchA, kRefShift);
  masm_.bind(done);
  masm_.move(Kind::Reference, result(node), kResultRegister);
}

void CodeGenerator::generateTypeTest(Register object, const Class& klass, bool outcome, Label target) {
  if (hasInlineTypeTest(klass)) {
    branchOnType(masm_, object, klass, outcome, target);
    return;
  }
  const Label fallThrough = masm_.newLabel();
  const Label yes = outcome ? target : fallThrough;
  const Label no = outcome ? fallThrough : target;
  const Label ofAnotherClass = outOfLine([this, object, &klass, yes, no] {
    masm_.load(BasicType::Int, kScratchA, classWordOf(object));
    masm_.branch(BasicType::Byte, Relation::NotEqual, at(kScratchA, offsetof(Class, shape)),
                 static_cast<int64_t>(Shape::ReferenceArray), no);
    callRuntime(RuntimeFunction::IsInstance, std::array<Source, 2>{object, klass.classWord()});
    masm_.branch(Kind::Int, Relation::Equal, kResultRegister, 0, no);
    masm_.jump(yes);
  });
  masm_.branch(BasicType::Int, Relation::NotEqual, classWordOf(object), klass.classWord(), ofAnotherClass);
  if (outcome) {
    masm_.jump(target);
  }
  masm_.bind(fallThrough);
}

void CodeGenerator::branchUnlessCastable(const Node& node, Label target) {
  const Register object = input(node, 0);
  const Label done = masm_.newLabel();
  if (!node.isNonNull && !node.inputs[0]->isNonNull) {
    masm_.branch(Kind::Reference, Relation::Equal, object, 0, done);
  }
  generateTypeTest(object, *node.klass, false, target);
  masm_.bind(done);
}

void CodeGenerator::generateCheckCast(const Node& node) {
  branchUnlessCastable(
      node, slowPath(node, RuntimeFunction::ThrowClassCast, {input(node, 0), node.klass->classWord()}, std::nullopt));
}

// As isSubtype does. Only arrays of arrays, and failures, are left to the runtime.
void CodeGenerator::generateCheckStore(const Node& node) {
  const Register array = input(node, 0);
  const Register value = input(node, 1);
  const Label done = masm_.newLabel();
  const Label slow = slowPath(node, RuntimeFunction::CheckStore, {array, value}, done);
  const auto loadComponent = [this, array](Register to) {
    masm_.load(BasicType::Int, to, classWordOf(array));
    masm_.load(BasicType::Int, to, at(to, offsetof(Class, component)));
  };
  const Label notInDisplay = outOfLine([this, loadComponent, slow, done] {
    masm_.branch(Kind::Int, Relation::Equal, kScratchA, kScratchB, done);
    masm_.load(BasicType::Int, kScratchB, at(kScratchB, offsetof(Class, hash)));
    const Address bucket = findSupertypeBucket(masm_);
    loadComponent(kScratchC);
    masm_.branch(BasicType::Int, Relation::NotEqual, bucket, kScratchC, slow);
    masm_.jump(done);
  });
  if (!node.inputs[1]->isNonNull) {
    masm_.branch(Kind::Reference, Relation::Equal, value, 0, done);
  }
  masm_.load(BasicType::Int, kScratchA, classWordOf(value));
  loadComponent(kScratchB);
  masm_.load(BasicType::Int, kScratchC, at(kScratchB, offsetof(Class, depth)));
  // The greatest depth reads the word after the display, which is too small to be a class word.
  static_assert(offsetof(Class, depth) == offsetof(Class, display) + sizeof(Class::display));
  const Address entry{
      .base = kScratchA, .index = kScratchC, .shift = sizeShiftOf(BasicType::Int), .offset = offsetof(Class, display)};
  masm_.branch(BasicType::Int, Relation::NotEqual, entry, kScratchB, notInDisplay);
  masm_.bind(done);
}

// As tryFastLock does.
void CodeGenerator::generateMonitorEnter(const Node& node) {
  const Register object = input(node, 0);
  const Label push = masm_.newLabel();
  const Label done = masm_.newLabel();
  const Label slow = slowPath(node, RuntimeFunction::MonitorEnter, {object}, done);
  masm_.load(BasicType::Int, kScratchC, inThread(kLockCountOffset));
  masm_.branch(Kind::Int, Relation::Equal, kScratchC, LockStack::kCapacity, slow);
  masm_.branch(BasicType::Reference, Relation::Equal, lockEntry(0), object, push);
  changeLockState(masm_, object, mark::kUnlocked, mark::kFastLocked, slow);
  masm_.bind(push);
  masm_.store(BasicType::Reference, lockEntry(1), object);
  masm_.binary(Opcode::Add, Kind::Int, kScratchC, kScratchC, 1);
  masm_.store(BasicType::Int, inThread(kLockCountOffset), kScratchC);
  masm_.bind(done);
}

// As tryFastUnlock does.
void CodeGenerator::generateMonitorExit(const Node& node) {
  const Register object = input(node, 0);
  const Label pop = masm_.newLabel();
  const Label done = masm_.newLabel();
  const Label slow = slowPath(node, RuntimeFunction::MonitorExit, {object}, done);
  masm_.load(BasicType::Int, kScratchC, inThread(kLockCountOffset));
  masm_.branch(BasicType::Reference, Relation::NotEqual, lockEntry(0), object, slow);
  masm_.branch(BasicType::Reference, Relation::Equal, lockEntry(-1), object, pop);
  changeLockState(masm_, object, mark::kFastLocked, mark::kUnlocked, slow);
  masm_.bind(pop);
  masm_.binary(Opcode::Subtract, Kind::Int, kScratchC, kScratchC, 1);
  masm_.store(BasicType::Int, inThread(kLockCountOffset), kScratchC);
  masm_.bind(done);
}

}  // namespace shunt::jit
