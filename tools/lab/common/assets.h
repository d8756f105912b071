#pragma once

#include <span>
#include <string_view>

#include "tools/lab/common/files.h"

namespace shunt::lab {

// The build embeds every .css, .html and .js file under tools/lab, and lab.jar.
struct Asset {
  std::string_view name;
  std::string_view contents;
};
std::span<const Asset> allAssets();

// By its path under tools/lab, like "measure/page.css".
std::string_view asset(std::string_view name);

// Writes out the jar of the Java under tools/lab and bench/java/kernels, and returns its path.
Path unpackLabJar(const TemporaryFolder& folder);

}  // namespace shunt::lab
