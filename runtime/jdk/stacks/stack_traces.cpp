#include "runtime/jdk/stacks/stack_traces.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "runtime/bytecode/null_message.h"
#include "runtime/dispatch/subtype.h"
#include "runtime/jdk/builtins/typed_builtin.h"
#include "runtime/jdk/classes/class_queries.h"
#include "runtime/jdk/entry.h"
#include "runtime/jdk/known_members.h"
#include "runtime/jdk/object_building.h"
#include "runtime/jdk/stacks/callers.h"
#include "runtime/jdk/threads/java_threads.h"
#include "runtime/model/realm.h"
#include "runtime/support/options.h"

namespace shunt {
namespace {

constexpr int32_t kNativeMethodLine = -2;

constexpr const char* kStringType = "Ljava/lang/String;";
constinit KnownField throwableBacktrace{"java/lang/Throwable", "backtrace", "Ljava/lang/Object;"};
constinit KnownField throwableDepth{"java/lang/Throwable", "depth", "I"};

constexpr const char* kElement = "java/lang/StackTraceElement";
constinit KnownClass elementClass{kElement};
constinit KnownField elementClassObject{kElement, "declaringClassObject", "Ljava/lang/Class;"};
constinit KnownField elementClassName{kElement, "declaringClass", kStringType};
constinit KnownField elementMethodName{kElement, "methodName", kStringType};
constinit KnownField elementFileName{kElement, "fileName", kStringType};
constinit KnownField elementLine{kElement, "lineNumber", "I"};
constinit KnownField elementLoaderName{kElement, "classLoaderName", kStringType};
constinit KnownField elementModuleName{kElement, "moduleName", kStringType};
constinit KnownField elementModuleVersion{kElement, "moduleVersion", kStringType};

// A trace starts below the throwable's own fillInStackTrace methods and then its own constructors.
class TraceRecorder {
 public:
  TraceRecorder(const Class& throwable, std::vector<TraceFrame>& frames) : throwable_(throwable), frames_(frames) {
    frames_.clear();
  }

  bool visit(const Activation& activation) {
    const Method& method = *activation.method;
    if (phase_ != Phase::Recording && isPreamble(method)) {
      return true;
    }
    if (method.isHidden) {
      startsHidden_ = startsHidden_ || frames_.empty();
      return true;
    }
    frames_.push_back(TraceFrame::of(method, activation.bci));
    if (const Realm* realm = method.holder->mortalRealm;
        realm != nullptr && std::ranges::count(mortalClasses_, realm, &Class::mortalRealm) == 0) {
      mortalClasses_.push_back(method.holder);
    }
    return frames_.size() != options.maxJavaStackTraceDepth;
  }

  void finish() {
    if (!frames_.empty()) {
      frames_.front().calledHiddenMethod = startsHidden_;
    }
  }

  // One for each mortal realm in the trace.
  std::span<const Class* const> mortalClasses() const { return mortalClasses_; }

 private:
  enum class Phase : uint8_t { Filling, Constructing, Recording };

  bool isPreamble(const Method& method) {
    const bool isOwn = isSubtype(throwable_, *method.holder);
    if (isOwn && method.isConstructor()) {
      phase_ = Phase::Constructing;
    } else if (!isOwn || phase_ != Phase::Filling || method.name->view() != "fillInStackTrace") {
      phase_ = Phase::Recording;
    }
    return phase_ != Phase::Recording;
  }

