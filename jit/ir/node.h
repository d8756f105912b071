#pragma once

#include <array>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "jit/ir/deopt_reason.h"
#include "jit/ir/runtime_function.h"
#include "runtime/bytecode/register_code.h"

namespace shunt::jit {

template <typename T>
using List = std::pmr::vector<T>;

enum Trait : uint8_t {
  kPure = 1 << 0,         // does nothing but give its value
  kCommutative = 1 << 1,  // for integers
  kThrows = 1 << 2,       // may have an edge to a handler
  kSafepoint = 1 << 3,    // objects may move before it completes
  kCall = 1 << 4,         // destroys every register
  kControl = 1 << 5,      // ends its block
  kVirtual = 1 << 6,      // has no code and no register: whatever uses it uses its inputs, wherever they are
  kDeoptimizes = 1 << 7,  // its last input is the Snapshot from which the interpreter would go on
};

// Name and traits. The comments give the inputs. An access is at base + (index << shift) + immediate, where a base that
// is a reference stands for its object's address.
// clang-format off
#define SHUNT_OPCODES(X) \
  X(Constant, kPure)                      /* the bits in `immediate`; belongs to no block */ \
  X(Refinement, kPure)                    /* its `replacement`, of which the builder knows more; in no block */ \
  X(Parameter, 0)                         /* number `immediate`; stands among the entry block's phis */ \
  X(Phi, kPure)                           /* one for each predecessor */ \
  X(Copy, kPure)                          /* a: its bits, as this kind */ \
  X(Add, kPure | kCommutative)            /* a, b */ \
  X(Subtract, kPure) \
  X(Multiply, kPure | kCommutative) \
  X(MultiplyHigh, kPure | kCommutative)   /* of signed longs */ \
  X(Divide, kPure)                        /* an integer b has been checked for zero */ \
  X(Remainder, kPure)                     /* integers only */ \
  X(And, kPure | kCommutative) \
  X(Or, kPure | kCommutative) \
  X(Xor, kPure | kCommutative) \
  X(ShiftLeft, kPure) \
  X(ShiftRight, kPure) \
  X(ShiftRightUnsigned, kPure) \
  X(RotateRight, kPure) \
  X(Minimum, kPure | kCommutative)        /* as Math.min */ \
  X(Maximum, kPure | kCommutative) \
  X(AtMost, kPure)                        /* floating a, b: as Minimum, where b is a number; of two zeros, either */ \
  X(AtLeast, kPure)                       /* the same for Maximum */ \
  X(Compare, kPure)                       /* a, b: -1, 0 or 1 */ \
  X(MultiplyAdd, kPure)                   /* a, b, c: a * b + c, rounded once */ \
  X(Negate, kPure)                        /* a */ \
  X(Absolute, kPure)                      /* floating point only, like the next four */ \
  X(SquareRoot, kPure) \
  X(Floor, kPure) \
  X(Ceiling, kPure) \
  X(RoundToEven, kPure) \
  X(CountOnes, kPure)                     /* a: an int, also for a long */ \
  X(CountLeadingZeros, kPure) \
  X(CountTrailingZeros, kPure) \
  X(ReverseBytes, kPure) \
  X(Convert, kPure)                       /* a: to `type` */ \
  X(Select, kPure)                        /* a, b, x, y: x if a and b are in `relation`, else y; no floating point */ \
  X(Snapshot, kPure | kVirtual)           /* see below */ \
  X(VirtualObject, kPure | kVirtual)      /* the values of `layout`: a `klass` that only deoptimization would make */ \
  X(LoopAnchor, 0)                        /* snapshot: of a loop's header, for hoisted guards; gone before codegen */ \
  X(Guard, kDeoptimizes)                  /* a, b, snapshot: deoptimizes where a Branch would go its second way */ \
  X(GuardType, kDeoptimizes)              /* object, snapshot: deoptimizes unless it is null or a `klass` */ \
  X(GuardHierarchy, kDeoptimizes)         /* receiver, snapshot: deoptimizes if the Method at `immediate` is overridden */ \
  X(KnownObject, kPure)                   /* the object in the cell at `immediate`, which is always the same one */ \
  X(CurrentThread, kPure)                 /* the java.lang.Thread */ \
  X(Load, kPure)                          /* base, index: of `type` */ \
  X(Store, 0)                             /* base, index, value: with the barrier */ \
  X(AddToMemory, 0)                       /* base, index, value: not atomically; made by fuseOperations */ \
  X(AddressOf, 0)                         /* base, index: a long that is valid until the next safepoint */ \
  X(VectorLoop, 0)                        /* the inputs of the VectorProgram at `immediate`, then how far to go */ \
  X(CompareAndExchange, 0)                /* base, index, expected, value: what was there */ \
  X(Exchange, 0)                          /* base, index, value */ \
  X(FetchAndAdd, 0)                       /* base, index, value */ \
  X(Fence, 0)                             /* of `order` */ \
  X(KeepAlive, 0)                         /* value: it is computed, and lives until here */ \
  X(Count, 0)                             /* object, or none for a `klass`: a record of the probe `immediate` */ \
  X(SetCheckpoint, 0)                     /* puts `checkpoint` before the last `immediate` records */ \
  X(UndoCounts, 0)                        /* takes back the records since `checkpoint` */ \
  X(Catch, 0)                             /* takes the pending exception */ \
  X(Raise, 0)                             /* exception: makes it pending */ \
  X(Check, kThrows)                       /* a, b: unless they are in `relation`, `function` throws */ \
  X(CheckCast, kThrows)                   /* object: to `klass` */ \
  X(CheckStore, kThrows)                  /* array, value */ \
  X(New, kThrows | kSafepoint)            /* an instance of `klass` */ \
  X(NewArray, kThrows | kSafepoint)       /* length: an array of class `klass` */ \
  X(Box, kThrows | kSafepoint)            /* value: what valueOf of `klass` gives, with the BoxCache at `immediate` */ \
  X(MonitorEnter, kThrows | kSafepoint)   /* object */ \
  X(MonitorExit, kThrows | kSafepoint)    /* object */ \
  X(Poll, kSafepoint)                     /* a snapshot, or nothing: calls `function` if the tripwire is crossed */ \
  X(Countdown, kThrows | kSafepoint)      /* calls `function` when the Countdown at `immediate` has run out */ \
  X(RuntimeCall, kThrows | kSafepoint)    /* up to two arguments of `function` */ \
  X(LeafCall, kCall)                      /* arguments of the C++ function at `immediate`, which knows no safepoint */ \
  X(CallDirect, kThrows | kSafepoint | kCall)    /* arguments of the Method at `immediate` */ \
  X(CallComputed, kThrows | kSafepoint | kCall)  /* arguments, then the address of a Method */ \
  X(CallCached, kThrows | kSafepoint | kCall)    /* arguments of the CallSite at `immediate`, by its inline cache */ \
  X(CallByTable, kThrows | kSafepoint | kCall)   /* the same by the dispatch tables */ \
  X(Goto, kControl) \
  X(Branch, kControl)                     /* a, b: to the first successor if they are in `relation` */ \
  X(BranchOnType, kControl)               /* object, not null: to the first successor if it is a `klass` */ \
  X(Switch, kControl)                     /* key: `cases` name successors, and the first is the default */ \
  X(Return, kControl)                     /* a value, or nothing */ \
  X(Unwind, kControl)                     /* hands the pending exception to the caller */ \
  X(Deoptimize, kControl | kDeoptimizes)  /* snapshot */ \
  X(Unreachable, kControl)
// clang-format on

enum class Opcode : uint8_t {
#define SHUNT_OPCODE_NAME(name, traits) name,
  SHUNT_OPCODES(SHUNT_OPCODE_NAME)
#undef SHUNT_OPCODE_NAME
};

inline constexpr auto kOpcodeTraits = std::to_array<uint8_t>({
#define SHUNT_OPCODE_TRAITS(name, traits) traits,
    SHUNT_OPCODES(SHUNT_OPCODE_TRAITS)
#undef SHUNT_OPCODE_TRAITS
});

constexpr bool isShift(Opcode opcode) {
  return opcode == Opcode::ShiftLeft || opcode == Opcode::ShiftRight || opcode == Opcode::ShiftRightUnsigned;
}

// In pairs of opposites: first those of Condition, then the unsigned ones.
enum class Relation : uint8_t {
  Equal,
  NotEqual,
  Less,
  GreaterOrEqual,
  Greater,
  LessOrEqual,
  Below,
  AboveOrEqual,
  Above,
  BelowOrEqual,
  // Only fuseOperations makes these.
  NoCommonBit,
  CommonBit
};

constexpr Relation relationOf(Condition condition) {
  static_assert(static_cast<uint8_t>(Condition::LessOrEqual) == static_cast<uint8_t>(Relation::LessOrEqual));
  return static_cast<Relation>(condition);
}

constexpr Relation negated(Relation relation) {
  return static_cast<Relation>(static_cast<uint8_t>(relation) ^ 1);
}

constexpr bool isUnsigned(Relation relation) {
  return relation >= Relation::Below && relation <= Relation::BelowOrEqual;
}

constexpr bool testsBits(Relation relation) {
  return relation == Relation::NoCommonBit || relation == Relation::CommonBit;
}

// The relation of (b, a), given that of (a, b).
constexpr Relation mirrored(Relation relation) {
  using enum Relation;
  constexpr std::array kMirrored{Equal, NotEqual,     Greater, LessOrEqual,  Less,        GreaterOrEqual,
                                 Above, BelowOrEqual, Below,   AboveOrEqual, NoCommonBit, CommonBit};
  return kMirrored[static_cast<size_t>(relation)];
}

// Volatile is acquire for a load, and for a store or a fence the strongest order.
enum class MemoryOrder : uint8_t { Plain, Acquire, Release, Volatile };

// A set of places in memory. Accesses whose sets are disjoint cannot alias.
using MemorySet = uint64_t;
inline constexpr MemorySet kImmutable = 0;
inline constexpr MemorySet kAllMemory = ~MemorySet{0};

constexpr MemorySet elementMemory(BasicType type) {
  return MemorySet{1} << static_cast<uint8_t>(type == BasicType::Boolean ? BasicType::Byte : type);
}

constexpr MemorySet fieldMemory(uint32_t offset) {
  constexpr uint32_t kFirstBit = static_cast<uint32_t>(BasicType::Reference) + 1;
  return MemorySet{1} << (kFirstBit + ((offset / sizeof(int32_t)) % (64 - kFirstBit)));
}

constexpr bool isFloating(Kind kind) {
  return kind == Kind::Float || kind == Kind::Double;
}

constexpr bool isInteger(Kind kind) {
  return kind == Kind::Int || kind == Kind::Long;
}

// The integer with as many bits as this floating-point kind.
constexpr Kind integerKindLike(Kind kind) {
  return kind == Kind::Double ? Kind::Long : Kind::Int;
}

constexpr bool isWide(Kind kind) {
  return kind == Kind::Long || kind == Kind::Double;
}

// Of an integer.
constexpr int32_t bitsOf(Kind kind) {
  return kind == Kind::Long ? 64 : 32;
}

constexpr BasicType typeOf(Kind kind) {
  constexpr std::array kTypes{BasicType::Void,  BasicType::Int,    BasicType::Long,
                              BasicType::Float, BasicType::Double, BasicType::Reference};
  return kTypes[static_cast<size_t>(kind)];
}

// Where a node is in the Java program: an instruction, and the calls that were inlined on the way to it.
struct FrameState {
  const FrameState* caller;
  const RegisterCode* code;
  uint32_t instruction;

