#include "tools/lab/common/assets.h"

#include <algorithm>
#include <stdexcept>

namespace shunt::lab {

std::string_view asset(std::string_view name) {
  const std::span<const Asset> assets = allAssets();
  const auto found = std::ranges::find(assets, name, &Asset::name);
  if (found == assets.end()) {
    throw std::logic_error("no asset " + std::string(name));
  }
  return found->contents;
}

Path unpackLabJar(const TemporaryFolder& folder) {
  Path jar = folder / "lab.jar";
  writeFile(jar, asset("lab.jar"));
  return jar;
}

}  // namespace shunt::lab
