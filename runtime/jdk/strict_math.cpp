#include "runtime/jdk/strict_math.h"

#include "runtime/jdk/native_methods.h"

namespace shunt::strict {
namespace {

// libjava's functions neither block nor use their JNIEnv, and going through JNI would cost more than they do.
using Function = double (*)(void* env, void* mirror, double value);

Function find(const char* symbol) {
  return reinterpret_cast<Function>(findInLibjava(symbol));
}

}  // namespace

double sin(double value) {
  static const Function function = find("Java_java_lang_StrictMath_sin");
  return function(nullptr, nullptr, value);
}

double cos(double value) {
  static const Function function = find("Java_java_lang_StrictMath_cos");
  return function(nullptr, nullptr, value);
}

double tan(double value) {
  static const Function function = find("Java_java_lang_StrictMath_tan");
  return function(nullptr, nullptr, value);
}

double log(double value) {
  static const Function function = find("Java_java_lang_StrictMath_log");
  return function(nullptr, nullptr, value);
}

double log10(double value) {
  static const Function function = find("Java_java_lang_StrictMath_log10");
  return function(nullptr, nullptr, value);
}

}  // namespace shunt::strict
