#pragma once

#include <cstdint>
#include <mutex>
#include <shared_mutex>
#include <span>

#include "runtime/model/realm.h"

// What happens once a full collection has found realms that nothing reaches. Every table that names metadata without
// keeping it alive learns of that here.
namespace shunt {

// Stands at namespace scope. Its function runs while the Java threads and the compiler's are stopped, and all the dying
// metadata is still whole. Listeners run in no particular order.
class UnloadingListener {
 public:
  // The second round is for tables that others consult in the first, such as the inline caches of call sites.
  enum class Round : uint8_t { First, Second };

  explicit UnloadingListener(void (*forgetDying)(), Round round = Round::First) noexcept;
  UnloadingListener(const UnloadingListener&) = delete;
  UnloadingListener& operator=(const UnloadingListener&) = delete;

  static void notifyAll(Round round);

 private:
  void (*forgetDying_)();
  Round round_;
  const UnloadingListener* next_;
};

// For listeners. Any address will do: of a Class, a Method, a Loader, an Instruction, a profile, or none of these.
bool isDying(uintptr_t address);
inline bool isDying(const void* metadata) {
  return isDying(addressOf(metadata));
}
void forEachDyingClass(FunctionRef<void(Class&)> visit);
void forEachSurvivingMethod(FunctionRef<void(Method&)> visit);

// Visits, for each piece of compiled code, the cells of the objects that it has guessed a variable to hold. They lie in
// one realm, which should live only while all those objects do. The compiler sets it.
inline constinit void (*forEachGuess)(FunctionRef<void(std::span<Ref* const>)> visit) = nullptr;

// A thread that safepoints do not stop holds this while it works on metadata.
std::shared_lock<std::shared_mutex> holdOffUnloading();
// Waits until nobody does.
std::unique_lock<std::shared_mutex> excludeMetadataReaders();

// Tells the listeners, and frees the realms. At a safepoint, with the readers excluded.
void unload(std::span<Realm* const> realms);

// Dense, since compiled code switches on them: the ids of unloaded classes are given out again.
uint32_t newClassId();

}  // namespace shunt
