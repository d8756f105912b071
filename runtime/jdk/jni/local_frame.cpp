#include "runtime/jdk/jni/local_frame.h"

#include "runtime/jdk/entry.h"

namespace shunt {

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

void LocalFrame::closeNewerThan(const LocalFrame* frame) {
  while (newest_ != frame) {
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
