// The `shunt-lab` command: experiments on Shunt, each a subcommand.

#include "tools/lab/commands.h"

int main(int argc, char** argv) {
  using namespace shunt::lab;
  Commands commands;
  commands.push_back(makeCompareCommand());
  commands.push_back(makeSweepCommand());
  commands.push_back(makeReportCommand());
  commands.push_back(makeSitesCommand());
  commands.push_back(makeRecordCommand());
  commands.push_back(makeReplayCommand());
  commands.push_back(makeExplainCommand());
  return runCommandLine(commands, {argv + 1, argv + argc});
}
