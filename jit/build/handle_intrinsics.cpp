// Dynamic languages link their calls to mutable call sites, and guard them with tests. All that folds away if the
// compiler may take a site's present target for a constant, and knows which way each handle's test goes.

#include <algorithm>

#include "jit/build/intrinsics.h"
#include "runtime/model/known.h"

namespace shunt::jit {
namespace {

constinit KnownField callSiteTarget{"java/lang/invoke/CallSite", "target", "Ljava/lang/invoke/MethodHandle;"};

template <MemoryOrder Order>
IntrinsicResult getTarget(const IntrinsicCall& call) {
  Node* site = call.arguments[0];
  const uint32_t offset = callSiteTarget.offset();
  // Never a plain load, which a loop could keep although another thread has called syncAll.
  Node* target = call.emit.load(
      {.base = site, .offset = offset, .type = BasicType::Reference, .memory = kAllMemory, .order = Order});
  if (!call.parser.mayGuessTarget() || !KnownObjects::isInstance(*site, *call.method.holder)) {
    return target;
  }
  Node* present = call.parser.objects().presentValue(*site, offset);
  call.parser.guardTarget(target, present);
  return present;
}

// Each guardWithTest counts its own results, whereas they all share their bytecode and so its profile. Optimized code
// does not count.
IntrinsicResult profileBoolean(const IntrinsicCall& call) {
  Node* result = call.arguments[0];
  const std::optional<int32_t> falses = KnownObjects::presentElement(*call.arguments[1], 0);
  const std::optional<int32_t> trues = KnownObjects::presentElement(*call.arguments[1], 1);
  if (!call.parser.isOptimizing() || !falses || !trues) {
    return std::nullopt;
  }
  if ((falses == 0) == (trues == 0)) {
    return result;
  }
  Node* usual = call.emit.int32(trues == 0 ? 0 : 1);
  return call.parser.tryGuardOfTest(result, usual) ? usual : result;
}

// The library gives a handle a form of its own unless the compiler can see through it anyway.
IntrinsicResult isCompileConstant(const IntrinsicCall& call) {
  return call.emit.int32(call.arguments[0]->opcode == Opcode::KnownObject ? 1 : 0);
}

constexpr auto kIntrinsics = std::to_array<Intrinsic>({
    {"java/lang/invoke/CallSite", "getTargetVolatile", "", getTarget<MemoryOrder::Volatile>},
    {"java/lang/invoke/MethodHandleImpl", "isCompileConstant", "", isCompileConstant},
    {"java/lang/invoke/MethodHandleImpl", "profileBoolean", "", profileBoolean},
    {"java/lang/invoke/MutableCallSite", "getTarget", "", getTarget<MemoryOrder::Acquire>},
});
static_assert(std::ranges::is_sorted(kIntrinsics, {}, &Intrinsic::holder));

}  // namespace

std::span<const Intrinsic> handleIntrinsics() {
  return kIntrinsics;
}

}  // namespace shunt::jit
