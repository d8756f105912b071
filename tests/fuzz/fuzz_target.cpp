#include "tests/fuzz/fuzz_target.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

namespace shunt::fuzz {

const char* pathOfFileWith(std::span<const uint8_t> bytes) {
  static const int descriptor = memfd_create("input", 0);
  static const std::string path = "/proc/self/fd/" + std::to_string(descriptor);
  if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, bytes.data(), bytes.size(), 0) != std::ssize(bytes)) {
    throw std::system_error(errno, std::generic_category(), "cannot write the input to a file");
  }
  return path.c_str();
}

}  // namespace shunt::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls this
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  shunt::fuzz::consume({data, size});
  return 0;
}
