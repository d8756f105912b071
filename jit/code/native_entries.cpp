#include "jit/code/native_entries.h"

#include <algorithm>
#include <mutex>

#include "jit/code/code_cache.h"
#include "jit/code/stubs.h"
#include "jit/codegen/moves.h"
#include "jit/codegen/sequences.h"
#include "jit/directives.h"
#include "runtime/jdk/jni/foreign_call.h"
#include "runtime/jdk/jni/local_frame.h"
#include "runtime/jdk/native_methods.h"
#include "runtime/model/unloading.h"
#include "runtime/threads/safepoint_request.h"

// An entry does what runNative does for a call in which nothing unusual happens, and builds the same records. It leaves
// any other start to runNative, and any other end to finishJniCall.
//
//   | the caller's stack arguments        |
//   | return address                      |
//   | Records                             |
//   | a word for each reference argument  |
//   | the C function's stack arguments    |  <- stack pointer
namespace shunt::jit {
namespace {

static_assert(kNativeArgumentRegisters.size() == ForeignPlacer::kIntegerRegisters);

struct Records {
  Segment segment;
  LocalFrame locals;
  uint64_t result;
};

Location locationOf(ForeignPlace place) {
  if (place.isFloatingRegister) {
    return Location::inRegister(nativeFloatingRegister(place.index));
  }
  return place.index < kNativeArgumentRegisters.size()
             ? Location::inRegister(kNativeArgumentRegisters[place.index])
             : Location::onStack((place.index - kNativeArgumentRegisters.size()) * kWordSize);
}

class NativeEntryWriter {
 public:
  explicit NativeEntryWriter(Method& method) : method_(method) {}

  MachineCode write() {
    const Label startsUnusually = masm_.newLabel();
    const Label endsUnusually = masm_.newLabel();
    checkStart(startsUnusually);
    masm_.enterFrame(frameSize_);
    openRecords();
    passArguments();
    callOutsideJava();
    checkEnd(endsUnusually);
    convertResult();
    closeRecordsAndFrame();
    masm_.ret();

    masm_.bind(endsUnusually);
    finishInRuntime();

    masm_.bind(startsUnusually);
    masm_.move(Kind::Int, kMethodRegister, lowAddressOf(&method_));
    masm_.jump({.address = kCompiledCodeRange.begin});
    return masm_.finish();
  }

 private:
  // Until the call.
  static constexpr Register kFunction = kOtherRegisters[0];
  static constexpr Register kFirstCell = kOtherRegisters[1];
  static constexpr Register kMirror = kOtherRegisters[2];

  static Address stateOfThread() { return inThread(offsetof(Thread, state)); }

  Address record(size_t offset) const { return at(kStackPointer, recordsOffset_ + offset); }
  Address inSegment(size_t offset) const { return record(offsetof(Records, segment) + offset); }
  Address inLocals(size_t offset) const { return record(offsetof(Records, locals) + offset); }
  Address result() const { return record(offsetof(Records, result)); }

  void loadFromAnywhere(BasicType type, Register to, const void* address, MemoryOrder order) {
    masm_.move(Kind::Long, to, addressOf(address));
    masm_.load(type, to, at(to, 0), order);
  }

  // The tripwire stands for a full stack and for requests to the thread. Leaves the end of the cells in kScratchB.
  void checkStart(Label unusual) {
    masm_.branch(BasicType::Long, Relation::Above, inThread(offsetof(Thread, stackTripwire)), kStackPointer, unusual);
    loadFromAnywhere(BasicType::Long, kFunction, &jniFunctionOf(method_), MemoryOrder::Acquire);
    masm_.branch(Kind::Long, Relation::Equal, kFunction, 0, unusual);
    masm_.load(BasicType::Long, kFirstCell, inThread(offsetof(Thread, handleTop)));
    masm_.loadAddress(kScratchB, at(kFirstCell, cellCount_ * sizeof(Ref)));
    masm_.branch(BasicType::Long, Relation::Below, inThread(offsetof(Thread, handleLimit)), kScratchB, unusual);
  }

