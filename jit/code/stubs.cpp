#include "jit/code/stubs.h"

#include "jit/code/code_cache.h"
#include "jit/code/frames.h"
#include "jit/code/runtime_calls.h"
#include "jit/codegen/sequences.h"
#include "jit/deopt/deoptimize.h"
#include "runtime/linker/executors.h"
#include "runtime/sitelog/counting.h"

namespace shunt::jit {
namespace {

constexpr uint32_t kStubAlignment = 16;

// Each function emits one stub and returns its offset.
class StubWriter {
 public:
  MachineCode finish() { return masm_.finish(); }

  // The last register argument takes the place of the return address, so that all arguments form one array.
  uint32_t leave() {
    constexpr int32_t kFrameSize = frameSizeFor(kArgumentRegisters.size());
    constexpr int32_t kArguments = kFrameSize - (kArgumentRegisters.size() * kWordSize);
    const Address returnAddressCopy = at(kStackPointer, 0);
    const uint32_t start = begin();
    masm_.enterFrame(kFrameSize);
    recordCaller(kFrameSize);
    masm_.store(BasicType::Long, returnAddressCopy, kTemporary);
    for (size_t i = 0; i < kArgumentRegisters.size(); i++) {
      masm_.store(BasicType::Long, at(kStackPointer, kArguments + (i * kWordSize)), kArgumentRegisters[i]);
    }
    masm_.move(Kind::Int, kNativeArgumentRegisters[1], kMethodRegister);
    masm_.loadAddress(kNativeArgumentRegisters[2], at(kStackPointer, kArguments));
    callWithThread(runMethod);
    branchIfThrown(masm_, unwind_);
    masm_.load(BasicType::Long, kScratchB, returnAddressCopy);
    masm_.store(BasicType::Long, at(kStackPointer, kFrameSize - kWordSize), kScratchB);
    masm_.leaveFrame(kFrameSize);
    masm_.ret();
    return start;
  }

  uint32_t enter(size_t stackArgumentCapacity) {
    const int32_t frameSize = frameSizeFor(stackArgumentCapacity + kNativeSavedRegisters.size());
    const auto saved = [&](size_t i) { return at(kStackPointer, (stackArgumentCapacity + i) * kWordSize); };
    const uint32_t start = begin();
    masm_.enterFrame(frameSize);
    for (size_t i = 0; i < kNativeSavedRegisters.size(); i++) {
      masm_.store(BasicType::Long, saved(i), kNativeSavedRegisters[i]);
    }
    masm_.move(Kind::Long, kThread, kNativeArgumentRegisters[0]);
    masm_.move(Kind::Long, kScratchA, kNativeArgumentRegisters[1]);
    masm_.move(Kind::Long, kScratchB, kNativeArgumentRegisters[2]);
    if (stackArgumentCapacity != 0) {
      masm_.move(Kind::Long, kScratchC, kNativeArgumentRegisters[3]);
      copyStackArguments(kScratchB, kScratchC);
    }
    for (size_t i = 0; i < kArgumentRegisters.size(); i++) {
      masm_.load(BasicType::Long, kArgumentRegisters[i], at(kScratchB, i * kWordSize));
    }
    masm_.call(kScratchA);
    masm_.move(Kind::Long, kNativeResultRegister, kResultRegister);
    for (size_t i = 0; i < kNativeSavedRegisters.size(); i++) {
      masm_.load(BasicType::Long, kNativeSavedRegisters[i], saved(i));
    }
    masm_.leaveFrame(frameSize);
    masm_.ret();
    return start;
  }

  uint32_t unwind() {
    const uint32_t start = begin();
    masm_.enterFrame(frameSizeFor(0));
    recordCaller(frameSizeFor(0));
    masm_.bind(unwind_);
    callWithThread(unwindToHandler);
    continueAtHandler();
    return start;
  }

  uint32_t deoptimize() {
    const uint32_t start = begin();
    enterSavingRegisters();
    callWithThread(jit::deoptimize);
    continueAtTop();
    return start;
  }

  uint32_t runtimeFunction(RuntimeFunction function) {
    const uint32_t start = begin();
    const bool resolvesCall = function == RuntimeFunction::ResolveCall;
    if (resolvesCall) {
      masm_.move(Kind::Reference, kScratchA, kArgumentRegisters[0]);
    }
    masm_.move(Kind::Long, kScratchC, addressOfFunction(function));
    masm_.jump(resolvesCall ? resolveCall_ : callRuntime_);
    return start;
  }

  // Goes on in countClass, which must come next.
  uint32_t countObject() {
    const uint32_t start = begin();
    masm_.branch(Kind::Reference, Relation::Equal, kScratchB, 0, countClass_);
    masm_.load(BasicType::Int, kScratchB, classWordOf(kScratchB));
    return start;
  }

  uint32_t countClass() {
    using sitelog::Record;
    const Address cursor = inThread(offsetof(Thread, counts.cursor));
    const Label isFull = masm_.newLabel();
    const uint32_t start = masm_.offset();
    masm_.bind(countClass_);
    masm_.load(BasicType::Long, kScratchC, cursor);
    masm_.branch(BasicType::Long, Relation::BelowOrEqual, inThread(offsetof(Thread, counts.limit)), kScratchC, isFull);
    masm_.store(BasicType::Int, at(kScratchC, offsetof(Record, probe)), kScratchA);
    masm_.store(BasicType::Int, at(kScratchC, offsetof(Record, classWord)), kScratchB);
    masm_.binary(Opcode::Add, Kind::Long, kScratchC, kScratchC, int64_t{sizeof(Record)});
    masm_.store(BasicType::Long, cursor, kScratchC, MemoryOrder::Release);
    masm_.ret();
    masm_.bind(isFull);
    masm_.move(Kind::Long, kScratchC, addressOfFunction(RuntimeFunction::CountSlowly));
    masm_.jump(callRuntime_);
    return start;
  }

