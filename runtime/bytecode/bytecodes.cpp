#include "runtime/bytecode/bytecodes.h"

#include <iterator>

#include "runtime/bytecode/translator.h"

namespace shunt {
namespace {

// What follows the opcode.
enum class Encoding : uint8_t {
  None,
  Byte,
  Short,
  SignedByte,
  SignedShort,
  Local,
  LocalAndIncrement,
  ShortAndByte,
  PaddedShort,
  Offset,
  LongOffset,
  TableSwitch,
  LookupSwitch,
  Wide
};

struct Row {
  const char* name;
  Form form;
  BasicType type;
  Encoding encoding;
  int8_t variant;
};

constexpr int8_t of(auto variant) {
  return static_cast<int8_t>(variant);
}

// In the order of the opcodes (JVMS 7).
constexpr Row kRows[] = {
    {"nop", Form::Nop, BasicType::Void, Encoding::None, 0},
    {"aconst_null", Form::Constant, BasicType::Reference, Encoding::None, 0},
    {"iconst_m1", Form::Constant, BasicType::Int, Encoding::None, -1},
    {"iconst_0", Form::Constant, BasicType::Int, Encoding::None, 0},
    {"iconst_1", Form::Constant, BasicType::Int, Encoding::None, 1},
    {"iconst_2", Form::Constant, BasicType::Int, Encoding::None, 2},
    {"iconst_3", Form::Constant, BasicType::Int, Encoding::None, 3},
    {"iconst_4", Form::Constant, BasicType::Int, Encoding::None, 4},
    {"iconst_5", Form::Constant, BasicType::Int, Encoding::None, 5},
    {"lconst_0", Form::Constant, BasicType::Long, Encoding::None, 0},
    {"lconst_1", Form::Constant, BasicType::Long, Encoding::None, 1},
    {"fconst_0", Form::Constant, BasicType::Float, Encoding::None, 0},
    {"fconst_1", Form::Constant, BasicType::Float, Encoding::None, 1},
    {"fconst_2", Form::Constant, BasicType::Float, Encoding::None, 2},
    {"dconst_0", Form::Constant, BasicType::Double, Encoding::None, 0},
    {"dconst_1", Form::Constant, BasicType::Double, Encoding::None, 1},
    {"bipush", Form::Constant, BasicType::Int, Encoding::SignedByte, 0},
    {"sipush", Form::Constant, BasicType::Int, Encoding::SignedShort, 0},
    {"ldc", Form::LoadConstant, BasicType::Void, Encoding::Byte, 1},
    {"ldc_w", Form::LoadConstant, BasicType::Void, Encoding::Short, 1},
    {"ldc2_w", Form::LoadConstant, BasicType::Void, Encoding::Short, 2},
    {"iload", Form::Load, BasicType::Int, Encoding::Local, 0},
    {"lload", Form::Load, BasicType::Long, Encoding::Local, 0},
    {"fload", Form::Load, BasicType::Float, Encoding::Local, 0},
    {"dload", Form::Load, BasicType::Double, Encoding::Local, 0},
    {"aload", Form::Load, BasicType::Reference, Encoding::Local, 0},
    {"iload_0", Form::Load, BasicType::Int, Encoding::None, 0},
    {"iload_1", Form::Load, BasicType::Int, Encoding::None, 1},
    {"iload_2", Form::Load, BasicType::Int, Encoding::None, 2},
    {"iload_3", Form::Load, BasicType::Int, Encoding::None, 3},
    {"lload_0", Form::Load, BasicType::Long, Encoding::None, 0},
    {"lload_1", Form::Load, BasicType::Long, Encoding::None, 1},
    {"lload_2", Form::Load, BasicType::Long, Encoding::None, 2},
    {"lload_3", Form::Load, BasicType::Long, Encoding::None, 3},
    {"fload_0", Form::Load, BasicType::Float, Encoding::None, 0},
    {"fload_1", Form::Load, BasicType::Float, Encoding::None, 1},
    {"fload_2", Form::Load, BasicType::Float, Encoding::None, 2},
    {"fload_3", Form::Load, BasicType::Float, Encoding::None, 3},
    {"dload_0", Form::Load, BasicType::Double, Encoding::None, 0},
    {"dload_1", Form::Load, BasicType::Double, Encoding::None, 1},
    {"dload_2", Form::Load, BasicType::Double, Encoding::None, 2},
    {"dload_3", Form::Load, BasicType::Double, Encoding::None, 3},
    {"aload_0", Form::Load, BasicType::Reference, Encoding::None, 0},
    {"aload_1", Form::Load, BasicType::Reference, Encoding::None, 1},
    {"aload_2", Form::Load, BasicType::Reference, Encoding::None, 2},
    {"aload_3", Form::Load, BasicType::Reference, Encoding::None, 3},
    {"iaload", Form::ArrayLoad, BasicType::Int, Encoding::None, 0},
    {"laload", Form::ArrayLoad, BasicType::Long, Encoding::None, 0},
    {"faload", Form::ArrayLoad, BasicType::Float, Encoding::None, 0},
    {"daload", Form::ArrayLoad, BasicType::Double, Encoding::None, 0},
    {"aaload", Form::ArrayLoad, BasicType::Reference, Encoding::None, 0},
    {"baload", Form::ArrayLoad, BasicType::Byte, Encoding::None, 0},
    {"caload", Form::ArrayLoad, BasicType::Char, Encoding::None, 0},
    {"saload", Form::ArrayLoad, BasicType::Short, Encoding::None, 0},
    {"istore", Form::Store, BasicType::Int, Encoding::Local, 0},
    {"lstore", Form::Store, BasicType::Long, Encoding::Local, 0},
    {"fstore", Form::Store, BasicType::Float, Encoding::Local, 0},
    {"dstore", Form::Store, BasicType::Double, Encoding::Local, 0},
    {"astore", Form::Store, BasicType::Reference, Encoding::Local, 0},
    {"istore_0", Form::Store, BasicType::Int, Encoding::None, 0},
    {"istore_1", Form::Store, BasicType::Int, Encoding::None, 1},
    {"istore_2", Form::Store, BasicType::Int, Encoding::None, 2},
    {"istore_3", Form::Store, BasicType::Int, Encoding::None, 3},
    {"lstore_0", Form::Store, BasicType::Long, Encoding::None, 0},
    {"lstore_1", Form::Store, BasicType::Long, Encoding::None, 1},
    {"lstore_2", Form::Store, BasicType::Long, Encoding::None, 2},
    {"lstore_3", Form::Store, BasicType::Long, Encoding::None, 3},
    {"fstore_0", Form::Store, BasicType::Float, Encoding::None, 0},
    {"fstore_1", Form::Store, BasicType::Float, Encoding::None, 1},
    {"fstore_2", Form::Store, BasicType::Float, Encoding::None, 2},
    {"fstore_3", Form::Store, BasicType::Float, Encoding::None, 3},
    {"dstore_0", Form::Store, BasicType::Double, Encoding::None, 0},
    {"dstore_1", Form::Store, BasicType::Double, Encoding::None, 1},
    {"dstore_2", Form::Store, BasicType::Double, Encoding::None, 2},
    {"dstore_3", Form::Store, BasicType::Double, Encoding::None, 3},
    {"astore_0", Form::Store, BasicType::Reference, Encoding::None, 0},
    {"astore_1", Form::Store, BasicType::Reference, Encoding::None, 1},
    {"astore_2", Form::Store, BasicType::Reference, Encoding::None, 2},
    {"astore_3", Form::Store, BasicType::Reference, Encoding::None, 3},
    {"iastore", Form::ArrayStore, BasicType::Int, Encoding::None, 0},
    {"lastore", Form::ArrayStore, BasicType::Long, Encoding::None, 0},
    {"fastore", Form::ArrayStore, BasicType::Float, Encoding::None, 0},
    {"dastore", Form::ArrayStore, BasicType::Double, Encoding::None, 0},
    {"aastore", Form::ArrayStore, BasicType::Reference, Encoding::None, 0},
    {"bastore", Form::ArrayStore, BasicType::Byte, Encoding::None, 0},
    {"castore", Form::ArrayStore, BasicType::Char, Encoding::None, 0},
    {"sastore", Form::ArrayStore, BasicType::Short, Encoding::None, 0},
    {"pop", Form::Pop, BasicType::Void, Encoding::None, 1},
    {"pop2", Form::Pop, BasicType::Void, Encoding::None, 2},
    {"dup", Form::Dup, BasicType::Void, Encoding::None, 0},
    {"dup_x1", Form::Dup, BasicType::Void, Encoding::None, 1},
    {"dup_x2", Form::Dup, BasicType::Void, Encoding::None, 2},
    {"dup2", Form::Dup2, BasicType::Void, Encoding::None, 0},
    {"dup2_x1", Form::Dup2, BasicType::Void, Encoding::None, 1},
    {"dup2_x2", Form::Dup2, BasicType::Void, Encoding::None, 2},
    {"swap", Form::Swap, BasicType::Void, Encoding::None, 0},
    {"iadd", Form::Arithmetic, BasicType::Int, Encoding::None, of(Operation::Add)},
    {"ladd", Form::Arithmetic, BasicType::Long, Encoding::None, of(Operation::Add)},
    {"fadd", Form::Arithmetic, BasicType::Float, Encoding::None, of(Operation::Add)},
    {"dadd", Form::Arithmetic, BasicType::Double, Encoding::None, of(Operation::Add)},
    {"isub", Form::Arithmetic, BasicType::Int, Encoding::None, of(Operation::Subtract)},
    {"lsub", Form::Arithmetic, BasicType::Long, Encoding::None, of(Operation::Subtract)},
    {"fsub", Form::Arithmetic, BasicType::Float, Encoding::None, of(Operation::Subtract)},
    {"dsub", Form::Arithmetic, BasicType::Double, Encoding::None, of(Operation::Subtract)},
    {"imul", Form::Arithmetic, BasicType::Int, Encoding::None, of(Operation::Multiply)},
    {"lmul", Form::Arithmetic, BasicType::Long, Encoding::None, of(Operation::Multiply)},
    {"fmul", Form::Arithmetic, BasicType::Float, Encoding::None, of(Operation::Multiply)},
    {"dmul", Form::Arithmetic, BasicType::Double, Encoding::None, of(Operation::Multiply)},
    {"idiv", Form::Arithmetic, BasicType::Int, Encoding::None, of(Operation::Divide)},
    {"ldiv", Form::Arithmetic, BasicType::Long, Encoding::None, of(Operation::Divide)},
    {"fdiv", Form::Arithmetic, BasicType::Float, Encoding::None, of(Operation::Divide)},
    {"ddiv", Form::Arithmetic, BasicType::Double, Encoding::None, of(Operation::Divide)},
    {"irem", Form::Arithmetic, BasicType::Int, Encoding::None, of(Operation::Remainder)},
    {"lrem", Form::Arithmetic, BasicType::Long, Encoding::None, of(Operation::Remainder)},
    {"frem", Form::Arithmetic, BasicType::Float, Encoding::None, of(Operation::Remainder)},
    {"drem", Form::Arithmetic, BasicType::Double, Encoding::None, of(Operation::Remainder)},
    {"ineg", Form::Negate, BasicType::Int, Encoding::None, 0},
    {"lneg", Form::Negate, BasicType::Long, Encoding::None, 0},
    {"fneg", Form::Negate, BasicType::Float, Encoding::None, 0},
    {"dneg", Form::Negate, BasicType::Double, Encoding::None, 0},
    {"ishl", Form::Shift, BasicType::Int, Encoding::None, of(Operation::ShiftLeft)},
    {"lshl", Form::Shift, BasicType::Long, Encoding::None, of(Operation::ShiftLeft)},
    {"ishr", Form::Shift, BasicType::Int, Encoding::None, of(Operation::ShiftRight)},
    {"lshr", Form::Shift, BasicType::Long, Encoding::None, of(Operation::ShiftRight)},
    {"iushr", Form::Shift, BasicType::Int, Encoding::None, of(Operation::ShiftRightUnsigned)},
    {"lushr", Form::Shift, BasicType::Long, Encoding::None, of(Operation::ShiftRightUnsigned)},
    {"iand", Form::Arithmetic, BasicType::Int, Encoding::None, of(Operation::And)},
    {"land", Form::Arithmetic, BasicType::Long, Encoding::None, of(Operation::And)},
    {"ior", Form::Arithmetic, BasicType::Int, Encoding::None, of(Operation::Or)},
    {"lor", Form::Arithmetic, BasicType::Long, Encoding::None, of(Operation::Or)},
    {"ixor", Form::Arithmetic, BasicType::Int, Encoding::None, of(Operation::Xor)},
    {"lxor", Form::Arithmetic, BasicType::Long, Encoding::None, of(Operation::Xor)},
    {"iinc", Form::Increment, BasicType::Int, Encoding::LocalAndIncrement, 0},
    {"i2l", Form::Convert, BasicType::Int, Encoding::None, of(BasicType::Long)},
    {"i2f", Form::Convert, BasicType::Int, Encoding::None, of(BasicType::Float)},
    {"i2d", Form::Convert, BasicType::Int, Encoding::None, of(BasicType::Double)},
    {"l2i", Form::Convert, BasicType::Long, Encoding::None, of(BasicType::Int)},
    {"l2f", Form::Convert, BasicType::Long, Encoding::None, of(BasicType::Float)},
    {"l2d", Form::Convert, BasicType::Long, Encoding::None, of(BasicType::Double)},
    {"f2i", Form::Convert, BasicType::Float, Encoding::None, of(BasicType::Int)},
    {"f2l", Form::Convert, BasicType::Float, Encoding::None, of(BasicType::Long)},
    {"f2d", Form::Convert, BasicType::Float, Encoding::None, of(BasicType::Double)},
    {"d2i", Form::Convert, BasicType::Double, Encoding::None, of(BasicType::Int)},
    {"d2l", Form::Convert, BasicType::Double, Encoding::None, of(BasicType::Long)},
    {"d2f", Form::Convert, BasicType::Double, Encoding::None, of(BasicType::Float)},
    {"i2b", Form::Convert, BasicType::Int, Encoding::None, of(BasicType::Byte)},
    {"i2c", Form::Convert, BasicType::Int, Encoding::None, of(BasicType::Char)},
    {"i2s", Form::Convert, BasicType::Int, Encoding::None, of(BasicType::Short)},
    {"lcmp", Form::Compare, BasicType::Long, Encoding::None, -1},
    {"fcmpl", Form::Compare, BasicType::Float, Encoding::None, -1},
    {"fcmpg", Form::Compare, BasicType::Float, Encoding::None, 1},
    {"dcmpl", Form::Compare, BasicType::Double, Encoding::None, -1},
    {"dcmpg", Form::Compare, BasicType::Double, Encoding::None, 1},
    {"ifeq", Form::IfZero, BasicType::Int, Encoding::Offset, of(Condition::Equal)},
    {"ifne", Form::IfZero, BasicType::Int, Encoding::Offset, of(Condition::NotEqual)},
    {"iflt", Form::IfZero, BasicType::Int, Encoding::Offset, of(Condition::Less)},
    {"ifge", Form::IfZero, BasicType::Int, Encoding::Offset, of(Condition::GreaterOrEqual)},
    {"ifgt", Form::IfZero, BasicType::Int, Encoding::Offset, of(Condition::Greater)},
    {"ifle", Form::IfZero, BasicType::Int, Encoding::Offset, of(Condition::LessOrEqual)},
    {"if_icmpeq", Form::If, BasicType::Int, Encoding::Offset, of(Condition::Equal)},
    {"if_icmpne", Form::If, BasicType::Int, Encoding::Offset, of(Condition::NotEqual)},
    {"if_icmplt", Form::If, BasicType::Int, Encoding::Offset, of(Condition::Less)},
    {"if_icmpge", Form::If, BasicType::Int, Encoding::Offset, of(Condition::GreaterOrEqual)},
    {"if_icmpgt", Form::If, BasicType::Int, Encoding::Offset, of(Condition::Greater)},
    {"if_icmple", Form::If, BasicType::Int, Encoding::Offset, of(Condition::LessOrEqual)},
    {"if_acmpeq", Form::If, BasicType::Reference, Encoding::Offset, of(Condition::Equal)},
    {"if_acmpne", Form::If, BasicType::Reference, Encoding::Offset, of(Condition::NotEqual)},
    {"goto", Form::Goto, BasicType::Void, Encoding::Offset, 0},
    {"jsr", Form::Jsr, BasicType::Void, Encoding::Offset, 0},
    {"ret", Form::Ret, BasicType::Void, Encoding::Local, 0},
    {"tableswitch", Form::Switch, BasicType::Int, Encoding::TableSwitch, 0},
    {"lookupswitch", Form::Switch, BasicType::Int, Encoding::LookupSwitch, 0},
    {"ireturn", Form::Return, BasicType::Int, Encoding::None, 0},
    {"lreturn", Form::Return, BasicType::Long, Encoding::None, 0},
    {"freturn", Form::Return, BasicType::Float, Encoding::None, 0},
    {"dreturn", Form::Return, BasicType::Double, Encoding::None, 0},
    {"areturn", Form::Return, BasicType::Reference, Encoding::None, 0},
    {"return", Form::Return, BasicType::Void, Encoding::None, 0},
    {"getstatic", Form::GetStatic, BasicType::Void, Encoding::Short, 0},
    {"putstatic", Form::PutStatic, BasicType::Void, Encoding::Short, 0},
    {"getfield", Form::GetField, BasicType::Void, Encoding::Short, 0},
    {"putfield", Form::PutField, BasicType::Void, Encoding::Short, 0},
    {"invokevirtual", Form::Invoke, BasicType::Void, Encoding::Short, of(InvokeKind::Virtual)},
    {"invokespecial", Form::Invoke, BasicType::Void, Encoding::Short, of(InvokeKind::Special)},
    {"invokestatic", Form::Invoke, BasicType::Void, Encoding::Short, of(InvokeKind::Static)},
    {"invokeinterface", Form::Invoke, BasicType::Void, Encoding::PaddedShort, of(InvokeKind::Interface)},
    {"invokedynamic", Form::Invoke, BasicType::Void, Encoding::PaddedShort, of(InvokeKind::Dynamic)},
    {"new", Form::New, BasicType::Void, Encoding::Short, 0},
    {"newarray", Form::NewPrimitiveArray, BasicType::Void, Encoding::Byte, 0},
    {"anewarray", Form::NewReferenceArray, BasicType::Void, Encoding::Short, 0},
    {"arraylength", Form::ArrayLength, BasicType::Void, Encoding::None, 0},
    {"athrow", Form::Throw, BasicType::Void, Encoding::None, 0},
    {"checkcast", Form::CheckCast, BasicType::Void, Encoding::Short, 0},
    {"instanceof", Form::InstanceOf, BasicType::Void, Encoding::Short, 0},
    {"monitorenter", Form::MonitorEnter, BasicType::Void, Encoding::None, 0},
    {"monitorexit", Form::MonitorExit, BasicType::Void, Encoding::None, 0},
    {"wide", Form::Nop, BasicType::Void, Encoding::Wide, 0},
    {"multianewarray", Form::NewMultiArray, BasicType::Void, Encoding::ShortAndByte, 0},
    {"ifnull", Form::IfZero, BasicType::Reference, Encoding::Offset, of(Condition::Equal)},
    {"ifnonnull", Form::IfZero, BasicType::Reference, Encoding::Offset, of(Condition::NotEqual)},
    {"goto_w", Form::Goto, BasicType::Void, Encoding::LongOffset, 0},
    {"jsr_w", Form::Jsr, BasicType::Void, Encoding::LongOffset, 0},
};

// Reads big-endian numbers, and never past the end of the code.
class Reader {
 public:
  Reader(std::span<const uint8_t> code, uint32_t position) : code_(code), position_(position) {}

