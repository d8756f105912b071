#pragma once

#include <string_view>
#include <vector>

#include "jit/code/compiled_code.h"
#include "jit/codegen/assembler.h"
#include "runtime/sitelog/site_log.h"

// The compiler's part of the site log.
namespace shunt::jit {

sitelog::CodeTier tierOf(const Task& task);

// Gathers what one compilation decides and emits.
class CompilationLog {
 public:
  CompilationLog();

  uint32_t id() const { return id_; }

  void noteDecision(BytecodePosition call, const Method& callee, std::string_view outcome);
  // The scope of the callee of the last decision.
  uint16_t newestScope() const { return decisions_.size(); }
  // The code from this offset on was built for that bytecode.
  void notePosition(uint32_t offset, BytecodePosition position);
  void noteCounting(uint32_t begin, uint32_t end);

  void write(const CompiledCode& installed, const MachineCode& code) const;

 private:
  struct Decision {
    BytecodePosition call;
    const Method* callee;
    std::string_view outcome;
  };

  uint32_t id_;
  uint64_t startTime_;
  std::vector<Decision> decisions_;
  std::vector<std::pair<uint32_t, BytecodePosition>> positions_;
  std::vector<std::pair<uint32_t, uint32_t>> counting_;
};

// While the log is off, these two do nothing.
void logDeoptimized(const CompiledCode& code, const Exit& exit);
void logRetired(const CompiledCode& code);

}  // namespace shunt::jit
