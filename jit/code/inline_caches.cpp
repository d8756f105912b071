#include "jit/code/inline_caches.h"

#include <mutex>
#include <utility>

#include "jit/code/code_cache.h"
#include "jit/code/stubs.h"
#include "jit/codegen/sequences.h"
#include "runtime/support/statistics.h"

namespace shunt::jit {
namespace {

std::mutex stubsMutex;

Coverage coverageFor(const CallSite& site) {
  // A call that was not linked when it was compiled may turn out to need no selection.
  if (site.binding.get() == Binding::Direct && site.requiredInterface == nullptr) {
    return {.entries = 0, .hasFallback = true};
  }
  const bool cacheIsFinal = !options.useInlineCaches || site.overflowed.get();
  return {.entries = site.entryCount(),
          .hasFallback = cacheIsFinal && options.useDispatchTables && site.binding.get() != Binding::Direct};
}

MachineCode assembleStub(CallSite& site, Coverage coverage) {
  Assembler masm;
  const Label miss = masm.newLabel();
  if (coverage.entries != 0) {
    masm.load(BasicType::Int, kScratchB, classWordOf(kArgumentRegisters[0]));
  }
  for (uint32_t i = 0; i < coverage.entries; i++) {
    const CacheEntry& entry = site.entry(i);
    masm.move(Kind::Int, kMethodRegister, entry.targetAddress);
    masm.jumpIfEqual(kScratchB, static_cast<int32_t>(entry.classWord.get()), {.method = &entry.target()});
  }
  if (coverage.hasFallback && site.binding.get() == Binding::Direct) {
    masm.move(Kind::Int, kMethodRegister, lowAddressOf(site.resolved));
    masm.jump({.method = site.resolved});
  } else if (coverage.hasFallback) {
    lookUpInTables(masm, site, miss);
    loadEntry(masm);
    masm.jump(kScratchB);
  }
  masm.bind(miss);
  masm.jump(stubs().of(RuntimeFunction::ResolveCall));
  return masm.finish();
}

}  // namespace

void updateInlineCache(const void* returnAddress, CallSite& site) {
  if (coverageFor(site) == Coverage()) {
    return;
  }
  const std::lock_guard lock(stubsMutex);
  const Coverage coverage = coverageFor(site);
  CacheStub& current = findCode(returnAddress)->cacheStubs[returnAddress];
  current.site = &site;
  if (std::exchange(current.coverage, coverage) == coverage) {
    return;
  }
  const auto name = [&] { return "inline cache for " + site.resolved->externalName(); };
  if (const uintptr_t stub = installCode(assembleStub(site, coverage), nullptr, name)) {
    statistics.cacheStubs.add();
    retargetCall(returnAddress, stub);
    if (const uintptr_t old = std::exchange(current.begin, stub)) {
      discardCode(old);
    }
  }
}

void resetDyingInlineCaches() {
  const std::lock_guard lock(stubsMutex);
  for (const CompiledCode* code : allCode()) {
    std::erase_if(code->cacheStubs, [](const auto& entry) {
      const auto& [returnAddress, stub] = entry;
      if (!stub.site->holdsDyingClass()) {
        return false;
      }
      if (stub.begin != 0) {
        retargetCall(returnAddress, stubs().of(RuntimeFunction::ResolveCall).address);
        discardCode(stub.begin);
      }
      return true;
    });
  }
}

}  // namespace shunt::jit
