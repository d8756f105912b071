#include "runtime/linker/strings.h"

#include <cstdlib>
#include <cstring>

#include "runtime/jdk/jni/functions.h"
#include "runtime/linker/objects.h"

namespace shunt {
namespace {

Object* requireRegion(Thread& thread, jstring reference, jsize start, jsize length) {
  Object* string = requireObject(thread, reference);
  if (start < 0 || length < 0 || start > stringLength(string) - length) {
    throwNew(thread, "java/lang/StringIndexOutOfBoundsException");
  }
  return string;
}

// With its terminator.
template <typename Unit>
const void* copyOut(Thread& thread, const std::basic_string<Unit>& text, jboolean* isCopy) {
  const size_t size = (text.size() + 1) * sizeof(Unit);
  reportCopy(isCopy, true);
  return std::memcpy(allocateCopy(thread, size), text.c_str(), size);
}

jstring newStringFromUtf16(JNIEnv* env, const jchar* units, jsize length) {
  return enterVm<jstring>(env, [&](Thread& thread) {
    return newString(thread, std::u16string_view(reinterpret_cast<const char16_t*>(units), std::max(length, 0)));
  });
}

jstring newStringFromUtf8(JNIEnv* env, const char* text) {
  return enterVm<jstring>(env, [&](Thread& thread) { return text == nullptr ? nullptr : newString(thread, text); });
}

jsize getUtf16Length(JNIEnv* env, jstring string) {
  return enterVm<jsize>(env, [&](Thread& thread) { return stringLength(requireObject(thread, string)); });
}

jsize getUtf8Length(JNIEnv* env, jstring string) {
  return enterVm<jsize>(env, [&](Thread& thread) { return toModifiedUtf8(requireObject(thread, string)).size(); });
}

const jchar* getUtf16(JNIEnv* env, jstring string, jboolean* isCopy) {
  return enterVm<const jchar*>(
      env, [&](Thread& thread) { return copyOut(thread, toUtf16(requireObject(thread, string)), isCopy); });
}

const char* getUtf8(JNIEnv* env, jstring string, jboolean* isCopy) {
  return enterVm<const char*>(
      env, [&](Thread& thread) { return copyOut(thread, toModifiedUtf8(requireObject(thread, string)), isCopy); });
}

template <typename Unit>
void release(JNIEnv* /*env*/, jstring /*string*/, const Unit* copy) {
  std::free(const_cast<Unit*>(copy));
}

void getUtf16Region(JNIEnv* env, jstring string, jsize start, jsize length, jchar* buffer) {
  enterVm(env, [&](Thread& thread) {
    Object* source = requireRegion(thread, string, start, length);
    copyCharacters(source, start, std::span(reinterpret_cast<char16_t*>(buffer), length));
  });
}

void getUtf8Region(JNIEnv* env, jstring string, jsize start, jsize length, char* buffer) {
  enterVm(env, [&](Thread& thread) {
    Object* source = requireRegion(thread, string, start, length);
    std::u16string region(length, 0);
    copyCharacters(source, start, region);
    const std::string text = encodeModifiedUtf8(region);
    if (buffer != nullptr) {
      std::memcpy(buffer, text.c_str(), text.size() + 1);
    }
  });
}

}  // namespace

void addStringFunctions(JniTable& table) {
  table.NewString = newStringFromUtf16;
  table.NewStringUTF = newStringFromUtf8;
  table.GetStringLength = getUtf16Length;
  table.GetStringUTFLength = getUtf8Length;
  table.GetStringChars = getUtf16;
  table.GetStringCritical = getUtf16;
  table.GetStringUTFChars = getUtf8;
  table.ReleaseStringChars = release<jchar>;
  table.ReleaseStringCritical = release<jchar>;
  table.ReleaseStringUTFChars = release<char>;
  table.GetStringRegion = getUtf16Region;
  table.GetStringUTFRegion = getUtf8Region;
}

}  // namespace shunt
