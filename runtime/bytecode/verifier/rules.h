#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/bytecode/verifier/frame.h"
#include "runtime/bytecode/verifier/method_code.h"

namespace shunt::verifier {

// Fills in the frame with which a method starts. Returns the number of locals that the arguments take.
uint32_t enterMethod(TypeSystem& types, const Method& method, Frame& frame);

// What each instruction needs of the frame, and what it does to it (JVMS 4.10.1.9). Where control goes next is up to
// the caller, and so are jsr and ret.
class Rules {
 public:
  Rules(TypeSystem& types, const MethodCode& code, Frame& frame)
      : types_(types), code_(code), frame_(frame), current_(types.currentClass()) {}

  // Calls `reachHandler` at the moments when the instruction may throw, unless the handler has had these locals.
  template <typename ReachHandler>
  void apply(const Bytecode& bytecode, ReachHandler reachHandler) {
    reachHandlers(bytecode, reachHandler);
    applyToFrame(bytecode);
    // A constructor that fails leaves an object that is neither fresh nor initialised, so a handler must suit both.
    if (bytecode.form == Form::Invoke) {
      reachHandlers(bytecode, reachHandler);
    }
  }

 private:
  template <typename ReachHandler>
  void reachHandlers(const Bytecode& bytecode, ReachHandler reachHandler) {
    const CatchClauses& clauses = code_.clausesAt(bytecode.bci);
    if (&clauses == reachedClauses_ && frame_.version() == reachedVersion_) {
      return;
    }
    reachedClauses_ = &clauses;
    reachedVersion_ = frame_.version();
    for (const CatchClause& clause : clauses) {
      reachHandler(clause);
    }
  }

  void applyToFrame(const Bytecode& bytecode);

  // rules.cpp
  [[noreturn]] void refuseOperand(std::string_view expected, Type found) const;
  Type popValue();
  Type pop(Type expected);
  Type popAnyReference();
  void popOperand(BasicType type);
  void compute(BasicType left, BasicType right, BasicType result);
  Type typeOfConstant(uint16_t index);
  Type readLocal(const Bytecode& bytecode) const;
  void writeLocal(const Bytecode& bytecode);
  Type popArray(BasicType element);
  void loadElement(BasicType element);
  void storeElement(BasicType element);
  std::span<Type> wholeValues(size_t words);
  void duplicate(size_t words, size_t depth);
  void leaveMethod(BasicType type);
  void allocate(const Bytecode& bytecode);

  // member_rules.cpp
  Type holderAt(uint16_t member) { return types_.classAt(current_.constants[member].first); }
  void accessField(const Bytecode& bytecode);
  void popFieldOwner(const Bytecode& bytecode);
  void invoke(const Bytecode& bytecode);
  void popSpecialReceiver(uint16_t member);
  void construct(uint16_t member);
  bool isProtectedElsewhere(uint16_t member);
  void checkProtectedAccess(uint16_t member, Type receiver);

  TypeSystem& types_;
  const MethodCode& code_;
  Frame& frame_;
  const Class& current_;
  const CatchClauses* reachedClauses_ = nullptr;
  uint32_t reachedVersion_ = 0;
};

}  // namespace shunt::verifier
