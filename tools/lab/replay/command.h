#pragma once

#include <memory>

#include "tools/lab/common/command.h"

namespace shunt::lab {

std::unique_ptr<Command> makeReplayCommand();

}  // namespace shunt::lab
