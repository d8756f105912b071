// Making written code visible to instruction fetch. docs/aarch64.md has the rules.

#include <fmt/core.h>
#include <linux/membarrier.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>

#include "jit/codegen/assembler.h"
#include "runtime/support/fatal.h"
#include "runtime/support/lazy_memory.h"

namespace shunt::jit {
namespace {

using InstructionWord = uint32_t;

// Of `b` and `bl`, in instructions.
constexpr InstructionWord kDisplacementMask = (1U << 26) - 1;
static_assert(kCompiledCodeRange.size <= (kDisplacementMask + 1) / 2 * sizeof(InstructionWord),
              "a call must reach across the code cache");

// qemu before 8.1 ignores cache maintenance. It drops its translations of a page when the page becomes writable.
void makeEmulatorForget(uintptr_t begin, size_t size) {
  const uintptr_t firstPage = begin & ~(pageSize() - 1);
  for (const int protection : {PROT_READ | PROT_WRITE | PROT_EXEC, PROT_READ | PROT_EXEC}) {
    mprotect(pointerAt<void>(firstPage), begin + size - firstPage, protection);
  }
}

// Data caches behave as if physically indexed, so the executable view serves for both caches.
void synchronizeCaches(uintptr_t begin, size_t size) {
  __builtin___clear_cache(pointerAt<char>(begin), pointerAt<char>(begin + size));
  if constexpr (SHUNT_IS_EMULATED) {
    makeEmulatorForget(begin, size);
  }
}

bool membarrier(int command) {
  return syscall(SYS_membarrier, command, 0, 0) == 0;
}

// Has every thread of the process pass a full barrier and discard the instructions that it has fetched.
void synchronizeCores() {
  static const bool isRegistered = membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE);
  if (!isRegistered || !membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE)) {
    fatal(fmt::format("the JIT needs the membarrier system call of Linux 4.16 ({}); -Xint runs without it",
                      std::strerror(errno)));
  }
}

}  // namespace

// A core that runs a `b` or `bl` while it changes sees the old one or the new one.
void Assembler::retarget(uintptr_t end, uint8_t* writableEnd, uintptr_t target) {
  const uintptr_t address = end - sizeof(InstructionWord);
  const std::atomic_ref word(*reinterpret_cast<InstructionWord*>(writableEnd - sizeof(InstructionWord)));
  const InstructionWord old = word.load(std::memory_order_relaxed);
  const auto displacement = static_cast<InstructionWord>((target - address) / sizeof(InstructionWord));
  word.store((old & ~kDisplacementMask) | (displacement & kDisplacementMask), std::memory_order_relaxed);
  // One that has never been linked is part of new code, which is flushed as a whole.
  if ((old & kDisplacementMask) != 0) {
    synchronizeCaches(address, sizeof(InstructionWord));
  }
}

void Assembler::flush(uintptr_t begin, size_t size) {
  synchronizeCaches(begin, size);
  synchronizeCores();
}

}  // namespace shunt::jit
