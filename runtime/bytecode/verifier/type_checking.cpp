#include "runtime/bytecode/verifier/rules.h"
#include "runtime/bytecode/verifier/schemes.h"
#include "runtime/bytecode/verifier/stack_map.h"

namespace shunt::verifier {
namespace {

class TypeChecker {
 public:
  TypeChecker(TypeSystem& types, const Method& method, Workspace& workspace)
      : types_(types), workspace_(workspace), code_(types, method, workspace), frame_(method, workspace) {}

  void check() {
    checkLocalVariableTable();
    const uint32_t argumentWords = enterMethod(types_, code_.method(), frame_);
    const SavedFrame entry = frame_.save({});
    map_ = readStackMap(types_, code_, frame_, argumentWords, workspace_);
    frame_.restore(entry);
    checkOperands(types_, code_, workspace_);
    checkInstructions();
  }

 private:
  void checkLocalVariableTable() const {
    for (const LocalVariable& variable : code_.method().localVariables) {
      if (!code_.isBoundary(variable.startBci) || !code_.isBoundary(variable.startBci + variable.length)) {
        refuseMisfit(types_.currentClass(), "Illegal local variable table: a range splits an instruction");
      }
    }
  }

  void checkInstructions() {
    Rules rules(types_, code_, frame_);
    bool isReached = true;
    for (const Bytecode& bytecode : code_.instructions()) {
      workspace_.bci = bytecode.bci;
      if (const SavedFrame* declared = map_[bytecode.bci]) {
        if (isReached) {
          conformTo(bytecode.bci, frame_.stack());
        }
        frame_.restore(*declared);
      } else if (!isReached) {
        refuse("Expecting a stack map frame after an instruction that does not fall through");
      }
      if (bytecode.form == Form::Jsr || bytecode.form == Form::Ret) {
        refuse("Bad instruction: a class file with stack maps may not have subroutines");
      }
      rules.apply(bytecode, [this](const CatchClause& clause) { conformTo(clause.handlerBci, {&clause.caught, 1}); });
      forEachTarget(code_.method().bytecode, bytecode, [this](uint32_t target) { conformTo(target, frame_.stack()); });
      isReached = bytecode.fallsThrough();
    }
    if (isReached) {
      refuse("Control flow falls through code end");
    }
  }

  void conformTo(uint32_t target, std::span<const Type> stack) {
    const SavedFrame* declared = map_[target];
    if (declared == nullptr) {
      refuse("Expecting a stackmap frame at branch target {}", target);
    }
    const auto require = [&](std::string_view place, size_t index, Type found, Type expected) {
      if (!types_.isAssignable(found, expected)) {
        refuse("Inconsistent stackmap frames at branch target {}: expected {} in {} {}, found {}", target,
               types_.describe(expected), place, index, types_.describe(found));
      }
    };
    if (stack.size() != declared->stack.size()) {
      refuse("Inconsistent stackmap frames at branch target {}: expected a stack of {} words, found {}", target,
             declared->stack.size(), stack.size());
    }
    frame_.forEachDifference(
        *declared, [&](uint32_t index, Type expected) { require("local", index, frame_.local(index), expected); });
    workspace_.spend(stack.size());
    for (size_t index = 0; index < stack.size(); index++) {
      require("stack word", index, stack[index], declared->stack[index]);
    }
    if (frame_.isThisUninitialized && !declared->isThisUninitialized) {
      refuse("Inconsistent stackmap frames at branch target {}: this is still uninitialized", target);
    }
  }

  TypeSystem& types_;
  Workspace& workspace_;
  MethodCode code_;
  Frame frame_;
  StackMap map_;
};

}  // namespace

void checkTypes(TypeSystem& types, const Method& method, Workspace& workspace) {
  TypeChecker(types, method, workspace).check();
  method.isTypeChecked.set(true);
}

}  // namespace shunt::verifier
