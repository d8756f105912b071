#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <random>
#include <string>
#include <thread>
#include <utility>

#include "runtime/jdk/jni/functions.h"
#include "runtime/jdk/jni/invocation.h"
#include "runtime/jdk/native_methods.h"
#include "runtime/support/statistics.h"
#include "tests/harness/embedded_vm.h"

namespace shunt {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kGivesString = "()Ljava/lang/String;";

class Jni : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(env->PushLocalFrame(0), JNI_OK);
    peer = env->FindClass("natives/Peer");
    ASSERT_EQ(thrown(), "");
  }

  void TearDown() override {
    EXPECT_EQ(thrown(), "");
    env->PopLocalFrame(nullptr);
  }

  std::string text(jobject string) const {
    const char* characters = env->GetStringUTFChars(static_cast<jstring>(string), nullptr);
    std::string copy = characters;
    env->ReleaseStringUTFChars(static_cast<jstring>(string), characters);
    return copy;
  }

  std::string toString(jobject object) const {
    return text(env->CallObjectMethod(object, env->GetMethodID(env->GetObjectClass(object), "toString", kGivesString)));
  }

  // Clears the exception.
  std::string thrown() const {
    jthrowable exception = env->ExceptionOccurred();
    env->ExceptionClear();
    return exception == nullptr ? "" : toString(exception);
  }

  void collect() const {
    jclass system = env->FindClass("java/lang/System");
    env->CallStaticVoidMethod(system, env->GetStaticMethodID(system, "gc", "()V"));
  }

  jint bind(std::string name, std::string descriptor, auto* function) const {
    const JNINativeMethod native{name.data(), descriptor.data(), reinterpret_cast<void*>(function)};
    return env->RegisterNatives(peer, &native, 1);
  }

  JNIEnv* env = envOf(harness::bootVm());
  jclass peer = nullptr;
};

TEST(JniTable, HasEveryFunction) {
  constexpr size_t kReservedEntries = 4;
  const auto entries = std::bit_cast<std::array<void*, sizeof(JniTable) / sizeof(void*)>>(jniFunctionTable());
  for (size_t i = kReservedEntries; i < entries.size(); i++) {
    EXPECT_NE(entries[i], nullptr) << i;
  }
}

TEST(JniNames, EscapeWhatCIdentifiersLack) {
  const harness::InVm vm;
  EXPECT_EQ(shortJniName(vm.method("natives/Peer", "under_sc\u00f6re$")), "Java_natives_Peer_under_1sc_000f6re_00024");
  EXPECT_EQ(longJniName(vm.method("natives/Peer", "unbound")), "Java_natives_Peer_unbound___3ILjava_lang_String_2");
}

TEST_F(Jni, PassesEveryTypeToJavaInBothForms) {
  jmethodID describe = env->GetStaticMethodID(peer, "describe", "(ZBCSIJFDLjava/lang/Object;)Ljava/lang/String;");
  const std::string expected = "true -2 65535 -4 5 -8589934592 0.5 0.25 last";
  jobject last = env->NewStringUTF("last");
  const jlong wide = -(jlong{1} << 33);
  EXPECT_EQ(text(env->CallStaticObjectMethod(peer, describe, 2, -2, 0xFFFF, -4, 5, wide, 0.5F, 0.25, last)), expected);
  const auto values = std::to_array<jvalue>(
      {{.z = 1}, {.b = -2}, {.c = 0xFFFF}, {.s = -4}, {.i = 5}, {.j = wide}, {.f = 0.5F}, {.d = 0.25}, {.l = last}});
  EXPECT_EQ(text(env->CallStaticObjectMethodA(peer, describe, values.data())), expected);
}

TEST_F(Jni, PassesMoreArgumentsToCThanFitInRegisters) {
  bind(
      "sum", "(BCSIJFDIIJ)D",
      +[](JNIEnv*, jclass, jbyte a, jchar b, jshort c, jint d, jlong e, jfloat f, jdouble g, jint h, jint i, jlong j) {
        return g + f + static_cast<jdouble>(a + b + c + d + e + h + i + j);
      });
  jmethodID sum = env->GetStaticMethodID(peer, "sum", "(BCSIJFDIIJ)D");
  EXPECT_EQ(env->CallStaticDoubleMethod(peer, sum, -1, 0xFFFF, -3, 4, jlong{50}, 0.5F, 0.25, 600, 7000, jlong{-8}),
            73177.75);
}

