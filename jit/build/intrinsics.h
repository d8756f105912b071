#pragma once

#include <optional>

#include "jit/build/parser.h"

namespace shunt::jit {

// The result of a call, null for void; or nothing if there is no special code for these arguments.
using IntrinsicResult = std::optional<Node*>;

// Builds special code for a call of a well-known library method, whose receiver has been checked for null.
IntrinsicResult buildIntrinsic(Parser& parser, Method& method, Values arguments);

// Whether a call of it may get special code.
bool hasIntrinsic(const Method& method);

// A call that may get special code.
struct IntrinsicCall {
  Parser& parser;
  Emitter& emit;
  Method& method;
  Values arguments;

  // Leaves the fast path, which has had no effect yet, in a case where the method is going to throw.
  void require(Relation relation, Node* a, Node* b, Join& slow) const;
  void requireObject(Node* object, Join& slow) const;
  void requireRange(Node* start, Node* count, Node* length, Join& slow) const;
  // Ends the fast path with this result. The paths that went to `slow` make the ordinary call.
  Node* finish(Node* result, const Join& slow) const;

  // Hands the arguments to a C++ function, which gives a boolean as 0 or 1.
  template <typename Function>
  Node* callRoutine(Function* function, MemorySet writes = kImmutable) const {
    return emit.callLeaf(function, kindOf(method.resultType), arguments, writes);
  }
};

struct Intrinsic {
  std::string_view holder;
  std::string_view name;
  std::string_view descriptor;  // empty for every overload
  IntrinsicResult (*build)(const IntrinsicCall&);
};

// Each has a file of its name, and is sorted by holder.
std::span<const Intrinsic> arrayIntrinsics();
std::span<const Intrinsic> base64Intrinsics();
std::span<const Intrinsic> bigIntegerIntrinsics();
std::span<const Intrinsic> copyIntrinsics();
std::span<const Intrinsic> handleIntrinsics();
std::span<const Intrinsic> hashingIntrinsics();
std::span<const Intrinsic> numberIntrinsics();
std::span<const Intrinsic> objectIntrinsics();
std::span<const Intrinsic> stringIntrinsics();

// For jdk.internal.misc.Unsafe, whose accessors are told apart by the parts of their names.
bool isUnsafeAccess(const Method& method);
IntrinsicResult buildUnsafeAccess(const IntrinsicCall& call);
inline constexpr std::string_view kUnsafe = "jdk/internal/misc/Unsafe";

}  // namespace shunt::jit
