#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "interp/control.h"
#include "interp/fields.h"
#include "tests/harness/embedded_vm.h"

namespace shunt::interp {
namespace {

class Interpreter : public testing::Test {
 protected:
  Method& method(std::string_view name) const { return vm.method("interp/Stepped", name); }
  int32_t call(std::string_view name, Arguments arguments = {}) const {
    return vm.call(method(name), arguments).asInt();
  }
  std::span<Step> stepsOf(std::string_view name) const { return originOf(entryOf(method(name))).body().steps; }

  const harness::InVm vm{{"-Xint"}};
};

TEST_F(Interpreter, RepeatsALoopsTestInPlaceOfTheJumpBack) {
  EXPECT_EQ(call("sumUpTo", {0}), 0);
  EXPECT_EQ(call("sumUpTo", {100}), 4950);
  std::vector<Operation> operations;
  for (const Step& step : stepsOf("sumUpTo")) {
    operations.push_back(originOf(&step).instruction().operation);
  }
  EXPECT_THAT(operations, testing::Contains(Operation::Branch).Times(2));
  EXPECT_THAT(operations, testing::Not(testing::Contains(Operation::Jump)));
}

TEST_F(Interpreter, FusesAFieldLoadWithItsUseOnceLinked) {
  EXPECT_EQ(call("fieldPlus", {vm.instantiate("interp/Stepped"), 2}), 7);
  EXPECT_EQ(call("fieldPlus", {vm.instantiate("interp/Stepped"), 3}), 8);
  const std::span steps = stepsOf("fieldPlus");
  const StepHandler unfused = handlerOf<getField<Bits32, Access::Plain, From<Source::Frame>>>;
  EXPECT_NE(originOf(steps.data()).fusionRow.get(), 0);
  EXPECT_NE(steps[0].handler.get(), unfused);
  EXPECT_EQ(originOf(&steps[1]).sources[0], Source::Last);
}

TEST_F(Interpreter, BlamesTheRightHalfOfAFusedPair) {
  EXPECT_EQ(call("lineOfBadColumn"), call("lineOfBadRow") + 1);
}

TEST_F(Interpreter, BranchesOnNaNAsJavaDoes) {
  EXPECT_EQ(call("comparisons", {1.0, 2.0}), 0b111011);
  EXPECT_EQ(call("comparisons", {2.0, 2.0}), 0b001110);
  EXPECT_EQ(call("comparisons", {3.0, 2.0}), 0b100000);
  EXPECT_EQ(call("comparisons", {std::nan(""), 2.0}), 0b111000);
}

TEST_F(Interpreter, PassesMoreArgumentsThanAStepHolds) {
  // The first call links the site and takes the slow path.
  for (int round = 0; round < 2; round++) {
    EXPECT_EQ(vm.call(method("passMany"), {2}).asLong(), 123'456'789);
  }
}

TEST_F(Interpreter, SwitchesAtTheEndsOfTheRange) {
  EXPECT_EQ(call("pick", {std::numeric_limits<int32_t>::min()}), 14);
  EXPECT_EQ(call("pick", {-1}), 41);
  EXPECT_EQ(call("pick", {1}), 44);
  EXPECT_EQ(call("pick", {2}), 23);
  EXPECT_EQ(call("pick", {3}), 44);
  EXPECT_EQ(call("pick", {std::numeric_limits<int32_t>::max()}), 34);
}

}  // namespace
}  // namespace shunt::interp
