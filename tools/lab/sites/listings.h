#pragma once

// The bytecode and machine code in a log. These throw if the line that holds it is damaged.

#include <string>
#include <vector>

#include "tools/lab/sites/site_log.h"

namespace shunt::lab::sites {

struct BytecodeInstruction {
  uint32_t bci = 0;
  uint32_t line = 0;
  std::string text;
};

std::vector<BytecodeInstruction> listBytecode(const SiteLog& log, MethodIndex method);

struct MachineInstruction {
  uint32_t offset = 0;
  std::string text;
  std::string note;  // where a call or jump goes, or the class that a number stands for
  // The bytecode that it belongs to. The scope is one of the compilation's.
  uint32_t scope = 0;
  std::optional<uint32_t> bci;
};

// Without the instructions that are there only to count for the log.
std::vector<MachineInstruction> listMachineCode(const SiteLog& log, const Compilation& compilation);

}  // namespace shunt::lab::sites
