#include "jit/build/intrinsics.h"

namespace shunt::jit {
namespace {

template <typename Meaning>
struct NamePart {
  std::string_view text;
  Meaning meaning;
};

enum class Verb : uint8_t { Get, Put, CompareAndSet, CompareAndExchange, GetAndSet, GetAndAdd };

// A part comes before any other that it begins with.
constexpr auto kVerbs = std::to_array<NamePart<Verb>>({
    {"getAndSet", Verb::GetAndSet},
    {"getAndAdd", Verb::GetAndAdd},
    {"get", Verb::Get},
    {"put", Verb::Put},
    {"compareAndSet", Verb::CompareAndSet},
    {"weakCompareAndSet", Verb::CompareAndSet},
    {"compareAndExchange", Verb::CompareAndExchange},
});

constexpr auto kTypes = std::to_array<NamePart<BasicType>>({
    {"Boolean", BasicType::Boolean},
    {"Byte", BasicType::Byte},
    {"Char", BasicType::Char},
    {"Short", BasicType::Short},
    {"Int", BasicType::Int},
    {"Long", BasicType::Long},
    {"Float", BasicType::Float},
    {"Double", BasicType::Double},
    {"Reference", BasicType::Reference},
});

constexpr auto kOrders = std::to_array<NamePart<MemoryOrder>>({
    {"Volatile", MemoryOrder::Volatile},
    {"Acquire", MemoryOrder::Acquire},
    {"Release", MemoryOrder::Release},
    {"Opaque", MemoryOrder::Release},
    {"Plain", MemoryOrder::Plain},
    {"Unaligned", MemoryOrder::Plain},
    {"", MemoryOrder::Plain},
});

template <typename Meaning, size_t Count>
std::optional<Meaning> takePart(std::string_view& name, const std::array<NamePart<Meaning>, Count>& parts) {
  for (const NamePart<Meaning>& part : parts) {
    if (name.starts_with(part.text)) {
      name.remove_prefix(part.text.size());
      return part.meaning;
    }
  }
  return std::nullopt;
}

// After the receiver, the object and the offset.
constexpr size_t kFirstValue = 3;

size_t valueCountOf(Verb verb) {
  if (verb == Verb::CompareAndSet || verb == Verb::CompareAndExchange) {
    return 2;
  }
  return verb == Verb::Get ? 0 : 1;
}

std::optional<Node*> buildAtomic(Emitter& emit, Verb verb, Place place, Values values) {
  if (place.type != BasicType::Int && place.type != BasicType::Long && place.type != BasicType::Reference) {
    return std::nullopt;
  }
  Opcode opcode = Opcode::CompareAndExchange;
  if (values.size() == 1) {
    opcode = verb == Verb::GetAndAdd ? Opcode::FetchAndAdd : Opcode::Exchange;
  }
  place.order = MemoryOrder::Volatile;
  Node& node = emit.makeAccess(opcode, kindOf(place.type), place);
  node.inputs.insert(node.inputs.end(), values.begin(), values.end());
  Node* old = emit.add(node);
  return verb == Verb::CompareAndSet ? emit.toBoolean(emit.branch(Relation::Equal, old, values[0])) : old;
}

struct Access {
  Verb verb;
  BasicType type;
  MemoryOrder order;
};

std::optional<Access> accessOf(const Method& method) {
  std::string_view name = method.name->view();
  const std::optional<Verb> verb = takePart(name, kVerbs);
  const std::optional<BasicType> type = takePart(name, kTypes);
  const std::optional<MemoryOrder> order = takePart(name, kOrders);
  if (!verb || !type || !name.empty() || !method.descriptor->view().starts_with("(Ljava/lang/Object;J") ||
      method.argumentTypes.size() != kFirstValue + valueCountOf(*verb)) {
    return std::nullopt;
  }
  return Access{.verb = *verb, .type = *type, .order = *order};
}

}  // namespace

bool isUnsafeAccess(const Method& method) {
  return method.holder->name->view() == kUnsafe && accessOf(method).has_value();
}

std::optional<Node*> buildUnsafeAccess(const IntrinsicCall& call) {
  const auto [verb, type, order] = *accessOf(call.method);
  Emitter& emit = call.emit;
  const bool mayLeaveHeap = type != BasicType::Reference && !call.arguments[1]->isNonNull;
  const Place place{.base = call.arguments[1],
                    .index = call.arguments[2],
                    .type = type,
                    .memory = kAllMemory,
                    .order = verb == Verb::Get && order == MemoryOrder::Release ? MemoryOrder::Acquire : order,
                    .rawState = mayLeaveHeap ? call.parser.frameState() : nullptr};
  const Values values = call.arguments.subspan(kFirstValue);
  if (verb == Verb::Put) {
    emit.store(place, values[0]);
    return nullptr;
  }
  if (verb != Verb::Get) {
    return buildAtomic(emit, verb, place, values);
  }
  Node* value = emit.load(place);
  return type == BasicType::Boolean ? emit.binary(Opcode::Minimum, value, emit.int32(1)) : value;
}

}  // namespace shunt::jit
