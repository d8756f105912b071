#include "runtime/jdk/stack_dump.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "runtime/linker/strings.h"
#include "runtime/model/class.h"
#include "runtime/threads/safepoint.h"

namespace shunt {
namespace {

constexpr uint32_t kMostFrames = 1024;
constexpr size_t kLongestLine = 512;

bool writeFrame(const Activation& activation, int descriptor) {
  const Method& method = *activation.method;
  const Symbol* file = method.holder->declaration.sourceFile;
  const int32_t lineNumber = method.lineAt(activation.bci);

  std::array<char, kLongestLine + 1> line{};
  size_t length = 0;
  const auto append = [&]<typename... Parts>(fmt::format_string<Parts...> format, Parts&&... parts) {
    length =
        fmt::format_to_n(&line[length], kLongestLine - length, format, std::forward<Parts>(parts)...).out - line.data();
  };
  append("\tat {}.{}", method.holder->name->view(), method.name->view());
  std::ranges::replace(line, '/', '.');
  if (method.access.isNative()) {
    append("(Native Method)");
  } else if (file == nullptr || lineNumber == Method::kUnknownLine) {
    append("(Unknown Source)");
  } else {
    append("({}:{})", file->view(), lineNumber);
  }
  line[length++] = '\n';
  return write(descriptor, line.data(), length) > 0;
}

}  // namespace

void dumpStack(const Thread& thread, int descriptor) {
  uint32_t count = 0;
  forEachActivation(thread, [&](const Activation& activation) {
    return writeFrame(activation, descriptor) && ++count < kMostFrames;
  });
}

void dumpAllStacks(Thread& thread) {
  runAtSafepoint(thread, [] {
    forEachThread([](const Thread& other) {
      std::printf("\n\"%s\"\n", nameOf(other).c_str());
      std::fflush(stdout);
      dumpStack(other, STDOUT_FILENO);
    });
  });
}

}  // namespace shunt
