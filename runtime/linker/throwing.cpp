#include "runtime/linker/throwing.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/dispatch/selection.h"
#include "runtime/dispatch/subtype.h"
#include "runtime/heap/barrier.h"
#include "runtime/linker/access.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/resolution.h"
#include "runtime/linker/throwables.h"

namespace shunt {
namespace {

constexpr const char* kThrowable = "java/lang/Throwable";
constexpr const char* kOutOfMemoryError = "java/lang/OutOfMemoryError";
constexpr const char* kStackOverflowError = "java/lang/StackOverflowError";
constexpr const char* kWithMessage = "(Ljava/lang/String;)V";

constinit KnownField throwableMessage{kThrowable, "detailMessage", "Ljava/lang/String;"};
constinit KnownField throwableCause{kThrowable, "cause", "Ljava/lang/Throwable;"};

constinit KnownMethod newNullPointer{"java/lang/NullPointerException", "<init>", "()V"};
constinit KnownMethod newArithmetic{"java/lang/ArithmeticException", "<init>", kWithMessage};
constinit KnownMethod newIndexOutOfBounds{"java/lang/ArrayIndexOutOfBoundsException", "<init>", kWithMessage};
constinit KnownMethod newArrayStore{"java/lang/ArrayStoreException", "<init>", kWithMessage};
constinit KnownMethod newClassCast{"java/lang/ClassCastException", "<init>", kWithMessage};
constinit KnownMethod newIllegalMonitorState{"java/lang/IllegalMonitorStateException", "<init>", "()V"};
constinit KnownMethod newStackOverflow{kStackOverflowError, "<init>", "()V"};
constinit KnownMethod newOutOfMemory{kOutOfMemoryError, "<init>", kWithMessage};

// Room for an error and its stack trace.
constexpr int32_t kBallastSize = 64 * kKiB;

// No constructor has run on the two errors, which makes their stack traces, causes and suppressed lists immutable.
struct Preallocated {
  Ref* outOfMemory = nullptr;
  Ref* stackOverflow = nullptr;
  Ref* ballast = nullptr;  // dropped when the heap first fills up, so that the first error has a stack trace
};
Preallocated preallocated;

thread_local bool isMakingOutOfMemory = false;

void requireBootedFarEnough(const char* className, std::string_view message) {
  if (preallocated.ballast == nullptr) {
    fatal(fmt::format("the class library cannot start: {}: {}", className, message));
  }
}

Ref* preallocate(Thread& thread, const char* className) {
  Class& klass = loadClass(thread, Loader::boot(), className);
  initializeClass(thread, klass);
  return Loader::boot().newCell(newInstance(thread, klass));
}

// If making the exception throws another, such as StackOverflowError, that one is left pending.
void raise(Thread& thread, const KnownMethod& constructor) noexcept {
  thread.pendingException = Ref::Null;
  catchJava(thread, [&] { thread.pendingException = encode(construct(thread, constructor, {}).get()); });
}

void raise(Thread& thread, const KnownMethod& constructor, std::string_view message) noexcept {
  thread.pendingException = Ref::Null;
  catchJava(thread, [&] {
    const Handle text(thread, newString(thread, message));
    thread.pendingException = encode(construct(thread, constructor, {text}).get());
  });
}

// As "'abstract void m(int)'", without the holder.
std::string describeResolved(const Method& method) {
  std::string name = method.externalName();
  name.erase(name.find(' ') + 1, method.holder->externalName().size() + 1);
  return fmt::format("'{}{}'", method.access.isAbstract() ? "abstract " : "", name);
}

std::string_view kindOfClass(const Class& klass) {
  if (klass.isInterface()) {
    return "interface";
  }
  return klass.access.isAbstract() ? "abstract class" : "class";
}

std::string explainAbstractMethod(const Class& receiver, const Method& resolved, const Method* selected) {
  std::string message =
      fmt::format("Receiver class {} does not define or inherit an implementation of the resolved method {} of {} {}.",
                  receiver.externalName(), describeResolved(resolved), kindOfClass(*resolved.holder),
                  resolved.holder->externalName());
  if (selected != nullptr && selected != &resolved) {
    message += fmt::format(" Selected method is 'abstract {}'.", selected->externalName());
  }
  return message;
}

std::string explainConflictingDefaults(const Class& receiver, const Method& resolved) {
  const auto declaration = [&](const ItableRow& row) -> const Method* {
    const Method* method = row.interface->findMethod(resolved.name, resolved.descriptor);
    return method != nullptr && !method->access.has(AccessFlags::kPrivate | AccessFlags::kStatic) ? method : nullptr;
  };
  std::string message = "Conflicting default methods:";
  for (const ItableRow& row : receiver.itable) {
    const auto overridesIt = [&](const ItableRow& other) {
      return &other != &row && declaration(other) != nullptr && isSubtype(*other.interface, *row.interface);
    };
    if (declaration(row) != nullptr && std::ranges::none_of(receiver.itable, overridesIt)) {
      message += fmt::format(" {}.{}", row.interface->name->view(), resolved.name->view());
    }
  }
  return message;
}

[[noreturn]] void throwNotImplemented(Thread& thread, const Class& receiver, const Class& interface) {
  throwNew(thread, "java/lang/IncompatibleClassChangeError",
           fmt::format("Class {} does not implement the requested interface {}", receiver.externalName(),
                       interface.externalName()));
}

// Null if resolving fails; then that error has replaced the pending exception.
Class* resolveCatchType(Thread& thread, Class& referrer, uint16_t index) {
  if (Class* resolved = resolvedClassOrNull(referrer, index); resolved != nullptr) {
    return resolved;
  }
  return catchJava(thread, [&] {
    const Handle exception(thread, takeException(thread));
    Class* resolved = &resolveClass(thread, referrer, index);
    thread.pendingException = encode(exception.get());
    return resolved;
  });
}

}  // namespace

void preallocateErrors(Thread& thread) {
  preallocated.stackOverflow = preallocate(thread, kStackOverflowError);
  preallocated.outOfMemory = preallocate(thread, kOutOfMemoryError);
  const Object* message = newString(thread, "Java heap space");
  storeReference(decode(*preallocated.outOfMemory), throwableMessage, message);
  preallocated.ballast = Loader::boot().newCell(newArray(thread, primitiveArrayClass(BasicType::Byte), kBallastSize));
}

Object* newThrowable(Thread& thread, Class& klass, Handle message) {
  initializeClass(thread, klass);
  const Symbol* name = Symbol::intern("<init>");
  Method* constructor = message.isNull() ? klass.findMethod(name, Symbol::intern("()V")) : nullptr;
  if (constructor == nullptr) {
    constructor = klass.findMethod(name, Symbol::intern(kWithMessage));
  }
  if (constructor == nullptr) {
    throwNew(thread, "java/lang/NoSuchMethodError",
             fmt::format("{}: method 'void <init>(java.lang.String)' not found", klass.externalName()));
  }
  const Handle throwable(thread, newInstance(thread, klass));
  const std::array arguments{throwable.slot(), message.slot()};
  callMethod(thread, *constructor, std::span(arguments).first(constructor->argumentTypes.size()));
  return throwable.get();
}

std::string describeThrowable(Object* throwable) {
  constexpr int kMostCauses = 8;  // Causes may form a cycle.
  std::string text;
  for (int i = 0; i <= kMostCauses && throwable != nullptr; i++) {
    text += (i == 0 ? "" : "\nCaused by: ") + throwable->klass().externalName();
    if (Object* message = throwableMessage.objectOf(throwable); message != nullptr) {
      text += ": " + toModifiedUtf8(message);
    }
    Object* cause = throwableCause.objectOf(throwable);
    throwable = cause == throwable ? nullptr : cause;
  }
  return text;
}

Object* takeException(Thread& thread) {
  return decode(std::exchange(thread.pendingException, Ref::Null));
}

void throwObject(Thread& thread, Object* exception) {
  if (exception == nullptr) {
    throwNullPointer(thread);
  }
  thread.pendingException = encode(exception);
  throw JavaThrow();
}

void throwNew(Thread& thread, const char* className, std::string_view message, Handle cause) {
  requireBootedFarEnough(className, message);
  thread.pendingException = Ref::Null;
  Class& klass = loadClass(thread, Loader::boot(), className);
  const Handle text(thread, message.empty() ? nullptr : newString(thread, message));
  Object* exception = newThrowable(thread, klass, text);
  if (!cause.isNull()) {
    // Not through initCause, which some constructors rule out.
    storeReference(exception, throwableCause, cause.get());
  }
  throwObject(thread, exception);
}

void throwNullPointer(Thread& thread) {
  raiseNullPointer(thread);
  throw JavaThrow();
}

void throwOutOfMemory(Thread& thread, std::string_view message) {
  requireBootedFarEnough(kOutOfMemoryError, message);
  if (isMakingOutOfMemory) {
    thread.pendingException = *preallocated.outOfMemory;
    throw JavaThrow();
  }
  isMakingOutOfMemory = true;
  raise(thread, newOutOfMemory, message);
  if (thread.pendingException == *preallocated.outOfMemory &&
      std::atomic_ref(*preallocated.ballast).exchange(Ref::Null) != Ref::Null) {
    raise(thread, newOutOfMemory, message);
  }
  isMakingOutOfMemory = false;
  throw JavaThrow();
}

void throwDispatchError(Thread& thread, const CallSite& site, Class& receiver) {
  if (site.requiredInterface == nullptr || isSubtype(receiver, *site.requiredInterface)) {
    throwSelectionError(thread, receiver, *site.resolved);
  }
  if (site.kind == InvokeKind::Special) {
    throwNew(thread, "java/lang/IllegalAccessError",
             fmt::format("Receiver class {} must be the current class or a subtype of interface {}",
                         receiver.externalName(), site.requiredInterface->externalName()));
  }
  throwNotImplemented(thread, receiver, *site.requiredInterface);
}

void throwSelectionError(Thread& thread, Class& receiver, Method& resolved) {
  if (resolved.holder->isInterface() && !isSubtype(receiver, *resolved.holder)) {
    throwNotImplemented(thread, receiver, *resolved.holder);
  }
  const Selection selection = selectMethod(receiver, resolved);
  if (selection.error == SelectionError::ConflictingDefaults) {
    throwNew(thread, "java/lang/IncompatibleClassChangeError", explainConflictingDefaults(receiver, resolved));
  }
  if (selection.error == SelectionError::NotPublic) {
    throwNew(thread, "java/lang/IllegalAccessError", fmt::format("'{}'", selection.method->externalName()));
  }
  throwNew(thread, "java/lang/AbstractMethodError", explainAbstractMethod(receiver, resolved, selection.method));
}

void raiseNullPointer(Thread& thread) noexcept {
  raise(thread, newNullPointer);
}

void raiseDivisionByZero(Thread& thread) noexcept {
  raise(thread, newArithmetic, "/ by zero");
}

void raiseIndexOutOfBounds(Thread& thread, int32_t index, int32_t length) noexcept {
  raise(thread, newIndexOutOfBounds, fmt::format("Index {} out of bounds for length {}", index, length));
}

void raiseArrayStore(Thread& thread, Class& stored) noexcept {
  raise(thread, newArrayStore, stored.externalName());
}

void raiseClassCast(Thread& thread, Class& actual, Class& wanted) noexcept {
  raise(thread, newClassCast,
        fmt::format("class {} cannot be cast to class {} ({})", actual.externalName(), wanted.externalName(),
                    describeModules(actual, wanted)));
}

void raiseIllegalMonitorState(Thread& thread) noexcept {
  raise(thread, newIllegalMonitorState);
}

void raiseStackOverflow(Thread& thread) noexcept {
  requireBootedFarEnough(kStackOverflowError, "the stack is too small");
  if (thread.stackReserveIsOpen) {
    thread.pendingException = *preallocated.stackOverflow;
    return;
  }
  thread.openStackReserve();
  raise(thread, newStackOverflow);
  thread.closeStackReserve();
}

const Handler* findHandler(Thread& thread, const RegisterCode& code, uint32_t instruction) noexcept {
  for (const Handler& handler : code.handlers) {
    if (instruction < handler.start || instruction >= handler.end) {
      continue;
    }
    if (handler.catchTypeIndex == 0) {
      return &handler;
    }
    const Class* caught = resolveCatchType(thread, *code.method->holder, handler.catchTypeIndex);
    if (caught != nullptr && isSubtype(decode(thread.pendingException)->klass(), *caught)) {
      return &handler;
    }
  }
  return nullptr;
}

}  // namespace shunt
