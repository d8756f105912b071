#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <vector>

#include "runtime/linker/calls.h"
#include "runtime/linker/definition.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/strings.h"
#include "runtime/linker/throwing.h"
#include "runtime/sitelog/events.h"
#include "runtime/threads/safepoint.h"

namespace shunt {
namespace {

constinit KnownMethod initializerErrorWithCause{"java/lang/ExceptionInInitializerError", "<init>",
                                                "(Ljava/lang/Throwable;)V"};
constinit KnownMethod initializerErrorWithMessage{"java/lang/ExceptionInInitializerError", "<init>",
                                                  "(Ljava/lang/String;)V"};
constinit KnownMethod getStackTrace{"java/lang/Throwable", "getStackTrace", "()[Ljava/lang/StackTraceElement;"};
constinit KnownMethod setStackTrace{"java/lang/Throwable", "setStackTrace", "([Ljava/lang/StackTraceElement;)V"};

// Stands for the initialisation lock of every class: it is held only to change a state, and waiting is rare.
std::mutex stateMutex;
std::condition_variable stateChanged;

void awaitOtherThread(Thread& thread, const Class& klass) {
  const OutsideJava blocked(thread);
  std::unique_lock lock(stateMutex);
  stateChanged.wait(lock, [&klass] { return klass.state.get() != ClassState::BeingInitialized; });
}

// Steps 1 to 6 of JVMS 5.5. Returns whether it falls to this call to initialise the class.
bool claim(Thread& thread, Class& klass) {
  std::unique_lock lock(stateMutex);
  while (klass.state.get() == ClassState::BeingInitialized && klass.initializingThreadId != thread.id) {
    lock.unlock();
    awaitOtherThread(thread, klass);
    lock.lock();
  }
  if (klass.state.get() == ClassState::Linked) {
    klass.initializingThreadId = thread.id;
    klass.state.set(ClassState::BeingInitialized);
    return true;
  }
  lock.unlock();
  if (klass.state.get() == ClassState::Erroneous) {
    throwNew(thread, kNoClassDefFoundError, "Could not initialize class " + klass.externalName(),
             Handle(klass.initializationError));
  }
  return false;
}

void finish(Class& klass, ClassState state) {
  const std::scoped_lock lock(stateMutex);
  klass.initializingThreadId = 0;
  klass.state.set(state);
  stateChanged.notify_all();
}

void assignConstantValues(Thread& thread, Class& klass) {
  for (const Field& field : klass.fields) {
    if (field.constantValueIndex != 0) {
      const Constant& constant = klass.constants[field.constantValueIndex];
      const Slot value = constant.tag == ConstantTag::String
                             ? Slot::of(newInternedString(thread, klass.constants.utf8At(constant.first)->view()))
                             : Slot{constant.value.get()};
      storeValue(klass.mirror(), field.offset, field.type, value);
    }
  }
}

bool declaresDefaultMethod(const Class& interface) {
  return std::ranges::any_of(interface.methods, [](const Method& method) {
    return !method.access.has(AccessFlags::kAbstract | AccessFlags::kStatic);
  });
}

// Depth first, each interface after its own superinterfaces.
void initializeSuperinterfaces(Thread& thread, const Class& klass, std::vector<const Class*>& visited) {
  checkNativeStack(thread);
  for (Class* interface : klass.directInterfaces) {
    if (std::ranges::find(visited, interface) == visited.end()) {
      visited.push_back(interface);
      initializeSuperinterfaces(thread, *interface, visited);
      if (!interface->isInitialized() && declaresDefaultMethod(*interface)) {
        initializeClass(thread, *interface);
      }
    }
  }
}

void initializeSupertypes(Thread& thread, const Class& klass) {
  if (klass.isInterface() || klass.super == nullptr) {
    return;
  }
  initializeClass(thread, *klass.super);
  std::vector<const Class*> visited;
  initializeSuperinterfaces(thread, klass, visited);
}

bool hasErroneousSupertype(const Class& klass) {
  const auto isErroneous = [](const Class* type) {
    return type != nullptr && type->state.get() == ClassState::Erroneous;
  };
  return isErroneous(klass.super) || std::ranges::any_of(klass.itable, isErroneous, &ItableRow::interface);
}

void runInitializer(Thread& thread, const Class& klass) {
  static const Symbol* const name = Symbol::intern("<clinit>");
  static const Symbol* const descriptor = Symbol::intern("()V");
  Method* initializer = klass.findMethod(name, descriptor);
  if (initializer != nullptr && initializer->access.isStatic()) {
    callMethod(thread, *initializer, {});
  }
}

// The cause of every later NoClassDefFoundError: it tells of the failure, and does not keep its objects alive.
Object* summarizeFailure(Thread& thread, Handle failure) {
  std::string text = "Exception " + failure->klass().externalName();
  if (Object* message = known::throwableMessage.objectOf(failure.get())) {
    text += ": " + toModifiedUtf8(message);
  }
  text += fmt::format(" [in thread \"{}\"]", nameOf(thread));

  const Handle summary = construct(thread, initializerErrorWithMessage, {Handle(thread, newString(thread, text))});
  const Handle trace = callForHandle(thread, getStackTrace, {failure});
  callKnown(thread, setStackTrace, {summary, trace});
  return summary.get();
}

[[noreturn]] void fail(Thread& thread, Class& klass, bool wrapsFailure) {
  const Handle failure(thread, takeException(thread));
  // Without memory or stack for a summary, the class is erroneous all the same.
  if (Object* summary = catchJava(thread, [&] { return summarizeFailure(thread, failure); })) {
    klass.initializationError = realmOf(klass).newCell(summary);
  }
  takeException(thread);
  finish(klass, ClassState::Erroneous);
  throwObject(thread, wrapsFailure ? construct(thread, initializerErrorWithCause, {failure}).get() : failure.get());
}

}  // namespace

void markLinked(Class& klass) {
  const std::scoped_lock lock(stateMutex);
  if (klass.state.get() == ClassState::Loaded) {
    klass.state.set(ClassState::Linked);
    sitelog::logClassStep(sitelog::ClassStep::Prepared, klass);
  }
}

void initializeClass(Thread& thread, Class& klass) {
  if (klass.isInitialized()) {
    return;
  }
  checkNativeStack(thread);
  const HandleScope scope(thread);
  const RealmPin pin(klass);
  linkClass(thread, klass);
  if (!claim(thread, klass)) {
    return;
  }
  bool isPrepared = false;
  try {
    assignConstantValues(thread, klass);
    initializeSupertypes(thread, klass);
    isPrepared = true;
    runInitializer(thread, klass);
  } catch (const JavaThrow&) {
    // If the VM itself ran out of stack or memory, no initialiser has failed, and the next use may try again.
    if (!isPrepared && !hasErroneousSupertype(klass)) {
      finish(klass, ClassState::Linked);
      throw;
    }
    // The failure of a supertype is an Error already.
    fail(thread, klass, !isPending(thread, "java/lang/Error"));
  }
  finish(klass, ClassState::Initialized);
  sitelog::logClassStep(sitelog::ClassStep::Initialized, klass);
}

}  // namespace shunt
