#include "runtime/jdk/agents/transformers.h"

#include <atomic>
#include <utility>

#include "runtime/heap/roots.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/class_file_hook.h"
#include "runtime/linker/modules.h"
#include "runtime/linker/objects.h"

namespace shunt {
namespace {

constinit KnownMethod instrumentationConstructor{kInstrumentation, "<init>", "(JZZ)V"};
constinit KnownMethod runTransformers{kInstrumentation, "transform",
                                      "(Ljava/lang/Module;Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/lang/Class;"
                                      "Ljava/security/ProtectionDomain;[BZ)[B"};
constinit KnownMethod letModuleReadAgents{"jdk/internal/module/Modules", "transformedByAgent", "(Ljava/lang/Module;)V"};

// Agents last as long as the process.
struct Agent {
  Ref* instrumentation = nullptr;
  std::atomic<bool> hasTransformers = false;
  std::atomic<Agent*> next = nullptr;
};

std::atomic<Agent*> firstAgent = nullptr;

// An agent is not shown the classes that its own transformers load, or they could never finish.
class Transforming {
 public:
  explicit Transforming(const Agent& agent) : agent_(agent), outer_(std::exchange(innermost_, this)) {}
  ~Transforming() { innermost_ = outer_; }
  Transforming(const Transforming&) = delete;
  Transforming& operator=(const Transforming&) = delete;

  static bool isUnderWay(const Agent& agent) {
    const Transforming* scope = innermost_;
    while (scope != nullptr && &scope->agent_ != &agent) {
      scope = scope->outer_;
    }
    return scope != nullptr;
  }

 private:
  static inline thread_local const Transforming* innermost_ = nullptr;

  const Agent& agent_;
  const Transforming* outer_;
};

// Null for an unnamed module, which the library finds by itself.
Handle namedModuleOf(const Loader& loader, std::string_view className) {
  const Package* package = findPackage(loader, packageNameOf(className));
  return package != nullptr && package->module->name != nullptr ? Handle(package->module->objectCell) : Handle();
}

std::optional<std::vector<uint8_t>> transform(Thread& thread, const Loader& loader, const ClassDefinition& definition) {
  const std::string_view name = definition.expectedName.value_or("");
  std::optional<std::vector<uint8_t>> transformed;
  for (const Agent* agent = firstAgent; agent != nullptr; agent = agent->next) {
    if (!agent->hasTransformers || Transforming::isUnderWay(*agent)) {
      continue;
    }
    const Transforming transforming(*agent);
    const HandleScope scope(thread);
    const Handle module = namedModuleOf(loader, name);
    const Handle className(thread, name.empty() ? nullptr : newString(thread, name));
    const Handle bytes(thread, newByteArray(thread, transformed ? *transformed : definition.bytes));
    const Slot result = callKnown(thread, runTransformers,
                                  {Handle(agent->instrumentation), module, Handle(loader.objectCell), className,
                                   /*classBeingRedefined=*/nullptr, definition.protectionDomain, bytes,
                                   /*isRetransformer=*/false});
    if (result.asObject() == nullptr) {
      continue;
    }
    const std::span<uint8_t> replacement = asArray(result.asObject())->elements<uint8_t>();
    transformed.emplace(replacement.begin(), replacement.end());
    if (!module.isNull()) {
      callKnown(thread, letModuleReadAgents, {module});
    }
  }
  return transformed;
}

void append(Agent& agent) {
  std::atomic<Agent*>* link = &firstAgent;
  for (Agent* occupant = nullptr; !link->compare_exchange_strong(occupant, &agent); occupant = nullptr) {
    link = &occupant->next;
  }
}

}  // namespace

Handle newInstrumentation(Thread& thread) {
  Agent& agent = *new Agent;
  append(agent);
  const Handle instrumentation =
      construct(thread, instrumentationConstructor,
                {static_cast<int64_t>(addressOf(&agent)), /*canRedefine=*/false, /*canPrefixNatives=*/false});
  agent.instrumentation = newGlobalCell(instrumentation.get(), CellStrength::Strong);
  return instrumentation;
}

void setHasTransformers(int64_t agent, bool hasTransformers) {
  pointerAt<Agent>(agent)->hasTransformers = hasTransformers;
  classFileHook = transform;
}

}  // namespace shunt