TEST_F(Jni, AnyNonZeroBooleanResultIsTrue) {
  bind("isSet", "()Z", +[](JNIEnv*, jclass) { return jboolean{2}; });
  EXPECT_EQ(env->CallStaticBooleanMethod(peer, env->GetStaticMethodID(peer, "isSet", "()Z")), JNI_TRUE);
}

// C may leave anything in the rest of the result's register.
TEST_F(Jni, ANarrowResultIsExtended) {
  const auto resultOf = [&](const char* name, const char* descriptor) {
    bind(name, descriptor, +[](JNIEnv*, jclass, jint bits) { return bits; });
    return env->CallStaticIntMethod(peer, env->GetStaticMethodID(peer, name, descriptor), 0x1234'8586);
  };
  EXPECT_EQ(resultOf("asByte", "(I)B"), -0x7a);
  EXPECT_EQ(resultOf("asChar", "(I)C"), 0x8586);
  EXPECT_EQ(resultOf("asShort", "(I)S"), -0x7a7a);
}

TEST_F(Jni, SelectsByReceiverUnlessNonvirtual) {
  jobject child = env->AllocObject(env->FindClass("natives/Peer$Child"));
  jmethodID kind = env->GetMethodID(peer, "kind", kGivesString);
  EXPECT_EQ(text(env->CallObjectMethod(child, kind)), "child");
  EXPECT_EQ(text(env->CallNonvirtualObjectMethod(child, peer, kind)), "peer");
  env->CallObjectMethod(nullptr, kind);
  EXPECT_EQ(thrown(), "java.lang.NullPointerException");
}

TEST_F(Jni, ConstructsObjectsAndAccessesFields) {
  jobject object = env->NewObject(peer, env->GetMethodID(peer, "<init>", "(CF)V"), 'x', 1.5F);
  EXPECT_EQ(env->GetCharField(object, env->GetFieldID(peer, "letter", "C")), 'x');
  EXPECT_EQ(env->GetDoubleField(object, env->GetFieldID(peer, "ratio", "D")), 1.5);
  jfieldID tiny = env->GetFieldID(peer, "tiny", "B");
  jfieldID link = env->GetFieldID(peer, "link", "Ljava/lang/Object;");
  env->SetByteField(object, tiny, -3);
  env->SetObjectField(object, link, env->NewStringUTF("linked"));
  collect();
  EXPECT_EQ(env->GetByteField(object, tiny), -3);
  EXPECT_EQ(text(env->GetObjectField(object, link)), "linked");
  jclass child = env->FindClass("natives/Peer$Child");
  EXPECT_EQ(env->GetStaticLongField(child, env->GetStaticFieldID(child, "shared", "J")), 7);
}

TEST_F(Jni, NamesWhatItCannotFind) {
  EXPECT_EQ(env->FindClass("natives/Absent"), nullptr);
  EXPECT_EQ(thrown(), "java.lang.NoClassDefFoundError: natives/Absent");
  EXPECT_EQ(env->GetStaticMethodID(peer, "kind", kGivesString), nullptr);
  EXPECT_EQ(thrown(), "java.lang.NoSuchMethodError: static Lnatives/Peer;.kind()Ljava/lang/String;");
  EXPECT_EQ(env->GetFieldID(peer, "shared", "J"), nullptr);
  EXPECT_EQ(thrown(), "java.lang.NoSuchFieldError: natives.Peer.shared J");
  EXPECT_EQ(env->AllocObject(env->FindClass("java/lang/Number")), nullptr);
  EXPECT_EQ(thrown(), "java.lang.InstantiationException: java.lang.Number");
  EXPECT_EQ(bind("kind", kGivesString, +[] {}), JNI_ERR);
  EXPECT_THAT(thrown(), HasSubstr("is not declared as native"));
  env->CallStaticVoidMethod(peer, env->GetStaticMethodID(peer, "unbound", "([ILjava/lang/String;)V"), nullptr, nullptr);
  EXPECT_EQ(thrown(), "java.lang.UnsatisfiedLinkError: 'void natives.Peer.unbound(int[], java.lang.String)'");
}

TEST_F(Jni, TakesTheNamesThatHotSpotAlsoTakes) {
  EXPECT_EQ(env->IsSameObject(env->FindClass("Lnatives/Peer;"), peer), JNI_TRUE);
  EXPECT_EQ(env->GetMethodID(peer, nullptr, "()V"), env->GetMethodID(peer, "<init>", "()V"));
}

TEST_F(Jni, ConvertsMembersToReflectionAndBack) {
  jmethodID kind = env->GetMethodID(peer, "kind", kGivesString);
  jobject method = env->ToReflectedMethod(peer, kind, JNI_FALSE);
  EXPECT_EQ(toString(method), "java.lang.String natives.Peer.kind()");
  EXPECT_EQ(env->FromReflectedMethod(method), kind);
  jfieldID flag = env->GetFieldID(peer, "flag", "Z");
  EXPECT_EQ(env->FromReflectedField(env->ToReflectedField(peer, flag, JNI_FALSE)), flag);
}

TEST_F(Jni, SynchronizedNativeHoldsItsLockAndReleasesItOnAThrow) {
  bind(
      "ownsLock", "()Z", +[](JNIEnv* inner, jobject self) {
        jclass thread = inner->FindClass("java/lang/Thread");
        jmethodID holdsLock = inner->GetStaticMethodID(thread, "holdsLock", "(Ljava/lang/Object;)Z");
        const bool holds = inner->CallStaticBooleanMethod(thread, holdsLock, self) == JNI_TRUE;
        inner->DeleteLocalRef(self);
        inner->ThrowNew(inner->FindClass("java/lang/IllegalStateException"), holds ? "locked" : "unlocked");
        return jboolean{JNI_FALSE};
      });
  jobject object = env->AllocObject(peer);
  env->CallBooleanMethod(object, env->GetMethodID(peer, "ownsLock", "()Z"));
  EXPECT_EQ(thrown(), "java.lang.IllegalStateException: locked");
  EXPECT_EQ(env->MonitorExit(object), JNI_ERR);
  EXPECT_THAT(thrown(), HasSubstr("IllegalMonitorStateException"));
}

TEST_F(Jni, RecursionThroughCOverflowsTheStackSafely) {
  bind(
      "descend", "(I)I", +[](JNIEnv* inner, jclass self, jint depth) {
        return inner->CallStaticIntMethod(self, inner->GetStaticMethodID(self, "descend", "(I)I"), depth + 1);
      });
  env->CallStaticIntMethod(peer, env->GetStaticMethodID(peer, "descend", "(I)I"), 0);
  EXPECT_EQ(thrown(), "java.lang.StackOverflowError");
}

TEST_F(Jni, StringsUseModifiedUtf8) {
  const auto units = std::to_array<jchar>({'a', 0, 0xE9, 0x4E16, 0xD83D, 0xDE00});
  const std::string encoded = "a\xC0\x80\xC3\xA9\xE4\xB8\x96\xED\xA0\xBD\xED\xB8\x80";
  jstring string = env->NewString(units.data(), units.size());
  EXPECT_EQ(text(string), encoded);
  EXPECT_EQ(env->GetStringUTFLength(string), encoded.size());
  std::array<jchar, 2> region{};
  env->GetStringRegion(env->NewStringUTF(encoded.c_str()), 1, 2, region.data());
  EXPECT_THAT(region, ElementsAre(0, 0xE9));
  env->GetStringRegion(env->NewStringUTF("\xF0\x9F\x98\x80"), 0, 2, region.data());
  EXPECT_THAT(region, ElementsAre(0xD83D, 0xDE00));
  env->GetStringRegion(string, 5, 2, region.data());
  EXPECT_EQ(thrown(), "java.lang.StringIndexOutOfBoundsException");
}

// A string is stored in one of two ways, and only some of the first kind are their own UTF-8.
TEST_F(Jni, EveryFormOfAStringAgreesWhereverItsOddCharacterIs) {
  const std::array<std::pair<char16_t, std::string>, 6> oddOnes{
      {{1, "\x01"}, {0x7F, "\x7F"}, {0, "\xC0\x80"}, {0x80, "\xC2\x80"}, {0xFF, "\xC3\xBF"}, {0x100, "\xC4\x80"}}};
  constexpr jsize kLength = 70;
  for (const auto& [unit, encoded] : oddOnes) {
    for (jsize position = 0; position < kLength; position++) {
      std::u16string units(kLength, 'x');
      units[position] = unit;
      const std::string bytes = std::string(kLength, 'x').replace(position, 1, encoded);
      jstring string = env->NewStringUTF(bytes.c_str());
      ASSERT_EQ(text(env->NewString(reinterpret_cast<const jchar*>(units.data()), kLength)), bytes);
      ASSERT_EQ(env->GetStringUTFLength(string), bytes.size());
      const jchar* copy = env->GetStringChars(string, nullptr);
      ASSERT_EQ(std::u16string(reinterpret_cast<const char16_t*>(copy), kLength), units);
      env->ReleaseStringChars(string, copy);
      std::string region(2 * kLength, '?');
      env->GetStringUTFRegion(string, position, kLength - position, region.data());
      ASSERT_EQ(region.c_str(), bytes.substr(position));
    }
  }
}

TEST_F(Jni, ReadingFromNullThrows) {
  env->GetArrayLength(nullptr);
  EXPECT_EQ(thrown(), "java.lang.NullPointerException");
  env->GetCharField(nullptr, env->GetFieldID(peer, "letter", "C"));
  EXPECT_EQ(thrown(), "java.lang.NullPointerException");
}

TEST_F(Jni, ArrayCopiesAreWrittenBackAsTheModeSays) {
  jlongArray array = env->NewLongArray(2);
  jlong* copy = env->GetLongArrayElements(array, nullptr);
  copy[0] = 1;
  env->ReleaseLongArrayElements(array, copy, JNI_COMMIT);
  copy[1] = 2;
  env->ReleaseLongArrayElements(array, copy, JNI_ABORT);
  std::array<jlong, 2> values{};
  env->GetLongArrayRegion(array, 0, 2, values.data());
  EXPECT_THAT(values, ElementsAre(1, 0));
  env->SetLongArrayRegion(array, 1, 2, values.data());
  EXPECT_EQ(thrown(), "java.lang.ArrayIndexOutOfBoundsException: Array region 1..3 out of bounds for length 2");
}

void traceAndCollect() {
  JNIEnv* env = nullptr;
  ASSERT_EQ(javaVm()->AttachCurrentThread(reinterpret_cast<void**>(&env), nullptr), JNI_OK);
  jclass thread = env->FindClass("java/lang/Thread");
  EXPECT_NE(
      env->CallStaticObjectMethod(thread, env->GetStaticMethodID(thread, "getAllStackTraces", "()Ljava/util/Map;")),
      nullptr);
  jclass system = env->FindClass("java/lang/System");
  env->CallStaticVoidMethod(system, env->GetStaticMethodID(system, "gc", "()V"));
  javaVm()->DetachCurrentThread();
}

TEST_F(Jni, CriticalRegionsNestAndHoldOffOnlyCollections) {
  jintArray array = env->NewIntArray(1);
  void* outer = env->GetPrimitiveArrayCritical(array, nullptr);
  void* inner = env->GetPrimitiveArrayCritical(array, nullptr);
  EXPECT_EQ(inner, outer);
  *static_cast<jint*>(inner) = env->GetArrayLength(array);
  env->ReleasePrimitiveArrayCritical(array, inner, 0);
  // The other thread gets its safepoint, and gives up on its collection.
  const uint64_t collections = statistics.fullCollections.value();
  std::thread(traceAndCollect).join();
  EXPECT_EQ(statistics.fullCollections.value(), collections);
  env->ReleasePrimitiveArrayCritical(array, outer, 0);
  std::thread(traceAndCollect).join();
  EXPECT_EQ(statistics.fullCollections.value(), collections + 1);
  jint value = 0;
  env->GetIntArrayRegion(array, 0, 1, &value);
  EXPECT_EQ(value, 1);
}

TEST_F(Jni, AFieldReadsTheSameWhileAnotherThreadMovesItsObject) {
  jfieldID letter = env->GetFieldID(peer, "letter", "C");
  for (int round = 0; round < 5; round++) {
    jobject object = env->NewObject(peer, env->GetMethodID(peer, "<init>", "(CF)V"), 'x', 0.0F);
    std::atomic<bool> hasMoved = false;
    std::thread mover([&] {
      traceAndCollect();
      hasMoved = true;
    });
    int wrongReads = 0;
    while (!hasMoved) {
      wrongReads += env->GetCharField(object, letter) == 'x' ? 0 : 1;
    }
    mover.join();
    EXPECT_EQ(wrongReads, 0);
  }
}

TEST_F(Jni, ObjectArraysCheckStoresAndBounds) {
  jobjectArray array = env->NewObjectArray(2, env->FindClass("java/lang/String"), env->NewStringUTF("filler"));
  EXPECT_EQ(text(env->GetObjectArrayElement(array, 1)), "filler");
  env->SetObjectArrayElement(array, 0, peer);
  EXPECT_THAT(thrown(), HasSubstr("ArrayStoreException"));
  env->GetObjectArrayElement(array, 2);
  EXPECT_EQ(thrown(), "java.lang.ArrayIndexOutOfBoundsException: Index 2 out of bounds for length 2");
}

TEST_F(Jni, OnlyWeakReferencesLetGo) {
  jobject local = env->NewStringUTF("kept");
  jobject global = env->NewGlobalRef(local);
  jweak weak = env->NewWeakGlobalRef(local);
  EXPECT_THAT((std::array{env->GetObjectRefType(local), env->GetObjectRefType(global), env->GetObjectRefType(weak)}),
              ElementsAre(JNILocalRefType, JNIGlobalRefType, JNIWeakGlobalRefType));
  env->DeleteLocalRef(local);
  collect();
  EXPECT_EQ(text(weak), "kept");
  env->DeleteGlobalRef(global);
  collect();
  EXPECT_EQ(env->IsSameObject(weak, nullptr), JNI_TRUE);
  env->DeleteWeakGlobalRef(weak);
}

TEST_F(Jni, DeletedLocalReferencesAreUsedAgain) {
  constexpr size_t kHeld = 50;
  const Ref* before = threadOf(env).handleTop;
  std::array<jintArray, kHeld> held{};
  std::minstd_rand random(1);
  for (int i = 0; i < 5000; i++) {
    const auto index = static_cast<jsize>(random() % kHeld);
    if (held[index] == nullptr) {
      held[index] = env->NewIntArray(index);
    } else {
      ASSERT_EQ(env->GetArrayLength(held[index]), index);
      env->DeleteLocalRef(std::exchange(held[index], nullptr));
    }
  }
  EXPECT_LE(threadOf(env).handleTop - before, 2 * kHeld);
}

TEST_F(Jni, PoppingAFrameKeepsOnlyItsResult) {
  const Ref* before = threadOf(env).handleTop;
  env->PushLocalFrame(2);
  env->NewStringUTF("dropped");
  EXPECT_EQ(text(env->PopLocalFrame(env->NewStringUTF("result"))), "result");
  EXPECT_EQ(threadOf(env).handleTop - before, 1);
}

TEST_F(Jni, DirectBuffersWrapCMemory) {
  std::array<char, 3> memory{};
  jobject buffer = env->NewDirectByteBuffer(memory.data(), memory.size());
  EXPECT_EQ(env->GetDirectBufferAddress(buffer), memory.data());
  EXPECT_EQ(env->GetDirectBufferCapacity(buffer), 3);
  EXPECT_EQ(env->GetDirectBufferCapacity(peer), -1);
}

TEST_F(Jni, AttachesAndDetachesAThread) {
  std::string description;
  std::thread([&] {
    void* attached = nullptr;
    EXPECT_EQ(javaVm()->GetEnv(&attached, JNI_VERSION_10), JNI_EDETACHED);
    std::string name = "guest";
    JavaVMAttachArgs request{.version = JNI_VERSION_10, .name = name.data(), .group = nullptr};
    ASSERT_EQ(javaVm()->AttachCurrentThreadAsDaemon(&attached, &request), JNI_OK);
    JNIEnv* mainEnv = std::exchange(env, static_cast<JNIEnv*>(attached));
    jclass own = env->FindClass("natives/Peer");
    description = text(env->CallStaticObjectMethod(own, env->GetStaticMethodID(own, "describeThread", kGivesString)));
    env = mainEnv;
    EXPECT_EQ(javaVm()->DetachCurrentThread(), JNI_OK);
    EXPECT_EQ(javaVm()->GetEnv(&attached, JNI_VERSION_10), JNI_EDETACHED);
  }).join();
  EXPECT_EQ(description, "guest main true");
}

// Has the methods of natives.Hot call its natives through the entries that compiled code gets for them.
class CompiledJni : public Jni {
 protected:
  void SetUp() override {
    Jni::SetUp();
    peer = env->FindClass("natives/Hot");
  }

  std::string run(const char* caller) const {
    jobject result = env->CallStaticObjectMethod(peer, env->GetStaticMethodID(peer, caller, kGivesString));
    return env->ExceptionCheck() == JNI_TRUE ? thrown() : text(result);
  }

  static bool hasEntry(const char* name) {
    return harness::InVm().method("natives/Hot", name).compiledEntry.get() != 0;
  }

  // The result must be the same in every tier on the way.
  void heat(const char* caller, std::initializer_list<const char*> natives, const std::string& expected) const {
    bool isHot = false;
    for (int round = 0; !isHot && round < 1'000'000; round++) {
      isHot = std::ranges::all_of(natives, hasEntry);
      const Ref* before = threadOf(env).handleTop;
      ASSERT_EQ(run(caller), expected);
      ASSERT_EQ(threadOf(env).handleTop - before, 1);
    }
    ASSERT_TRUE(isHot);
  }

  // Runs a method of natives.Hot inside the call.
  static jobject relay(JNIEnv* inner, jobject self, jobject value) {
    inner->CallVoidMethod(self, inner->GetMethodID(inner->GetObjectClass(self), "meanwhile", "()V"));
    return value;
  }

  void heatRelay() const {
    bind("relay", "(Ljava/lang/Object;)Ljava/lang/Object;", relay);
    heat("relayQuietly", {"relay"}, "fresh null");
  }
};

TEST_F(CompiledJni, ConvertsEveryResult) {
  const auto same = +[](JNIEnv*, jclass, jlong bits) { return bits; };
  bind("asBoolean", "(J)Z", same);
  bind("asByte", "(J)B", same);
  bind("asChar", "(J)C", same);
  bind("asShort", "(J)S", same);
  bind("asInt", "(J)I", same);
  bind("asLong", "(J)J", same);
  bind("asFloat", "(D)F", +[](JNIEnv*, jclass, jdouble value) { return static_cast<jfloat>(value); });
  bind("asDouble", "(F)D", +[](JNIEnv*, jclass, jfloat value) { return jdouble{value}; });
  heat("results", {"asBoolean", "asByte", "asChar", "asShort", "asInt", "asLong", "asFloat", "asDouble"},
       "[true, false, -122, 34182, -31354, 20, -2, -0.5, 0.25]");
}

TEST_F(CompiledJni, PassesNullAsNullAndTheClassAsALocalReference) {
  bind(
      "nulls", "(Ljava/lang/Object;Ljava/lang/Object;IIIIIILjava/lang/Object;Ljava/lang/Object;)I",
      +[](JNIEnv* inner, jclass self, jobject a, jobject b, jint, jint, jint, jint, jint, jint, jobject c, jobject d) {
        jint digits = inner->GetObjectRefType(self);
        for (jobject each : {a, b, c, d}) {
          digits = (10 * digits) + (each == nullptr ? 0 : 1 + inner->IsSameObject(each, self));
        }
        inner->DeleteLocalRef(self);
        return digits;
      });
  heat("passNulls", {"nulls"}, "10210 12001");
}

TEST_F(CompiledJni, EndsFramesThatWereLeftOpen) {
  bind(
      "leaveOpen", kGivesString, +[](JNIEnv* inner, jclass) {
        inner->PushLocalFrame(1);
        inner->PushLocalFrame(1);
        return inner->NewStringUTF("inner");
      });
  heat("callLeaveOpen", {"leaveOpen"}, "inner");
}

TEST_F(CompiledJni, SurvivesWhatHappensDuringTheCall) {
  heatRelay();
  EXPECT_EQ(run("relayCollecting"), "fresh null");
  EXPECT_EQ(run("relayThrowing"), "caught in relayQuietly, from meanwhile relay relayQuietly");
  EXPECT_EQ(run("relayForEver"), "java.lang.StackOverflowError");
  EXPECT_EQ(run("relayWhileOthersCollect"), "fresh null");
}

TEST_F(CompiledJni, FollowsANewRegistration) {
  heatRelay();
  bind("relay", "(Ljava/lang/Object;)Ljava/lang/Object;", +[](JNIEnv*, jobject, jobject) { return jobject{}; });
  EXPECT_EQ(run("relayQuietly"), "null null");
  env->UnregisterNatives(peer);
  EXPECT_THAT(run("relayQuietly"), HasSubstr("UnsatisfiedLinkError"));
}

}  // namespace
}  // namespace shunt
