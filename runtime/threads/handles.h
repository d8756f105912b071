#pragma once

#include "runtime/support/fatal.h"
#include "runtime/threads/thread.h"

namespace shunt {

// C++ holds an object through a handle across anything that may reach a safepoint: allocating, loading, calling Java,
// blocking. A handle is the address of a cell that the collector updates, and so is a jobject.
class Handle {
 public:
  Handle() = default;
  // Any cell: a loader's, a global one, a jobject. Null stands for a null reference.
  explicit Handle(Ref* cell) : cell_(cell) {}
  // Lasts as long as the innermost HandleScope.
  Handle(Thread& thread, Object* object) : cell_(thread.handleTop++) {
    if (cell_ == thread.handleLimit) {
      fatal("a thread has run out of handles and JNI local references");
    }
    *cell_ = encode(object);
  }

  Object* get() const { return cell_ == nullptr ? nullptr : decode(*cell_); }
  Object* operator->() const { return get(); }
  Array* array() const { return asArray(get()); }
  bool isNull() const { return get() == nullptr; }
  Ref* cell() const { return cell_; }
  Slot slot() const { return Slot::of(get()); }

 private:
  Ref* cell_ = nullptr;
};

class HandleScope {
 public:
  explicit HandleScope(Thread& thread) : thread_(thread), top_(thread.handleTop) {}
  ~HandleScope() { thread_.handleTop = top_; }
  HandleScope(const HandleScope&) = delete;
  HandleScope& operator=(const HandleScope&) = delete;

 private:
  Thread& thread_;
  Ref* top_;
};

}  // namespace shunt
