#include "tests/jit/listing.h"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <sstream>

#include "tests/harness/child_process.h"

namespace shunt::jit {
namespace {

#ifdef __aarch64__
constexpr const char* kMachine = "--architecture=aarch64";
constexpr const char* kSyntax = "--disassembler-options=aliases";
#else
constexpr const char* kMachine = "--architecture=i386:x86-64";
constexpr const char* kSyntax = "--disassembler-options=intel";
#endif

constexpr int kHexadecimal = 16;
constexpr uint32_t kFormAlignment = 8;

std::string withoutComment(std::istream& words) {
  std::string text;
  for (std::string word; words >> word && word != "//" && word != "#";) {
    text += (text.empty() ? "" : " ") + word;
  }
  return text;
}

bool isBranch(std::string_view instruction) {
  constexpr std::array kBeginnings{"b ", "b.", "bl ", "cb", "adr ", "j", "call "};
  return std::ranges::any_of(kBeginnings, [&](const char* beginning) { return instruction.starts_with(beginning); });
}

// Takes out what depends on where the form lies.
std::string relativeTo(uint32_t begin, std::string instruction) {
  if (const size_t target = instruction.rfind(" 0x"); isBranch(instruction) && target != std::string::npos) {
    const uint64_t offset = std::stoull(instruction.substr(target), nullptr, kHexadecimal);
    return fmt::format("{} @{}", instruction.substr(0, target), offset - begin);
  }
  if (const size_t operand = instruction.find("[rip+"); operand != std::string::npos) {
    instruction.replace(operand, instruction.find(']', operand) - operand, "[rip");
  }
  return instruction;
}

}  // namespace

std::map<uint32_t, std::string> listWithObjdump(std::span<const uint8_t> code) {
  const std::string path = fmt::format("{}shunt-code-{}", testing::TempDir(), getpid());
  std::ofstream(path, std::ios::binary).write(reinterpret_cast<const char*>(code.data()), std::ssize(code));
  const harness::Outcome outcome =
      harness::runCommand({SHUNT_OBJDUMP, "--disassemble-all", "--disassemble-zeroes", "--no-show-raw-insn",
                           "--target=binary", kMachine, kSyntax, path});
  std::remove(path.c_str());
  EXPECT_EQ(outcome.status, 0) << outcome.errors;

  std::map<uint32_t, std::string> instructions;
  std::istringstream lines(outcome.output);
  for (std::string line; std::getline(lines, line);) {
    if (const size_t colon = line.find(":\t"); colon != std::string::npos) {
      std::istringstream words(line.substr(colon + 1));
      instructions[std::stoul(line, nullptr, kHexadecimal)] = withoutComment(words);
    }
  }
  return instructions;
}

Assembler& Forms::operator()(std::string expected) {
  endForm(masm_.offset());
  masm_.align(kFormAlignment);
  start_ = masm_.newLabel();
  masm_.bind(start_);
  forms_.push_back({.expected = std::move(expected), .begin = masm_.offset(), .end = 0});
  return masm_;
}

void Forms::endForm(uint32_t end) {
  if (!forms_.empty()) {
    forms_.back().end = end;
  }
}

Forms::~Forms() {
  const MachineCode code = masm_.finish();
  endForm(code.dataOffset);
  const std::map<uint32_t, std::string> instructions = listWithObjdump(code.bytes);
  for (const Form& form : forms_) {
    std::string actual;
    for (auto next = instructions.lower_bound(form.begin); next != instructions.lower_bound(form.end); ++next) {
      actual += (actual.empty() ? "" : "; ") + relativeTo(form.begin, next->second);
    }
    EXPECT_EQ(actual, form.expected);
  }
}

}  // namespace shunt::jit
