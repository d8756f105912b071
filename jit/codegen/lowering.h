#pragma once

#include "jit/codegen/operands.h"
#include "jit/ir/graph.h"

namespace shunt::jit {

// Folds a node with a single use into that use, where one instruction can do both. Sets `isNonNull` in a GuardType
// whose object has just been tested for null.
void fuseOperations(Graph& graph);

// Whether an arithmetic node, a Branch or a Guard has taken in a load. Its first inputs are then that load's, and the
// third is its other operand: the left one in arithmetic, the right one in a test.
bool hasMemoryOperand(const Node& node);

// Fits the graph to the machine. Afterwards an input is a constant only where the code generator can use it as one;
// elsewhere a Copy brings it into a register. A method that calls no other loses its stack check.
// Virtual nodes leave their blocks, and a guard gets the values of its snapshot as inputs, in front of that snapshot.
void lower(Graph& graph);

// Of a lowered node's first inputs. The others are only observed: they must be alive, but may be anywhere.
size_t registerInputCount(const Node& node);

// Where a call wants this input, or no register if that is on the stack.
Register argumentRegister(const Node& call, size_t input);

}  // namespace shunt::jit
