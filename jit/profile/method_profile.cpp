#include "jit/profile/method_profile.h"

#include <mutex>
#include <vector>

#include "runtime/model/loader.h"
#include "runtime/model/unloading.h"

namespace shunt::jit {
namespace {

// With -Xbatch, several threads compile at once.
std::mutex calleesMutex;

std::mutex typeProfilesMutex;
std::vector<TypeProfile*> typeProfiles;

void cleanTypeProfiles() {
  const std::scoped_lock lock(typeProfilesMutex);
  std::erase_if(typeProfiles, [](const TypeProfile* types) { return isDying(types); });
  for (TypeProfile* types : typeProfiles) {
    types->forgetDyingClasses();
  }
}

const UnloadingListener typeProfileCleaner(cleanTypeProfiles, UnloadingListener::Round::Second);

}  // namespace

MethodProfile::MethodProfile(const RegisterCode& code, Arena& arena)
    : method_(code.method), arena_(&arena), instructions_(arena.makeArray<PerInstruction>(code.instructions.size())) {}

MethodProfile& MethodProfile::of(const RegisterCode& code) {
  const Method& method = *code.method;
  if (find(method) == nullptr) {
    Arena& arena = *realmOf(*method.holder).arena;
    method.profileAddress.setOnce(lowAddressOf(arena.make<MethodProfile>(code, arena)));
  }
  return *find(method);
}

MethodProfile* MethodProfile::find(const Method& method) {
  return pointerAt<MethodProfile>(method.profileAddress.get());
}

MethodProfile& MethodProfile::callee(uint32_t instruction, const RegisterCode& code) {
  // A copy would stay behind in this arena when its method is unloaded.
  if (!Realm::of(this).isOutlivedBy(realmOf(*code.method->holder))) {
    return of(code);
  }
  const std::scoped_lock lock(calleesMutex);
  MethodProfile* profile = findCallee(instruction, *code.method);
  if (profile == nullptr) {
    profile = arena_->make<MethodProfile>(code, *arena_);
    profile->nextCallee_ = site(instruction).firstCallee.get();
    site(instruction).firstCallee.set(profile);
  }
  return *profile;
}

MethodProfile* MethodProfile::findCallee(uint32_t instruction, const Method& method) const {
  const Site* call = findSite(instruction);
  MethodProfile* profile = call == nullptr ? nullptr : call->firstCallee.get();
  while (profile != nullptr && profile->method_ != &method) {
    profile = profile->nextCallee_;
  }
  return profile;
}

TypeProfile& MethodProfile::types(uint32_t instruction) {
  return site(instruction).types;
}

const TypeProfile* MethodProfile::findTypes(uint32_t instruction) const {
  const Site* found = findSite(instruction);
  return found == nullptr || found->types.firstClassWord == 0 ? nullptr : &found->types;
}

MethodProfile::Site& MethodProfile::site(uint32_t instruction) {
  if (findSite(instruction) == nullptr) {
    Site* made = arena_->make<Site>();
    made->types.arena = arena_;
    const std::scoped_lock lock(typeProfilesMutex);
    typeProfiles.push_back(&made->types);
    instructions_[instruction].siteAddress.setOnce(lowAddressOf(made));
  }
  return *findSite(instruction);
}

MethodProfile::Site* MethodProfile::findSite(uint32_t instruction) const {
  return pointerAt<Site>(instructions_[instruction].siteAddress.get());
}

}  // namespace shunt::jit
