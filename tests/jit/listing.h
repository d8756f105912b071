#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "jit/codegen/assembler.h"

// Machine code as binutils reads it, which owes nothing to asmjit.
namespace shunt::jit {

// The instructions by offset, each with single spaces and no comment. x86-64 is in Intel's syntax.
std::map<uint32_t, std::string> listWithObjdump(std::span<const uint8_t> code);

// Collects operations with the instructions that each should give, and checks them all when it ends:
//   form("cmp w0, w1; b.eq @0").branch(...);
// A branch's target is written as @ and its distance in bytes from the form's start. What operations write out of
// line belongs to the last form.
class Forms {
 public:
  Forms() = default;
  ~Forms();
  Forms(const Forms&) = delete;
  Forms& operator=(const Forms&) = delete;

  Assembler& operator()(std::string expected);
  Label start() const { return start_; }

 private:
  struct Form {
    std::string expected;
    uint32_t begin;
    uint32_t end;
  };

  void endForm(uint32_t end);

  Assembler masm_;
  std::vector<Form> forms_;
  Label start_{};
};

}  // namespace shunt::jit
