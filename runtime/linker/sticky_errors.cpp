#include "runtime/linker/sticky_errors.h"

#include "runtime/linker/class_table.h"
#include "runtime/linker/errors.h"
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

const StickyError* findError(const Class& referrer, const void* subject) {
  return realmOf(referrer).stickyErrors.find(StickyError::hashOf(subject),
                                             [subject](const StickyError& error) { return error.subject == subject; });
}

// Returns false if another thread's outcome came first.
bool recordPendingError(const Thread& thread, const Class& referrer, const void* subject,
                        FunctionRef<bool()> isPublished) {
  const std::scoped_lock lock(loaderTableMutex);
  if (isPublished() || findError(referrer, subject) != nullptr) {
    return false;
  }
  Realm& realm = realmOf(referrer);
  const StickyError error{.subject = subject, .errorCell = realm.newCell(decode(thread.pendingException))};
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
