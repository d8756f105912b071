#include "jit/log/compilation_log.h"

#include <fmt/core.h>

#include <atomic>

#include "jit/code/assembly_listing.h"
#include "jit/code/stubs.h"
#include "runtime/sitelog/log.h"

namespace shunt::jit {
namespace {

using sitelog::JsonList;
using sitelog::LockedLog;

std::atomic<uint32_t> compilationCount = 0;

std::string toBase64(std::span<const uint8_t> bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  constexpr uint32_t kBitsPerDigit = 6;
  constexpr size_t kDigitsPerGroup = 4;
  std::string text;
  uint32_t bits = 0;
  uint32_t bitCount = 0;
  for (const uint8_t byte : bytes) {
    bits = (bits << CHAR_BIT) | byte;
    for (bitCount += CHAR_BIT; bitCount >= kBitsPerDigit; bitCount -= kBitsPerDigit) {
      text += kDigits[(bits >> (bitCount - kBitsPerDigit)) % kDigits.size()];
    }
  }
  if (bitCount != 0) {
    text += kDigits[(bits << (kBitsPerDigit - bitCount)) % kDigits.size()];
  }
  text.resize(alignUp(text.size(), kDigitsPerGroup), '=');
  return text;
}

std::string methodNameOf(const Task& task) {
  return fmt::format("{}.{}", task.method->holder->externalName(), task.method->name->view());
}

JsonList listTargets(sitelog::Names& names, const CompiledCode& installed, const MachineCode& code) {
  JsonList notes;
  for (const MachineCode::Link& link : code.links) {
    const uintptr_t address = link.target.address;
    if (link.target.method != nullptr) {
      notes.add(link.end).add(names.idOf(*link.target.method));
    } else if (address == stubs().deoptimize.address) {
      const Exit& exit = installed.exitAt(pointerAt<void>(installed.begin + link.end));
      notes.add(link.end).add(fmt::format("deoptimize: {}", describe(exit.reason)));
    } else if (address == stubs().of(RuntimeFunction::ResolveCall).address) {
      notes.add(link.end).add("inline cache");
    } else if (address != stubs().countObject.address && address != stubs().countClass.address) {
      notes.add(link.end).add(nameOf(link.target));
    }
  }
  return notes;
}

}  // namespace

sitelog::CodeTier tierOf(const Task& task) {
  return task.level == Level::Optimizing ? sitelog::CodeTier::Optimized : sitelog::CodeTier::Baseline;
}

CompilationLog::CompilationLog() : id_(++compilationCount), startTime_(LockedLog()->file.time()) {}

void CompilationLog::noteDecision(BytecodePosition call, const Method& callee, std::string_view outcome) {
  decisions_.push_back({.call = call, .callee = &callee, .outcome = outcome});
}

void CompilationLog::notePosition(uint32_t offset, BytecodePosition position) {
  if (position.bci == BytecodePosition::kUnknownBci) {
    return;
  }
  if (!positions_.empty() && positions_.back().first == offset) {
    positions_.pop_back();
  }
  if (positions_.empty() || positions_.back().second != position) {
    positions_.emplace_back(offset, position);
  }
}

void CompilationLog::noteCounting(uint32_t begin, uint32_t end) {
  if (!counting_.empty() && counting_.back().second == begin) {
    counting_.back().second = end;
  } else {
    counting_.emplace_back(begin, end);
  }
}

void CompilationLog::write(const CompiledCode& installed, const MachineCode& code) const {
  const Task& task = installed.task;
  JsonList positions;
  for (const auto [offset, position] : positions_) {
    positions.add(offset).add(position.scope).add(position.bci);
  }
  JsonList counting;
  for (const auto [begin, end] : counting_) {
    counting.add(begin).add(end - begin);
  }
  const sitelog::Json bytes = toBase64({pointerAt<const uint8_t>(installed.begin), code.dataOffset});

  const LockedLog log;
  JsonList inlining;
  for (const auto& [call, callee, outcome] : decisions_) {
    inlining.add(JsonList().add(call.scope).add(call.bci).add(log->names.idOf(*callee)).add(outcome));
  }
  const uint16_t loopBci = task.method->registerCode.get()->instructions[task.loop.value_or(0)].bci;
  log->file.write(log->file.event("compiled", tierOf(task))
                      .add("id", id_)
                      .add("methodId", log->names.idOf(*task.method))
                      .add("name", methodNameOf(task))
                      .add("version", task.version + 1)
                      .addIf(task.loop.has_value(), "loop", loopBci)
                      .add("micros", log->file.time() - startTime_)
                      .add("size", code.bytes.size())
                      .add("inlining", inlining));
  log->file.write(sitelog::eventLine("code")
                      .add("compilation", id_)
                      .add("address", installed.begin)
                      .add("bytes", bytes)
                      .add("positions", positions)
                      .add("notes", listTargets(log->names, installed, code))
                      .add("counting", counting));
}

void logDeoptimized(const CompiledCode& code, const Exit& exit) {
  if (sitelog::isOn) {
    const LockedLog log;
    log->file.write(log->file.event("deoptimized", tierOf(code.task))
                        .add("compilation", code.logId)
                        .add("name", methodNameOf(code.task))
                        .add("reason", describe(exit.reason))
                        .add("methodId", log->names.idOf(*exit.blamed->code->method))
                        .add("bci", exit.blamed->current().bci));
  }
}

void logRetired(const CompiledCode& code) {
  if (sitelog::isOn) {
    const LockedLog log;
    log->file.write(log->file.event("retired", tierOf(code.task))
                        .add("compilation", code.logId)
                        .add("name", methodNameOf(code.task)));
  }
}

}  // namespace shunt::jit
