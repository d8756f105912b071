// What the baseline makes of the methods in jit/Snippets.java, with a pass and without it.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "jit/build/graph_builder.h"
#include "jit/codegen/layout.h"
#include "jit/pipeline.h"
#include "tests/harness/embedded_vm.h"

namespace shunt::jit {
namespace {

using testing::HasSubstr;

class BaselineGraph : public testing::Test {
 protected:
  BaselineGraph() { vm_.call(vm_.method("jit/Snippets", "warmUp")); }

  // With this option turned off, if one is given.
  Graph& build(std::string_view name, bool* option = nullptr) {
    bool unused = false;
    bool& toggled = option == nullptr ? unused : *option;
    const bool before = std::exchange(toggled, false);
    Graph& graph = graph_.emplace();
    buildGraph(graph, {.method = &vm_.method("jit/Snippets", name), .loop = std::nullopt});
    optimize(graph);
    toggled = before;
    EXPECT_EQ(findFault(graph), "");
    return graph;
  }

  static std::vector<Node*> find(const Graph& graph, Opcode opcode) {
    std::vector<Node*> found;
    for (const Block* block : graph.blocks) {
      std::ranges::copy_if(block->nodes, std::back_inserter(found), [&](Node* node) { return node->opcode == opcode; });
    }
    return found;
  }

  static size_t count(const Graph& graph, Opcode opcode) { return find(graph, opcode).size(); }

 private:
  harness::InVm vm_;
  std::optional<Graph> graph_;
};

TEST_F(BaselineGraph, ChecksAndLoadsOnce) {
  const Graph& with = build("loadTwice");
  EXPECT_EQ(count(with, Opcode::Check), 1U);
  EXPECT_EQ(count(with, Opcode::Load), 1U);
  const Graph& without = build("loadTwice", &options.eliminateRedundancy);
  EXPECT_EQ(count(without, Opcode::Check), 2U);
  EXPECT_EQ(count(without, Opcode::Load), 2U);
}

TEST_F(BaselineGraph, ReloadsOnlyWhatAStoreMayHaveChanged) {
  EXPECT_EQ(count(build("loadAroundStores"), Opcode::Load), 3U);
}

TEST_F(BaselineGraph, KeepsEveryVolatileLoad) {
  EXPECT_EQ(count(build("loadVolatileTwice"), Opcode::Load), 2U);
}

TEST_F(BaselineGraph, DropsACastThatATestHasProved) {
  EXPECT_EQ(count(build("castAfterTest"), Opcode::CheckCast), 0U);
  EXPECT_EQ(count(build("castAfterTest", &options.eliminateRedundancy), Opcode::CheckCast), 1U);
}

TEST_F(BaselineGraph, BranchesOnceOnAnInlinedCondition) {
  EXPECT_EQ(count(build("branchOnCallee"), Opcode::Branch), 1U);
  EXPECT_EQ(count(build("branchOnCallee", &options.threadJumps), Opcode::Branch), 2U);
  EXPECT_EQ(count(build("branchOnCallee", &options.inlineMethods), Opcode::CallDirect), 1U);
}

TEST_F(BaselineGraph, RemovesAnUnusedValue) {
  EXPECT_EQ(count(build("unusedProduct"), Opcode::Multiply), 0U);
  EXPECT_EQ(count(build("unusedProduct", &options.removeDeadCode), Opcode::Multiply), 1U);
}

TEST_F(BaselineGraph, DividesByMultiplying) {
  const Graph& graph = build("seventh");
  EXPECT_EQ(count(graph, Opcode::Divide), 0U);
  EXPECT_EQ(count(graph, Opcode::Multiply), 1U);
}

TEST_F(BaselineGraph, FoldsAStaticFinal) {
  EXPECT_THAT(toString(build("pastLimit")), HasSubstr("Return 42"));
  EXPECT_EQ(count(build("pastLimit", &options.foldConstantFields), Opcode::Load), 1U);
}

TEST_F(BaselineGraph, InlinesBothReceiversAndKeepsTheCallCold) {
  const Graph& with = build("sizeOf");
  EXPECT_EQ(count(with, Opcode::Branch), 2U);
  EXPECT_TRUE(find(with, Opcode::CallCached).at(0)->block->isCold);
  const Graph& without = build("sizeOf", &options.useGuardedInlining);
  EXPECT_EQ(count(without, Opcode::Branch), 0U);
  EXPECT_FALSE(find(without, Opcode::CallCached).at(0)->block->isCold);
}

TEST_F(BaselineGraph, PutsALoopsTestAfterItsBodyAndAThrowLast) {
  const Graph& graph = build("sumOrThrow");
  const std::vector<const Block*> order = layOutBlocks(graph);
  const auto header = std::ranges::find_if(order, &Block::isLoopHeader);
  ASSERT_NE(header, order.end());
  EXPECT_EQ(header[-1], (*header)->loopEnd);
  EXPECT_EQ(order.back()->last().opcode, Opcode::Unwind);
}

TEST_F(BaselineGraph, TheVerifierFindsAUseBeforeItsDefinition) {
  Graph& graph = build("loadTwice");
  List<Node*>& nodes = graph.entry->nodes;
  std::iter_swap(std::ranges::find(nodes, Opcode::Load, &Node::opcode),
                 std::ranges::find(nodes, Opcode::Add, &Node::opcode));
  EXPECT_THAT(findFault(graph), HasSubstr("not available"));
}

}  // namespace
}  // namespace shunt::jit
