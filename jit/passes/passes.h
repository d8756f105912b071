#pragma once

#include "jit/ir/graph.h"

// Each pass has a file of its name. It takes a graph with sorted blocks and no replacements, and leaves it so.
namespace shunt::jit {

// Removes the phis that merge a single value, and joins blocks that follow each other in a straight line. It alone
// also takes a graph that has replacements.
void simplifyFlow(Graph& graph);

// Where a block only branches on a phi, sends the predecessors that give it a constant straight to the outcome.
void threadJumps(Graph& graph);

// Removes what a dominating node has already computed, checked, branched on, loaded or stored.
void eliminateRedundancy(Graph& graph);

void removeDeadCode(Graph& graph);

// Applies algebraic identities, and gathers constants.
void simplifyArithmetic(Graph& graph);

// Removes the tests, masks and conversions that the ranges of integers make needless.
void applyRanges(Graph& graph);

// Turns small branches that go either way into Selects.
void convertBranches(Graph& graph);

// Gives the frequent way around a loop a header of its own.
void nestLoops(Graph& graph);

// Repeats a loop's first test in front of it, so that what is hoisted runs only if the body does.
void testBeforeLoops(Graph& graph);

// Moves the computations, loads and guards that no iteration changes in front of their loops.
void hoistInvariants(Graph& graph);

// Replaces a counted loop's guards on its indices by guards on their first and last values.
void hoistRangeChecks(Graph& graph);

// Removes the polls of short loops.
void removePolls(Graph& graph);

// Gives simple loops over arrays a VectorLoop that does most of their iterations.
void vectorizeLoops(Graph& graph);

// Makes small counted loops run several iterations for each test and poll.
void unrollLoops(Graph& graph);

// Replaces a small loop that runs a constant number of times by its iterations, whose indices are then constants. It
// shares the file and the switch of unrollLoops.
void flattenLoops(Graph& graph);

// No loop pass can follow it.
void removeAnchors(Graph& graph);

// Marks the ways that the profile has seldom seen taken as cold.
void markRareBlocks(Graph& graph);

// Keeps the fields of new objects in values, and allocates an object only on the paths where it escapes.
void replaceScalars(Graph& graph);

// Turns each Box into a look in its cache and an allocation. There is no code for a Box, so this is no option.
void lowerBoxes(Graph& graph);

// Removes the locks on objects that the thread holds already, and joins an unlock with the lock that follows it.
void elideLocks(Graph& graph);

// Removes stores of zero into new objects, and the barriers of the others. No safepoint may be added or moved after it.
void simplifyInitialization(Graph& graph);

// For -XX:+StressDeopt: puts in front of each guard one that fails at every Nth chance. Only orderBlocks can follow it.
void stressDeopt(Graph& graph);

// Finds loops, cold blocks and frequencies. Lists each loop's blocks together, and the cold blocks last.
void orderBlocks(Graph& graph);

}  // namespace shunt::jit