  void openRecords() {
    masm_.store(BasicType::Long, inThread(offsetof(Thread, handleTop)), kScratchB);
    masm_.store(BasicType::Long, inLocals(offsetof(LocalFrame, base)), kFirstCell);
    for (size_t offset = offsetof(LocalFrame, outer); offset < sizeof(LocalFrame); offset += kWordSize) {
      masm_.store(BasicType::Long, inLocals(offset), 0);
    }
    recordCaller(masm_, frameSize_, kScratchB, kScratchA);
    masm_.store(BasicType::Long, inSegment(offsetof(Segment, previous)), kScratchB);
    masm_.move(Kind::Long, kScratchA, addressOf(&method_));
    masm_.store(BasicType::Long, inSegment(kTopPcOffset), kScratchA);
    masm_.loadAddress(kScratchA, inLocals(0));
    masm_.store(BasicType::Long, inSegment(kTopBaseOffset), kScratchA);
    masm_.store(BasicType::Byte, inSegment(offsetof(Segment, tier)), static_cast<int64_t>(Tier::Native));
    masm_.loadAddress(kScratchA, inSegment(0));
    masm_.store(BasicType::Long, inThread(offsetof(Thread, segment)), kScratchA);
  }

  Location incoming(size_t position) const {
    return position < kArgumentRegisters.size()
               ? Location::inRegister(kArgumentRegisters[position])
               : Location::onStack(frameSize_ + ((position - kArgumentRegisters.size()) * kWordSize));
  }

  // Puts the reference into the next cell, and returns where its jobject is.
  Location makeLocalReference(Location reference) {
    const size_t index = cellsMade_++;
    const Address cell = at(kFirstCell, index * sizeof(Ref));
    const Register value = reference.reg.exists() ? reference.reg : kScratchA;
    const Label isNull = masm_.newLabel();
    emitMove(masm_, {.kind = Kind::Reference, .from = reference, .to = Location::inRegister(value)});
    masm_.store(BasicType::Reference, cell, value);
    masm_.branch(Kind::Reference, Relation::Equal, value, 0, isNull);
    masm_.loadAddress(value, cell);
    masm_.bind(isNull);
    const Location local = reference.reg.exists() ? reference : Location::onStack((stackWords_ + index) * kWordSize);
    emitMove(masm_, {.kind = Kind::Long, .from = Location::inRegister(value), .to = local});
    return local;
  }

  void passArguments() {
    ForeignPlacer placer;
    std::vector<Move> moves;
    const auto pass = [&](BasicType type, Location from) {
      const bool isReference = type == BasicType::Reference;
      moves.push_back({.kind = isReference ? Kind::Long : kindOf(type),
                       .from = isReference ? makeLocalReference(from) : from,
                       .to = locationOf(placer.place(type))});
    };
    pass(BasicType::Long, Location::inRegister(kThread));
    if (method_.access.isStatic()) {
      loadFromAnywhere(BasicType::Reference, kMirror, method_.holder->mirrorCell, MemoryOrder::Plain);
      pass(BasicType::Reference, Location::inRegister(kMirror));
    }
    for (size_t position = 0; position < method_.argumentTypes.size(); position++) {
      pass(method_.argumentTypes[position], incoming(position));
    }
    emitParallelMoves(masm_, std::move(moves));
  }

  // As leaveJava and enterJava do.
  void callOutsideJava() {
    masm_.store(BasicType::Byte, stateOfThread(), static_cast<int64_t>(ThreadState::InNative), MemoryOrder::Release);
    masm_.call(kFunction);
    masm_.store(BasicType::Byte, stateOfThread(), static_cast<int64_t>(ThreadState::InJava), MemoryOrder::Volatile);
    masm_.store(BasicType::Long, result(),
                isForeignFloating(method_.resultType) ? nativeFloatingRegister(0) : kNativeResultRegister);
  }

