#include "runtime/classfile/jar.h"

#include "tests/fuzz/fuzz_target.h"

namespace shunt::fuzz {

void consume(std::span<const uint8_t> input) try {
  const Jar jar(pathOfFileWith(input));
  for (const char* name : {"Hello.class", "Quitter.class", "Absent.class"}) {
    jar.read(name);
  }
} catch (const FileError&) {
  return;
}

}  // namespace shunt::fuzz