  const Instruction& current() const { return code->instructions[instruction]; }
};

// A Snapshot's inputs are the live slots of the frames of its `state`, the outermost frame first, each in the order of
// Liveness: across the call for a caller, before the instruction for the innermost. Several guards may share one as
// long as nothing with an effect lies between it and them, since the interpreter simply does the rest again.
//
// VirtualObjects appear only in snapshots and in each other, without cycles. In one snapshot, one node is one object.
struct VirtualLayout {
  struct Part {
    uint32_t offset;
    BasicType type;
  };

  std::span<const Part> parts;    // the rest of the object is zero
  int32_t length = 0;             // of an array
  uint32_t lockCount = 0;         // how often the thread has locked it
  const Ref* boxCache = nullptr;  // of a box: the cell of the array in which valueOf looks first
};

// For the site log. Code that is going to be run again first takes back what it has counted since one of these: the
// place of a Snapshot, or the start of a turn or an iteration of an unrolled loop.
enum class Checkpoint : uint8_t { Snapshot, Turn, Iteration, None };

// The bytecode that a node was built for. Scope 0 is the compiled method, and n the callee of the nth inlining
// decision.
struct BytecodePosition {
  static constexpr uint16_t kUnknownBci = UINT16_MAX;

  uint16_t scope = 0;
  uint16_t bci = kUnknownBci;

