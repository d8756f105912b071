#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace shunt {

enum class DispatchPolicy : uint8_t { Search, Tables, Mono, Poly, Full };
enum class ItableSearch : uint8_t { Linear, Binary };
enum class Sharing : uint8_t { Off, Auto, On, Dump };

// One row for each -XX: option: type, field, name, default, least and greatest value, help.
// The text of a std::string_view row lives as long as the process, and a zero byte follows it.
// -XX:Dispatch is a preset for the five rows after it; naming one of those overrides the preset.
// clang-format off
#define SHUNT_OPTIONS(X) \
  X(DispatchPolicy, dispatch, "Dispatch", DispatchPolicy::Full, 0, 4, "search, tables, mono, poly or full") \
  X(bool, useDispatchTables, "UseDispatchTables", true, 0, 1, "use vtables and itables, not a search by name") \
  X(bool, useInlineCaches, "UseInlineCaches", true, 0, 1, "remember receiver classes at each call site") \
  X(uint32_t, inlineCacheSize, "InlineCacheSize", 8, 1, 64, "classes that an inline cache holds") \
  X(bool, useHashedItables, "UseHashedItables", true, 0, 1, "find an interface's methods in constant time") \
  X(bool, useGuardedInlining, "UseGuardedInlining", true, 0, 1, "inline virtual and interface calls behind class tests") \
  X(ItableSearch, itableSearch, "ItableSearch", ItableSearch::Linear, 0, 1, "linear or binary, when itables are not hashed") \
  X(uint32_t, tieredStopAtLevel, "TieredStopAtLevel", 4, 0, 4, "0 interprets; 1 to 3 add the baseline JIT, 4 the optimizing one too") \
  X(uint32_t, baselineCallThreshold, "BaselineCallThreshold", 400, 1, 1'000'000'000, "calls before a method is compiled") \
  X(uint32_t, baselineLoopThreshold, "BaselineLoopThreshold", 4000, 1, 1'000'000'000, "iterations before a running loop is compiled") \
  X(uint32_t, optimizeCallThreshold, "OptimizeCallThreshold", 5000, 1, 1'000'000'000, "calls of baseline code before a method is optimized") \
  X(uint32_t, optimizeLoopThreshold, "OptimizeLoopThreshold", 30'000, 1, 1'000'000'000, "iterations in baseline code before a loop is optimized") \
  X(uint32_t, freqInlineSize, "FreqInlineSize", 325, 0, 65'535, "bytecode bytes of the largest method that is inlined at a hot call") \
  X(bool, useGuards, "UseGuards", true, 0, 1, "let optimized code deoptimize where a null, range or cast check fails") \
  X(bool, pruneUnreachedCode, "PruneUnreachedCode", true, 0, 1, "leave out of optimized code what has never run") \
  X(bool, useHierarchyAnalysis, "UseHierarchyAnalysis", true, 0, 1, "bind calls of methods that no loaded class overrides") \
  X(bool, useCallerProfiles, "UseCallerProfiles", true, 0, 1, "profile an inlined method for each caller") \
  X(bool, useTypeTestProfiles, "UseTypeTestProfiles", true, 0, 1, "speculate on the class at casts and instanceof") \
  X(bool, useJumpTableDispatch, "UseJumpTableDispatch", true, 0, 1, "inline many targets behind a jump table") \
  X(bool, useSelectDispatch, "UseSelectDispatch", true, 0, 1, "run several small targets and keep one result, if the order is random") \
  X(bool, printInlining, "PrintInlining", false, 0, 1, "print what was done with each call, and why") \
  X(bool, printAssembly, "PrintAssembly", false, 0, 1, "print the machine code of each compiled method") \
  X(bool, stressDeopt, "StressDeopt", false, 0, 1, "after boot, fail a guard at every Nth chance") \
  X(bool, linkWellKnownBootstraps, "LinkWellKnownBootstraps", true, 0, 1, "link lambdas, string concatenation and record methods without method handles") \
  X(bool, useOnStackReplacement, "UseOnStackReplacement", true, 0, 1, "move running loops into compiled code") \
  X(bool, backgroundCompilation, "BackgroundCompilation", true, 0, 1, "compile on a thread of its own; -Xbatch turns it off") \
  X(bool, inlineMethods, "Inline", true, 0, 1, "inline small methods") \
  X(uint32_t, maxInlineSize, "MaxInlineSize", 35, 0, 65'535, "bytecode bytes of the largest method that is inlined") \
  X(uint32_t, maxInlineLevel, "MaxInlineLevel", 9, 0, 64, "deepest nesting of inlined methods") \
  X(uint32_t, useAVX, "UseAVX", 3, 0, 99, "vectors of loops on x86-64: 3 allows AVX-512, 2 only AVX2, less none") \
  X(std::string_view, compileCommandFile, "CompileCommandFile", "", 0, 0, "a file with a -XX:CompileCommand on each line") \
  X(std::string_view, compileOnly, "CompileOnly", "", 0, 0, "compile only these methods or classes, between commas") \
  X(bool, useIntrinsics, "UseIntrinsics", true, 0, 1, "compile well-known library methods to special code") \
  X(bool, foldConstantFields, "FoldConstantFields", true, 0, 1, "compile final and stable fields of known objects to constants") \
  X(bool, threadJumps, "ThreadJumps", true, 0, 1, "skip a branch on paths that have decided it") \
  X(bool, eliminateRedundancy, "EliminateRedundancy", true, 0, 1, "remove repeated computations, checks and loads") \
  X(bool, removeDeadCode, "RemoveDeadCode", true, 0, 1, "remove computations whose results are unused") \
  X(bool, replaceScalars, "ReplaceScalars", true, 0, 1, "allocate objects only on the paths where they escape") \
  X(bool, eliminateBoxing, "EliminateBoxing", true, 0, 1, "treat the results of valueOf like new objects") \
  X(bool, elideLocks, "ElideLocks", true, 0, 1, "remove nested locks on one object, and join adjacent ones") \
  X(bool, simplifyInitialization, "SimplifyInitialization", true, 0, 1, "store no zeros and mark no cards in new objects") \
  X(bool, simplifyArithmetic, "SimplifyArithmetic", true, 0, 1, "apply algebraic identities") \
  X(bool, applyRanges, "ApplyRanges", true, 0, 1, "remove tests and masks that the ranges of integers decide") \
  X(bool, convertBranches, "ConvertBranches", true, 0, 1, "turn small branches that go either way into conditional moves") \
  X(bool, fuseOperations, "FuseOperations", true, 0, 1, "fold loads and masks into the instructions that use them") \
  X(bool, nestLoops, "NestLoops", true, 0, 1, "separate an inner and an outer loop that share their header") \
  X(bool, testBeforeLoops, "TestBeforeLoops", true, 0, 1, "skip what is hoisted from a loop if its body does not run") \
  X(bool, hoistInvariants, "HoistInvariants", true, 0, 1, "move what no iteration changes in front of its loop") \
  X(bool, hoistRangeChecks, "HoistRangeChecks", true, 0, 1, "check the indices of a counted loop once, in front of it") \
  X(bool, removePolls, "RemovePolls", true, 0, 1, "leave the safepoint poll out of short loops") \
  X(bool, vectorizeLoops, "VectorizeLoops", true, 0, 1, "work on several elements at once in simple array loops") \
  X(bool, unrollLoops, "UnrollLoops", true, 0, 1, "run several iterations of a small counted loop for each test") \
  X(uint32_t, maxUnrollFactor, "MaxUnrollFactor", 8, 1, 64, "iterations in one turn of an unrolled loop") \
  X(uint32_t, maxUnrolledSize, "MaxUnrolledSize", 100, 0, 4096, "nodes in one turn of an unrolled loop") \
  X(bool, markRareBlocks, "MarkRareBlocks", true, 0, 1, "move code that seldom runs out of line") \
  X(bool, rotateLoops, "RotateLoops", true, 0, 1, "place a loop's test after its body") \
  X(uint32_t, recompileThreshold, "RecompileThreshold", 500, 1, 1'000'000, "runs of an unforeseen path before its method is compiled again") \
  X(uint32_t, codeCacheKiB, "CodeCacheKiB", 131'072, 64, 131'072, "room for compiled code; when it is full, methods stay interpreted") \
  X(bool, bytecodeVerificationRemote, "BytecodeVerificationRemote", true, 0, 1, "verify all classes but the JDK's own") \
  X(bool, bytecodeVerificationLocal, "BytecodeVerificationLocal", false, 0, 1, "verify the JDK's own classes") \
  X(uint32_t, interpreterCodeKiB, "InterpreterCodeKiB", 229'376, 64, 229'376, "room for the interpreter's form of the methods that have run") \
  X(bool, classUnloading, "ClassUnloading", true, 0, 1, "free the classes that nothing can reach") \
  X(bool, verifyIR, "VerifyIR", false, 0, 1, "check the compiler's graph after every pass") \
  X(bool, printIR, "PrintIR", false, 0, 1, "print the final graph of each compiled method") \
  X(bool, writePerfMap, "WritePerfMap", false, 0, 1, "name compiled code in /tmp/perf-PID.map, for perf") \
  X(bool, printCompilation, "PrintCompilation", false, 0, 1, "print a line for each compiled method") \
  X(std::string_view, siteLog, "SiteLog", "", 0, 0, "count each call and log what the VM does, in this file; %p is the process id") \
  X(std::string_view, siteOrder, "SiteOrder", "", 0, 0, "also log the order of receivers at these sites, as in p.Main.total:14,q.*") \
  X(uint32_t, siteOrderLimit, "SiteOrderLimit", 100'000'000, 1, 4'000'000'000, "calls after which that order is no longer logged") \
  X(std::string_view, tierLog, "TierLog", "", 0, 0, "write the lines of PrintCompilation to this file, with their times") \
  X(bool, printStatistics, "PrintStatistics", false, 0, 1, "print counts of compilations, collections and sites at exit") \
  X(std::string_view, explainClass, "ExplainClass", "", 0, 0, "for shunt-lab explain: the class to describe") \
  X(bool, explainCode, "ExplainCode", false, 0, 1, "list that class's bytecode too") \
  X(std::string_view, explainFile, "ExplainFile", "", 0, 0, "for shunt-lab explain: the source file to step in; implies -Xint") \
  X(uint32_t, explainLine, "ExplainLine", 1, 1, 65'535, "the line of that file") \
  X(std::string_view, explainRuns, "ExplainRuns", "1", 0, 0, "the runs of that line to show, as in 1,5-7") \
  X(uint32_t, explainDepth, "ExplainDepth", 3, 0, 100, "calls deep that its steps are shown") \
  X(uint32_t, explainSteps, "ExplainSteps", 100, 1, 10'000, "steps shown of one run, and as many of its callees") \
  X(bool, explainFollow, "ExplainFollow", false, 0, 1, "follow that line's object through collections") \
  X(std::string_view, explainSourcePath, "ExplainSourcePath", "", 0, 0, "folders with the sources to quote") \
  X(std::string_view, snapshotFile, "SnapshotFile", "", 0, 0, "the start-up snapshot to use or to dump, in place of the one beside libjvm.so") \
  X(std::string_view, recordStartupList, "RecordStartupList", "", 0, 0, "at exit, list in this file the JDK's classes and methods that were used") \
  X(bool, printFlagsFinal, "PrintFlagsFinal", false, 0, 1, "print these options and their values at start") \
  X(bool, stressGC, "StressGC", false, 0, 1, "after boot, collect at every Nth chance and poison what is vacated") \
  X(uint32_t, stressInterval, "StressInterval", 1000, 1, 1'000'000'000, "the N of the stress options") \
  X(bool, useContainerSupport, "UseContainerSupport", true, 0, 1, "keep to the memory and processor limits of the control group") \
  X(int32_t, activeProcessorCount, "ActiveProcessorCount", -1, -1, 65'536, "processors that the program is told of; below 1, those available") \
  X(uint32_t, parallelGCThreads, "ParallelGCThreads", 0, 0, 8, "threads that share a large collection; 0 is one for each processor") \
  X(double, maxRamPercentage, "MaxRAMPercentage", 25, 0, 100, "largest heap as a share of memory, without -Xmx") \
  X(double, minRamPercentage, "MinRAMPercentage", 50, 0, 100, "the same if that share of memory is under 125 MiB") \
  X(double, initialRamPercentage, "InitialRAMPercentage", 0, 0, 100, "first heap as a share of memory, without -Xms") \
  X(bool, disableExplicitGC, "DisableExplicitGC", false, 0, 1, "make System.gc do nothing") \
  X(bool, exitOnOutOfMemoryError, "ExitOnOutOfMemoryError", false, 0, 1, "exit with status 3 when memory first runs out") \
  X(bool, crashOnOutOfMemoryError, "CrashOnOutOfMemoryError", false, 0, 1, "abort when memory first runs out") \
  X(std::string_view, onOutOfMemoryError, "OnOutOfMemoryError", "", 0, 0, "shell command for when memory first runs out; %p is the process id") \
  X(bool, reduceSignalUsage, "ReduceSignalUsage", false, 0, 1, "leave SIGHUP, SIGINT, SIGTERM and SIGQUIT alone, as -Xrs does") \
  X(bool, printCommandLineFlags, "PrintCommandLineFlags", false, 0, 1, "print the options that differ from their defaults at start") \
  X(bool, printIgnoredOptions, "PrintIgnoredOptions", false, 0, 1, "list the options of HotSpot that are accepted and ignored") \
  X(bool, printWarnings, "PrintWarnings", true, 0, 1, "say so when an ignored option would have changed compilation or output") \
  X(bool, showCodeDetailsInExceptionMessages, "ShowCodeDetailsInExceptionMessages", true, 0, 1, "say what was null") \
  X(uint32_t, maxJavaStackTraceDepth, "MaxJavaStackTraceDepth", 1024, 0, 1'000'000'000, "frames in a stack trace; 0 is all")
// clang-format on

struct Options {
#define SHUNT_OPTION_FIELD(Type, field, name, initial, least, greatest, help) Type field = initial;
  SHUNT_OPTIONS(SHUNT_OPTION_FIELD)
#undef SHUNT_OPTION_FIELD

  bool compileEverything = false;   // -Xcomp
  Sharing sharing = Sharing::Auto;  // -Xshare
  bool verboseGC = false;           // -verbose:gc
  bool verboseClass = false;        // -verbose:class
  bool enablePreview = false;       // --enable-preview
  size_t initialHeapSize = 0;       // -Xms; 0 lets the heap choose
  size_t maxHeapSize = 0;           // -Xmx; 0 lets the heap choose
  size_t machineMemory = 0;         // -XX:MaxRAM; 0 asks the machine
  size_t maxMetaspaceSize = 0;      // -XX:MaxMetaspaceSize; 0 is no limit of the user's
  bool asksForHeapDump = false;     // -XX:+HeapDumpOnOutOfMemoryError
  size_t stackSize = 1 << 20;       // -Xss
};

// Set once, before the VM starts.
extern Options options;

}  // namespace shunt
