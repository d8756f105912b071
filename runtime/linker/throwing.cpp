#include "runtime/linker/throwing.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/dispatch/subtype.h"
#include "runtime/heap/barrier.h"
#include "runtime/linker/access.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/resolution.h"
#include "runtime/linker/throwables.h"
#include "runtime/support/out_of_memory_actions.h"
#include "runtime/support/snapshot_state.h"

namespace shunt {
namespace {

constexpr const char* kOutOfMemoryError = "java/lang/OutOfMemoryError";
constexpr const char* kStackOverflowError = "java/lang/StackOverflowError";
constexpr const char* kWithMessage = "(Ljava/lang/String;)V";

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
SHUNT_SNAPSHOT_STATE Preallocated preallocated;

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
  storeReference(decode(*preallocated.outOfMemory), known::throwableMessage, message);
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
    throwNew(thread, kNoSuchMethodError,
             fmt::format("{}: method 'void <init>(java.lang.String)' not found", klass.externalName()));
  }
  const Handle throwable(thread, newInstance(thread, klass));
  const std::array arguments{throwable.slot(), message.slot()};
  callMethod(thread, *constructor, std::span(arguments).first(constructor->argumentTypes.size()));
  return throwable.get();
}

std::string describeThrowable(Object* throwable) {
  std::string text;
  for (int i = 0; i <= kMostCauses && throwable != nullptr; i++) {
    text += (i == 0 ? "" : "\nCaused by: ") + throwable->klass().externalName();
    if (Object* message = known::throwableMessage.objectOf(throwable); message != nullptr) {
      text += ": " + toModifiedUtf8(message);
    }
    Object* cause = known::throwableCause.objectOf(throwable);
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
    storeReference(exception, known::throwableCause, cause.get());
  }
  throwObject(thread, exception);
}

void throwNullPointer(Thread& thread) {
  raiseNullPointer(thread);
  throw JavaThrow();
}

void throwOutOfMemory(Thread& thread, std::string_view message) {
  requireBootedFarEnough(kOutOfMemoryError, message);
  noteOutOfMemory(message);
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
