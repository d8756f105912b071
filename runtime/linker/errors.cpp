#include "runtime/linker/errors.h"

#include "runtime/dispatch/subtype.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/throwing.h"
#include "runtime/model/known.h"
#include "runtime/model/loader.h"

namespace shunt {

bool isPending(const Thread& thread, std::string_view className) {
  const Class* klass = Loader::boot().findClass(className);
  return klass != nullptr && isSubtype(decode(thread.pendingException)->klass(), *klass);
}

std::string detailMessageOf(Object* throwable) {
  Object* message = known::throwableMessage.objectOf(throwable);
  return message == nullptr ? std::string() : toModifiedUtf8(message);
}

void checkNativeStack(Thread& thread) {
  if (addressOf(__builtin_frame_address(0)) < thread.stackLimit) {
    raiseStackOverflow(thread);
    throw JavaThrow();
  }
}

void throwUnsupported(Thread& thread, std::string_view feature) {
  throwNew(thread, "java/lang/UnsupportedOperationException", "Shunt does not support " + std::string(feature));
}

void throwNotMonitorOwner(Thread& thread) {
  throwNew(thread, "java/lang/IllegalMonitorStateException", "current thread is not owner");
}

}  // namespace shunt
