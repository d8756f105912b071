#pragma once

#include <queue>

#include "jit/build/flow_map.h"
#include "jit/build/graph_builder.h"
#include "jit/build/known_objects.h"
#include "jit/build/profile.h"
#include "jit/profile/promotion_counter.h"
#include "runtime/sitelog/counting.h"

namespace shunt::jit {

// Counters alias nothing that a program can reach.
inline constexpr MemorySet kCounterMemory = elementMemory(BasicType::Void);

// What the parsers of one compilation share.
struct Compilation {
  Compilation(Graph& graph, const Task& request) : task(request), emitter(graph), objects(emitter) {}

  const Task& task;
  Emitter emitter;
  KnownObjects objects;
  int64_t countsBuilt = 0;  // for the site log
  // While a body is built that runs for every receiver, though it is the target of these classes only.
  struct Speculation {
    Node* receiver = nullptr;
    std::span<Class* const> classes;
  } speculation;
};

// Turns one method's register code into nodes; an inlined call has a parser of its own. It takes the regions in reverse
// postorder, so where loops are reducible only a header can be entered after it has been parsed.
//
// An exception travels in Thread::pendingException along an explicit edge: to the region's catcher, else to the
// caller's, and so on. Where no inlined caller has a handler there is no edge, and the runtime unwinds the frame.
class Parser {
 public:
  Parser(Compilation& compilation, const RegisterCode& code, Parser* caller);

  void parseRoot();

  // For intrinsics. Nodes that throw are attributed to the current instruction.
  Emitter& emitter() const { return emit_; }
  KnownObjects& objects() const { return compilation_.objects; }
  bool isOptimizing() const { return compilation_.task.level == Level::Optimizing; }
  const FrameState* frameState();
  void checkNotNull(Node* object);
  // Returns false, having done nothing, if this guess is not allowed here.
  bool tryGuard(Relation relation, Node* a, Node* b, DeoptReason reason);
  Node* guessOnlyClass(Node* object);
  bool mayGuessTarget() const;
  void guardTarget(Node* actual, Node* expected);
  bool tryGuardOfTest(Node* actual, Node* expected);
  Node* instanceOf(Node* object, Class& klass);
  Node* instanceOf(Node* object, Node* classWord);
  Node* allocate(Node& allocation, Class& klass);
  Node* newInstance(Class& klass);
  Node* newArray(Class& arrayClass, Node* length);
  Node* mirrorOf(Node* classWord);
  // The result is null for void.
  Node* callOutOfLine(Method& method, Values arguments);
  void jumpWithResult(Join& join, Node* result);

 private:
  struct LiveSlot {
    uint16_t slot;
    Kind kind;
  };
  struct Entry {
    Join join;
    std::optional<std::span<const LiveSlot>> liveSlots;
  };
  struct Dispatch;
  // From the target of backward jumps to the last of them.
  struct CountedLoop {
    uint32_t start;
    uint32_t end;
    uint32_t outer;
    PromotionCounter* counter;
  };
  static constexpr uint32_t kNoLoop = UINT32_MAX;

  std::pmr::memory_resource* memory() const { return &emit_.scratch(); }
  const Instruction& instruction() const { return code_.instructions[index_]; }
  BytecodePosition position() const { return {.scope = scope_, .bci = instruction().bci}; }

  // Regions, and the values that flow between them: parser.cpp.
  void parseFromEntry();
  void parseRegion(uint32_t region);
  std::span<const LiveSlot> liveSlotsOf(uint32_t region);
  void listLiveSlots(const Region& region);
  std::vector<bool> findChangingValues(uint32_t region);
  Join& prepareEntry(uint32_t region);
  void jumpTo(uint32_t instruction);
  void poll(RuntimeFunction function);
  void pollInLoop();
  bool isCoveredByHandler() const;
  Node& makeCountdown(RuntimeFunction function, int32_t runs);
  void countTowardsRecompilation();

  // Operands, arithmetic and branches: parse_instructions.cpp.
  Node* operand(size_t number) const;
  void setResult(Node* value);
  void parseInstruction();
  void parseArithmetic(Opcode opcode);
  void parseCompare();
  void parseBranch();
  void parseSwitch();
  void parseReturn();

  // Throwing and catching: parse_exceptions.cpp.
  Node* addThrowing(Node& node);
  void check(Relation relation, Node* a, Node* b, RuntimeFunction thrower);
  Node* callRuntime(RuntimeFunction function, Kind kind, Emitter::Inputs arguments);
  void throwFromRuntime(RuntimeFunction thrower, Emitter::Inputs arguments);
  void parseThrow();
  void parseCatcher(const Region& catcher);
  bool hasHandler() const;
  Join* prepareHandler();
  void goToHandler();
  void leaveWithException();

  // Fields, arrays, types and allocation: parse_objects.cpp.
  bool isUsable() const;
  bool isInitializedHere(const Class& klass) const;
  Node* linkAtRunTime();
  Node* classWordBehind(const Node& mirror) const;
  void parseConstant();
  static void declareType(Node& value, std::string_view descriptor);
  Node* loadField(Node* object, const Field& field);
  void parseField(Node* object, Node* stored);
  void parseUnlinkedField(Node* object, Node* stored);
  Place checkedElement(BasicType type);
  void parseArrayLoad();
  void parseArrayStore();
  void parseNew();
  void parseNewArray();
  void parseNewMultiArray();
  void parseRegisterFinalizer();
  void checkCast(Node* object, Class& klass);
  void parseCheckCast();
  void parseInstanceOf();
  void parseMonitor(Opcode opcode);

  // Method handles: parse_handles.cpp.
  Method* guessSelection(Node* receiver, Method& resolved);
  void parseLinkedTarget();
  const Parser& userOfHandle() const;

