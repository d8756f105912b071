#include "runtime/jdk/stacks/stack_dump.h"

#include <algorithm>

#include "runtime/model/class.h"

namespace shunt {

DumpLine& DumpLine::addFrame(const Method& method, uint32_t bci) {
  const Symbol* file = method.holder->declaration.sourceFile;
  const int32_t line = bci == kUnknownBci ? Method::kUnknownLine : method.lineAt(bci);
  const size_t start = length_;
  add("\tat {}.{}", method.holder->name->view(), method.name->view());
  std::replace(text_.data() + start, text_.data() + length_, '/', '.');
  if (method.access.isNative()) {
    return add("(Native Method)");
  }
  if (file == nullptr) {
    return add("(Unknown Source)");
  }
  return line == Method::kUnknownLine ? add("({})", file->view()) : add("({}:{})", file->view(), line);
}

}  // namespace shunt
