#include "runtime/bytecode/verifier/stack_map.h"

#include <classfile_constants.h>

#include <algorithm>

namespace shunt::verifier {
namespace {

// The first byte of a frame. Each of these starts a range, and the rest of the byte is a distance or a count.
constexpr uint8_t kOneStackItem = 64;
constexpr uint8_t kReserved = 128;
constexpr uint8_t kOneStackItemExtended = 247;
constexpr uint8_t kSameExtended = 251;  // the three below it chop locals, and the three above it append some
constexpr uint8_t kFullFrame = 255;

constexpr uint32_t kNoLocal = UINT32_MAX;

// Each frame is written as a change to the one before it.
class StackMapReader {
 public:
  StackMapReader(TypeSystem& types, const MethodCode& code, Frame& frame, uint32_t argumentWords, Workspace& workspace)
      : types_(types),
        code_(code),
        frame_(frame),
        workspace_(workspace),
        rest_(code.method().stackMapTable),
        localCount_(argumentWords),
        firstUninitializedThis_(frame.isThisUninitialized ? 0 : kNoLocal),
        stack_(&workspace) {}

  StackMap read() {
    const StackMap map = workspace_.makeArray<const SavedFrame*>(code_.method().bytecode.size());
    uint32_t nextBci = 0;
    for (uint16_t count = rest_.empty() ? 0 : u2(); count > 0; count--) {
      const uint32_t bci = nextBci + readFrame();
      if (code_.at(bci) == nullptr) {
        refuse("StackMapTable error: bad offset {}, where no instruction starts", bci);
      }
      map[bci] = workspace_.makeArray(1, frame_.save(stack_)).data();
      nextBci = bci + 1;
    }
    if (!rest_.empty()) {
      fail("wrong attribute size");
    }
    return map;
  }

 private:
  [[noreturn]] static void fail(std::string_view cause) { refuseFormat("StackMapTable format error: {}", cause); }

  [[noreturn]] void failToFit(std::string_view cause) const {
    refuseMisfit(types_.currentClass(), fmt::format("StackMapTable format error: {}", cause));
  }

  uint8_t u1() {
    if (rest_.empty()) {
      fail("the attribute ends too early");
    }
    const uint8_t value = rest_.front();
    rest_ = rest_.subspan(1);
    return value;
  }

  uint16_t u2() {
    const uint16_t high = u1();
    return high << 8 | u1();
  }

  // Returns its distance from the frame before.
  uint16_t readFrame() {
    stack_.clear();
    const uint8_t kind = u1();
    if (kind < kReserved) {
      readStack(kind / kOneStackItem);
      return kind % kOneStackItem;
    }
    if (kind < kOneStackItemExtended) {
      fail("reserved frame type");
    }
    const uint16_t distance = u2();
    if (kind == kOneStackItemExtended) {
      readStack(1);
    } else if (kind < kSameExtended) {
      chopLocals(kSameExtended - kind);
    } else if (kind < kFullFrame) {
      appendLocals(kind - kSameExtended);
    } else {
      readFullFrame();
    }
    return distance;
  }

  // The locals are overwritten in place, so that those which stay as they were stay shared.
  void readFullFrame() {
    const uint32_t earlierCount = std::exchange(localCount_, 0);
    firstUninitializedThis_ = kNoLocal;
    frame_.isThisUninitialized = false;
    appendLocals(u2());
    for (uint32_t index = localCount_; index < earlierCount; index++) {
      frame_.setLocal(index, kTop);
    }
    readStack(u2());
  }

  void appendLocals(uint32_t count) {
    for (; count > 0; count--) {
      const Type type = readType();
      if (localCount_ + (type.isTwoWords() ? 2 : 1) > code_.method().maxLocals) {
        failToFit("a frame has more locals than max_locals");
      }
      if (type == kUninitializedThis) {
        firstUninitializedThis_ = std::min(firstUninitializedThis_, localCount_);
      }
      localCount_ = frame_.store(localCount_, type);
    }
  }

  void chopLocals(uint32_t count) {
    while (count > 0) {
      if (localCount_ == 0) {
        fail("a frame chops more locals than there are");
      }
      localCount_--;
      count -= frame_.local(localCount_) == kSecondWord ? 0 : 1;
      frame_.setLocal(localCount_, kTop);
    }
    if (firstUninitializedThis_ >= localCount_) {
      firstUninitializedThis_ = kNoLocal;
    }
    frame_.isThisUninitialized = firstUninitializedThis_ != kNoLocal;
  }

  void readStack(uint32_t count) {
    for (; count > 0; count--) {
      stack_.push_back(readType());
      if (stack_.back().isTwoWords()) {
        stack_.push_back(kSecondWord);
      }
    }
    if (stack_.size() > code_.method().maxStack) {
      failToFit("a frame has a deeper stack than max_stack");
    }
  }

  Type readType() {
    switch (u1()) {
      case JVM_ITEM_Top:
        return kTop;
      case JVM_ITEM_Integer:
        return kInt;
      case JVM_ITEM_Float:
        return Type::ofPrimitive(BasicType::Float);
      case JVM_ITEM_Double:
        return Type::ofPrimitive(BasicType::Double);
      case JVM_ITEM_Long:
        return Type::ofPrimitive(BasicType::Long);
      case JVM_ITEM_Null:
        return kNull;
      case JVM_ITEM_UninitializedThis:
        frame_.isThisUninitialized = true;
        return kUninitializedThis;
      case JVM_ITEM_Object:
        return readClass();
      case JVM_ITEM_Uninitialized:
        return readUninitialized();
      default:
        fail("bad verification type");
    }
  }

  Type readClass() {
    const uint16_t index = u2();
    if (!types_.currentClass().constants.has(index, ConstantTag::Class)) {
      fail("bad class index");
    }
    return types_.classAt(index);
  }

  Type readUninitialized() {
    const Bytecode* creation = code_.at(u2());
    if (creation == nullptr || creation->form != Form::New) {
      failToFit("an uninitialized object does not come from a new instruction");
    }
    return {.tag = Type::Tag::Uninitialized, .id = creation->bci};
  }

  TypeSystem& types_;
  const MethodCode& code_;
  Frame& frame_;
  Workspace& workspace_;
  std::span<const uint8_t> rest_;
  uint32_t localCount_;  // in words; those after them are Top
  uint32_t firstUninitializedThis_;
  std::pmr::vector<Type> stack_;
};

}  // namespace

StackMap readStackMap(TypeSystem& types, const MethodCode& code, Frame& frame, uint32_t argumentWords,
                      Workspace& workspace) {
  return StackMapReader(types, code, frame, argumentWords, workspace).read();
}

}  // namespace shunt::verifier