  bool operator==(const BytecodePosition&) const = default;
};

struct Block;

struct Node {
  explicit Node(std::pmr::memory_resource* memory) : inputs(memory) {}

  Opcode opcode = Opcode::Constant;
  Kind kind = Kind::Void;
  BasicType type = BasicType::Void;
  Relation relation = Relation::Equal;
  bool whenUnordered = false;
  bool isInitializing = false;  // a store into a young object that no one else can see: it needs no barrier
  bool isRaw = false;           // an access through Unsafe that may lie outside the heap, and so may fault
  MemoryOrder order = MemoryOrder::Plain;
  uint8_t shift = 0;
  RuntimeFunction function{};
  DeoptReason reason{};
  Checkpoint checkpoint = Checkpoint::None;  // of a guard, the one that belongs to its snapshot
  // What every pass looks at comes early, and so mostly shares a cache line with the opcode.
  uint32_t id = 0;
  Node* replacement = nullptr;  // see Graph::applyReplacements
  List<Node*> inputs;
  Block* block = nullptr;
  MemorySet writes = kImmutable;
  MemorySet reads = kImmutable;
  int64_t immediate = 0;  // an int is sign-extended
  Class* klass = nullptr;
  std::span<const SwitchCase> cases;
  const VirtualLayout* layout = nullptr;
  const FrameState* state = nullptr;  // of what throws, is a safepoint or is raw; of a guard, who is to blame

