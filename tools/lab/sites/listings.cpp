#include "tools/lab/sites/listings.h"

#include <capstone/capstone.h>

#include <charconv>
#include <map>
#include <span>

#include "tools/lab/common/text.h"
#include "tools/lab/sites/log_line.h"
#include "tools/lab/sites/names.h"

namespace shunt::lab::sites {
namespace {

std::vector<uint8_t> decodeBase64(std::string_view text) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  constexpr int kDigitBits = 6;
  std::vector<uint8_t> bytes;
  uint32_t pending = 0;
  int pendingBits = 0;
  for (const char digit : text.substr(0, text.find('='))) {
    const size_t value = kDigits.find(digit);
    if (value == std::string_view::npos) {
      throw std::runtime_error("its bytes are not base64");
    }
    pending = pending << kDigitBits | value;
    pendingBits += kDigitBits;
    if (pendingBits >= CHAR_BIT) {
      pendingBits -= CHAR_BIT;
      bytes.push_back(static_cast<uint8_t>(pending >> pendingBits));
    }
  }
  return bytes;
}

// Decodes from address 0, so that a jump's operand is its target's offset.
class Disassembly {
 public:
  Disassembly(const std::string& cpu, std::span<const uint8_t> code) {
    const bool isArm = cpu == "aarch64";
    if (!isArm && cpu != "x86-64") {
      throw std::runtime_error("it is for an unknown CPU");
    }
    cs_open(isArm ? CS_ARCH_ARM64 : CS_ARCH_X86, isArm ? CS_MODE_ARM : CS_MODE_64, &decoder_);
    cs_option(decoder_, CS_OPT_SKIPDATA, CS_OPT_ON);
    count_ = cs_disasm(decoder_, code.data(), code.size(), 0, 0, &instructions_);
  }

  ~Disassembly() {
    cs_free(instructions_, count_);
    cs_close(&decoder_);
  }

  Disassembly(const Disassembly&) = delete;
  Disassembly& operator=(const Disassembly&) = delete;

  std::span<const cs_insn> instructions() const { return {instructions_, count_}; }

 private:
  csh decoder_ = 0;
  cs_insn* instructions_ = nullptr;
  size_t count_ = 0;
};

// A flat list of records that each start with an offset.
using Records = std::map<uint64_t, std::span<const Json>>;

Records recordsOf(const Json& line, const char* key, size_t width) {
  const std::span<const Json> values = listOrNone(line, key);
  Records records;
  for (size_t i = 0; i + width <= values.size(); i += width) {
    records[numberOf(values[i])] = values.subspan(i, width);
  }
  return records;
}

// Empty if no record starts at or before the offset.
std::span<const Json> recordBefore(const Records& records, uint64_t offset) {
  const auto next = records.upper_bound(offset);
  return next == records.begin() ? std::span<const Json>() : std::prev(next)->second;
}

// The class whose class word is the instruction's last operand, if any.
std::string classIn(std::string_view operands, const SiteLog& log, const Vm& vm) {
  constexpr std::string_view kHexOperand = ", 0x";
  constexpr int kHex = 16;
  const size_t start = operands.rfind(kHexOperand);
  uint64_t word = 0;
  if (start != std::string_view::npos) {
    std::from_chars(operands.data() + start + kHexOperand.size(), operands.data() + operands.size(), word, kHex);
  }
  const auto found = vm.classesByWord.find(word);
  return found == vm.classesByWord.end() ? "" : log.classes[found->second].label;
}

std::vector<BytecodeInstruction> readBytecode(const LoggedMethod& method) {
  const Json line = Json::parse(method.bytecodeLine);
  std::vector<BytecodeInstruction> listing;
  for (const Json& each : listOrNone(line, "instructions")) {
    listing.push_back({numberOf<uint32_t>(each.at(0)), numberOf<uint32_t>(each.at(1)), textOf(each.at(2))});
  }
  return listing;
}

std::vector<MachineInstruction> readMachineCode(const SiteLog& log, const Compilation& compilation) {
  const Vm& vm = log.vms[compilation.vm];
  const Json line = Json::parse(compilation.codeLine);
  const Records positions = recordsOf(line, "positions", 3);
  const Records notes = recordsOf(line, "notes", 2);
  const Records counting = recordsOf(line, "counting", 2);
  const Disassembly disassembly(vm.cpu, decodeBase64(textOf(line.at("bytes"))));

  std::vector<MachineInstruction> listing;
  for (const cs_insn& decoded : disassembly.instructions()) {
    const auto counter = recordBefore(counting, decoded.address);
    if (!counter.empty() && decoded.address - numberOf(counter[0]) < numberOf(counter[1])) {
      continue;
    }
    MachineInstruction& instruction = listing.emplace_back();
    instruction.offset = decoded.address;
    instruction.text = fmt::format("{} {}", decoded.mnemonic, replaceAll(decoded.op_str, " ptr ", " "));
    instruction.note = classIn(decoded.op_str, log, vm);
    if (const auto note = notes.find(decoded.address + decoded.size); note != notes.end()) {
      const Json& target = note->second[1];
      instruction.note = target.is_string() ? textOf(target) : methodLabel(log, vm.methodsById.at(numberOf(target)));
    }
    const auto position = recordBefore(positions, decoded.address);
    if (!position.empty() && position[2].is_number_unsigned() && numberOf(position[1]) <= compilation.inlining.size()) {
      instruction.scope = numberOf<uint32_t>(position[1]);
      instruction.bci = numberOf<uint32_t>(position[2]);
    }
  }
  return listing;
}

auto blamingTheLog(const SiteLog& log, MethodIndex method, auto read) {
  try {
    return read();
  } catch (const std::exception& error) {
    throw std::runtime_error(printable(
        fmt::format("the log is damaged where it lists the code of {}: {}", methodLabel(log, method), causeOf(error))));
  }
}

}  // namespace

std::vector<BytecodeInstruction> listBytecode(const SiteLog& log, MethodIndex method) {
  return blamingTheLog(log, method, [&] { return readBytecode(log.methods[method]); });
}

std::vector<MachineInstruction> listMachineCode(const SiteLog& log, const Compilation& compilation) {
  return blamingTheLog(log, compilation.method, [&] { return readMachineCode(log, compilation); });
}

}  // namespace shunt::lab::sites
