#include <classfile_constants.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "runtime/bytecode/liveness.h"
#include "runtime/bytecode/null_message.h"
#include "runtime/bytecode/translator.h"
#include "runtime/model/loader.h"
#include "tests/bytecode/listing.h"
#include "tests/harness/embedded_vm.h"

// Bytecode that javac does not emit.
namespace shunt {
namespace {

using Code = std::vector<uint8_t>;

constexpr uint16_t kLocalCount = 4;

void append(Code& code, const Code& more) {
  code.insert(code.end(), more.begin(), more.end());
}

class Assembled : public testing::Test {
 protected:
  // A static method from int to int.
  Method& methodOf(const Code& code, const std::vector<BytecodeHandler>& handlers = {}) const {
    const Method& model = vm_.method("Translated", "sparse");
    Arena& arena = *model.holder->loader->arena;
    Method& method = *arena.make<Method>();
    method.holder = model.holder;
    method.name = model.name;
    method.descriptor = model.descriptor;
    method.access = model.access;
    method.resultType = model.resultType;
    method.argumentTypes = model.argumentTypes;
    method.maxLocals = kLocalCount;
    method.bytecode = arena.copy(code);
    method.handlers = arena.copy(handlers);
    return method;
  }

  int32_t run(Method& method, int32_t argument) const { return vm_.call(method, {argument}).asInt(); }

  std::string complaintAbout(const Code& code) const {
    try {
      registerCodeOf(methodOf(code));
      return "none";
    } catch (const MalformedBytecode& error) {
      return error.what();
    }
  }

