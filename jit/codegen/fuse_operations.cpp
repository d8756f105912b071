#include <algorithm>

#include "jit/codegen/assembler.h"
#include "jit/codegen/lowering.h"

namespace shunt::jit {
namespace {

// Moving a load further than this would hold its address in registers for too long.
constexpr size_t kMaxDistance = 6;
constexpr size_t kLeastSharingTests = 3;

bool isConditional(const Node& node) {
  return node.opcode == Opcode::Branch || node.opcode == Opcode::Guard;
}

bool isEquality(Relation relation) {
  return relation == Relation::Equal || relation == Relation::NotEqual;
}

class Fuser {
 public:
  explicit Fuser(const Graph& graph) : uses_(graph.nodeCount()) {
    for (const Block* block : graph.blocks) {
      for (const List<Node*>* nodes : {&block->phis, &block->nodes}) {
        for (const Node* node : *nodes) {
          for (const Node* input : node->inputs) {
            uses_[input->id]++;
          }
        }
      }
    }
  }

  void visit(Block& block) {
    earlier_.clear();
    for (Node* node : block.nodes) {
      if (isConditional(*node)) {
        fuseIntoTest(*node);
      } else if (node->opcode == Opcode::Store) {
        fuseIntoStore(*node);
      } else if (Assembler::takesAddress(node->opcode, node->kind)) {
        fuseIntoArithmetic(*node);
      }
      earlier_.push_back(node);
    }
    block.nodes.assign(earlier_.begin(), earlier_.end());
  }

 private:
  // Whether the node has one use, the one being visited, and would give the same there.
  bool canSink(const Node& node) const {
    const std::span recent = std::span(earlier_).last(std::min(earlier_.size(), kMaxDistance));
    const auto found = std::ranges::find(recent, &node);
    // No collection updates the interpreter's slots, from which the code for a loop takes its references. And one may
    // free the memory of a raw load, once its owner is no longer kept alive.
    const uint8_t barriers = node.kind == Kind::Reference || node.isRaw ? kCall | kSafepoint : kCall;
    const auto interferes = [&](const Node* other) {
      // A release fence writes nothing, but keeps earlier loads before later stores.
      return (other->writes & node.reads) != 0 || other->has(barriers) || other->opcode == Opcode::Fence;
    };
    return found != recent.end() && uses_[node.id] == 1 && node.isRemovable() &&
           std::none_of(found, recent.end(), interferes);
  }

  bool isSinkableLoad(const Node& node) const { return node.opcode == Opcode::Load && canSink(node); }

  void remove(const Node& node) { earlier_.erase(std::find(earlier_.rbegin(), earlier_.rend(), &node).base() - 1); }

  void takeAddress(Node& user, const Node& load, Node* other) {
    user.inputs[0] = load.inputs[0];
    user.inputs[1] = load.inputs[1];
    user.inputs.insert(user.inputs.begin() + 2, other);
    user.type = load.type;
    user.shift = load.shift;
    user.immediate = load.immediate;
    user.reads = load.reads;
    remove(load);
  }

  void fuseIntoTest(Node& test) {
    const Node& a = *test.inputs[0];
    if (isFloating(a.kind)) {
      return;
    }
    if (a.opcode == Opcode::And && test.inputs[1]->isConstant(0) && isEquality(test.relation) && !hasMemoryOperand(a) &&
        !a.inputs[0]->isConstant() && canSink(a)) {
      test.relation = test.relation == Relation::Equal ? Relation::NoCommonBit : Relation::CommonBit;
      std::ranges::copy(a.inputs, test.inputs.begin());
      remove(a);
      return;
    }
    for (const size_t side : {0, 1}) {
      const Node& load = *test.inputs[side];
      Node* other = test.inputs[1 - side];
      // A narrow comparison cannot tell how the load would have extended its value.
      const bool isComparable = load.type == typeOf(load.kind) || (other->isConstant(0) && isEquality(test.relation));
      // A raw access that faults is skipped, and a test must not be.
      if (Assembler::takesAddress(Opcode::Branch, load.kind) && isComparable && !load.isRaw && isSinkableLoad(load)) {
        test.relation = side == 0 ? test.relation : mirrored(test.relation);
        takeAddress(test, load, other);
        return;
      }
    }
  }