  // Calls and inlining: parse_calls.cpp.
  void parseInvoke();
  Node* callComputed(Node* target, Values arguments);
  Node* callSelected(CallSite& site, Values arguments);
  Node* callUnguarded(CallSite& site, Values arguments);
  Node* callExactly(Method& method, Values arguments);
  Node* addCall(Opcode opcode, const void* target, Values inputs);
  Node* inlineCall(Method& method, Values arguments);

  // Class tests in front of virtual and interface calls: parse_dispatch.cpp.
  Node* callGuarded(CallSite& site, Values arguments);
  std::vector<Profile::Target> chooseTargets(const Profile& profile) const;
  Dispatch startDispatch(const Profile& profile, Values arguments, bool endsInGuard);
  Node* finishDispatch(Dispatch& dispatch, CallSite& site);
  Block* testEachClass(Dispatch& dispatch, const Profile::Target& target, bool isLast);
  Node* callOptimized(CallSite& site, Values arguments);
  bool tryBindByHierarchy(Node* receiver, const Method& method);
  Node* callOnlyTarget(const Profile::Target& target, Values arguments);
  Block* testClasses(Dispatch& dispatch, std::span<Class* const> classes, uint64_t count, bool isLast);
  void callTarget(Dispatch& dispatch, const Profile::Target& target);
  void callAndSelect(Dispatch& dispatch, std::span<const Profile::Target> targets, bool isLast);
  void callByJumpTable(Dispatch& dispatch, std::span<const Profile::Target> targets);

  // What to inline: inlining_policy.cpp.
  bool isCold() const;
  bool isInLoop() const;
  bool hasRoomForGuards() const;
  uint32_t activationsOf(const Method& method) const;
  uint32_t inlineLevel() const;
  const char* judgeForBaseline(const Method& method) const;
  const char* judgeByFrequency(const Method& method) const;
  const char* judgeWorth(const Method& method) const;
  const char* refusalToInline(Method& method) const;
  bool shouldInline(Method& method) const { return refusalToInline(method) == nullptr; }
  void reportInlining(const Method& method, std::string_view outcome) const;

  // Counting, and reading the counts: parse_profiling.cpp.
  bool hasProfile() const { return isOptimizing() && profile_ != nullptr; }
  MethodProfile* chooseProfile() const;
  float findFrequencyOfOneRun() const;
  float findFrequency() const;
  void increment(const uint32_t& counter);
  void count(uint32_t MethodProfile::Counts::* counter);
  void recordClassOf(Node* object);
  void countClass(Node* classWord);

  // Counting for the site log: parse_counting.cpp. A count is null while the log is off.
  Node* addCount(Node* object);
  Node* addCountOfCall(Values arguments);
  void setRoute(Node* count, sitelog::Route route);
  void countCall(Values arguments, sitelog::Route route);
  void countTypeTest();
  void setCheckpoint(Node& snapshot, int64_t records);
  void noteNewSnapshot(Node& snapshot);
  bool canUndoCountsSince(const Node& snapshot) const;
  Checkpoint checkpointFor(Node& snapshot);

  // Counting down to promotion: parse_tiering.cpp.
  PromotionCounter* makePromotionCounter(std::optional<uint32_t> loop, PromotionCounter* outer, uint32_t runs);
  void startPromotionCounters();
  uint32_t countedLoopAround(uint32_t instruction) const;
  PromotionCounter* promotionCounterAround(uint32_t instruction) const;
  void countCallTowardsPromotion();
  void countIterationTowardsPromotion();

  // Guesses and guards: parse_speculation.cpp.
  bool mayGuess(DeoptReason reason) const;
  void listLiveValues(List<Node*>& values, bool isInnermost) const;
  Node* snapshot();
  void addGuard(Node& guard, DeoptReason reason);
  void guard(Relation relation, Node* a, Node* b, DeoptReason reason, bool whenUnordered = false);
  void deoptimize(DeoptReason reason);
  Node* refineEverywhere(Node* object, Class* exactClass);
  bool isRegionUnreached() const;
  bool mayPrune(uint64_t runs, uint64_t chances) const;
  Fork branchByProfile(Relation relation, Node* a, Node* b, bool whenUnordered);
  void followSwitch(std::span<Block* const> successors, std::span<const uint32_t> targets);
  void leaveTypeTestIfNull(Node* object, Join& join, Emitter::Inputs values);
  bool profilesTestsOf(const Class& wanted) const;

  Compilation& compilation_;
  Emitter& emit_;
  const RegisterCode& code_;
  Parser* caller_;
  uint32_t depth_;  // of inlining
  uint32_t index_;  // of the current instruction
  FlowMap flow_;
  MethodProfile* profile_;
  float frequencyOfOneRun_;  // what one count in the profile stands for
  float frequency_ = 1;      // the runs of the current instruction for each run of the root
  const Region* region_ = nullptr;
  const FrameState* state_ = nullptr;
  List<Node*> slots_;
  List<Entry> entries_;
  std::priority_queue<uint32_t, List<uint32_t>, std::greater<>> pendingRanks_;
  List<LiveSlot> listed_;                     // by listLiveSlots
  List<Node*> outgoing_;                      // the values for the join that was prepared last
  PromotionCounter* entryCounter_ = nullptr;  // of an inlined method, the counter around the call
  std::vector<CountedLoop> countedLoops_;     // ascending
  uint16_t scope_ = 0;                        // see BytecodePosition
  bool isCountedEarly_ = false;               // the current instruction has been counted, and may yet fail a guard
  Join returns_;
  Join unwinds_;
};

}  // namespace shunt::jit
