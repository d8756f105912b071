#include "jit/task.h"

#include <fmt/core.h>

#include "runtime/bytecode/register_code.h"

namespace shunt::jit {

std::string describe(const Method& method) {
  return fmt::format("{}::{}", method.holder->externalName(), method.name->view());
}

std::string describe(const Task& task) {
  const Method& method = *task.method;
  std::string text = fmt::format("{} ({} bytes)", describe(method), method.bytecode.size());
  if (task.loop) {
    text += fmt::format(" loop at {}", method.registerCode.get()->instructions[*task.loop].bci);
  }
  text += task.level == Level::Optimizing ? " optimized" : " baseline";
  return task.version == 0 ? text : fmt::format("{} version {}", text, task.version + 1);
}

void print(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

}  // namespace shunt::jit
