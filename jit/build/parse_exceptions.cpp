#include <algorithm>

#include "jit/build/parser.h"
#include "jit/ir/folding.h"
#include "runtime/linker/resolution.h"
#include "runtime/model/known.h"

// Checks, throws, and the ways from them to a handler.
namespace shunt::jit {
namespace {

DeoptReason reasonFor(RuntimeFunction thrower) {
  switch (thrower) {
    case RuntimeFunction::ThrowNullPointer:
      return DeoptReason::NullCheck;
    case RuntimeFunction::ThrowDivisionByZero:
      return DeoptReason::DivisionByZero;
    default:
      return DeoptReason::RangeCheck;
  }
}

}  // namespace

Node* Parser::addThrowing(Node& node) {
  if (emit_.isReachable() && decide(node) != true) {
    node.state = frameState();
    Join* handler = prepareHandler();
    emit_.addThrowing(node, handler, outgoing_);
  }
  return node.kind == Kind::Void ? nullptr : &node;
}

void Parser::check(Relation relation, Node* a, Node* b, RuntimeFunction thrower) {
  if (const DeoptReason reason = reasonFor(thrower); options.useGuards && mayGuess(reason)) {
    guard(relation, a, b, reason);
    return;
  }
  Node& node = emit_.make(Opcode::Check, Kind::Void, {a, b});
  node.relation = relation;
  node.function = thrower;
  addThrowing(node);
}

void Parser::checkNotNull(Node* object) {
  if (!object->isNonNull) {
    check(Relation::NotEqual, object, emit_.zero(Kind::Reference), RuntimeFunction::ThrowNullPointer);
  }
}

Node* Parser::callRuntime(RuntimeFunction function, Kind kind, Emitter::Inputs arguments) {
  Node& node = emit_.make(Opcode::RuntimeCall, kind, arguments);
  node.function = function;
  node.writes = kAllMemory;
  return addThrowing(node);
}

void Parser::throwFromRuntime(RuntimeFunction thrower, Emitter::Inputs arguments) {
  emit_.markCold();
  callRuntime(thrower, Kind::Void, arguments);
  emit_.finish(emit_.make(Opcode::Unreachable, Kind::Void));
}

void Parser::parseThrow() {
  checkNotNull(operand(0));
  emit_.add(Opcode::Raise, Kind::Void, {operand(0)});
  goToHandler();
}

void Parser::parseCatcher(const Region& catcher) {
  emit_.markCold();
  Node* exception = emit_.add(Opcode::Catch, Kind::Reference);
  exception->isNonNull = true;
  if (catcher.isHeader) {
    poll(RuntimeFunction::PollWithoutThrowing);
  }
  const auto catchTypeOf = [&](const Handler* handler) {
    return handler->catchTypeIndex == 0 ? &known::object.get()
                                        : resolvedClassOrNull(*code_.method->holder, handler->catchTypeIndex);
  };
  std::vector<Class*> catchTypes;
  std::ranges::transform(catcher.handlers, std::back_inserter(catchTypes), catchTypeOf);

  // Resolving a catch type may run Java and replace the exception, so then the runtime picks the handler.
  Node* picked = nullptr;
  if (std::ranges::count(catchTypes, nullptr) != 0) {
    Node& match = emit_.make(Opcode::RuntimeCall, Kind::Long, {exception});
    match.function = RuntimeFunction::MatchHandler;
    match.state = frameState();
    match.writes = kAllMemory;
    exception = emit_.add(Opcode::Copy, Kind::Reference, {emit_.add(match)});
    picked = emit_.binary(Opcode::ShiftRight, &match, emit_.int32(bitsOf(Kind::Int)));
  }
  for (size_t i = 0; i < catcher.handlers.size(); i++) {
    const Handler& handler = *catcher.handlers[i];
    const Fork match = picked == nullptr
                           ? emit_.branchOnType(exception, *catchTypes[i])
                           : emit_.branch(Relation::Equal, picked, emit_.int64(&handler - code_.handlers.data()));
    emit_.enter(match.yes);
    slots_[code_.exceptionSlot] = exception;
    jumpTo(handler.target);
    emit_.enter(match.no);
  }
  emit_.add(Opcode::Raise, Kind::Void, {exception});
  leaveWithException();
}

bool Parser::hasHandler() const {
  return flow_.catcherOf(index_) || (caller_ != nullptr && caller_->hasHandler());
}

// Where an exception of the current instruction goes, if it stays in this compilation.
Join* Parser::prepareHandler() {
  if (const std::optional<uint32_t> catcher = flow_.catcherOf(index_)) {
    return &prepareEntry(*catcher);
  }
  outgoing_.clear();
  return hasHandler() ? &unwinds_ : nullptr;
}

void Parser::goToHandler() {
  emit_.markCold();
  if (emit_.isReachable() && flow_.catcherOf(index_)) {
    Join& handler = *prepareHandler();
    emit_.jump(handler, outgoing_);
  } else {
    leaveWithException();
  }
}

void Parser::leaveWithException() {
  if (caller_ != nullptr && caller_->hasHandler()) {
    emit_.jump(unwinds_);
  } else {
    emit_.finish(emit_.make(Opcode::Unwind, Kind::Void));
  }
}

}  // namespace shunt::jit
