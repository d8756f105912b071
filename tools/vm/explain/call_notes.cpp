#include "tools/vm/explain/call_notes.h"

#include <fmt/core.h>

#include <algorithm>

#include "interp/intrinsics.h"
#include "runtime/bytecode/bytecode_text.h"
#include "runtime/dispatch/selection.h"
#include "runtime/dispatch/subtype.h"
#include "runtime/model/descriptor.h"
#include "runtime/support/options.h"
#include "tools/vm/explain/wording.h"

namespace shunt::explain {
namespace {

const SeenValue& receiverOf(const StepInProgress& call) {
  return call.top(
      splitMethodDescriptor(call.constants().memberDescriptorAt(call.bytecode.operand)->view()).parameters.size());
}

// What tells one site of a bootstrap method from another: a lambda's body, or the recipe of a concatenation.
Texts tellingArguments(const ConstantPool& constants, const BootstrapMethod& bootstrap) {
  Texts arguments;
  for (const uint16_t index : bootstrap.argumentIndices) {
    if (constants.has(index, ConstantTag::MethodHandle)) {
      arguments.push_back(shortMemberName(constants, constants[index].second));
    } else if (constants.has(index, ConstantTag::String)) {
      arguments.push_back(quotedText(constants.utf8At(constants[index].first)->view()));
    }
  }
  return arguments;
}

Notes noteDynamicCall(const StepInProgress& call) {
  const ConstantPool& constants = call.constants();
  if (!constants.has(call.bytecode.operand, ConstantTag::InvokeDynamic)) {
    return {{"target", "the library links this call for the types of its arguments, and the handle decides what runs"}};
  }
  if (call.wasLinked) {
    return {{"target", "the method handle that the bootstrap method chose when this instruction first ran"}};
  }
  const BootstrapMethod& bootstrap = constants.bootstrapMethods[constants[call.bytecode.operand].first];
  const std::string name = shortMemberName(constants, constants[bootstrap.handleIndex].second);
  Notes notes{{"link", "first run, so the VM calls the bootstrap method " + name.substr(0, name.find('('))}};
  if (const Texts arguments = tellingArguments(constants, bootstrap); !arguments.empty()) {
    notes.push_back({"", "with " + join(arguments)});
  }
  notes.push_back({"target", "the method handle that it chose, from now on"});
  return notes;
}

std::string_view whyDirect(const CallSite& site) {
  const Method& target = *site.resolved;
  if (site.kind == InvokeKind::Static) {
    return "it is static";
  }
  if (target.isConstructor()) {
    return "it is a constructor";
  }
  if (target.access.isPrivate()) {
    return "it is private";
  }
  if (site.kind == InvokeKind::Special) {
    return "the call is through super";
  }
  return target.access.isFinal() ? "it is final" : "its class is final";
}

Note noteResolution(const StepInProgress& call, const CallSite& site) {
  const Method& resolved = *site.resolved;
  const std::string place = site.binding.get() == Binding::Vtable
                                ? fmt::format("vtable slot {}", resolved.tableIndex)
                                : fmt::format("slot {} of its interface", resolved.tableIndex);
  return {"resolve",
          fmt::format("{}: {} has {}", call.wasLinked ? "done before" : "first run", shortName(resolved), place)};
}

std::string describeItableSearch(const Class& receiver, const Class& interface) {
  if (options.useHashedItables) {
    return "by its hash";
  }
  if (options.itableSearch == ItableSearch::Binary) {
    return "by halves among " + counted(receiver.itable.size(), "row");
  }
  const auto row = std::ranges::find(receiver.itable, &interface, &ItableRow::interface);
  return fmt::format("in row {} of {}", row - receiver.itable.begin() + 1, receiver.itable.size());
}

Note noteLookUp(const CallSite& site, const Class& receiver, const Method& target) {
  const Method& resolved = *site.resolved;
  const std::string found = shortName(target) + (target.holder == &receiver ? "" : ", inherited");
  if (!options.useDispatchTables) {
    return {"search", fmt::format("by name and descriptor, from {} upwards, finds {}", shortName(receiver), found)};
  }
  if (site.binding.get() == Binding::Vtable) {
    return {"vtable", fmt::format("slot {} of {} holds {}", resolved.tableIndex, shortName(receiver), found)};
  }
  return {"itable", fmt::format("{}'s block for {} is found {}, and slot {} holds {}", shortName(receiver),
                                shortName(*resolved.holder), describeItableSearch(receiver, *resolved.holder),
                                resolved.tableIndex, found)};
}

std::string cachedClasses(CallSite& site, uint32_t count) {
  Texts names;
  for (uint32_t index = 0; index < count; index++) {
    names.push_back(shortName(site.entry(index).receiverClass()));
  }
  return join(names);
}

Notes noteCache(const StepInProgress& call, CallSite& site, const Class& receiver, const Method& target) {
  const Note lookUp = noteLookUp(site, receiver, target);
  if (!options.useInlineCaches) {
    return {lookUp};
  }
  if (call.wasMegamorphic) {
    return {{"cache", "megamorphic, so it is no longer asked"}, lookUp};
  }
  for (uint32_t index = 0; index < call.cacheEntries; index++) {
    if (&site.entry(index).receiverClass() == &receiver) {
      return {{"cache", fmt::format("hit in entry {} of {}: {} -> {}", index + 1, call.cacheEntries,
                                    shortName(receiver), shortName(site.entry(index).target()))}};
    }
  }
  const Note miss{
      "cache", call.cacheEntries == 0 ? "miss: it is empty" : "miss: it has " + cachedClasses(site, call.cacheEntries)};
  if (site.probe(receiver.classWord()) == nullptr) {
    return {miss, lookUp, {"cache", fmt::format("full at {}: the site is now megamorphic", site.entryCount())}};
  }
  return {miss,
          lookUp,
          {"cache", fmt::format("adds {} -> {}: the site is {}", shortName(receiver), shortName(target),
                                site.entryCount() == 1 ? "monomorphic" : "polymorphic")}};
}

}  // namespace

std::optional<Notes> noteDispatch(const StepInProgress& call) {
  if (call.instruction == nullptr) {
    return Notes{{"target", "Object's constructor is empty, so Shunt makes no frame for it"}};
  }
  CallSite& site = call.instruction->site();
  if (site.binding.get() == Binding::Unlinked) {
    return std::nullopt;
  }
  if (site.kind == InvokeKind::Dynamic) {
    return noteDynamicCall(call);
  }
  if (site.kind != InvokeKind::Static && receiverOf(call).klass == nullptr) {
    return Notes{{"receiver", "null, which has no class"}};
  }
  if (site.binding.get() == Binding::Direct) {
    return Notes{{"target", fmt::format("{}, without dispatch: {}", shortName(*site.resolved), whyDirect(site))}};
  }
  const SeenValue& receiver = receiverOf(call);
  Notes notes{
      noteResolution(call, site),
      {"receiver", fmt::format("the class word of {} points to {}", receiver.text, shortName(*receiver.klass))}};
  if (const Method* target = targetOf(call)) {
    std::ranges::move(noteCache(call, site, *receiver.klass, *target), std::back_inserter(notes));
  }
  return notes;
}

Method* targetOf(const StepInProgress& call) {
  if (call.bytecode.form != Form::Invoke || call.instruction == nullptr) {
    return nullptr;
  }
  const CallSite& site = call.instruction->site();
  if (site.binding.get() == Binding::Unlinked || site.kind == InvokeKind::Dynamic) {
    return nullptr;
  }
  if (site.kind == InvokeKind::Static) {
    return site.resolved->holder->state.get() == ClassState::Erroneous ? nullptr : site.resolved;
  }
  Class* receiver = receiverOf(call).klass;
  if (receiver == nullptr || (site.requiredInterface != nullptr && !isSubtype(*receiver, *site.requiredInterface))) {
    return nullptr;
  }
  return site.binding.get() == Binding::Direct ? site.resolved : selectFromTables(*receiver, *site.resolved);
}

Notes noteUnobservedFrame(const StepInProgress& call, const Method& target) {
  if (target.access.isNative()) {
    return {{"native", shortName(target) + " is not bytecode, and has no frame to show"}};
  }
  if (call.wasLinked && interp::intrinsicHandler(target) != nullptr) {
    return {{"built in", fmt::format("the interpreter computes {} without a frame", shortName(target))}};
  }
  Texts locals;
  uint32_t local = 0;
  for (const SeenValue& argument : std::span(call.stack).last(target.argumentTypes.size())) {
    locals.push_back(describeLocal(target, 0, local, argument.kind, argument.text));
    local += wordsOf(argument.kind);
  }
  return {{"frame",
           fmt::format("{}{}{} (steps not shown)", shortName(target), locals.empty() ? "" : " with ", join(locals))}};
}

}  // namespace shunt::explain
