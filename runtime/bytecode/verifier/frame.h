#pragma once

#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "runtime/bytecode/verifier/type.h"
#include "runtime/bytecode/verifier/workspace.h"
#include "runtime/support/function_ref.h"

// A method may have 65,535 locals and nearly as many frames. So the locals come in chunks of about the square root of
// their number, and frames share each chunk until one of them writes to it. A shared chunk needs no comparing either.
namespace shunt::verifier {

struct SavedFrame {
  std::span<const Type*> chunks;
  std::span<Type> stack;
  bool isThisUninitialized = false;
  bool mayHaveUninitializedLocals = false;
};

// The types of the locals and of the operand stack before some instruction.
class Frame {
 public:
  Frame(const Method& method, Workspace& workspace);

  // The index is below the method's max_locals.
  Type local(uint32_t index) const { return chunks_[index >> chunkShift_][index & chunkMask()]; }
  void setLocal(uint32_t index, Type type);
  // These two add the second word of a long or double. `store` returns the index of the next local.
  uint32_t store(uint32_t index, Type type);
  void push(Type type) {
    pushWord(type);
    if (type.isTwoWords()) {
      pushWord(kSecondWord);
    }
  }

  std::span<const Type> stack() const { return stack_; }
  std::span<Type> topWords(size_t count) {
    if (count > stack_.size()) {
      refuse("Operand stack underflow");
    }
    return std::span(stack_).last(count);
  }
  void dropWords(size_t count) { stack_.resize(stack_.size() - topWords(count).size()); }
  Type popWord() {
    const Type top = topWords(1).front();
    stack_.pop_back();
    return top;
  }
  void pushWord(Type type) {
    if (stack_.size() == maxStack_) {
      refuse("Operand stack overflow: max_stack is {}", maxStack_);
    }
    stack_.push_back(type);
  }

  // Wherever it is, on the stack and in the locals.
  void replaceUninitialized(Type uninitialized, Type replacement);

  // Differs from all earlier versions once the locals may have changed.
  uint32_t version() const { return version_; }

  // These take a stack, because a handler sees the frame's locals with a stack of its own.
  SavedFrame save(std::span<const Type> stack);
  void restore(const SavedFrame& saved);

  // Visits each usable local of `saved` that has another type here.
  void forEachDifference(const SavedFrame& saved, FunctionRef<void(uint32_t index, Type savedType)> visit) const;
  // Gives each of those the type that `combine` returns. Returns whether that has changed any.
  bool combineInto(SavedFrame& saved, FunctionRef<Type(Type savedType, Type own)> combine) const;

  // In a constructor, until it has called another.
  bool isThisUninitialized = false;

 private:
  uint32_t chunkMask() const { return (1U << chunkShift_) - 1; }
  std::span<const Type> typesOf(const Type* chunk) const { return {chunk, blank_.size()}; }

  Workspace& workspace_;
  uint32_t maxStack_;
  uint32_t chunkShift_;
  std::span<const Type> blank_;  // the one chunk that saved frames have for nothing but Top
  std::span<const Type*> chunks_;
  std::span<Type*> unshared_;  // for each chunk, null or memory that no saved frame has
  std::pmr::vector<Type> stack_;
  uint32_t version_ = 0;
  bool mayHaveUninitializedLocals_ = false;
};

}  // namespace shunt::verifier
