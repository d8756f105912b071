#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/linker/calls.h"
#include "runtime/linker/throwing.h"
#include "runtime/threads/safepoint.h"

// A VM inside the test executable, with the classes of tests/java on its class path.
namespace shunt::harness {

// Boots at the first call, and gives the main thread in state InNative. A process has one VM, so a later call must
// name the same options or none.
Thread& bootVm(const std::vector<std::string>& vmOptions = {});

// Keeps the main thread in Java, inside a HandleScope, for as long as it lives.
// Its functions turn a Java exception into a std::runtime_error with the text of Throwable.toString.
class InVm {
 public:
  explicit InVm(const std::vector<std::string>& vmOptions = {});

  Thread& thread() const { return thread_; }

  // `name` has slashes. The class comes from the application loader, initialised.
  Class& klass(std::string_view name) const;
  // One that the class declares. The descriptor may be left out if the name is enough.
  Method& method(std::string_view className, std::string_view name, std::string_view descriptor = {}) const;
  // Runs exactly this method. An instance method's arguments start with the receiver.
  Slot call(Method& method, Arguments arguments = {}) const;
  // Made by the constructor without parameters.
  Handle instantiate(std::string_view className) const;
  Handle string(std::string_view text) const;

  // For code that calls the runtime directly: the text of the JavaThrow that the action throws, or "" if it does not.
  std::string thrownBy(FunctionRef<void()> action) const;

 private:
  void run(FunctionRef<void()> action) const;

  Thread& thread_;
  InsideJava inside_;
  HandleScope scope_;
};

}  // namespace shunt::harness
