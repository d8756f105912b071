#pragma once

#include "jit/build/emitter.h"

namespace shunt::jit {

// A comparison that is yet to become a branch, a guard or a select.
struct Test {
  Relation relation;
  Node* a;
  Node* b;
};

// Whether the class word is one of these classes'. It takes one comparison however many they are, so that a branch on
// it is predictable whichever of them comes.
Test isOneOf(Emitter& emit, Node* classWord, std::span<Class* const> classes);

Node* idOfClass(Emitter& emit, Node* classWord);
// Once a class is unloaded, its id goes to another.
void relyOnIds(Emitter& emit, std::span<Class* const> classes);

// `x` if the test holds, else `y`, of any kind.
Node* select(Emitter& emit, const Test& test, Node* x, Node* y);

}  // namespace shunt::jit