  template <typename T>
  T read() {
    const size_t start = position_;
    skip(sizeof(T));
    uint32_t bits = 0;
    for (size_t i = 0; i < sizeof(T); i++) {
      bits = (bits << 8) | code_[start + i];
    }
    return static_cast<T>(bits);
  }

  void skip(uint64_t bytes) {
    if (position_ + bytes > code_.size()) [[unlikely]] {
      throw MalformedBytecode("the code ends in the middle of an instruction");
    }
    position_ += bytes;
  }

  void align() { skip(alignUp(position_, sizeof(int32_t)) - position_); }
  uint32_t position() const { return position_; }

 private:
  std::span<const uint8_t> code_;
  uint32_t position_;
};

const Row& readOpcode(Reader& reader) {
  const auto opcode = reader.read<uint8_t>();
  if (opcode >= std::size(kRows)) [[unlikely]] {
    throw MalformedBytecode("illegal opcode");
  }
  return kRows[opcode];
}

// A target outside the code wraps around to a number that is too large.
template <typename Offset>
uint32_t readTarget(Reader& reader, uint32_t bci) {
  return bci + static_cast<uint32_t>(reader.read<Offset>());
}

// Returns the default target.
uint32_t readSwitch(Reader& reader, Encoding encoding, uint32_t bci, FunctionRef<void(SwitchCase)> visit) {
  reader.align();
  const uint32_t defaultTarget = readTarget<int32_t>(reader, bci);
  if (encoding == Encoding::TableSwitch) {
    const auto low = reader.read<int32_t>();
    const auto high = reader.read<int32_t>();
    if (low > high) {
      throw MalformedBytecode("a tableswitch has its bounds reversed");
    }
    for (int64_t key = low; key <= high; key++) {
      visit({.key = static_cast<int32_t>(key), .target = readTarget<int32_t>(reader, bci)});
    }
    return defaultTarget;
  }
  int64_t previous = INT64_MIN;
  for (auto count = reader.read<uint32_t>(); count > 0; count--) {
    const auto key = reader.read<int32_t>();
    if (key <= previous) {
      throw MalformedBytecode("the keys of a lookupswitch do not ascend");
    }
    previous = key;
    visit({.key = key, .target = readTarget<int32_t>(reader, bci)});
  }
  return defaultTarget;
}

Bytecode begin(const Row& row, uint32_t bci) {
  return {.form = row.form,
          .type = row.type,
          .variant = row.variant,
          .bci = bci,
          .operand = static_cast<uint32_t>(row.variant)};
}

Bytecode readWide(Reader& reader, uint32_t bci) {
  const Row& row = readOpcode(reader);
  Bytecode bytecode = begin(row, bci);
  bytecode.operand = reader.read<uint16_t>();
  if (row.encoding == Encoding::LocalAndIncrement) {
    bytecode.extra = reader.read<int16_t>();
  } else if (row.encoding != Encoding::Local) {
    throw MalformedBytecode(std::string(row.name) + " has no wide form");
  }
  return bytecode;
}

}  // namespace

Bytecode decodeBytecode(std::span<const uint8_t> code, uint32_t bci) {
  Reader reader(code, bci);
  const Row& row = readOpcode(reader);
  Bytecode bytecode = begin(row, bci);
  switch (row.encoding) {
    case Encoding::None:
      break;
    case Encoding::Byte:
    case Encoding::Local:
      bytecode.operand = reader.read<uint8_t>();
      break;
    case Encoding::Short:
      bytecode.operand = reader.read<uint16_t>();
      break;
    case Encoding::SignedByte:
      bytecode.operand = reader.read<int8_t>();
      break;
    case Encoding::SignedShort:
      bytecode.operand = reader.read<int16_t>();
      break;
    case Encoding::LocalAndIncrement:
      bytecode.operand = reader.read<uint8_t>();
      bytecode.extra = reader.read<int8_t>();
      break;
    case Encoding::ShortAndByte:
      bytecode.operand = reader.read<uint16_t>();
      bytecode.extra = reader.read<uint8_t>();
      break;
    case Encoding::PaddedShort:
      bytecode.operand = reader.read<uint16_t>();
      reader.skip(sizeof(uint16_t));
      break;
    case Encoding::Offset:
      bytecode.operand = readTarget<int16_t>(reader, bci);
      break;
    case Encoding::LongOffset:
      bytecode.operand = readTarget<int32_t>(reader, bci);
      break;
    case Encoding::TableSwitch:
    case Encoding::LookupSwitch:
      bytecode.operand = readSwitch(reader, row.encoding, bci, [](SwitchCase) {});
      break;
    case Encoding::Wide:
      bytecode = readWide(reader, bci);
      break;
  }
  bytecode.next = reader.position();
  return bytecode;
}

std::string_view mnemonicAt(std::span<const uint8_t> code, uint32_t bci) {
  Reader reader(code, bci);
  return readOpcode(reader).name;
}

void forEachCase(std::span<const uint8_t> code, const Bytecode& bytecode, FunctionRef<void(SwitchCase)> visit) {
  Reader reader(code, bytecode.bci);
  const Row& row = readOpcode(reader);
  readSwitch(reader, row.encoding, bytecode.bci, visit);
}

}  // namespace shunt
