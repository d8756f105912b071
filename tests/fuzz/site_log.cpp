#include <stdexcept>

#include "tests/fuzz/fuzz_target.h"
#include "tools/lab/sites/log_reader.h"

namespace shunt::fuzz {

void consume(std::span<const uint8_t> input) try {
  lab::sites::readSiteLog({reinterpret_cast<const char*>(input.data()), input.size()}, lab::sites::Detail::Listings);
} catch (const std::runtime_error&) {
  return;
}

}  // namespace shunt::fuzz
