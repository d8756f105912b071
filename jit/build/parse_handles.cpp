#include "jit/build/parser.h"
#include "runtime/dispatch/selection.h"
#include "runtime/linker/handle_linkers.h"
#include "runtime/model/loader.h"

// The method that a method handle's linker calls: a constant if the handle is one, and else what findLinkedTarget does.
// Also the guesses that make a handle a constant.
namespace shunt::jit {
namespace {

// Each step gives a value that is not null, or leaves for `fails`.
class TargetFinder {
 public:
  TargetFinder(Emitter& emit, Join& fails) : emit_(emit), fails_(fails) {}

  Node* present(Node* value) const {
    emit_.leaveIf(Relation::Equal, value, emit_.zero(value->kind), fails_, {});
    return value;
  }

  Node* ofMember(Node* member) const {
    return load(present(load(present(member), memberNameMethod)), injected::vmTarget, BasicType::Int);
  }

  Node* ofHandle(Node* handle) const { return ofMember(load(load(present(handle), handleForm), formEntry)); }

  Node* inVtable(Node* receiver, const Method& resolved) const {
    const int64_t offset = sizeof(Class) + (resolved.tableIndex * sizeof(Method*));
    return present(emit_.load({.base = emit_.classOf(receiver), .offset = offset}));
  }

  Node* byRuntime(HandleLinker linker, Node* receiver, Node* member) const {
    Node* kind = emit_.int32(static_cast<int32_t>(linker));
    return present(emit_.callLeaf(findLinkedTarget, Kind::Int, {kind, receiver, member}));
  }

 private:
  Node* load(Node* object, const KnownField& field, BasicType type = BasicType::Reference) const {
    return emit_.load({.base = object, .offset = field.offset(), .type = type, .memory = fieldMemory(field.offset())});
  }

  Emitter& emit_;
  Join& fails_;
};

// A linker can be compiled before the program has made any handle.
bool areHandlesLoaded() {
  const auto isLoaded = [](const KnownField& field) { return Loader::boot().findClass(field.className) != nullptr; };
  return isLoaded(formEntry) && isLoaded(memberNameMethod) && isLoaded(injected::vmTarget);
}

Node* findAtRunTime(const TargetFinder& finder, HandleLinker linker, Node* receiver, Node* member,
                    const Method* resolved) {
  if (!areHandlesLoaded()) {
    return finder.byRuntime(linker, receiver, member);
  }
  switch (linker) {
    case HandleLinker::InvokeBasic:
      return finder.ofHandle(receiver);
    case HandleLinker::LinkToSpecial:
      finder.present(receiver);
      [[fallthrough]];
    case HandleLinker::LinkToStatic:
      return finder.ofMember(member);
    default:
      const bool isInVtable = resolved != nullptr && bindingOf(*resolved) == Binding::Vtable;
      return isInVtable && options.useDispatchTables ? finder.inVtable(receiver, *resolved)
                                                     : finder.byRuntime(linker, receiver, member);
  }
}

}  // namespace

Method* Parser::guessSelection(Node* receiver, Method& resolved) {
  if (receiver->exactClass == nullptr && tryBindByHierarchy(receiver, resolved)) {
    return &resolved;
  }
  Class* klass = guessOnlyClass(receiver)->exactClass;
  return klass == nullptr ? nullptr : selectFromTables(*klass, resolved);
}

void Parser::parseLinkedTarget() {
  const HandleLinker linker = code_.method->handleLinker;
  Node* receiver = operand(0);
  Node* member = operand(1);
  Method* resolved = KnownObjects::linkedTarget(*code_.method, *receiver, *member);
  if (resolved != nullptr && linker != HandleLinker::LinkToStatic) {
    checkNotNull(receiver);
  }
  Method* known = resolved;
  if (resolved != nullptr && (linker == HandleLinker::LinkToVirtual || linker == HandleLinker::LinkToInterface)) {
    known = options.useGuardedInlining ? guessSelection(receiver, *resolved) : nullptr;
  }
  if (known != nullptr) {
    setResult(emit_.address(known));
    return;
  }
  Join fails;
  Node* target = findAtRunTime(TargetFinder(emit_, fails), linker, receiver, member, resolved);
  Block* found = emit_.leave();
  emit_.enter(fails);
  throwFromRuntime(RuntimeFunction::ThrowLinkedTargetError, {receiver, member});
  emit_.enter(found);
  setResult(target);
}

// The code inside a handle is shared by all programs' call sites, so it cannot take the blame for one of them.
const Parser& Parser::userOfHandle() const {
  const Method& method = *code_.method;
  const bool isShared = method.holder->loader->isBoot() && method.holder->name->view().starts_with("java/lang/invoke/");
  return isShared && caller_ != nullptr ? caller_->userOfHandle() : *this;
}

bool Parser::mayGuessTarget() const {
  return options.useGuardedInlining && options.foldConstantFields && userOfHandle().mayGuess(DeoptReason::Retargeted);
}

// The blame goes where mayGuessTarget looks for it. That frame is found by its depth, since a handle that calls itself
// has others with the same code.
void Parser::guardTarget(Node* actual, Node* expected) {
  Node& node = emit_.make(Opcode::Guard, Kind::Void, {actual, expected});
  addGuard(node, DeoptReason::Retargeted);
  node.state = frameState();
  for (auto depth = userOfHandle().depth_; depth < depth_; depth++) {
    node.state = node.state->caller;
  }
}

// If this fails, the interpreter counts the other result, and so the guess is not made again.
bool Parser::tryGuardOfTest(Node* actual, Node* expected) {
  if (!compilation_.task.maySpeculate() || !options.pruneUnreachedCode) {
    return false;
  }
  guard(Relation::Equal, actual, expected, DeoptReason::UnreachedCode);
  return true;
}

}  // namespace shunt::jit