  void fuseIntoArithmetic(Node& node) {
    for (const size_t side : {1, 0}) {
      const Node& load = *node.inputs[side];
      Node* other = node.inputs[1 - side];
      if ((side == 1 || node.has(kCommutative)) && !other->isConstant() && load.type == typeOf(load.kind) &&
          isSinkableLoad(load)) {
        takeAddress(node, load, other);
        node.isRaw = load.isRaw;
        node.state = load.state;
        return;
      }
    }
  }

  // An Add of a constant has been left as it was, and any other has taken its load already.
  void fuseIntoStore(Node& store) {
    const Node& sum = *store.inputs[2];
    if (sum.opcode != Opcode::Add || !isInteger(sum.kind) || store.order != MemoryOrder::Plain ||
        !Assembler::takesAddress(Opcode::Add, sum.kind) || store.type != typeOf(sum.kind) || !canSink(sum)) {
      return;
    }
    const Node& load = hasMemoryOperand(sum) ? sum : *sum.inputs[0];
    if ((&load != &sum && !isSinkableLoad(load)) || load.inputs[0] != store.inputs[0] ||
        load.inputs[1] != store.inputs[1] || load.shift != store.shift || load.immediate != store.immediate ||
        load.type != store.type) {
      return;
    }
    store.opcode = Opcode::AddToMemory;
    store.inputs[2] = sum.inputs.back();
    remove(sum);
    if (&load != &sum) {
      remove(load);
    }
  }

  std::vector<uint32_t> uses_;
  std::vector<Node*> earlier_;
};

bool comparesMemoryWithConstant(const Node* node) {
  return isConditional(*node) && hasMemoryOperand(*node) && node->inputs[2]->isConstant();
}

// A CPU runs a comparison of memory and its branch as one operation only if the other operand is a register. So a
// constant that a block compares again and again, as an unrolled loop does a class, gets one.
void shareComparedConstant(Graph& graph, Block& block) {
  const auto first = std::ranges::find_if(block.nodes, comparesMemoryWithConstant);
  if (block.loop == nullptr || first == block.nodes.end()) {
    return;
  }
  Node* constant = (*first)->inputs[2];
  std::vector<Node*> tests;
  std::ranges::copy_if(block.nodes, std::back_inserter(tests), [&](const Node* node) {
    return comparesMemoryWithConstant(node) && node->inputs[2] == constant;
  });
  if (tests.size() < kLeastSharingTests ||
      std::ranges::any_of(block.nodes, [](const Node* node) { return node->has(kCall); })) {
    return;
  }
  Node* copy = graph.newNode(Opcode::Copy, constant->kind, std::array{constant});
  copy->block = &block;
  block.nodes.insert(first, copy);
  for (Node* test : tests) {
    test->inputs[2] = copy;
  }
}

// A cast lets null pass, and the use behind it then tests for null again. If both go back to the same snapshot, the
// test may as well come first, and spare the cast its own.
void shareNullTests(Block& block) {
  for (auto position = block.nodes.begin(); position != block.nodes.end(); ++position) {
    Node& cast = **position;
    if (cast.opcode != Opcode::GuardType) {
      continue;
    }
    const auto rulesOutNull = [&](const Node* node) {
      return node->opcode == Opcode::Guard && node->relation == Relation::NotEqual &&
             node->inputs[0] == cast.inputs[0] && node->inputs[1]->isConstant(0);
    };
    constexpr auto kReach = static_cast<ptrdiff_t>(kMaxDistance);
    const auto begin = position - std::min(kReach, position - block.nodes.begin());
    const auto end = position + std::min(kReach, block.nodes.end() - position);
    const auto test = std::find_if(begin, end, rulesOutNull);
    if (test < position) {
      cast.isNonNull = true;
    } else if (test != end && (*test)->inputs.back() == cast.inputs.back()) {
      cast.isNonNull = true;
      (*test)->checkpoint = cast.checkpoint;
      std::rotate(position++, test, test + 1);
    }
  }
}

}  // namespace

bool hasMemoryOperand(const Node& node) {
  return node.type != BasicType::Void && (isConditional(node) || Assembler::takesAddress(node.opcode, node.kind));
}

void fuseOperations(Graph& graph) {
  Fuser fuser(graph);
  for (Block* block : graph.blocks) {
    shareNullTests(*block);
    fuser.visit(*block);
    shareComparedConstant(graph, *block);
  }
}

}  // namespace shunt::jit
