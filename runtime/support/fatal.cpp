#include "runtime/support/fatal.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

namespace shunt {

void fatal(std::string_view message) {
  std::fflush(stdout);
  fmt::print(stderr, "Shunt: fatal error: {}\n", message);
  std::abort();
}

}  // namespace shunt
