#pragma once

#include <memory>

#include "tools/lab/common/command.h"

// The subcommands. Each is defined in NAME_command.cpp, in the folder of its family.
namespace shunt::lab {

std::unique_ptr<Command> makeCompareCommand();
std::unique_ptr<Command> makeSweepCommand();
std::unique_ptr<Command> makeReportCommand();
std::unique_ptr<Command> makeSitesCommand();
std::unique_ptr<Command> makeRecordCommand();
std::unique_ptr<Command> makeReplayCommand();
std::unique_ptr<Command> makeExplainCommand();

}  // namespace shunt::lab
