#include "jit/codegen/sequences.h"

#include "runtime/support/options.h"

namespace shunt::jit {
namespace {

constexpr Register kReceiver = kArgumentRegisters[0];

bool hasNoSubtypes(const Class& klass) {
  return klass.isArray() ? hasNoSubtypes(*klass.component) : klass.isPrimitive() || klass.access.isFinal();
}

bool isObjectArray(const Class& klass) {
  return klass.isArray() && klass.component->super == nullptr && !klass.component->isPrimitive();
}

// The itable searches start with the receiver's class in kScratchA, and leave the interface's block there.
void findBlockByHash(Assembler& masm, const Class& interface, Label onFailure) {
  masm.move(Kind::Int, kScratchB, interface.hash);
  Address bucket = findSupertypeBucket(masm);
  masm.branch(BasicType::Int, Relation::NotEqual, bucket, interface.classWord(), onFailure);
  bucket.offset += offsetof(SupertypeBucket, methods);
  masm.load(BasicType::Int, kScratchA, bucket);
}

// Into kScratchA and kScratchB.
void loadItableRowsAndCount(Assembler& masm) {
  masm.load(BasicType::Int, kScratchB, at(kScratchA, offsetof(Class, itable) + sizeof(void*)));
  masm.load(BasicType::Long, kScratchA, at(kScratchA, offsetof(Class, itable)));
}

void findBlockByLinearSearch(Assembler& masm, const Class& interface, Label onFailure) {
  const Label next = masm.newLabel();
  loadItableRowsAndCount(masm);
  masm.binary(Opcode::Subtract, Kind::Long, kScratchA, kScratchA, sizeof(ItableRow));
  masm.bind(next);
  masm.branch(Kind::Int, Relation::Equal, kScratchB, 0, onFailure);
  masm.binary(Opcode::Subtract, Kind::Int, kScratchB, kScratchB, 1);
  masm.binary(Opcode::Add, Kind::Long, kScratchA, kScratchA, sizeof(ItableRow));
  masm.branch(BasicType::Int, Relation::NotEqual, at(kScratchA, offsetof(ItableRow, interface)), interface.classWord(),
              next);
  masm.load(BasicType::Long, kScratchA, at(kScratchA, offsetof(ItableRow, methods)));
}

void findBlockByBinarySearch(Assembler& masm, const Class& interface, Label onFailure) {
  static_assert(std::has_single_bit(sizeof(ItableRow)));
  const Register rows = kScratchA;
  const Register count = kScratchB;
  const Register half = kOtherRegisters[0];
  const Register middle = kOtherRegisters[1];
  const Register candidate = kOtherRegisters[2];
  const Label next = masm.newLabel();
  const Label isLater = masm.newLabel();
  const Label found = masm.newLabel();
  loadItableRowsAndCount(masm);
  masm.bind(next);
  masm.branch(Kind::Int, Relation::Equal, count, 0, onFailure);
  masm.binary(Opcode::ShiftRightUnsigned, Kind::Int, half, count, 1);
  masm.binary(Opcode::ShiftLeft, Kind::Long, middle, half, std::countr_zero(sizeof(ItableRow)));
  masm.binary(Opcode::Add, Kind::Long, middle, middle, rows);
  masm.load(BasicType::Long, candidate, at(middle, offsetof(ItableRow, interface)));
  masm.branch(Kind::Int, Relation::Equal, candidate, interface.classWord(), found);
  masm.branch(BasicType::Int, Relation::Below, at(candidate, offsetof(Class, id)), interface.id, isLater);
  masm.move(Kind::Int, count, half);
  masm.jump(next);
  masm.bind(isLater);
  masm.loadAddress(rows, at(middle, sizeof(ItableRow)));
  masm.binary(Opcode::Subtract, Kind::Int, count, count, half);
  masm.binary(Opcode::Subtract, Kind::Int, count, count, 1);
  masm.jump(next);
  masm.bind(found);
  masm.load(BasicType::Long, kScratchA, at(middle, offsetof(ItableRow, methods)));
}

}  // namespace

bool hasInlineTypeTest(const Class& klass) {
  return !klass.isArray() || hasNoSubtypes(klass) || isObjectArray(klass);
}

void branchOnType(Assembler& masm, Register object, const Class& klass, bool outcome, Label target) {
  const Relation relation = outcome ? Relation::Equal : Relation::NotEqual;
  masm.load(BasicType::Int, kScratchA, classWordOf(object));
  if (hasNoSubtypes(klass)) {
    masm.branch(Kind::Int, relation, kScratchA, klass.classWord(), target);
  } else if (isObjectArray(klass)) {
    masm.branch(BasicType::Byte, relation, at(kScratchA, offsetof(Class, shape)), static_cast<int64_t>(klass.shape),
                target);
  } else if (klass.depth < Class::kDisplaySize) {
    const Address entry = at(kScratchA, offsetof(Class, display) + (klass.depth * sizeof(uint32_t)));
    masm.branch(BasicType::Int, relation, entry, klass.classWord(), target);
  } else {
    masm.move(Kind::Int, kScratchB, klass.hash);
    masm.branch(BasicType::Int, relation, findSupertypeBucket(masm), klass.classWord(), target);
  }
}

Address findSupertypeBucket(Assembler& masm) {
  static_assert(sizeof(SupertypeBucket) == sizeof(int64_t) && offsetof(SupertypeBucket, classWord) == 0);
  masm.load(BasicType::Int, kScratchC, at(kScratchA, offsetof(Class, supertypeShift)));
  masm.binary(Opcode::ShiftRightUnsigned, Kind::Int, kScratchB, kScratchB, kScratchC);
  masm.load(BasicType::Int, kScratchC, at(kScratchA, offsetof(Class, supertypeMask)));
  masm.binary(Opcode::And, Kind::Int, kScratchB, kScratchB, kScratchC);
  masm.load(BasicType::Long, kScratchA, at(kScratchA, offsetof(Class, supertypes)));
  return {.base = kScratchA, .index = kScratchB, .shift = sizeShiftOf(BasicType::Long)};
}

void lookUpInTables(Assembler& masm, const CallSite& site, Label onFailure) {
  const Class& holder = *site.resolved->holder;
  const bool usesItable = site.binding.get() == Binding::Itable;
  if (site.requiredInterface != nullptr && site.requiredInterface != &holder) {
    branchOnType(masm, kReceiver, *site.requiredInterface, false, onFailure);
  }
  masm.load(BasicType::Int, kScratchA, classWordOf(kReceiver));
  if (usesItable && options.useHashedItables) {
    findBlockByHash(masm, holder, onFailure);
  } else if (usesItable && options.itableSearch == ItableSearch::Linear) {
    findBlockByLinearSearch(masm, holder, onFailure);
  } else if (usesItable) {
    findBlockByBinarySearch(masm, holder, onFailure);
  }
  const size_t table = usesItable ? 0 : sizeof(Class);
  masm.load(BasicType::Int, kMethodRegister, at(kScratchA, table + (site.resolved->tableIndex * sizeof(Method*))));
  masm.branch(Kind::Int, Relation::Equal, kMethodRegister, 0, onFailure);
}

void recordCaller(Assembler& masm, int32_t frameSize, Register segment, Register returnAddress) {
  masm.load(BasicType::Long, segment, inThread(offsetof(Thread, segment)));
  masm.loadAddress(returnAddress, at(kStackPointer, frameSize));
  masm.store(BasicType::Long, at(segment, kTopBaseOffset), returnAddress);
  masm.load(BasicType::Long, returnAddress, at(kStackPointer, frameSize - kWordSize));
  masm.store(BasicType::Long, at(segment, kTopPcOffset), returnAddress);
}

void branchIfThrown(Assembler& masm, Label target) {
  masm.branch(BasicType::Reference, Relation::NotEqual, inThread(offsetof(Thread, pendingException)), 0, target);
}

void callNative(Assembler& masm, Register function) {
  masm.call(function);
  masm.move(Kind::Long, kResultRegister, kNativeResultRegister);
}

void loadEntry(Assembler& masm) {
  masm.load(BasicType::Int, kScratchB, at(kMethodRegister, offsetof(Method, compiledEntry)), MemoryOrder::Acquire);
  masm.binary(Opcode::Add, Kind::Int, kScratchB, kScratchB, kCompiledCodeRange.begin);
}

}  // namespace shunt::jit
