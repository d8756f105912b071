#include "runtime/linker/sticky_errors.h"

#include "runtime/heap/barrier.h"
#include "runtime/linker/class_table.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/throwables.h"
#include "runtime/linker/throwing.h"
#include "runtime/model/known.h"

namespace shunt {

struct StickyError {
  const void* subject;
  Ref* errorCell;

  static uint32_t hashOf(const void* address) { return lowAddressOf(address) / sizeof(Constant); }
  uint32_t tableHash() const { return hashOf(subject); }
};

namespace {

constinit KnownField throwableBacktrace{"java/lang/Throwable", "backtrace", "Ljava/lang/Object;"};

const StickyError* findError(const Class& referrer, const void* subject) {
  return realmOf(referrer).stickyErrors.find(StickyError::hashOf(subject),
                                             [subject](const StickyError& error) { return error.subject == subject; });
}

// A backtrace that is an Object[] keeps classes loaded. Those were only on the stack by chance, and must not stay for
// as long as the referrer does; so such an error is remembered by a copy that has no trace.
Handle withoutMortalTrace(Thread& thread, Handle error, int causesLeft) {
  const Object* backtrace = error.isNull() ? nullptr : throwableBacktrace.objectOf(error.get());
  if (backtrace == nullptr || backtrace->klass().shape != Shape::ReferenceArray || !error->klass().loader->isBoot()) {
    return error;
  }
  Object* cause = known::throwableCause.objectOf(error.get());
  const Handle original(thread, cause == error.get() || causesLeft == 0 ? nullptr : cause);
  const Handle keptCause = withoutMortalTrace(thread, original, causesLeft - 1);
  const Handle copy(thread, newInstance(thread, error->klass()));
  storeReference(copy.get(), known::throwableMessage, known::throwableMessage.objectOf(error.get()));
  storeReference(copy.get(), known::throwableCause, keptCause.get());
  return copy;
}

// Returns false if another thread's outcome came first.
bool recordPendingError(Thread& thread, const Class& referrer, const void* subject, FunctionRef<bool()> isPublished) {
  const HandleScope scope(thread);
  const Handle thrown(thread, takeException(thread));
  const Handle kept = withoutMortalTrace(thread, thrown, kMostCauses);
  thread.pendingException = encode(thrown.get());
  const std::scoped_lock lock(loaderTableMutex);
  if (isPublished() || findError(referrer, subject) != nullptr) {
    return false;
  }
  Realm& realm = realmOf(referrer);
  const StickyError error{.subject = subject, .errorCell = realm.newCell(kept.get())};
  realm.stickyErrors.insert(*realm.arena, realm.arena->make<StickyError>(error));
  return true;
}

}  // namespace

void rethrowStickyError(Thread& thread, Class& referrer, const void* subject) {
  const StickyError* sticky = findError(referrer, subject);
  if (sticky == nullptr) {
    return;
  }
  Object* error = decode(*sticky->errorCell);
  // A program's own subclass may have no constructor to make a copy with.
  if (!error->klass().loader->isBoot()) {
    throwObject(thread, error);
  }
  const HandleScope scope(thread);
  Object* cause = known::throwableCause.objectOf(error);
  throwNew(thread, error->klass().name->cString(), detailMessageOf(error),
           Handle(thread, cause == error ? nullptr : cause));
}

void resolveOnce(Thread& thread, Class& referrer, const void* subject, FunctionRef<void()> resolve,
                 FunctionRef<bool()> isPublished, FunctionRef<void()> publish) {
  rethrowStickyError(thread, referrer, subject);
  try {
    resolve();
    if (publishUnlessFailed(referrer, subject, publish)) {
      return;
    }
  } catch (const JavaThrow&) {
    if (!isPending(thread, kLinkageError) || recordPendingError(thread, referrer, subject, isPublished)) {
      throw;
    }
    takeException(thread);
  }
  // Another thread came first, with an error or with a result.
  rethrowStickyError(thread, referrer, subject);
}

bool publishUnlessFailed(const Class& referrer, const void* subject, FunctionRef<void()> publish) {
  const std::scoped_lock lock(loaderTableMutex);
  if (findError(referrer, subject) != nullptr) {
    return false;
  }
  publish();
  return true;
}

}  // namespace shunt