  void checkEnd(Label unusual) {
    loadFromAnywhere(BasicType::Int, kScratchB, &safepointRequest, MemoryOrder::Volatile);
    masm_.branch(Kind::Int, Relation::NotEqual, kScratchB, 0, unusual);
    masm_.branch(BasicType::Boolean, Relation::NotEqual, inThread(offsetof(Thread, asyncRequests)), 0, unusual);
    branchIfThrown(masm_, unusual);
    masm_.loadAddress(kScratchB, inLocals(0));
    masm_.branch(BasicType::Long, Relation::NotEqual, inSegment(kTopBaseOffset), kScratchB, unusual);
  }

  // The load extends a narrow result.
  void convertResult() {
    const BasicType type = method_.resultType;
    if (type == BasicType::Void) {
      return;
    }
    masm_.load(type == BasicType::Reference ? BasicType::Long : type, kResultRegister, result());
    const Label isZero = masm_.newLabel();
    if (type == BasicType::Reference) {
      masm_.branch(Kind::Long, Relation::Equal, kResultRegister, 0, isZero);
      masm_.load(type, kResultRegister, at(kResultRegister, 0));
    } else if (type == BasicType::Boolean) {
      masm_.move(Kind::Int, kScratchB, 1);
      masm_.select(Kind::Int, Relation::Equal, kResultRegister, 0, Kind::Int, kResultRegister, kResultRegister,
                   kScratchB);
    }
    masm_.bind(isZero);
  }

  void closeRecordsAndFrame() {
    masm_.load(BasicType::Long, kScratchB, inLocals(offsetof(LocalFrame, base)));
    masm_.store(BasicType::Long, inThread(offsetof(Thread, handleTop)), kScratchB);
    masm_.load(BasicType::Long, kScratchB, inSegment(offsetof(Segment, previous)));
    masm_.store(BasicType::Long, inThread(offsetof(Thread, segment)), kScratchB);
    masm_.leaveFrame(frameSize_);
  }

  void finishInRuntime() {
    const Label thrown = masm_.newLabel();
    masm_.move(Kind::Long, kNativeArgumentRegisters[0], kThread);
    masm_.move(Kind::Long, kNativeArgumentRegisters[1], addressOf(&method_));
    masm_.load(BasicType::Long, kNativeArgumentRegisters[2], result());
    masm_.move(Kind::Long, kScratchA, reinterpret_cast<int64_t>(finishJniCall));
    callNative(masm_, kScratchA);
    closeRecordsAndFrame();
    branchIfThrown(masm_, thrown);
    masm_.ret();
    masm_.bind(thrown);
    masm_.jump(stubs().unwind);
  }

  Method& method_;
  // An upper bound will do.
  const size_t stackWords_ = std::max(kJniParameters + method_.argumentTypes.size(), kNativeArgumentRegisters.size()) -
                             kNativeArgumentRegisters.size();
  const size_t cellCount_ =
      std::ranges::count(method_.argumentTypes, BasicType::Reference) + (method_.access.isStatic() ? 1 : 0);
  const size_t recordsOffset_ = (stackWords_ + cellCount_) * kWordSize;
  const int32_t frameSize_ = frameSizeFor((recordsOffset_ + sizeof(Records)) / kWordSize);
  size_t cellsMade_ = 0;
  Assembler masm_;
};

std::mutex entriesMutex;

// A call that is under way keeps its method's class alive.
void discardDyingEntries() {
  forEachDyingClass([](const Class& klass) {
    for (const Method& method : klass.methods) {
      if (method.isJniOrBuiltin() && method.compiledEntry.get() != 0) {
        discardCode(kCompiledCodeRange.begin + method.compiledEntry.get());
      }
    }
  });
}

const UnloadingListener entrySweeper(discardDyingEntries);

}  // namespace

void compileNativeEntry(Method& method) {
  if (method.access.isSynchronized() || !mayCompile(method)) {
    return;
  }
  const std::scoped_lock lock(entriesMutex);
  if (method.compiledEntry.get() != 0) {
    return;
  }
  const auto name = [&] { return "native entry of " + method.externalName(); };
  if (const uintptr_t entry = installCode(NativeEntryWriter(method).write(), nullptr, name)) {
    setEntry(method, entry);
  }
}

}  // namespace shunt::jit