  harness::InVm vm_{{"-Xint"}};
};

TEST_F(Assembled, NonsenseIsRefusedWithItsReason) {
  const std::vector<std::pair<Code, const char*>> cases{
      {{JVM_OPC_iadd}, "underflow"},
      {{JVM_OPC_iconst_0, JVM_OPC_dup_x1}, "underflow"},
      {{JVM_OPC_fconst_0, JVM_OPC_ireturn}, "bad type on the operand stack"},
      {{JVM_OPC_lconst_0, JVM_OPC_pop}, "is split"},
      {{JVM_OPC_return}, "wrong kind of return"},
      {{JVM_OPC_nop}, "falls off the end"},
      {{JVM_OPC_sipush, 1}, "ends in the middle"},
      {{0xFE}, "illegal opcode"},
      {{JVM_OPC_wide, JVM_OPC_nop, 0, 0}, "nop has no wide form"},
      {{JVM_OPC_goto, 0xFF, 0xFF}, "outside the code"},
      {{JVM_OPC_goto, 0, 1}, "middle of an instruction"},
      {{JVM_OPC_iconst_0, JVM_OPC_goto, 0xFF, 0xFF}, "inconsistent stack height"},
      {{JVM_OPC_iload, kLocalCount}, "illegal local"},
      {{JVM_OPC_iload_1, JVM_OPC_ireturn}, "read before it is set"},
      {{JVM_OPC_aload_0, JVM_OPC_athrow}, "wrong type"},
      {{JVM_OPC_getstatic, 0xFF, 0xFF}, "constant pool entry 65535"},
      {{JVM_OPC_ldc, 0}, "cannot be loaded"},
      {{JVM_OPC_ret, 1}, "no return address"},
      {{JVM_OPC_jsr, 0, 0}, "recursive"},
  };
  for (const auto& [code, reason] : cases) {
    EXPECT_THAT(complaintAbout(code), testing::HasSubstr(reason));
  }
}

TEST_F(Assembled, NestedSubroutinesAreCopied) {
  // clang-format off
  Method& method = methodOf({
      JVM_OPC_jsr, 0, 8, JVM_OPC_jsr, 0, 5, JVM_OPC_iload_0, JVM_OPC_ireturn,
      JVM_OPC_astore_1, JVM_OPC_iinc, 0, 1, JVM_OPC_jsr, 0, 5, JVM_OPC_ret, 1,
      JVM_OPC_astore_2, JVM_OPC_iload_0, JVM_OPC_iconst_3, JVM_OPC_imul, JVM_OPC_istore_0, JVM_OPC_ret, 2});
  // clang-format on
  EXPECT_EQ(run(method, 4), 48);
}

// Were the code after each subroutine copied for its exception too, there would be 2^200 copies.
TEST_F(Assembled, ASubroutineThatAnExceptionLeavesHasEnded) {
  constexpr int32_t kCount = 200;
  Code code;
  std::vector<BytecodeHandler> handlers;
  for (int32_t i = 0; i < kCount; i++) {
    const auto at = [start = code.size()](size_t offset) { return static_cast<uint16_t>(start + offset); };
    append(code, {JVM_OPC_jsr, 0, 6, JVM_OPC_goto, 0, 14});
    append(code, {JVM_OPC_astore_1, JVM_OPC_iconst_1, JVM_OPC_iload_0, JVM_OPC_idiv, JVM_OPC_pop, JVM_OPC_ret, 1});
    append(code, {JVM_OPC_pop, JVM_OPC_iinc, 0, 5});
    handlers.push_back({.startBci = at(0), .endBci = at(13), .handlerBci = at(13), .catchTypeIndex = 0});
  }
  append(code, {JVM_OPC_iload_0, JVM_OPC_ireturn});
  Method& method = methodOf(code, handlers);
  EXPECT_LT(registerCodeOf(method).instructions.size(), 10U * kCount);
  EXPECT_EQ(run(method, 0), 5);
  EXPECT_EQ(run(method, 2), 2);
}

TEST_F(Assembled, TheLargestMethodHasLiveness) {
  constexpr int32_t kCount = 9'000;
  Code code;
  for (int32_t i = 0; i < kCount; i++) {
    append(code, {JVM_OPC_iload_0, JVM_OPC_ifeq, 0, 6, JVM_OPC_iinc, 0, 1});
  }
  append(code, {JVM_OPC_iload_0, JVM_OPC_ireturn});
  Method& method = methodOf(code);
  EXPECT_EQ(run(method, 1), kCount + 1);
  std::vector<uint16_t> live;
  Liveness::of(registerCodeOf(method)).forEachLiveBefore(kCount, [&](uint16_t slot, Kind) { live.push_back(slot); });
  EXPECT_THAT(live, testing::ElementsAre(0));
}

TEST_F(Assembled, ANullMessageNamesLocalsThatHaveNoName) {
  const Method& method = methodOf({JVM_OPC_aconst_null, JVM_OPC_astore_2, JVM_OPC_aload_2, JVM_OPC_iload_0,
                                   JVM_OPC_aaload, JVM_OPC_arraylength, JVM_OPC_ireturn});
  EXPECT_EQ(describeNullPointer(method, 4), R"(Cannot load from object array because "<local2>" is null)");
  EXPECT_EQ(describeNullPointer(method, 5), R"(Cannot read the array length because "<local2>[<parameter1>]" is null)");
  EXPECT_EQ(describeNullPointer(method, 6), std::nullopt);
}

TEST_F(Assembled, DamagedCodeIsRefusedOrSound) {
  std::mt19937 random(1);
  Class& klass = vm_.klass("java/util/concurrent/ConcurrentHashMap");
  int32_t accepted = 0;
  int32_t refused = 0;
  for (int32_t round = 0; round < 20'000; round++) {
    Method method = klass.methods[random() % klass.methods.size()];
    Code code(method.bytecode.begin(), method.bytecode.end());
    code[random() % code.size()] = random() % (JVM_OPC_MAX + 1);
    method.bytecode = code;
    method.registerCode.set(nullptr);
    try {
      const RegisterCode& translated = registerCodeOf(method);
      ASSERT_FALSE(translated.instructions.back().fallsThrough());
      const uint32_t last = translated.instructions.size() - 1;
      Liveness::of(translated).forEachLiveBefore(last, [&](uint16_t slot, Kind) {
        EXPECT_LT(slot, translated.slotCount);
      });
      accepted++;
    } catch (const MalformedBytecode&) {
      refused++;
    }
  }
  EXPECT_GT(accepted, 1'000);
  EXPECT_GT(refused, 1'000);
}

// Random code that shuffles, stores and branches while values are on the stack. The last local counts loops.
class RandomProgram {
 public:
  explicit RandomProgram(uint32_t seed) : random_(seed) {
    code_ = {JVM_OPC_iconst_2, JVM_OPC_istore_1, JVM_OPC_iconst_5, JVM_OPC_istore_2};
    addStatements(3, false);
    for (uint8_t local = 0; local < kCounter; local++) {
      add({JVM_OPC_iload, local}, 1);
    }
    while (depth_ > 1) {
      add({JVM_OPC_bipush, 31, JVM_OPC_imul, JVM_OPC_isub}, -1);
    }
    add({JVM_OPC_ireturn}, -1);
  }

  const Code& code() const { return code_; }

 private:
  static constexpr uint8_t kCounter = kLocalCount - 1;

  void add(const Code& more, int32_t growth) {
    append(code_, more);
    depth_ += growth;
  }

  // Returns where it is, for aim.
  size_t addJump(uint8_t opcode, int32_t growth) {
    add({opcode, 0, 0}, growth);
    return code_.size() - 3;
  }

  void aim(size_t jump, size_t target) {
    code_[jump + 1] = (target - jump) >> 8;
    code_[jump + 2] = target - jump;
  }

  void addSimple() {
    const auto local = static_cast<uint8_t>(random_() % kCounter);
    const auto value = static_cast<uint8_t>(random_());
    struct Choice {
      Code code;
      int32_t needed;
      int32_t growth;
    };
    const std::vector<Choice> choices{{{JVM_OPC_iload, local}, 0, 1},
                                      {{JVM_OPC_iload, local}, 0, 1},
                                      {{JVM_OPC_bipush, value}, 0, 1},
                                      {{JVM_OPC_iinc, local, value}, 0, 0},
                                      {{JVM_OPC_istore, local}, 1, -1},
                                      {{JVM_OPC_istore, local}, 1, -1},
                                      {{JVM_OPC_isub}, 2, -1},
                                      {{JVM_OPC_ixor}, 2, -1},
                                      {{JVM_OPC_i2b}, 1, 0},
                                      {{JVM_OPC_pop}, 1, -1},
                                      {{JVM_OPC_dup}, 1, 1},
                                      {{JVM_OPC_dup_x1}, 2, 1},
                                      {{JVM_OPC_dup2_x1}, 3, 2},
                                      {{JVM_OPC_swap}, 2, 0}};
    const Choice& choice = choices[random_() % choices.size()];
    if (depth_ >= choice.needed) {
      add(choice.code, choice.growth);
    }
  }

  void reachDepth(int32_t depth) {
    while (depth_ < depth) {
      add({JVM_OPC_iload, static_cast<uint8_t>(random_() % kCounter)}, 1);
    }
    while (depth_ > depth) {
      add(depth_ > 1 ? Code{JVM_OPC_isub} : Code{JVM_OPC_pop}, -1);
    }
  }

  void addConditional(int32_t nesting, bool isInLoop) {
    const size_t test = addJump(JVM_OPC_iflt, -1);
    const int32_t before = depth_;
    addStatements(nesting, isInLoop);
    if (random_() % 2 == 0) {
      reachDepth(before);
      aim(test, code_.size());
      return;
    }
    const size_t skip = addJump(JVM_OPC_goto, 0);
    const int32_t after = std::exchange(depth_, before);
    aim(test, code_.size());
    addStatements(nesting, isInLoop);
    reachDepth(after);
    aim(skip, code_.size());
  }

  void addLoop(int32_t nesting) {
    add({JVM_OPC_iconst_3, JVM_OPC_istore, kCounter}, 0);
    const size_t head = code_.size();
    const int32_t before = depth_;
    addStatements(nesting, true);
    reachDepth(before);
    add({JVM_OPC_iinc, kCounter, 0xFF, JVM_OPC_iload, kCounter}, 1);
    aim(addJump(JVM_OPC_ifgt, -1), head);
  }

  void addStatements(int32_t nesting, bool isInLoop) {
    for (uint32_t count = random_() % 12; count > 0; count--) {
      const uint32_t choice = nesting > 0 && depth_ > 0 ? random_() % 12 : UINT32_MAX;
      if (choice < 2) {
        addConditional(nesting - 1, isInLoop);
      } else if (choice == 2 && !isInLoop) {
        addLoop(nesting - 1);
      } else {
        addSimple();
      }
    }
  }

  std::mt19937 random_;
  Code code_;
  int32_t depth_ = 0;
};

// The oracle: a plain stack machine for what RandomProgram emits.
int32_t evaluate(const Code& code, int32_t argument) {
  std::vector<uint32_t> stack;
  std::array<uint32_t, kLocalCount> locals{static_cast<uint32_t>(argument)};
  const auto pop = [&] {
    const uint32_t value = stack.back();
    stack.pop_back();
    return value;
  };
  size_t pc = 0;
  const auto nextSigned = [&] { return static_cast<int8_t>(code[pc++]); };
  const auto jumpIf = [&](bool isTaken) {
    pc += isTaken ? static_cast<int16_t>((code[pc] << 8) | code[pc + 1]) - 1 : 2;
  };
  const auto combine = [&](auto operation) {
    const uint32_t right = pop();
    stack.back() = operation(stack.back(), right);
  };
  const auto duplicate = [&](int32_t count, int32_t under) {
    const std::vector copied(stack.end() - count, stack.end());
    stack.insert(stack.end() - count - under, copied.begin(), copied.end());
  };
  while (true) {
    // clang-format off
    switch (const uint8_t opcode = code[pc++]) {
      case JVM_OPC_iconst_2:
      case JVM_OPC_iconst_3:
      case JVM_OPC_iconst_5: stack.push_back(opcode - JVM_OPC_iconst_0); break;
      case JVM_OPC_istore_1:
      case JVM_OPC_istore_2: locals[opcode - JVM_OPC_istore_0] = pop(); break;
      case JVM_OPC_bipush: stack.push_back(nextSigned()); break;
      case JVM_OPC_iload: stack.push_back(locals[code[pc++]]); break;
      case JVM_OPC_istore: locals[code[pc++]] = pop(); break;
      case JVM_OPC_iinc: locals[code[pc]] += static_cast<int8_t>(code[pc + 1]); pc += 2; break;
      case JVM_OPC_isub: combine(std::minus()); break;
      case JVM_OPC_imul: combine(std::multiplies()); break;
      case JVM_OPC_ixor: combine(std::bit_xor()); break;
      case JVM_OPC_i2b: stack.push_back(static_cast<int8_t>(pop())); break;
      case JVM_OPC_pop: pop(); break;
      case JVM_OPC_dup: duplicate(1, 0); break;
      case JVM_OPC_dup_x1: duplicate(1, 1); break;
      case JVM_OPC_dup2_x1: duplicate(2, 1); break;
      case JVM_OPC_swap: std::iter_swap(stack.end() - 1, stack.end() - 2); break;
      case JVM_OPC_iflt: jumpIf(static_cast<int32_t>(pop()) < 0); break;
      case JVM_OPC_ifgt: jumpIf(static_cast<int32_t>(pop()) > 0); break;
      case JVM_OPC_goto: jumpIf(true); break;
      default: return static_cast<int32_t>(pop());
    }
    // clang-format on
  }
}

TEST_F(Assembled, RandomProgramsComputeWhatAStackMachineDoes) {
  for (uint32_t seed = 0; seed < 2'000; seed++) {
    const RandomProgram program(seed);
    Method& method = methodOf(program.code());
    for (const int32_t argument : {0, -7, 1000}) {
      ASSERT_EQ(run(method, argument), evaluate(program.code(), argument)) << "seed " << seed << "\n"
                                                                           << toString(registerCodeOf(method));
    }
  }
}

}  // namespace
}  // namespace shunt
