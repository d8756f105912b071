// The `shunt-lab` command: experiments on Shunt, each a subcommand.

#include "tools/lab/common/command.h"

int main(int argc, char** argv) {
  using namespace shunt::lab;
  Commands commands;
  return runCommandLine(commands, {argv + 1, argv + argc});
}
