#pragma once

#include <span>

#include "runtime/bytecode/register_code.h"
#include "runtime/sitelog/site_log.h"
#include "runtime/threads/thread.h"

// How the tiers count. Each place in their code that runs a site has a *probe*, and appends a record of that probe and
// the receiver's class to its thread's buffer. That takes no lock, keeps the order, and can be taken back: optimized
// code does so where the interpreter is going to run some instructions again.
namespace shunt::sitelog {

// How the code at a probe gets to the call's target.
enum class Route : uint8_t { Cache, Table, Direct, Inlined, TypeTest };

struct ProbeRequest {
  const RegisterCode& code;
  const Instruction& instruction;
  Route route;
  CodeTier tier = CodeTier::Interpreter;
  // The call that the code is inlined at, if it is.
  const Method* caller = nullptr;
  uint16_t callerBci = 0;
  // In a body that runs whatever the class and whose result may be dropped: the classes for which the program runs it.
  // Records then have the class of that body's receiver.
  std::span<Class* const> onlyFor{};
};

struct Record {
  uint32_t probe;
  uint32_t classWord;  // 0 for null, or for no receiver
};

// This many of a thread's newest records can be taken back, if they are of inlined calls and type tests in optimized
// code.
inline constexpr size_t kMaxUndoneRecords = 2048;

// Any thread may ask.
uint32_t probeFor(const ProbeRequest& request);

// Adds up the thread's records, and leaves room for more.
void makeRoom(Thread& thread);

// A call that asks its inline cache counts just before it does.
inline void count(Thread& thread, Record record) {
  CountBuffer& buffer = thread.counts;
  if (buffer.cursor.load(std::memory_order_relaxed) >= buffer.limit.load(std::memory_order_relaxed)) [[unlikely]] {
    makeRoom(thread);
  }
  const uintptr_t cursor = buffer.cursor.load(std::memory_order_relaxed);
  *pointerAt<Record>(cursor) = record;
  buffer.cursor.store(cursor + sizeof(Record), std::memory_order_release);
}

// After the thread has run its last Java code.
void releaseThread(Thread& thread);

}  // namespace shunt::sitelog
