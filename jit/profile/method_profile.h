#pragma once

#include <cstdint>
#include <span>

#include "jit/profile/type_profile.h"
#include "runtime/bytecode/register_code.h"

namespace shunt::jit {

// What baseline code has counted in one method. Where it inlined a callee, that copy has a profile of its own, so a
// shared helper is judged by what each caller does with it. Counts are not synchronised.
class MethodProfile {
 public:
  struct Counts {
    uint32_t entered;   // of the entry and of each jump target
    uint32_t taken;     // of a branch
    uint32_t notTaken;  // of a branch
  };

  MethodProfile(const RegisterCode& code, Arena& arena);

  // Of the method's own compiled code. The `find` functions give null where the others would make something.
  static MethodProfile& of(const RegisterCode& code);
  static MethodProfile* find(const Method& method);

  MethodProfile& callee(uint32_t instruction, const RegisterCode& code);
  MethodProfile* findCallee(uint32_t instruction, const Method& method) const;

  TypeProfile& types(uint32_t instruction);
  const TypeProfile* findTypes(uint32_t instruction) const;

  Counts& counts(uint32_t instruction) const { return instructions_[instruction].counts; }
  uint32_t& calls() { return calls_; }

 private:
  struct Site {
    TypeProfile types;
    Published<MethodProfile*> firstCallee;
  };
  struct PerInstruction {
    Counts counts;
    Published<uint32_t> siteAddress;
  };

  Site& site(uint32_t instruction);
  Site* findSite(uint32_t instruction) const;

  const Method* method_;
  Arena* arena_;
  std::span<PerInstruction> instructions_;
  MethodProfile* nextCallee_ = nullptr;  // of the same call
  uint32_t calls_ = 0;
};

}  // namespace shunt::jit
