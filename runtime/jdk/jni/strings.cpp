#include "runtime/linker/strings.h"

#include <algorithm>
#include <cstdlib>

#include "runtime/jdk/jni/functions.h"
#include "runtime/linker/objects.h"
#include "runtime/support/utf8.h"

namespace shunt {
namespace {

Object* requireRegion(Thread& thread, jstring reference, jsize start, jsize length) {
  Object* string = requireObject(thread, reference);
  if (start < 0 || length < 0 || start > stringLength(string) - length) {
    throwNew(thread, "java/lang/StringIndexOutOfBoundsException");
  }
  return string;
}

// With room for a terminator, which is set.
template <typename Unit>
std::span<Unit> allocateText(Thread& thread, size_t length) {
  auto* text = static_cast<Unit*>(allocateCopy(thread, (length + 1) * sizeof(Unit)));
  text[length] = 0;
  return {text, length};
}

// Gives `use` the modified UTF-8 of these characters, where possible without a copy.
template <typename Use>
auto withUtf8(Object* string, jsize start, jsize length, Use use) {
  if (const std::optional<std::string_view> view = viewAsUtf8(string, start, length)) {
    return use(*view);
  }
  std::u16string region(length, 0);
  copyCharacters(string, start, region);
  return use(encodeModifiedUtf8(region));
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

jsize getUtf8Length(JNIEnv* env, jstring reference) {
  return enterVm<jsize>(env, [&](Thread& thread) {
    Object* string = requireObject(thread, reference);
    return withUtf8(string, 0, stringLength(string), [](std::string_view text) { return text.size(); });
  });
}

const jchar* getUtf16(JNIEnv* env, jstring reference, jboolean* isCopy) {
  reportCopy(isCopy, true);
  return enterVm<const jchar*>(env, [&](Thread& thread) {
    Object* string = requireObject(thread, reference);
    const std::span copy = allocateText<char16_t>(thread, stringLength(string));
    copyCharacters(string, 0, copy);
    return reinterpret_cast<const jchar*>(copy.data());
  });
}

const char* getUtf8(JNIEnv* env, jstring reference, jboolean* isCopy) {
  reportCopy(isCopy, true);
  return enterVm<const char*>(env, [&](Thread& thread) {
    Object* string = requireObject(thread, reference);
    return withUtf8(string, 0, stringLength(string), [&](std::string_view text) {
      char* copy = allocateText<char>(thread, text.size()).data();
      std::ranges::copy(text, copy);
      return copy;
    });
  });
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
    if (buffer != nullptr) {
      withUtf8(source, start, length, [&](std::string_view text) { *std::ranges::copy(text, buffer).out = 0; });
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
