#include "tests/harness/embedded_vm.h"

#include <fmt/core.h>

#include <stdexcept>

#include "runtime/linker/loading.h"
#include "runtime/linker/objects.h"
#include "tools/vm/start.h"

namespace shunt::harness {
namespace {

constinit KnownMethod getSystemClassLoader{"java/lang/ClassLoader", "getSystemClassLoader",
                                           "()Ljava/lang/ClassLoader;"};
constinit KnownMethod objectToString{"java/lang/Object", "toString", "()Ljava/lang/String;"};

Thread& startWithTestClasses(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "-Djava.class.path=" SHUNT_TEST_CLASSES);
  return startVm(SHUNT_JDK, arguments);
}

}  // namespace

Thread& bootVm(const std::vector<std::string>& vmOptions) {
  static const std::vector<std::string> firstOptions = vmOptions;
  static Thread& mainThread = startWithTestClasses(firstOptions);
  if (!vmOptions.empty() && vmOptions != firstOptions) {
    throw std::logic_error("this process has already booted a VM with other options");
  }
  return mainThread;
}

InVm::InVm(const std::vector<std::string>& vmOptions) : thread_(bootVm(vmOptions)), inside_(thread_), scope_(thread_) {}

Class& InVm::klass(std::string_view name) const {
  Class* found = nullptr;
  run([&] {
    Loader& loader = loaderOf(callKnown(thread_, getSystemClassLoader, {}).asObject());
    found = &loadClass(thread_, loader, name);
    initializeClass(thread_, *found);
  });
  return *found;
}

Method& InVm::method(std::string_view className, std::string_view name, std::string_view descriptor) const {
  for (Method& candidate : klass(className).methods) {
    if (candidate.name->view() == name && (descriptor.empty() || candidate.descriptor->view() == descriptor)) {
      return candidate;
    }
  }
  throw std::runtime_error(fmt::format("{} declares no method {}{}", className, name, descriptor));
}

Slot InVm::call(Method& method, Arguments arguments) const {
  std::vector<Slot> slots;
  slots.reserve(arguments.size());
  for (const Argument& argument : arguments) {
    slots.push_back(argument.slot());
  }
  Slot result{};
  run([&] { result = callMethod(thread_, method, slots); });
  return result;
}

Handle InVm::instantiate(std::string_view className) const {
  Method& constructor = method(className, "<init>", "()V");
  Handle instance;
  run([&] { instance = Handle(thread_, newInstance(thread_, *constructor.holder)); });
  call(constructor, {instance});
  return instance;
}

Handle InVm::string(std::string_view text) const {
  return {thread_, newString(thread_, text)};
}

std::string InVm::thrownBy(FunctionRef<void()> action) const {
  try {
    action();
    return {};
  } catch (const JavaThrow&) {
    const Handle exception(thread_, takeException(thread_));
    return toModifiedUtf8(callKnown(thread_, objectToString, {exception}).asObject());
  }
}

void InVm::run(FunctionRef<void()> action) const {
  const std::string exception = thrownBy(action);
  if (!exception.empty()) {
    throw std::runtime_error(exception);
  }
}

}  // namespace shunt::harness
