#pragma once

#include <vector>

#include "jit/profile/type_profile.h"
#include "runtime/dispatch/call_site.h"

namespace shunt::jit {

// What a call has seen, by target. It is copied at one moment, since the program goes on while it is compiled.
struct Profile {
  struct Target {
    Method* method;
    std::vector<Class*> classes;
    uint64_t count;
  };

  // From the site's cache, where the interpreter counts.
  explicit Profile(CallSite& site);
  Profile(const CallSite& site, const TypeProfile& types);

  float shareOf(uint64_t count) const { return calls == 0 ? 0 : static_cast<float>(count) / static_cast<float>(calls); }

  std::vector<Target> targets;  // the hottest first
  uint64_t calls;
  uint64_t surprises = 0;  // see TypeProfile
  bool hasOverflowed;

 private:
  void add(Class& klass, Method* method, uint64_t count);
  void sort();
};

}  // namespace shunt::jit
