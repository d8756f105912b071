#pragma once

#include <string_view>

#include "tools/lab/common/files.h"

// Where the rest of Shunt is, found from this executable's own path: bin/shunt-lab, bin/shunt and jdk/ share a root.
namespace shunt::lab {

Path shuntLauncher();

// The JDK-shaped home whose VM is Shunt.
Path shuntHome();

// The JDK 17 whose class library Shunt runs. Its own VM is HotSpot.
Path stockJdk();

std::string_view shuntVersion();

}  // namespace shunt::lab
