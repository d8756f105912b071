#include "runtime/jdk/jni/local_frame.h"

#include "runtime/jdk/entry.h"

namespace shunt {

LocalFrame::LocalFrame(Thread& thread) : thread_(thread), previous_(newest_), base_(thread.handleTop) {
  newest_ = this;
}

LocalFrame::~LocalFrame() {
  while (newest_ != this) {
    delete newest_;
  }
  thread_.handleTop = base_;
  newest_ = previous_;
}

void LocalFrame::push(Thread& thread) {
  (new LocalFrame(thread))->wasPushed_ = true;
}

void LocalFrame::pop() {
  if (newest_ != nullptr && newest_->wasPushed_) {
    delete newest_;
  }
}

void LocalFrame::openOutermost(Thread& thread) {
  newest_ = new LocalFrame(thread);
}

void LocalFrame::closeAll() {
  while (newest_ != nullptr) {
    delete newest_;
  }
}

Ref* LocalFrame::newCell(Thread& thread, Object* object) {
  if (newest_ == nullptr || newest_->freeCells_.empty()) {
    return Handle(thread, object).cell();
  }
  Ref* cell = newest_->freeCells_.back();
  newest_->freeCells_.pop_back();
  *cell = encode(object);
  return cell;
}

void LocalFrame::deleteCell(const Thread& thread, Ref* cell) {
  // A live local reference is never null, so deleting one twice is harmless.
  if (cell < thread.handleBase || cell >= thread.handleTop || *cell == Ref::Null) {
    return;
  }
  *cell = Ref::Null;
  LocalFrame* owner = newest_;
  while (owner != nullptr && cell < owner->base_) {
    owner = owner->previous_;
  }
  if (owner != nullptr) {
    owner->freeCells_.push_back(cell);
  }
}

jobject newLocalReference(Thread& thread, Object* object) {
  return object == nullptr ? nullptr : reinterpret_cast<jobject>(LocalFrame::newCell(thread, object));
}

}  // namespace shunt
