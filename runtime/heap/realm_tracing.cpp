#include "runtime/heap/realm_tracing.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "runtime/bytecode/register_code.h"
#include "runtime/model/known.h"
#include "runtime/model/loader.h"
#include "runtime/model/unloading.h"
#include "runtime/support/options.h"
#include "runtime/threads/safepoint.h"

namespace shunt {
namespace {

constinit KnownField loaderAddress{"java/lang/ClassLoader", "vmLoader", "I"};

void reach(Realm* realm, RefVisitor mark) {
  if (isUnreached(realm) && !std::atomic_ref(realm->isReached).exchange(true, std::memory_order_relaxed)) {
    realm->forEachCell(mark);
  }
}

void cleanCallSites() {
  forEachSurvivingMethod([](const Method& method) {
    if (const RegisterCode* code = method.registerCode.get()) {
      for (CallSite& site : code->sites) {
        site.forgetDyingClasses();
      }
    }
  });
}

const UnloadingListener callSiteCleaner(cleanCallSites, UnloadingListener::Round::Second);

}  // namespace

void reachRootRealms(RefVisitor mark) {
  Realm::forEach([&](Realm& realm) {
    if (!realm.isMortal() || realm.pinCount != 0 || !options.classUnloading) {
      reach(&realm, mark);
    }
  });
  forEachThread([&](const Thread& thread) {
    forEachFrame(thread, [&](const FrameDecoder& decoder, FramePosition frame) {
      decoder.visitRealms(frame, [&](Realm& realm) { reach(&realm, mark); });
      return true;
    });
  });
}

void reachRealmsOf(Object* object, RefVisitor mark) {
  const Class& klass = object->klass();
  reach(klass.mortalRealm, mark);
  if (klass.shape == Shape::Mirror) {
    reach(classOfMirror(object).mortalRealm, mark);
  } else if (klass.isClassLoader) {
    reach(pointerAt<Loader>(loaderAddress.of<uint32_t>(object)), mark);
  }
}

void reachRealmsOfGuesses(FunctionRef<bool(Ref)> isMarked, RefVisitor mark) {
  if (forEachGuess == nullptr) {
    return;
  }
  forEachGuess([&](std::span<Ref* const> cells) {
    if (std::ranges::all_of(cells, [&](const Ref* cell) { return isMarked(*cell); })) {
      reach(&Realm::of(cells.front()), mark);
    }
  });
}

void unloadUnreachedRealms() {
  bool isAnyUnreached = false;
  Realm::forEach([&](Realm& realm) { isAnyUnreached = isAnyUnreached || !realm.isReached; });
  // A compilation that is under way may be using them, or make another. It runs to its end, and its code is then judged
  // like any other.
  std::unique_lock<std::shared_mutex> exclusion;
  if (isAnyUnreached) {
    admitReadersDuring([&] { exclusion = excludeMetadataReaders(); });
  }
  std::vector<Realm*> unreached;
  Realm::forEach([&](Realm& realm) {
    if (!std::exchange(realm.isReached, false)) {
      unreached.push_back(&realm);
    }
  });
  if (isAnyUnreached) {
    unload(unreached);
  }
}

}  // namespace shunt
