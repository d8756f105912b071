#pragma once

#include <memory>
#include <span>
#include <vector>

#include "jit/codegen/target.h"
#include "jit/ir/node.h"

namespace shunt::jit {

// Position-independent but for its links.
struct MachineCode {
  struct Link {
    uint32_t end;  // of the call or jump
    CodeTarget target;
  };

  std::vector<uint8_t> bytes;
  std::vector<Link> links;
  uint32_t dataOffset = 0;  // constants and tables follow the instructions
};

// The shape of a vector.
struct Lanes {
  BasicType type;
  uint32_t count;

  uint32_t size() const { return sizeOf(type) * count; }
};

// The CPU line: each CPU's folder implements this class, and nothing above it knows an instruction set.
// No condition flags outlive a call, and a result may share a register with any operand. Unless a comment says
// otherwise, no general register changes but the result.
class Assembler {
 public:
  Assembler();
  ~Assembler();
  Assembler(const Assembler&) = delete;
  Assembler& operator=(const Assembler&) = delete;

  // Whether this CPU has the operation.
  static bool supports(Opcode opcode);
  // Whether an integer may stand for a Source register. Any will do for `move`.
  static bool fitsImmediate(int64_t value);
  static bool takesImmediate(Opcode opcode);
  // Whether it pays to give this operation, or a Branch, an operand in memory.
  static bool takesAddress(Opcode opcode, Kind kind);
  // Points the call or jump that ends at `end` to the target. If it mayChange, threads may be running it meanwhile.
  static void retarget(uintptr_t end, uint8_t* writableEnd, uintptr_t target);
  // Makes new code visible to instruction fetch.
  static void flush(uintptr_t begin, size_t size);

  Label newLabel();
  void bind(Label label);
  void align(uint32_t bytes);
  uint32_t offset() const;
  uint32_t offsetOf(Label label) const;
  MachineCode finish();

  // These copy bits, to and from registers of either bank.
  void move(Kind kind, Register to, Source from);
  void load(BasicType type, Register to, Address from, MemoryOrder order = MemoryOrder::Plain);
  void store(BasicType type, Address to, Source from, MemoryOrder order = MemoryOrder::Plain);
  void loadAddress(Register to, Address address);

  // With Java's semantics. `kind` is that of the first operand. An immediate or in-place add, subtract, and, or, xor or
  // shift keeps the scratch registers, except that a shift by a register takes kScratchC; the others may take all.
  void binary(Opcode opcode, Kind kind, Register result, Register a, Source b);
  // Of an operation that takesAddress. The address may use kScratchC.
  void binary(Opcode opcode, Kind kind, Register result, Register a, Address b);
  void addTo(Kind kind, Address a, Source b);
  void unary(Opcode opcode, Kind kind, Register result, Register a);
  void multiplyAdd(Kind kind, Register result, Register a, Register b, Register c);
  void convert(Kind kind, BasicType to, Register result, Register a);
  void compare(Kind kind, Register result, Register a, Source b, bool whenUnordered);

  // x if the integers or references a and b are in the relation, else y. All are in general registers.
  void select(Kind kind, Relation relation, Register a, Source b, Kind resultKind, Register result, Register x,
              Register y);

  // A vector lies at the start of a floating-point register; what an operation leaves behind its lanes is undefined.
  // Between the first of these operations and endVectors, no floating-point register may be used in any other way.
  static constexpr uint32_t kLeastVectorSize = 16;
  // In bytes. It is zero if this CPU has no vectors.
  static uint32_t vectorSize();
  // Those past kFloatingRegisters can hold nothing but vectors.
  static RegisterSet vectorRegisters();
  // Every type has Select, and an integer type has Add, Subtract, And, Or and Xor.
  static bool supportsVector(Opcode opcode, BasicType type);
  // Whether the shifts that the type has can also take a count for each lane.
  static bool shiftsByVector(BasicType type);
  static bool convertsVector(BasicType from, BasicType to);
  void broadcast(Lanes lanes, Register to, Register from);
  void loadVector(Lanes lanes, Register to, Address from);
  void storeVector(Lanes lanes, Address to, Register from);
  // A count of bits is as wide as what it counts. Takes kScratchC.
  void unaryVector(Opcode opcode, Lanes lanes, Register result, Register a);
  // Only a shift or rotation takes an immediate, which lies between zero and the width of a lane. The lanes of a count
  // are not negative, and it is not taken modulo that width.
  void binaryVector(Opcode opcode, Lanes lanes, Register result, Register a, Source b);
  void multiplyAddVector(Lanes lanes, Register result, Register a, Register b, Register c);
  // A floating-point number below an integer type's range gives its least value; one above it, or NaN, gives any.
  void convertVector(Lanes lanes, BasicType to, Register result, Register a);
  // By Equal or Greater, or for floating-point lanes also GreaterOrEqual. Lanes that are unordered take y.
  void selectVector(Lanes lanes, Relation relation, Register a, Register b, Register result, Register x, Register y);
  // Brings bytes from the offset to the start, as many as the greatest power of two that divides it. An offset is
  // less than kLeastVectorSize, or a multiple of that.
  void extractVector(Register result, Register a, uint32_t offset);
  void endVectors();

  // Sequentially consistent. They leave the old value in kScratchA, which the address must not use.
  void compareAndExchange(Kind kind, Address address, Register expected, Register value);
  void compareAndSwap(Kind kind, Address address, Register expected, Register value, Label onFailure);
  void exchange(Kind kind, Address address, Register value);
  void fetchAndAdd(Kind kind, Address address, Register value);
  void fence(MemoryOrder order);

  void branch(Kind kind, Relation relation, Register a, Source b, Label target, bool whenUnordered = false);
  void branch(BasicType type, Relation relation, Address a, Source b, Label target);
  // Reads the byte, whose address has no index, no earlier than the load that gave `loaded` its value. Takes kScratchA.
  void branchIfSet(Address flag, Register loaded, Label target);
  // Decrements an int, and branches if it is then negative.
  void countDown(Address counter, Label target);
  // The index is in range. Takes kScratchB and kScratchC.
  void jumpByTable(Register index, std::span<const Label> targets);
  void jump(Label target);
  void jump(Register target);
  void jump(const CodeTarget& target);
  void jumpIfEqual(Register a, int32_t b, const CodeTarget& target);
  void call(Register target);
  void call(const CodeTarget& target);
  void trap();

  // In between, the frame's top word is the return address.
  void enterFrame(int32_t size);
  void leaveFrame(int32_t size);
  void ret();

 private:
  struct Encoder;
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace shunt::jit
