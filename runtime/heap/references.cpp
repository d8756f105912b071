#include "runtime/heap/references.h"

#include <span>

#include "runtime/heap/barrier.h"
#include "runtime/heap/roots.h"
#include "runtime/model/loader.h"
#include "runtime/support/options.h"
#include "runtime/support/snapshot_state.h"
#include "runtime/threads/safepoint.h"

namespace shunt {
namespace {

constinit KnownField referenceNext{"java/lang/ref/Reference", "next", "Ljava/lang/ref/Reference;"};
constinit KnownField referenceDiscovered{"java/lang/ref/Reference", "discovered", "Ljava/lang/ref/Reference;"};
constinit KnownField softTimestamp{"java/lang/ref/SoftReference", "timestamp", "J"};
constinit KnownField softClock{"java/lang/ref/SoftReference", "clock", "J"};

SHUNT_SNAPSHOT_STATE Ref pendingHead = Ref::Null;
Event pendingEvent;
int64_t softClockValue = 0;

void makePending(Object* reference) {
  storeReference(referenceDiscovered.of<Ref>(reference), pendingHead);
  pendingHead = encode(reference);
}

// First the reference, and some turns later its referent.
void prefetchAhead(std::span<Object* const> references) {
  constexpr size_t kDistance = 8;
  if (references.size() > 2 * kDistance) {
    __builtin_prefetch(references[2 * kDistance]);
    __builtin_prefetch(referenceReferent.objectOf(references[kDistance]));
  }
}

Class* softReferenceClassIfReady() {
  static const Symbol* const name = Symbol::intern(softClock.className);
  Class* klass = Loader::boot().findClass(name);
  return klass != nullptr && klass->isInitialized() ? klass : nullptr;
}

}  // namespace

SoftPolicy SoftPolicy::leastRecentlyUsed(size_t freeBytes) {
  constexpr int64_t kMillisecondsPerFreeMiB = 1000;
  return {.idleMilliseconds = static_cast<int64_t>(freeBytes / kMiB) * kMillisecondsPerFreeMiB};
}

bool ReferenceProcessor::discover(uint32_t member, Object* reference) {
  const ReferenceStrength strength = reference->klass().referenceStrength;
  if (!isDiscovering_ || strength == ReferenceStrength::None) {
    return false;
  }
  if (strength == ReferenceStrength::Soft &&
      softClockValue - softTimestamp.of<int64_t>(reference) <= softPolicy_.idleMilliseconds) {
    return false;
  }
  // A final reference that has been made pending holds its referent for the finalizer.
  if (strength == ReferenceStrength::Final && referenceNext.objectOf(reference) != nullptr) {
    return false;
  }
  discoveries_[member].of(strength).push_back(reference);
  return true;
}

void ReferenceProcessor::process(Tracer& tracer) {
  // What only a finalizer can reach stays whole until that has run.
  isDiscovering_ = false;
  clearUnreached(ReferenceStrength::Soft, tracer);
  clearUnreached(ReferenceStrength::Weak, tracer);
  resurrectForFinalizers(tracer);
  clearUnreached(ReferenceStrength::Phantom, tracer);
}

void ReferenceProcessor::clearUnreached(ReferenceStrength strength, Tracer& tracer) {
  for (Discoveries& discoveries : discoveries_) {
    const std::span<Object* const> references = discoveries.of(strength);
    for (size_t index = 0; index < references.size(); index++) {
      prefetchAhead(references.subspan(index));
      Object* reference = references[index];
      Ref& referent = referenceReferent.of<Ref>(reference);
      if (!tracer.retainIfReached(referent)) {
        referent = Ref::Null;
        makePending(reference);
      }
    }
  }
}

// All are judged before any is resurrected, so objects that die together are finalized together.
void ReferenceProcessor::resurrectForFinalizers(Tracer& tracer) {
  std::vector<Object*> unreached;
  for (Discoveries& discoveries : discoveries_) {
    for (Object* reference : discoveries.of(ReferenceStrength::Final)) {
      if (!tracer.retainIfReached(referenceReferent.of<Ref>(reference))) {
        unreached.push_back(reference);
      }
    }
  }
  for (Object* reference : unreached) {
    tracer.retain(referenceReferent.of<Ref>(reference));
    storeReference(reference, referenceNext, reference);
    makePending(reference);
  }
}

Ref& pendingReferencesCell() {
  return pendingHead;
}

void announceCollection(int64_t uptimeMilliseconds) {
  // The clock of a snapshot stays at 0. Otherwise its timestamps would lie in the future of a later run, and never age.
  const Class* softReference = softReferenceClassIfReady();
  if (softReference != nullptr && options.sharing != Sharing::Dump) {
    softClockValue = uptimeMilliseconds;
    softClock.of<int64_t>(softReference->mirror()) = softClockValue;
  }
  if (hasPendingReferences()) {
    pendingEvent.signal();
  }
}

Object* takePendingReferences() {
  return decode(std::atomic_ref(pendingHead).exchange(Ref::Null));
}

bool hasPendingReferences() {
  return std::atomic_ref(pendingHead).load() != Ref::Null;
}

void waitForPendingReferences(Thread& thread) {
  while (!hasPendingReferences()) {
    const OutsideJava outside(thread);
    pendingEvent.await();
  }
}

}  // namespace shunt