  BytecodePosition position;

  // What is known of a reference.
  bool isNonNull = false;
  bool hasStableElements = false;
  Class* exactClass = nullptr;  // unless it is null

  bool has(uint8_t traits) const { return (kOpcodeTraits[static_cast<size_t>(opcode)] & traits) != 0; }
  bool isConstant() const { return opcode == Opcode::Constant; }
  bool isConstant(int64_t bits) const { return isConstant() && immediate == bits; }
  bool isAllocation() const { return opcode == Opcode::New || opcode == Opcode::NewArray || opcode == Opcode::Box; }
  bool isRemovable() const { return has(kPure) && writes == kImmutable; }
  bool isWithConstant(Opcode operation) const { return opcode == operation && inputs[1]->isConstant(); }
  // A Poll that has one deoptimizes while a request to its thread is open.
  bool hasSnapshot() const { return has(kDeoptimizes) || (opcode == Opcode::Poll && !inputs.empty()); }
  // The inputs apart from a guard's snapshot.
  std::span<Node* const> operands() const { return {inputs.data(), inputs.size() - (has(kDeoptimizes) ? 1 : 0)}; }
  bool isJavaCall() const { return has(kCall) && has(kSafepoint); }
  // Of a call.
  size_t argumentCount() const { return inputs.size() - (opcode == Opcode::CallComputed ? 1 : 0); }
  // Whether it is there only for the site log. No pass may decide otherwise because of such a node.
  bool isForLog() const { return opcode >= Opcode::Count && opcode <= Opcode::UndoCounts; }
  bool isClassWord() const;
  bool isArrayLength() const;
  // Whether its first two inputs are tested for `relation`.
  bool isComparison() const;
  // Whether the code behind it may rely on something that it has found out.
  bool isTest() const;
  // Whether running it twice differs from running it once.
  bool hasEffect() const;
  // Whether it may run where the program would not have run it.
  bool isSpeculable() const;

  template <typename T>
  T& target() const {
    return *pointerAt<T>(immediate);
  }

  Node* resolved() {
    Node* node = this;
    while (node->replacement != nullptr) {
      node = node->replacement;
    }
    return node;
  }

  void resolveInputs() {
    for (Node*& input : inputs) {
      input = input->resolved();
    }
  }
};

}  // namespace shunt::jit
