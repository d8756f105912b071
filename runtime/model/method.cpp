#include "runtime/model/method.h"

#include "runtime/model/class.h"
#include "runtime/model/descriptor.h"

namespace shunt {

int32_t Method::lineAt(uint32_t bci) const {
  // The table is in no particular order. Of entries that tie, the first wins an exact match and the last any other.
  const LineNumber* best = nullptr;
  for (const LineNumber& entry : lineNumbers) {
    if (entry.startBci == bci) {
      return entry.line;
    }
    if (entry.startBci < bci && (best == nullptr || entry.startBci >= best->startBci)) {
      best = &entry;
    }
  }
  return best == nullptr ? kUnknownLine : best->line;
}

std::string Method::externalName() const {
  return sourceMethodName(holder->externalName() + '.' + name->cString(), descriptor->view());
}

}  // namespace shunt
