#include "tools/lab/common/installation.h"

#include <stdexcept>

namespace shunt::lab {
namespace {

Path installed(std::string_view part) {
  Path path = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path() / part;
  if (!exists(path)) {
    throw std::runtime_error(path.string() + " is missing: shunt-lab needs the Shunt and the JDK 17 it was built with");
  }
  return path;
}

}  // namespace

Path shuntLauncher() {
  return installed("bin/shunt");
}

Path shuntHome() {
  return installed("jdk");
}

Path stockJdk() {
  return canonical(installed("jdk/release")).parent_path();
}

std::string_view shuntVersion() {
  return SHUNT_VERSION;
}

}  // namespace shunt::lab
