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

bool hasLoopAnchor(const Block* block) {
  return std::ranges::count(block->nodes, Opcode::LoopAnchor, &Node::opcode) != 0;
}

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

const CompiledCode* buildAndInstall(const Task& task) {
  // The stubs come first in the code cache.
  stubs();
  const auto log = sitelog::isOn ? std::make_unique<CompilationLog>() : nullptr;
  Graph graph;
  graph.log = log.get();
  buildGraph(graph, task);
  optimize(graph, task.level);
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
    return nullptr;
  }
  if (shouldPrintAssembly(*task.method)) {
    print(listAssembly(*installed, code));
  }
  if (log != nullptr) {
    log->write(*installed, code);
  }
  return installed;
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
  verify(graph, "building");
  const bool hasLoops = std::ranges::any_of(graph.blocks, hasLoopAnchor);
  for (const Pass& pass : passesOf(level)) {
    if ((pass.isEnabled == nullptr || *pass.isEnabled) && (hasLoops || !pass.isForLoops)) {
      pass.run(graph);
      verify(graph, pass.name);
    }
  }
}

CompileResult compile(const Task& task) {
  const auto start = std::chrono::steady_clock::now();
  const CompiledCode* code = nullptr;
  try {
    code = hasRoomForMethod(*task.method) ? buildAndInstall(task) : nullptr;
  } catch (const MalformedBytecode&) {
    // The interpreter reports it when the method is called.
    return {.isRefused = true};
  } catch (const std::bad_alloc&) {
    return {.isRefused = true};
  }
  if (code != nullptr) {
    count(task, std::chrono::steady_clock::now() - start);
  }
  if (reportsTierChanges()) {
    reportTierChange(
        fmt::format("{} {}\n", code != nullptr ? "compiled" : "no room in the code cache for", describe(task)));
  }
  return {.code = code};
}

}  // namespace shunt::jit