  // What the stubs of the runtime functions share.
  void runtimeCallBodies() {
    const Label thrown = masm_.newLabel();
    begin();
    masm_.bind(callRuntime_);
    callSavingRegisters(thrown);
    masm_.ret();

    masm_.bind(resolveCall_);
    callSavingRegisters(thrown);
    loadEntry(masm_);
    masm_.jump(kScratchB);

    // A handler in the calling frame expects that frame's registers.
    masm_.bind(thrown);
    callWithThread(unwindToHandler);
    restoreRegisters();
    continueAtHandler();
  }

 private:
  static constexpr Register kTemporary = kOtherRegisters[0];

  uint32_t begin() {
    masm_.align(kStubAlignment);
    return masm_.offset();
  }

  // Leaves the return address in kTemporary.
  void recordCaller(int32_t frameSize) { jit::recordCaller(masm_, frameSize, kOtherRegisters[1], kTemporary); }

  template <typename Function>
  void callWithThread(Function* function) {
    masm_.move(Kind::Long, kNativeArgumentRegisters[0], kThread);
    masm_.move(Kind::Long, kScratchA, reinterpret_cast<int64_t>(function));
    callNative(masm_, kScratchA);
  }

  void continueAtHandler() {
    masm_.move(Kind::Long, kResultRegister, 0);
    continueAtTop();
  }

  void continueAtTop() {
    masm_.load(BasicType::Long, kScratchC, inThread(offsetof(Thread, segment)));
    masm_.load(BasicType::Long, kScratchB, at(kScratchC, kTopBaseOffset));
    masm_.load(BasicType::Long, kScratchC, at(kScratchC, kTopPcOffset));
    masm_.move(Kind::Long, kStackPointer, kScratchB);
    masm_.jump(kScratchC);
  }

  void copyStackArguments(Register arguments, Register count) {
    constexpr uint8_t kShift = sizeShiftOf(BasicType::Long);
    constexpr int32_t kFirst = kArgumentRegisters.size() * kWordSize;
    const Label next = masm_.newLabel();
    masm_.bind(next);
    masm_.binary(Opcode::Subtract, Kind::Int, count, count, 1);
    masm_.load(BasicType::Long, kTemporary, {.base = arguments, .index = count, .shift = kShift, .offset = kFirst});
    masm_.store(BasicType::Long, {.base = kStackPointer, .index = count, .shift = kShift}, kTemporary);
    masm_.branch(Kind::Int, Relation::NotEqual, count, 0, next);
  }

  static Address savedRegister(Register reg) { return at(kStackPointer, kSavingFrameSize + savedRegisterOffset(reg)); }

  void restoreRegisters() {
    for (RegisterSet rest = kAllocatedRegisters; rest != 0; rest &= rest - 1) {
      masm_.load(BasicType::Long, firstOf(rest), savedRegister(firstOf(rest)));
    }
  }

  void enterSavingRegisters() {
    masm_.enterFrame(kSavingFrameSize);
    for (RegisterSet rest = kAllocatedRegisters; rest != 0; rest &= rest - 1) {
      masm_.store(BasicType::Long, savedRegister(firstOf(rest)), firstOf(rest));
    }
    recordCaller(kSavingFrameSize);
  }

  // Calls the function in kScratchC.
  void callSavingRegisters(Label thrown) {
    enterSavingRegisters();
    masm_.move(Kind::Long, kNativeArgumentRegisters[2], kScratchB);
    masm_.move(Kind::Long, kNativeArgumentRegisters[1], kScratchA);
    masm_.move(Kind::Long, kNativeArgumentRegisters[0], kThread);
    callNative(masm_, kScratchC);
    branchIfThrown(masm_, thrown);
    restoreRegisters();
    masm_.leaveFrame(kSavingFrameSize);
  }

  Assembler masm_;
  Label unwind_ = masm_.newLabel();
  Label countClass_ = masm_.newLabel();
  Label callRuntime_ = masm_.newLabel();
  Label resolveCall_ = masm_.newLabel();
};

Stubs makeStubs() {
  constexpr uintptr_t kBase = kCompiledCodeRange.begin;
  const auto asFunction = [](uintptr_t address) { return std::bit_cast<Stubs::Enter>(address); };
  StubWriter writer;
  Stubs made{};
  writer.leave();
  made.enter = asFunction(kBase + writer.enter(0));
  made.enterWithStackArguments = asFunction(kBase + writer.enter(Stubs::kMaxArguments));
  made.unwind.address = kBase + writer.unwind();
  made.deoptimize.address = kBase + writer.deoptimize();
  made.countObject.address = kBase + writer.countObject();
  made.countClass.address = kBase + writer.countClass();
  writer.runtimeCallBodies();
  for (size_t function = 0; function < kRuntimeFunctionCount; function++) {
    made.runtime[function].address = kBase + writer.runtimeFunction(static_cast<RuntimeFunction>(function));
  }
  installCode(writer.finish(), nullptr, [] { return std::string("stubs"); });
  return made;
}

}  // namespace

const Stubs& stubs() {
  static const Stubs made = makeStubs();
  return made;
}

}  // namespace shunt::jit
