#include "runtime/sitelog/sites.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "runtime/bytecode/bytecode_text.h"
#include "runtime/dispatch/selection.h"
#include "runtime/dispatch/subtype.h"
#include "runtime/model/descriptor.h"
#include "runtime/model/unloading.h"
#include "runtime/sitelog/site_line.h"
#include "runtime/support/options.h"

namespace shunt::sitelog {
namespace {

const char* nameOf(CacheState state) {
  constexpr std::array kNames{"unlinked", "monomorphic", "polymorphic", "megamorphic"};
  return kNames[static_cast<size_t>(state)];
}

const char* nameOf(Binding binding) {
  constexpr std::array kNames{"unlinked", "direct", "vtable", "itable"};
  return kNames[static_cast<size_t>(binding)];
}

const char* stateOf(const Site& site) {
  if (site.isCall && !site.selects()) {
    return "direct";
  }
  return site.isCall && options.useInlineCaches ? nameOf(site.instruction->site().state()) : "uncached";
}

// The entries that one look-up reads.
uint64_t itableProbesFor(const CallSite& site, const Class& receiver) {
  if (site.binding.get() != Binding::Itable || !options.useDispatchTables) {
    return 0;
  }
  if (options.useHashedItables) {
    return 1;
  }
  const Class* wanted = site.resolved->holder;
  uint64_t probes = 0;
  const auto comesBefore = [&](const ItableRow& row) {
    probes++;
    return options.itableSearch == ItableSearch::Linear ? row.interface != wanted : row.interface->id < wanted->id;
  };
  if (options.itableSearch == ItableSearch::Linear) {
    std::ranges::find_if_not(receiver.itable, comesBefore);
  } else {
    std::ranges::partition_point(receiver.itable, comesBefore);
  }
  return probes;
}

// A cache only grows, and gets a class at that class's first call or never. So the cache as it is now tells what each
// of these calls found, but for the misses.
void addOutcome(Site& site, Route route, Class* receiver, uint64_t calls) {
  if (route == Route::TypeTest) {
    const Class* wanted = site.instruction->linked<Class>();
    site.passed += receiver != nullptr && wanted != nullptr && isSubtype(*receiver, *wanted) ? calls : 0;
  } else if (route == Route::Inlined) {
    site.inlined += calls;
  } else if (route == Route::Direct || !site.selects()) {
    site.direct += calls;
  } else if (route == Route::Cache && site.instruction->site().probe(receiver->classWord()) != nullptr) {
    site.foundInCache += calls;
  } else {
    site.lookedUp += calls;
    site.itableProbes += calls * itableProbesFor(site.instruction->site(), *receiver);
  }
}

}  // namespace

bool Site::selects() const {
  const Binding binding = isCall ? instruction->site().binding.get() : Binding::Direct;
  return binding == Binding::Vtable || binding == Binding::Itable;
}

bool Site::mayHaveSeveralClasses() const {
  return !isCall || instruction->site().kind == InvokeKind::Virtual ||
         instruction->site().kind == InvokeKind::Interface;
}

Method* Site::targetFor(Class& receiver) const {
  const CallSite& site = instruction->site();
  const bool isAdmitted = site.requiredInterface == nullptr || isSubtype(receiver, *site.requiredInterface);
  return isAdmitted ? selectFromTables(receiver, *site.resolved) : nullptr;
}

Site& Sites::at(const RegisterCode& code, const Instruction& instruction) {
  Site*& site = living_[&instruction];
  if (site == nullptr) {
    site = &sites_.emplace_back();
    site->id = sites_.size();
    site->code = &code;
    site->instruction = &instruction;
    site->isCall = instruction.operation == Operation::Invoke;
    site->isLeftOut = isIntrinsic_(*code.method);
  }
  return *site;
}

void Sites::add(const Probe& probe, Class* receiver, std::span<const CallsAt> history) {
  Site& site = *probe.site;
  if (site.isLeftOut || (!probe.onlyFor.empty() && std::ranges::count(probe.onlyFor, lowAddressOf(receiver)) == 0)) {
    return;
  }
  if (!probe.onlyFor.empty()) {
    receiver = nullptr;
  }
  const uint64_t calls =
      std::transform_reduce(history.begin(), history.end(), uint64_t{0}, std::plus(), std::mem_fn(&CallsAt::calls));
  site.calls += calls;
  site.tiers[static_cast<size_t>(probe.tier)] += calls;
  addOutcome(site, probe.route, receiver, calls);

  Site::Share& share = site.shares[receiver == nullptr ? nullptr : &names_.of(*receiver)];
  share.calls += calls;
  share.history.insert(share.history.end(), history.begin(), history.end());
  if (probe.caller) {
    share.callers.emplace_back(*probe.caller, calls);
  }
  if (const Method* target = site.selects() ? site.targetFor(*receiver) : nullptr) {
    share.targetId = names_.idOf(*target);
  }
}

void Sites::noteMiss(Site& site, CodeTier tier, const Class& receiver, CacheState before) {
  if (site.isLeftOut) {
    return;
  }
  const CallSite& cache = site.instruction->site();
  if (cache.overflowed.get()) {
    site.overflows++;
  } else {
    site.classesLearned++;
    site.itableProbes += itableProbesFor(cache, receiver);
  }
  const uint32_t methodId = names_.idOf(*site.code->method);
  file_.write(file_.event("state", tier)
                  .add("site", site.id)
                  .add("methodId", methodId)
                  .add("bci", site.instruction->bci)
                  .add("from", nameOf(before))
                  .add("to", nameOf(cache.state()))
                  .add("receiver", names_.of(receiver).json)
                  .add("entries", cache.entryCount()));
}

// The part of the site's line that comes from metadata.
void Sites::describe(Site& site) {
  const Method& method = *site.code->method;
  const Class& holder = *method.holder;
  const Instruction& instruction = *site.instruction;
  const int32_t line = method.lineAt(instruction.bci);
  names_.listBytecode(method);
  site.description.add("class", names_.of(holder).json)
      .add("method", method.name->view())
      .add("descriptor", method.descriptor->view())
      .add("bci", instruction.bci)
      .addIf(line != Method::kUnknownLine, "line", line)
      .add("state", stateOf(site))
      .add("id", site.id)
      .add("methodId", names_.idOf(method))
      .add("loader", names_.of(*holder.loader))
      .add("user", isUsers(holder))
      .add("kind", mnemonicAt(method.bytecode, instruction.bci));
  if (!site.isCall) {
    site.description.add("target", dottedName(holder.constants.classNameAt(instruction.detail)->view()));
    return;
  }
  const CallSite& call = instruction.site();
  // An abstract method has no vtable entry to replace, so nothing marks it. Whatever answers the call overrides it.
  const bool isOverridden = call.binding.get() == Binding::Vtable &&
                            (call.resolved->isOverridden.get() || call.resolved->access.isAbstract());
  site.description.add("target", spellMember(holder, instruction.detail))
      .add("binding", nameOf(call.binding.get()))
      .addIf(isOverridden, "overridden", true);
}

void Sites::forgetDying() {
  std::erase_if(living_, [&](const auto& entry) {
    Site& site = *entry.second;
    if (!isDying(site.instruction)) {
      return false;
    }
    if (site.calls != 0) {
      describe(site);
    }
    site.code = nullptr;
    site.instruction = nullptr;
    return true;
  });
}

size_t Sites::writeAll(uint64_t sliceWidth) {
  size_t lines = 0;
  for (Site& site : sites_) {
    if (site.calls != 0) {
      if (site.code != nullptr) {
        describe(site);
      }
      file_.write(siteLine(site, sliceWidth));
      lines++;
    }
  }
  return lines;
}

}  // namespace shunt::sitelog
