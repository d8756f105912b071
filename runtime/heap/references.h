#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "runtime/heap/crew.h"
#include "runtime/model/known.h"

namespace shunt {

// What reference processing needs of a collector.
class Tracer {
 public:
  // Whether the field's object has been reached. If so, the field is brought up to date.
  virtual bool retainIfReached(Ref& field) = 0;
  // Reaches the field's object and all that it leads to.
  virtual void retain(Ref& field) = 0;

 protected:
  ~Tracer() = default;
};

// A soft reference keeps its referent unless it has gone unused for longer than this.
struct SoftPolicy {
  static SoftPolicy leastRecentlyUsed(size_t freeBytes);
  static SoftPolicy clearAll() { return {.idleMilliseconds = -1}; }

  int64_t idleMilliseconds;
};

inline constinit KnownField referenceReferent{"java/lang/ref/Reference", "referent", "Ljava/lang/Object;"};

// The java.lang.ref.Reference objects that one collection meets.
class ReferenceProcessor {
 public:
  explicit ReferenceProcessor(SoftPolicy softPolicy) : softPolicy_(softPolicy) {}

  // Takes charge of the referent, which is not null. If it declines, the referent is an ordinary field.
  // The reference must stay where it is until `process` is done. Members of the crew may call this at once.
  bool discover(uint32_t member, Object* reference);
  // Once all that is strongly reachable has been reached: clears, resurrects for finalizers, and makes pending.
  void process(Tracer& tracer);

 private:
  struct alignas(kMemberAlignment) Discoveries {
    std::vector<Object*>& of(ReferenceStrength strength) { return byStrength[static_cast<size_t>(strength)]; }

    std::array<std::vector<Object*>, static_cast<size_t>(ReferenceStrength::Phantom) + 1> byStrength;
  };

  void clearUnreached(ReferenceStrength strength, Tracer& tracer);
  void resurrectForFinalizers(Tracer& tracer);

  SoftPolicy softPolicy_;
  bool isDiscovering_ = true;
  std::array<Discoveries, Crew::kLargestSize> discoveries_;  // by member
};

// The head of the pending list, which is a root.
Ref& pendingReferencesCell();

// After each collection: advances SoftReference.clock, and wakes the reference handler if it has work.
void announceCollection(int64_t uptimeMilliseconds);

}  // namespace shunt
