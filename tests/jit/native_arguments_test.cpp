#include <fmt/core.h>
#include <gtest/gtest.h>

#include <string>

#include "runtime/jdk/jni/functions.h"
#include "runtime/jdk/jni/invocation.h"
#include "runtime/linker/objects.h"
#include "tests/harness/embedded_vm.h"

namespace shunt {
namespace {

constexpr const char* kClassName = "natives/ManyArguments";
constexpr const char* kDescriptor = "(BDCFSDIFJDZFLjava/lang/Object;DBFCDSFIDJFZLjava/lang/Object;)Ljava/lang/String;";

template <typename... Types>
jobject callBack(JNIEnv* env, jclass klass, Types... arguments) {
  return env->CallStaticObjectMethod(klass, env->GetStaticMethodID(klass, "back", kDescriptor), arguments...);
}

void registerOutward(JNIEnv* env) {
  auto* function =
      callBack<jbyte, jdouble, jchar, jfloat, jshort, jdouble, jint, jfloat, jlong, jdouble, jboolean, jfloat, jobject,
               jdouble, jbyte, jfloat, jchar, jdouble, jshort, jfloat, jint, jdouble, jlong, jfloat, jboolean, jobject>;
  std::string name = "outward";
  std::string descriptor = kDescriptor;
  const JNINativeMethod native{name.data(), descriptor.data(), reinterpret_cast<void*>(function)};
  ASSERT_EQ(env->RegisterNatives(env->FindClass(kClassName), &native, 1), JNI_OK);
}

// The first rounds are interpreted, and the last is compiled on both sides of the C function.
TEST(NativeArguments, ManyOfMixedTypesGoOutAndComeBack) {
  registerOutward(envOf(harness::bootVm()));
  const harness::InVm vm;
  Method& roundTrip = vm.method(kClassName, "roundTrip");
  const Method& outward = vm.method(kClassName, "outward");
  const Method& back = vm.method(kClassName, "back");
  bool wasCompiled = false;
  for (int32_t round = 1; !wasCompiled && round < 1'000'000; round++) {
    wasCompiled = outward.compiledEntry.get() != 0 && back.compiledEntry.get() != 0;
    ASSERT_EQ(toModifiedUtf8(vm.call(roundTrip, {round}).asObject()),
              fmt::format("[-1, 0.5, 65534, -1.5, -2, 1.0E300, {0}, 2.5, -9223372036854775808, -0.0, true, 3.5, first, "
                          "4.5, -128, 5.5, 32768, 6.5, -32768, 7.5, -{0}, {0}.25, 1099511627776, 1.4E-45, false, last]",
                          round));
  }
  EXPECT_TRUE(wasCompiled);
}

}  // namespace
}  // namespace shunt
