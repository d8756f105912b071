#pragma once

#include <cstddef>
#include <cstdint>

namespace shunt::jit {

// What compiled code asks of the runtime on its slow paths. Each takes up to two values, may reach a safepoint or
// throw, and disturbs no allocated register. It learns which instruction it serves from the return address.
// clang-format off
#define SHUNT_RUNTIME_FUNCTIONS(X) \
  X(CheckStack, checkStack)                          /* throws on an overflow, else polls */ \
  X(Poll, poll)                                      /* also throws what the thread has been asked to */ \
  X(PollWithoutThrowing, pollWithoutThrowing) \
  X(Link, link)                                      /* (countdown) links the instruction, initialises its class */ \
  X(Reprofile, reprofile)                            /* (countdown) a path that was thought rare is not */ \
  X(PromoteMethod, promoteMethod)                    /* (PromotionCounter) */ \
  X(PromoteLoop, promoteLoop)                        /* (PromotionCounter) whether to leave for optimized code */ \
  X(ThrowNullPointer, throwNullPointer) \
  X(ThrowDivisionByZero, throwDivisionByZero) \
  X(ThrowIndexOutOfBounds, throwIndexOutOfBounds)    /* (index, length) */ \
  X(ThrowClassCast, throwClassCast)                  /* (object, class) */ \
  X(ThrowDispatchError, throwDispatchError)          /* (receiver) */ \
  X(ThrowLinkedTargetError, throwLinkedTargetError)  /* (receiver, member) */ \
  X(ThrowStackOverflow, throwStackOverflow) \
  X(IsInstance, isInstance)                          /* (object, class); neither throws nor reaches a safepoint */ \
  X(CheckStore, checkStore)                          /* (array, value) */ \
  X(MatchHandler, matchHandler)                      /* (exception) gives it back, under the handler's index or -1 */ \
  X(NewInstance, newInstance)                        /* (class) */ \
  X(NewArray, newArray)                              /* (array class, length) */ \
  X(NewMultiArray, newMultiArray)                    /* (array class, int array of lengths) */ \
  X(RegisterFinalizer, registerFinalizer)            /* (object) */ \
  X(MonitorEnter, monitorEnter)                      /* (object) */ \
  X(MonitorExit, monitorExit)                        /* (object) */ \
  X(CountSlowly, countSlowly)                        /* (probe, class); neither throws nor reaches a safepoint */ \
  X(ResolveCall, resolveCall)                        /* (receiver) gives the Method, and teaches the call's cache */
// clang-format on

enum class RuntimeFunction : uint8_t {
#define SHUNT_RUNTIME_FUNCTION_NAME(Name, function) Name,
  SHUNT_RUNTIME_FUNCTIONS(SHUNT_RUNTIME_FUNCTION_NAME)
#undef SHUNT_RUNTIME_FUNCTION_NAME
};

inline constexpr size_t kRuntimeFunctionCount = static_cast<size_t>(RuntimeFunction::ResolveCall) + 1;

// What a Countdown node counts in. Threads share it without synchronisation, since a lost count does no harm.
struct Countdown {
  int32_t remaining = 0;
  bool isLinked = false;
};

}  // namespace shunt::jit
