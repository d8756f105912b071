#pragma once

#include <memory>

#include "tools/lab/common/command.h"

namespace shunt::lab {

std::unique_ptr<Command> makeSitesCommand();
std::unique_ptr<Command> makeRecordCommand();

}  // namespace shunt::lab
