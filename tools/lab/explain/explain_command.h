#pragma once

#include <memory>

#include "tools/lab/common/command.h"

namespace shunt::lab {

// `shunt-lab explain`. The VM does the explaining, in tools/vm/explain; this gives it its options.
std::unique_ptr<Command> explainCommand();

}  // namespace shunt::lab
