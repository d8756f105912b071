#include "jit/pipeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "jit/build/graph_builder.h"
#include "jit/code/assembly_listing.h"
#include "jit/code/code_cache.h"
#include "jit/code/stubs.h"
#include "jit/codegen/code_generator.h"
#include "jit/codegen/lowering.h"
#include "jit/directives.h"
#include "jit/log/compilation_log.h"
#include "jit/passes/find_holdings.h"
#include "jit/passes/schedule.h"
#include "jit/tier_log.h"
#include "runtime/bytecode/translator.h"
#include "runtime/heap/metadata_room.h"
#include "runtime/support/fatal.h"
#include "runtime/support/statistics.h"

namespace shunt::jit {
namespace {

#ifdef NDEBUG
constexpr bool kAlwaysVerifies = false;
#else
constexpr bool kAlwaysVerifies = true;
#endif

void verify(Graph& graph, std::string_view stage) {
  if (const std::string fault = kAlwaysVerifies || options.verifyIR ? findFault(graph) : ""; !fault.empty()) {
    fatal(fmt::format("after {}, {}:\n{}", stage, fault, toString(graph)));
  }
}

// Each input of a phi may become a move, and each value of a snapshot an entry in an exit's table. So these grow as a
// method's variables times its edges and guards.
bool isTooLarge(const Graph& graph) {
  constexpr size_t kMostValues = 1'000'000;
  size_t values = 0;
  for (const Block* block : graph.blocks) {
    values += block->phis.size() * block->predecessors.size();
    for (const Node* node : block->nodes) {
      values += node->hasSnapshot() ? node->inputs.back()->inputs.size() : 0;
    }
  }
  return values > kMostValues;
}

CompileResult buildAndInstall(const Task& task) {
  // The stubs come first in the code cache.
  stubs();
  const auto log = sitelog::isOn ? std::make_unique<CompilationLog>() : nullptr;
  Graph graph;
  graph.log = log.get();
  buildGraph(graph, task);
  optimize(graph, task.level);
  if (isTooLarge(graph)) {
    return {.isRefused = true};
  }
  if (options.printIR) {
    print(fmt::format("{}\n{}", describe(task), toString(graph)));
  }
  graph.holdings.relyOn(task.method);
  graph.holdings.relyOn(task.profile);
  findHoldings(graph);
  lower(graph);
  const Allocation allocation = allocateRegisters(graph);
  auto description = std::make_unique<CompiledCode>(task);
  const MachineCode code = CodeGenerator(graph, allocation, *description).generate();
  description->holdings.takeOver(graph.holdings);
  description->seal();
  description->logId = log == nullptr ? 0 : log->id();
  const CompiledCode* installed = description.get();
  if (installCode(code, std::move(description), [&] { return describe(task); }) == 0) {
    return {};
  }
  if (shouldPrintAssembly(*task.method)) {
    print(listAssembly(*installed, code));
  }
  if (log != nullptr) {
    log->write(*installed, code);
  }
  return {.code = installed};
}

const char* outcomeOf(const CompileResult& result) {
  if (result.code != nullptr) {
    return "compiled";
  }
  return result.isRefused ? "too large to compile" : "no room in the code cache for";
}

void count(const Task& task, std::chrono::steady_clock::duration time) {
  (task.level == Level::Baseline ? statistics.baselineCompilations : statistics.optimizingCompilations).add();
  statistics.loopCompilations.add(task.loop ? 1 : 0);
  statistics.recompilations.add(task.version == 0 ? 0 : 1);
  statistics.compiledBytecodeBytes.add(task.method->bytecode.size());
  statistics.compileMicroseconds.add(std::chrono::round<std::chrono::microseconds>(time).count());
}

}  // namespace

void optimize(Graph& graph, Level level) {
  const bool hasLoops = graph.hasNode(Opcode::LoopAnchor);
  for (const Pass& pass : passesOf(level)) {
    if ((pass.isEnabled == nullptr || *pass.isEnabled) && (hasLoops || !pass.isForLoops)) {
      pass.run(graph);
      verify(graph, pass.name);
    }
  }
}

CompileResult compile(const Task& task) {
  const auto start = std::chrono::steady_clock::now();
  CompileResult result;
  try {
    result = hasRoomForMethod(*task.method) ? buildAndInstall(task) : CompileResult();
  } catch (const MalformedBytecode&) {
    // The interpreter reports it when the method is called.
    return {.isRefused = true};
  } catch (const std::bad_alloc&) {
    result.isRefused = true;
  }
  if (result.code != nullptr) {
    count(task, std::chrono::steady_clock::now() - start);
  }
  if (reportsTierChanges()) {
    reportTierChange(fmt::format("{} {}\n", outcomeOf(result), describe(task)));
  }
  return result;
}

}  // namespace shunt::jit