  const Class& throwable_;
  std::vector<TraceFrame>& frames_;
  std::vector<const Class*> mortalClasses_;
  Phase phase_ = Phase::Filling;
  bool startsHidden_ = false;
};

// Good until the next safepoint.
std::span<const TraceFrame> traceOf(Object* throwable) {
  Object* backtrace = throwableBacktrace.objectOf(throwable);
  if (backtrace != nullptr && backtrace->klass().shape == Shape::ReferenceArray) {
    backtrace = decode(asArray(backtrace)->elements<Ref>().front());
  }
  return backtrace == nullptr ? std::span<TraceFrame>() : asArray(backtrace)->elements<TraceFrame>();
}

Array* newBacktrace(Thread& thread, std::span<const TraceFrame> frames, std::span<const Class* const> mortalClasses) {
  Array* lines = newArray(thread, primitiveArrayClass(BasicType::Long), static_cast<int32_t>(frames.size()));
  std::ranges::copy(frames, lines->elements<TraceFrame>().begin());
  if (mortalClasses.empty()) {
    return lines;
  }
  const HandleScope scope(thread);
  const Handle heldLines(thread, lines);
  Array* backtrace = newArray(thread, known::objectArray.get(), static_cast<int32_t>(1 + mortalClasses.size()));
  Ref* element = backtrace->elements<Ref>().data();
  storeReference(*element, heldLines.get());
  for (const Class* klass : mortalClasses) {
    storeReference(*++element, klass->mirror());
  }
  return backtrace;
}

// Empty for a thread that is not running.
std::vector<std::optional<ThreadTrace>> traceThreads(Thread& thread, Handle threadObjects) {
  std::vector<std::optional<ThreadTrace>> traces;
  runAtSafepoint(thread, [&] {
    for (const Ref javaThread : threadObjects.array()->elements<Ref>()) {
      std::optional<ThreadTrace>& trace = traces.emplace_back();
      if (const Thread* other = threadOfJavaThread(decode(javaThread))) {
        trace.emplace(*other, SIZE_MAX);
      }
    }
  });
  return traces;
}

Object* fillInAndReturn(Thread& thread, Handle throwable) {
  fillInStackTrace(thread, throwable);
  return throwable.get();
}

}  // namespace

ThreadTrace::ThreadTrace(const Thread& thread, size_t maxDepth) {
  forEachActivation(thread, [&](const Activation& activation) {
    if (frames.size() < maxDepth && activation.method->handleLinker == HandleLinker::None) {
      frames.push_back(TraceFrame::of(*activation.method, activation.bci));
      pins.emplace_back(*activation.method->holder);
    }
    return frames.size() < maxDepth;
  });
}

Array* newStackTrace(Thread& thread, const ThreadTrace& trace) {
  return newArrayOf(thread, loadKnown(thread, elementClass), trace.frames, [&](TraceFrame frame) {
    const Handle element = newBlankInstance(thread, elementClass);
    fillStackTraceElement(thread, element, frame);
    return element.get();
  });
}

void fillInStackTrace(Thread& thread, Handle throwable) {
  thread_local std::vector<TraceFrame> frames;  // reused, so that a throw does not call malloc
  TraceRecorder recorder(throwable->klass(), frames);
  forEachActivation(thread, [&](const Activation& activation) { return recorder.visit(activation); });
  recorder.finish();

  Array* backtrace = nullptr;
  try {
    backtrace = newBacktrace(thread, frames, recorder.mortalClasses());
  } catch (const JavaThrow&) {
    // The exception that is being made matters more than its trace.
    takeException(thread);
  }
  setField(throwable, throwableBacktrace, backtrace);
  throwableDepth.of<int32_t>(throwable.get()) =
      backtrace == nullptr ? 0 : static_cast<int32_t>(traceOf(throwable.get()).size());
}

void fillStackTraceElement(Thread& thread, Handle element, TraceFrame frame) {
  const Method& method = frame.method();
  Class& holder = *method.holder;
  setField(element, elementClassObject, holder.mirror());
  setField(element, elementClassName, nameObjectOf(thread, holder));
  setField(element, elementMethodName, internedOrNull(thread, method.name));
  setField(element, elementFileName, internedOrNull(thread, holder.declaration.sourceFile));
  elementLine.of<int32_t>(element.get()) = method.access.isNative() ? kNativeMethodLine : method.lineAt(frame.bci);
  if (!holder.loader->isBoot()) {
    setField(element, elementLoaderName, known::loaderName.objectOf(holder.loader->object()));
  }
  const Module& module = *holder.package->module;
  setField(element, elementModuleName, internedOrNull(thread, module.name));
  setField(element, elementModuleVersion, internedOrNull(thread, module.version));
}

std::span<const BuiltinEntry> stackTraceBuiltins() {
  static constexpr auto kBuiltins = std::to_array<BuiltinEntry>({
      {"java/lang/Throwable", "fillInStackTrace", "(I)Ljava/lang/Throwable;", builtin<fillInAndReturn>},
      {"jdk/internal/reflect/Reflection", "getCallerClass", nullptr, builtin<findCallerMirror>},
      // Being passed here is what keeps a reference alive in the caller's frame.
      {"java/security/AccessController", "ensureMaterializedForStackWalk", nullptr, nothingToDo},
  });
  return kBuiltins;
}

SHUNT_EXPORT void JVM_FillInStackTrace(JNIEnv* env, jobject throwable) {
  enterVm(env, [&](Thread& thread) { fillInStackTrace(thread, handleOf(throwable)); });
}

SHUNT_EXPORT void JVM_InitStackTraceElementArray(JNIEnv* env, jobjectArray elements, jobject throwable) {
  enterVm(env, [&](Thread& thread) {
    const std::span<const TraceFrame> recorded = traceOf(objectOf(throwable));
    const std::vector<TraceFrame> frames(recorded.begin(), recorded.end());
    const Handle array = handleOf(elements);
    if (frames.size() != array.array()->elements<Ref>().size()) {
      throwNew(thread, "java/lang/IndexOutOfBoundsException");
    }
    for (size_t i = 0; i < frames.size(); i++) {
      const HandleScope scope(thread);
      fillStackTraceElement(thread, Handle(thread, decode(array.array()->elements<Ref>()[i])), frames[i]);
    }
  });
}

SHUNT_EXPORT jstring JVM_GetExtendedNPEMessage(JNIEnv* env, jthrowable exception) {
  return enterVm<jstring>(env, [&](Thread& thread) -> Object* {
    const std::span<const TraceFrame> frames = traceOf(objectOf(exception));
    if (!options.showCodeDetailsInExceptionMessages || frames.empty() || frames.front().calledHiddenMethod) {
      return nullptr;
    }
    const std::optional<std::string> message = describeNullPointer(frames.front().method(), frames.front().bci);
    return message ? newString(thread, *message) : nullptr;
  });
}

SHUNT_EXPORT jobjectArray JVM_DumpThreads(JNIEnv* env, jclass /*threadClass*/, jobjectArray threads) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) {
    Class& traceClass = arrayClassOf(thread, loadKnown(thread, elementClass));
    return newArrayOf(thread, traceClass, traceThreads(thread, handleOf(threads)),
                      [&](const auto& trace) { return trace ? newStackTrace(thread, *trace) : nullptr; });
  });
}

}  // namespace shunt
