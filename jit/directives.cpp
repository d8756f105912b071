#include "jit/directives.h"

#include <fmt/core.h>

#include <cstdio>
#include <mutex>
#include <set>
#include <string>

#include "runtime/bytecode/bytecodes.h"
#include "runtime/model/class.h"
#include "runtime/support/compile_commands.h"
#include "runtime/support/options.h"
#include "runtime/support/vm_output.h"

namespace shunt::jit {
namespace {

bool isCommanded(CompileAction action, const Method& method) {
  const CompileCommands& commands = compileCommands();
  return commands.has(action) && commands.apply(action, {.holder = method.holder->name->view(),
                                                         .name = method.name->view(),
                                                         .descriptor = method.descriptor->view()});
}

bool doesNothing(const Method& method) {
  return method.access.isStatic() && !method.access.isSynchronized() && method.resultType == BasicType::Void &&
         method.bytecode.size() == 1 && decodeBytecode(method.bytecode, 0).form == Form::Return;
}

void warnOfUnfitBlackhole(const Method& method) {
  static std::mutex mutex;
  static auto& warned = *new std::set<std::string>;
  const std::scoped_lock lock(mutex);
  if (const auto [name, isNew] = warned.insert(method.externalName()); isNew) {
    printText(stderr, fmt::format("Warning: {} is no blackhole, since it is not an empty static method\n", *name));
  }
}

}  // namespace

bool mayCompile(const Method& method) {
  return !isCommanded(CompileAction::Exclude, method) &&
         (!compileCommands().has(CompileAction::CompileOnly) || isCommanded(CompileAction::CompileOnly, method));
}

// As in HotSpot, `compileonly` leaves inlining alone.
bool mayInline(const Method& method) {
  return !isCommanded(CompileAction::DontInline, method) && !isCommanded(CompileAction::Exclude, method);
}

bool mustInline(const Method& method) {
  return isCommanded(CompileAction::Inline, method);
}

bool shouldPrintAssembly(const Method& method) {
  return options.printAssembly || isCommanded(CompileAction::Print, method);
}

bool isBlackhole(const Method& method) {
  if (!isCommanded(CompileAction::Blackhole, method)) {
    return false;
  }
  if (!doesNothing(method)) {
    warnOfUnfitBlackhole(method);
    return false;
  }
  return true;
}

}  // namespace shunt::jit
