#include <algorithm>

#include "jit/build/intrinsics.h"
#include "jit/build/parser.h"
#include "jit/log/compilation_log.h"
#include "runtime/bytecode/translator.h"
#include "runtime/dispatch/subtype.h"
#include "runtime/support/statistics.h"

namespace shunt::jit {
namespace {

using sitelog::Route;

// A handle linker's descriptor need not be its target's: it may drop a result, for one.
bool fits(const Method& method, Values arguments, Kind result) {
  return kindOf(method.resultType) == result &&
         std::ranges::equal(method.argumentTypes, arguments, {}, kindOf, &Node::kind);
}

}  // namespace

void Parser::parseInvoke() {
  CallSite& site = instruction().site();
  List<Node*> operands(instruction().operandCount, memory());
  for (size_t i = 0; i < operands.size(); i++) {
    operands[i] = operand(i);
  }
  const Values arguments = operands;
  if (site.kind == InvokeKind::Computed) {
    setResult(callComputed(arguments.back(), arguments.first(arguments.size() - 1)));
    return;
  }
  const bool isLinked = isUsable();
  if (!isLinked) {
    linkAtRunTime();
  }
  if (site.kind == InvokeKind::Static || site.kind == InvokeKind::Dynamic) {
    Node* target = isLinked ? emit_.address(site.resolved) : emit_.load({.offset = lowAddressOf(&site.resolved)});
    setResult(callComputed(target, arguments));
    return;
  }
  checkNotNull(arguments[0]);
  if (isLinked) {
    setResult(callSelected(site, arguments));
    return;
  }
  countCall(arguments, Route::Cache);
  setResult(addCall(Opcode::CallCached, &site, arguments));
}

Node* Parser::callComputed(Node* target, Values arguments) {
  if (target->isConstant()) {
    // A dynamic call passes its appendix even to a method that has none.
    auto& method = target->target<Method>();
    return callExactly(method, arguments.first(std::min(arguments.size(), method.argumentTypes.size())));
  }
  std::vector<Node*> inputs(arguments.begin(), arguments.end());
  inputs.push_back(target);
  countCall(arguments, Route::Direct);
  return addCall(Opcode::CallComputed, nullptr, inputs);
}

Node* Parser::callSelected(CallSite& site, Values arguments) {
  Node* receiver = arguments[0];
  if (site.binding.get() == Binding::Direct) {
    if (site.requiredInterface != nullptr) {
      const Fork implements = emit_.branchOnType(receiver, *site.requiredInterface);
      emit_.enter(implements.no);
      countCall(arguments, Route::Direct);
      throwFromRuntime(RuntimeFunction::ThrowDispatchError, {receiver});
      emit_.enter(implements.yes);
    }
    return callExactly(*site.resolved, arguments);
  }
  if (!options.useGuardedInlining) {
    return callUnguarded(site, arguments);
  }
  // Behind a cast that is going to fail, the known class may lack the method.
  Class* known = receiver->exactClass;
  if (Method* target = known != nullptr && isSubtype(*known, *site.resolved->holder) ? site.lookUp(*known) : nullptr) {
    return callExactly(*target, arguments);
  }
  return isOptimizing() ? callOptimized(site, arguments) : callGuarded(site, arguments);
}

Node* Parser::callUnguarded(CallSite& site, Values arguments) {
  reportInlining(*site.resolved, "dispatched");
  const bool cacheIsOfUse = options.useInlineCaches && !(options.useGuardedInlining && site.overflowed.get());
  const bool isCached = cacheIsOfUse || !options.useDispatchTables;
  countCall(arguments, isCached ? Route::Cache : Route::Table);
  return addCall(isCached ? Opcode::CallCached : Opcode::CallByTable, &site, arguments);
}

Node* Parser::callExactly(Method& method, Values arguments) {
  Node* count = addCountOfCall(arguments);
  if (emit_.isReachable() && fits(method, arguments, kindOf(instruction().type))) {
    isCountedEarly_ = count != nullptr;
    const std::optional<Node*> result = buildIntrinsic(*this, method, arguments);
    isCountedEarly_ = false;
    if (result) {
      setRoute(count, Route::Inlined);
      reportInlining(method, "intrinsic");
      return *result;
    }
    const char* refusal = refusalToInline(method);
    reportInlining(method, refusal == nullptr ? "inlined" : refusal);
    if (refusal == nullptr) {
      setRoute(count, Route::Inlined);
      return inlineCall(method, arguments);
    }
  }
  setRoute(count, Route::Direct);
  return callOutOfLine(method, arguments);
}

Node* Parser::callOutOfLine(Method& method, Values arguments) {
  return addCall(Opcode::CallDirect, &method, arguments);
}

Node* Parser::addCall(Opcode opcode, const void* target, Values inputs) {
  Node& call = *emit_.graph().newNode(opcode, kindOf(instruction().type), inputs);
  call.immediate = lowAddressOf(target);
  call.reads = kAllMemory;
  call.writes = kAllMemory;
  return addThrowing(call);
}

Node* Parser::inlineCall(Method& method, Values arguments) {
  statistics.inlinedCalls.add();
  const auto callee = std::make_unique<Parser>(compilation_, registerCodeOf(method), this);
  std::ranges::copy(arguments, callee->slots_.begin());
  Graph& graph = emit_.graph();
  callee->scope_ = graph.log == nullptr ? 0 : graph.log->newestScope();
  callee->parseFromEntry();
  graph.position = position();
  emit_.enter(callee->unwinds_);
  goToHandler();
  return emit_.enter(callee->returns_);
}

void Parser::jumpWithResult(Join& join, Node* result) {
  emit_.jump(join, Values(&result, result == nullptr ? 0 : 1));
}

}  // namespace shunt::jit
