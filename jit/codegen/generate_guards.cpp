#include <algorithm>

#include "jit/code/exit_values.h"
#include "jit/code/stubs.h"
#include "jit/codegen/code_generator.h"

namespace shunt::jit {
namespace {

class SnapshotWriter {
 public:
  // The function gives a value's offset from the frame's stack pointer.
  explicit SnapshotWriter(FunctionRef<int32_t(const Node&)> offsetOf) : offsetOf_(offsetOf) {}

  std::span<const uint8_t> write(const Node& snapshot) {
    for (const Node* value : snapshot.inputs) {
      writeValue(*value);
    }
    return out_.bytes();
  }

 private:
  void writeValue(const Node& value) {
    if (value.isConstant()) {
      out_.write(ValueTag::Constant, 0);
      out_.write(value.kind == Kind::Int ? static_cast<uint32_t>(value.immediate) : value.immediate);
    } else if (value.opcode == Opcode::KnownObject) {
      out_.write(ValueTag::KnownObject, value.immediate);
    } else if (value.opcode != Opcode::VirtualObject) {
      out_.write(ValueTag::InFrame, (offsetOf_(value) + kSavingFrameSize) / kWordSize);
    } else if (const auto [entry, isNew] = objects_.try_emplace(&value, objects_.size()); isNew) {
      writeObject(value);
    } else {
      out_.write(ValueTag::RepeatedObject, entry->second);
    }
  }

  void writeObject(const Node& object) {
    const VirtualLayout& layout = *object.layout;
    out_.write(ValueTag::NewObject, object.klass->classWord());
    out_.write(layout.length);
    out_.write(layout.lockCount);
    out_.write(lowAddressOf(layout.boxCache));
    out_.write(layout.parts.size());
    for (size_t i = 0; i < layout.parts.size(); i++) {
      out_.write(layout.parts[i].offset);
      out_.write(static_cast<uint8_t>(layout.parts[i].type));
      writeValue(*object.inputs[i]);
    }
  }

  FunctionRef<int32_t(const Node&)> offsetOf_;
  NumberWriter out_;
  std::unordered_map<const Node*, size_t> objects_;
};

}  // namespace

void CodeGenerator::generateGuard(const Node& node) {
  const Label exit = outOfLine([this, &node] { generateExit(node); });
  if (node.opcode == Opcode::GuardHierarchy) {
    masm_.branchIfSet(at({}, lowAddressOf(node.target<Method>().isOverridden.address())), input(node, 0), exit);
  } else if (node.opcode == Opcode::GuardType) {
    branchUnlessCastable(node, exit);
  } else {
    branchOnRelation(node, false, exit);
  }
}

// The return address is all that tells one exit from another.
void CodeGenerator::generateExit(const Node& node) {
  undoCounts(node.checkpoint);
  masm_.call(stubs().deoptimize);
  description_.exits.push_back({.returnOffset = masm_.offset(),
                                .firstValueByte = describeValues(node),
                                .resumesAt = keep(node.inputs.back()->state),
                                .blamed = keep(node.state),
                                .reason = node.reason});
}

uint32_t CodeGenerator::describeValues(const Node& node) {
  observedRegisters_.resize(graph_.nodeCount());
  for (size_t i = 0; i < node.inputs.size(); i++) {
    observedRegisters_[node.inputs[i]->id] = input(node, i);
  }
  const auto offsetOf = [this](const Node& value) {
    const Register reg = observedRegisters_[value.id];
    return reg.exists() ? savedRegisterOffset(reg) : slotOffsetOf(value);
  };
  SnapshotWriter writer(offsetOf);
  const std::span<const uint8_t> bytes = writer.write(*node.inputs.back());

  // Guards that follow each other often find everything in the same place.
  std::vector<uint8_t>& all = description_.exitValues;
  if (all.size() < bytes.size() || !std::ranges::equal(std::span(all).last(bytes.size()), bytes)) {
    all.insert(all.end(), bytes.begin(), bytes.end());
  }
  return all.size() - bytes.size();
}

}  // namespace shunt::jit
