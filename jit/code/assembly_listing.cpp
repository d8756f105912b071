#include "jit/code/assembly_listing.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include "jit/code/disassembler.h"
#include "jit/code/stubs.h"
#include "runtime/jdk/boot/boot.h"
#include "runtime/support/fatal.h"

namespace shunt::jit {
namespace {

using Disassemble = decltype(&shuntDisassemble);

Disassemble loadDisassembler() {
  const std::string path = currentLaunch().javaHome + "/lib/server/libdisassembler.so";
  void* library = dlopen(path.c_str(), RTLD_NOW);
  void* function = library == nullptr ? nullptr : dlsym(library, "shuntDisassemble");
  if (function == nullptr) {
    fatal(fmt::format("-XX:+PrintAssembly needs a library that is built with the VM: {}", dlerror()));
  }
  return reinterpret_cast<Disassemble>(function);
}

// By the offset at which the instruction ends.
std::map<uint32_t, std::string> collectComments(const CompiledCode& installed, const MachineCode& code) {
  std::map<uint32_t, std::string> comments;
  for (const MachineCode::Link& link : code.links) {
    comments[link.end] = " " + nameOf(link.target);
  }
  for (const Safepoint& safepoint : installed.safepoints) {
    comments[safepoint.returnOffset] += " in " + describe(*safepoint.state);
  }
  for (const Exit& exit : installed.exits) {
    comments[exit.returnOffset] += fmt::format(": {} in {}", describe(exit.reason), describe(*exit.blamed));
  }
  return comments;
}

}  // namespace

std::string nameOf(const CodeTarget& target) {
  constexpr std::array kFunctionNames{
#define SHUNT_RUNTIME_FUNCTION_TEXT(Name, function) #function,
      SHUNT_RUNTIME_FUNCTIONS(SHUNT_RUNTIME_FUNCTION_TEXT)
#undef SHUNT_RUNTIME_FUNCTION_TEXT
  };
  if (target.method != nullptr) {
    return describe(*target.method);
  }
  for (size_t function = 0; function < kRuntimeFunctionCount; function++) {
    if (stubs().runtime[function].address == target.address) {
      return kFunctionNames[function];
    }
  }
  if (target.address == stubs().countObject.address || target.address == stubs().countClass.address) {
    return "count";
  }
  return target.address == stubs().deoptimize.address ? "deoptimize" : "unwind";
}

std::string listAssembly(const CompiledCode& installed, const MachineCode& code) {
  static const Disassemble kDisassemble = loadDisassembler();
  const std::map<uint32_t, std::string> comments = collectComments(installed, code);
  std::string text = describe(installed.task) + "\n";
  kDisassemble({pointerAt<const uint8_t>(installed.begin), code.dataOffset}, [&](const DecodedInstruction& each) {
    const auto comment = comments.find(each.address + each.size - installed.begin);
    text += fmt::format("  {:#x}  {:<8} {}", each.address, each.mnemonic, each.operands);
    text += comment == comments.end() ? "\n" : fmt::format("  ;{}\n", comment->second);
  });
  return text;
}

}  // namespace shunt::jit
