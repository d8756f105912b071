// The `shunt-lab` command: experiments on Shunt, each a subcommand.

#include "tools/lab/common/command.h"
#include "tools/lab/explain/explain_command.h"
#include "tools/lab/measure/commands.h"
#include "tools/lab/replay/command.h"
#include "tools/lab/sites/commands.h"

int main(int argc, char** argv) {
  using namespace shunt::lab;
  Commands commands;
  commands.push_back(measure::makeCompareCommand());
  commands.push_back(measure::makeSweepCommand());
  commands.push_back(measure::makeReportCommand());
  commands.push_back(makeSitesCommand());
  commands.push_back(makeRecordCommand());
  commands.push_back(makeReplayCommand());
  commands.push_back(explainCommand());
  return runCommandLine(commands, {argv + 1, argv + argc});
}
