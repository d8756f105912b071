#pragma once

#include <string>

namespace shunt {

// JDK_ALTERNATE_VM, which `shunt-lab record` sets, makes the tools of any JDK load Shunt. But a launcher works only
// with the class library of its own release. If this process is such a tool, the tool of that name in Shunt's home
// replaces it. Throws std::runtime_error if there is none.
void replaceForeignLauncher(const std::string& javaHome);

}  // namespace shunt
