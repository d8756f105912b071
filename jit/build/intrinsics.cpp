#include "jit/build/intrinsics.h"

#include <algorithm>

#include "jit/directives.h"

namespace shunt::jit {
namespace {

bool mayHaveIntrinsic(const Method& method) {
  return options.useIntrinsics && method.holder->loader->isBoot();
}

const Intrinsic* findIntrinsic(const Method& method) {
  const std::string_view holder = method.holder->name->view();
  for (const std::span<const Intrinsic> table :
       {arrayIntrinsics(), base64Intrinsics(), bigIntegerIntrinsics(), copyIntrinsics(), handleIntrinsics(),
        hashingIntrinsics(), numberIntrinsics(), objectIntrinsics(), stringIntrinsics()}) {
    for (const Intrinsic& intrinsic : std::ranges::equal_range(table, holder, {}, &Intrinsic::holder)) {
      if (intrinsic.name == method.name->view() &&
          (intrinsic.descriptor.empty() || intrinsic.descriptor == method.descriptor->view())) {
        return &intrinsic;
      }
    }
  }
  return nullptr;
}

}  // namespace

void IntrinsicCall::require(Relation relation, Node* a, Node* b, Join& slow) const {
  if (!parser.tryGuard(relation, a, b, DeoptReason::RangeCheck)) {
    emit.leaveIf(negated(relation), a, b, slow, {});
  }
}

void IntrinsicCall::requireObject(Node* object, Join& slow) const {
  require(Relation::NotEqual, object, emit.zero(Kind::Reference), slow);
}

void IntrinsicCall::requireRange(Node* start, Node* count, Node* length, Join& slow) const {
  if (!start->isConstant(0)) {
    require(Relation::BelowOrEqual, start, length, slow);
  }
  require(Relation::BelowOrEqual, count, emit.binary(Opcode::Subtract, length, start), slow);
}

Node* IntrinsicCall::finish(Node* result, const Join& slow) const {
  if (slow.block == nullptr) {
    return result;
  }
  Join done;
  parser.jumpWithResult(done, result);
  emit.enter(slow);
  emit.markCold();
  parser.jumpWithResult(done, parser.callOutOfLine(method, arguments));
  return emit.enter(done);
}

IntrinsicResult buildIntrinsic(Parser& parser, Method& method, Values arguments) {
  if (isBlackhole(method)) {
    for (Node* argument : arguments) {
      parser.emitter().add(Opcode::KeepAlive, Kind::Void, {argument});
    }
    return nullptr;
  }
  if (!mayHaveIntrinsic(method)) {
    return std::nullopt;
  }
  const IntrinsicCall call{.parser = parser, .emit = parser.emitter(), .method = method, .arguments = arguments};
  if (const Intrinsic* intrinsic = findIntrinsic(method)) {
    return intrinsic->build(call);
  }
  return isUnsafeAccess(method) ? buildUnsafeAccess(call) : std::nullopt;
}

bool hasIntrinsic(const Method& method) {
  return mayHaveIntrinsic(method) && (findIntrinsic(method) != nullptr || isUnsafeAccess(method));
}

}  // namespace shunt::jit
