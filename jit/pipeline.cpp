#include "jit/pipeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "jit/build/graph_builder.h"
#include "jit/code/code_cache.h"
#include "jit/code/stubs.h"
#include "jit/codegen/code_generator.h"
#include "jit/codegen/lowering.h"
#include "jit/passes/schedule.h"
#include "runtime/bytecode/translator.h"
#include "runtime/support/fatal.h"
#include "runtime/support/statistics.h"

namespace shunt::jit {
namespace {

bool hasLoopAnchor(const Block* block) {
  return std::ranges::count(block->nodes, Opcode::LoopAnchor, &Node::opcode) != 0;
}

void verify(Graph& graph, std::string_view stage) {
  if (const std::string fault = options.verifyIR ? findFault(graph) : ""; !fault.empty()) {
    fatal(fmt::format("after {}, {}:\n{}", stage, fault, toString(graph)));
  }
}

std::string describe(const Task& task) {
  const Method& method = *task.method;
  std::string text =
      fmt::format("{}::{} ({} bytes)", method.holder->externalName(), method.name->view(), method.bytecode.size());
  if (task.loop) {
    text += fmt::format(" loop at {}", method.registerCode.get()->instructions[*task.loop].bci);
  }
  return task.version == 0 ? text : fmt::format("{} version {}", text, task.version + 1);
}

void print(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

uintptr_t buildAndInstall(const Task& task) {
  // The stubs come first in the code cache.
  stubs();
  Graph graph;
  buildGraph(graph, task);
  optimize(graph, task.level);
  if (options.printIR) {
    print(fmt::format("{}\n{}", describe(task), toString(graph)));
  }
  lower(graph);
  const Allocation allocation = allocateRegisters(graph);
  auto description = std::make_unique<CompiledCode>(task);
  const MachineCode code = CodeGenerator(graph, allocation, *description).generate();
  description->safepoints.shrink_to_fit();
  description->roots.shrink_to_fit();
  return installCode(code, std::move(description), [&] { return describe(task); });
}

void count(const Task& task, std::chrono::steady_clock::duration time) {
  (task.loop ? statistics.loopCompilations : statistics.baselineCompilations).add();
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

uintptr_t compile(const Task& task) {
  const auto start = std::chrono::steady_clock::now();
  uintptr_t entry = 0;
  try {
    entry = buildAndInstall(task);
  } catch (const MalformedBytecode&) {
    // The interpreter reports it when the method is called.
    return 0;
  }
  if (entry != 0) {
    count(task, std::chrono::steady_clock::now() - start);
  }
  if (options.printCompilation) {
    print(fmt::format("{} {}\n", entry != 0 ? "compiled" : "no room in the code cache for", describe(task)));
  }
  return entry;
}

}  // namespace shunt::jit
