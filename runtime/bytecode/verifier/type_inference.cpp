#include <algorithm>
#include <map>
#include <set>

#include "runtime/bytecode/subroutines.h"
#include "runtime/bytecode/verifier/rules.h"
#include "runtime/bytecode/verifier/schemes.h"

// A subroutine is verified once for each chain of calls that reaches it, just as the translator copies it. So the
// locals that it leaves alone keep their caller's types, with no rule of their own.
namespace shunt::verifier {
namespace {

struct Point {
  uint32_t bci = 0;
  Context context = kOutermost;

  auto operator<=>(const Point&) const = default;
};

Type returnAddressOf(Context call) {
  return {.tag = Type::Tag::ReturnAddress, .id = call};
}

class TypeInferrer {
 public:
  TypeInferrer(TypeSystem& types, const Method& method, Workspace& workspace)
      : types_(types),
        workspace_(workspace),
        code_(types, method, workspace),
        frame_(method, workspace),
        rules_(types, code_, frame_),
        subroutines_(method),
        isJoin_(workspace.makeArray<bool>(method.bytecode.size() + 1)),
        frames_(&workspace),
        pending_(&workspace),
        returns_(&workspace) {}

  void infer() {
    checkOperands(types_, code_, workspace_);
    findJoins();
    enterMethod(types_, code_.method(), frame_);
    flowTo({}, {});
    // Whole sweeps from the first instruction to the last: a loop is not gone through again for each branch back.
    for (Point point; !pending_.empty();) {
      const auto next = pending_.lower_bound(point);
      point = pending_.extract(next == pending_.end() ? pending_.begin() : next).value();
      walkFrom(point);
    }
    checkReturns();
  }

 private:
  void findJoins() {
    for (const Bytecode& bytecode : code_.instructions()) {
      forEachTarget(code_.method().bytecode, bytecode, [this](uint32_t target) { isJoin_[target] = true; });
    }
    for (const BytecodeHandler& handler : code_.method().handlers) {
      isJoin_[handler.handlerBci] = true;
    }
    // So that running off the end is noticed as an edge.
    isJoin_.back() = true;
  }

  void walkFrom(Point start) {
    const Context context = start.context;
    const auto goTo = [&](uint32_t bci) { flowTo({bci, context}, frame_.stack()); };
    const auto reachHandler = [&](const CatchClause& clause) {
      if (code_.method().maxStack == 0) {
        refuse("Operand stack overflow: max_stack is 0, and the handler at {} needs a word", clause.handlerBci);
      }
      flowTo({clause.handlerBci, context}, {&clause.caught, 1});
    };
    frame_.restore(frames_.at(start));
    for (const Bytecode* bytecode = code_.at(start.bci);; bytecode++) {
      workspace_.bci = bytecode->bci;
      workspace_.spend(sizeof(Bytecode));
      rules_.apply(*bytecode, reachHandler);
      if (bytecode->form == Form::Jsr) {
        return callSubroutine(*bytecode, context);
      }
      if (bytecode->form == Form::Ret) {
        return returnFromSubroutine(*bytecode, context);
      }
      if (bytecode->form == Form::Store) {
        noteReturnAddress(bytecode->operand);
      }
      forEachTarget(code_.method().bytecode, *bytecode, goTo);
      if (!bytecode->fallsThrough()) {
        return;
      }
      if (isJoin_[bytecode->next]) {
        return goTo(bytecode->next);
      }
    }
  }

  void callSubroutine(const Bytecode& jsr, Context caller) {
    const Context callee = subroutines_.enter(caller, jsr.next);
    frame_.push(returnAddressOf(callee));
    flowTo({jsr.operand, callee}, frame_.stack());
  }

  void noteReturnAddress(uint32_t local) {
    if (const Type stored = frame_.local(local); stored.tag == Type::Tag::ReturnAddress) {
      subroutines_.noteStored(stored.id, local);
    }
  }

  void returnFromSubroutine(const Bytecode& ret, Context context) {
    const Type address = frame_.local(ret.operand);
    if (address.tag != Type::Tag::ReturnAddress) {
      refuse("Bad local variable type: expected a return address in local {}, found {}", ret.operand,
             types_.describe(address));
    }
    returns_[{ret.bci, context}] = address.id;
    const Subroutines::Call& call = subroutines_.callOf(address.id);
    flowTo({call.returnBci, call.caller}, frame_.stack());
  }

  // The translator knows a return address only by its local, and must come to the same call.
  void checkReturns() {
    for (const auto& [point, call] : returns_) {
      workspace_.bci = point.bci;
      if (&subroutines_.callEndedBy(point.context, code_.at(point.bci)->operand) != &subroutines_.callOf(call)) {
        refuse("Illegal return from subroutine");
      }
    }
  }

  void flowTo(Point target, std::span<const Type> stack) {
    if (target.bci == code_.method().bytecode.size()) {
      refuse("Control flow falls through code end");
    }
    workspace_.spend(sizeof(SavedFrame) + stack.size());
    target.context = subroutines_.liveContext(target.context, target.bci, [&](Context call) {
      workspace_.spend(stack.size() + 1);
      return std::ranges::find(stack, returnAddressOf(call)) != stack.end();
    });
    const auto [position, isNew] = frames_.try_emplace(target);
    if (isNew) {
      position->second = frame_.save(stack);
    }
    if (isNew || mergeInto(position->second, stack, target.bci)) {
      pending_.insert(target);
    }
  }

  // Returns whether that has changed the frame.
  bool mergeInto(SavedFrame& known, std::span<const Type> stack, uint32_t bci) {
    if (stack.size() != known.stack.size()) {
      refuse("Inconsistent stack height at {}: {} words on one path, {} on another", bci, known.stack.size(),
             stack.size());
    }
    bool hasChanged = frame_.isThisUninitialized && !std::exchange(known.isThisUninitialized, true);
    for (size_t index = 0; index < stack.size(); index++) {
      const Type merged = types_.merge(known.stack[index], stack[index]);
      if (merged == kTop) {
        refuse("Mismatched stack types at {}: {} on one path, {} on another", bci, types_.describe(known.stack[index]),
               types_.describe(stack[index]));
      }
      hasChanged |= std::exchange(known.stack[index], merged) != merged;
    }
    hasChanged |= frame_.combineInto(known, [this](Type saved, Type own) { return types_.merge(saved, own); });
    return hasChanged;
  }

  TypeSystem& types_;
  Workspace& workspace_;
  MethodCode code_;
  Frame frame_;
  Rules rules_;
  Subroutines subroutines_;
  std::span<bool> isJoin_;  // by bci, and one for the end
  std::pmr::map<Point, SavedFrame> frames_;
  std::pmr::set<Point> pending_;
  std::pmr::map<Point, Context> returns_;  // the call that each ret ends
};

}  // namespace

void inferTypes(TypeSystem& types, const Method& method, Workspace& workspace) {
  TypeInferrer(types, method, workspace).infer();
}

}  // namespace shunt::verifier
