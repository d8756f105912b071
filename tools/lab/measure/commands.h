#pragma once

#include <memory>

#include "tools/lab/common/command.h"

namespace shunt::lab::measure {

std::unique_ptr<Command> makeCompareCommand();
std::unique_ptr<Command> makeSweepCommand();
std::unique_ptr<Command> makeReportCommand();

}  // namespace shunt::lab::measure
