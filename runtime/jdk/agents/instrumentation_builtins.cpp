// The native methods of sun.instrument.InstrumentationImpl. After the receiver, most take the agent's number.

#include <array>
#include <vector>

#include "runtime/heap/heap.h"
#include "runtime/jdk/agents/agents.h"
#include "runtime/jdk/agents/transformers.h"
#include "runtime/jdk/builtins/typed_builtin.h"
#include "runtime/jdk/classes/loaded_classes.h"
#include "runtime/jdk/object_building.h"

namespace shunt {
namespace {

Slot answerNo(Thread& /*thread*/, const Slot* /*arguments*/) {
  return Slot::of(false);
}

void noteTransformers(Thread& /*thread*/, Object* /*self*/, int64_t agent, bool hasTransformers) {
  setHasTransformers(agent, hasTransformers);
}

// The handles keep the classes loaded while the array is made.
Array* getAllLoadedClasses(Thread& thread) {
  std::vector<Handle> mirrors;
  forEachLoadedClass([&](const Class& klass) { mirrors.emplace_back(thread, klass.mirror()); });
  return newArrayOf(thread, known::javaClass.get(), mirrors);
}

// An array class can be named through any loader that knows its element.
Array* getInitiatedClasses(Thread& thread, Object* /*self*/, int64_t /*agent*/, Object* classLoader) {
  const Loader& loader = loaderOf(classLoader);
  std::vector<Handle> mirrors;
  forEachLoadedClass([&](const Class& klass) {
    const Class* element = &klass;
    while (element->isArray()) {
      element = element->component;
    }
    if (element->isPrimitive() || (!element->isHidden && loader.findClass(element->name) == element)) {
      mirrors.emplace_back(thread, klass.mirror());
    }
  });
  return newArrayOf(thread, known::javaClass.get(), mirrors);
}

int64_t getObjectSize(Thread& /*thread*/, Object* /*self*/, int64_t /*agent*/, Object* object) {
  return static_cast<int64_t>(sizeOfObject(object));
}

void appendToSearch(Thread& thread, Object* /*self*/, int64_t /*agent*/, Handle jarPath, bool isForBootLoader) {
  (isForBootLoader ? appendToBootClassPath : appendToSystemClassPath)(thread, jarPath);
}

}  // namespace

std::span<const BuiltinEntry> instrumentationBuiltins() {
  static constexpr auto kBuiltins = std::to_array<BuiltinEntry>({
      {kInstrumentation, "setHasTransformers", nullptr, builtin<noteTransformers>},
      {kInstrumentation, "getAllLoadedClasses0", nullptr, builtin<getAllLoadedClasses>},
      {kInstrumentation, "getInitiatedClasses0", nullptr, builtin<getInitiatedClasses>},
      {kInstrumentation, "getObjectSize0", nullptr, builtin<getObjectSize>},
      {kInstrumentation, "appendToClassLoaderSearch0", nullptr, builtin<appendToSearch>},
      {kInstrumentation, "loadAgent0", nullptr, builtin<startLauncherAgent>},
      {kInstrumentation, "isModifiableClass0", nullptr, answerNo},
      {kInstrumentation, "isRetransformClassesSupported0", nullptr, answerNo},
      {kInstrumentation, "setHasRetransformableTransformers", nullptr, unsupportedBuiltin},
      {kInstrumentation, "retransformClasses0", nullptr, unsupportedBuiltin},
      {kInstrumentation, "redefineClasses0", nullptr, unsupportedBuiltin},
      {kInstrumentation, "setNativeMethodPrefixes", nullptr, unsupportedBuiltin},
  });
  return kBuiltins;
}

}  // namespace shunt
