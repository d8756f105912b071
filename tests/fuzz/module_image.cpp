#include "runtime/classfile/module_image.h"

#include "tests/fuzz/fuzz_target.h"

namespace shunt::fuzz {

void consume(std::span<const uint8_t> input) try {
  const ModuleImage image(pathOfFileWith(input));
  for (const char* name : {"p/Hello", "Absent"}) {
    image.readClass("m", name);
  }
} catch (const FileError&) {
  return;
}

}  // namespace shunt::fuzz
