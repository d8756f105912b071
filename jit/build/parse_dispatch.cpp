#include <algorithm>

#include "jit/build/class_tests.h"
#include "jit/build/dispatch_plan.h"
#include "jit/build/parser.h"
#include "runtime/support/statistics.h"

// Class tests in front of virtual and interface calls. The baseline takes them from the inline cache, and the
// optimizing level plans them by a type profile.
namespace shunt::jit {
namespace {

// At a site that has overflowed, a class gets a guard if it takes one in this many calls.
constexpr uint64_t kMegamorphicShare = 8;
// Beyond this many targets, the inline cache's stub is as good as guards in front of calls.
constexpr size_t kMaxGuardedCalls = 2;
// Fewer calls than this say too little about which classes will come.
constexpr uint64_t kEnoughCalls = 8;
// Below this many runs for each run of the root, a call with several targets is not worth their copies.
constexpr float kPolymorphicFrequency = 0.01F;

// The ids in between get cases too: a sparse switch would become a binary search, which mispredicts at every step.
std::vector<SwitchCase> casesByClassId(std::span<const Profile::Target> targets) {
  const auto [lowest, highest] = spanOfIds(targets);
  std::vector<SwitchCase> cases;
  cases.reserve(highest - lowest + 1);
  for (uint32_t id = lowest; id <= highest; id++) {
    cases.push_back({.key = static_cast<int32_t>(id), .target = 0});
  }
  for (uint32_t i = 0; i < targets.size(); i++) {
    for (const Class* klass : targets[i].classes) {
      cases[klass->id - lowest].target = i + 1;
    }
  }
  return cases;
}

}  // namespace

// One call while its class tests are being built.
struct Parser::Dispatch {
  const Profile& profile;
  Values arguments;
  Node* classWord;
  float frequency;
  uint64_t callsLeft;  // that the tests so far do not take
  bool endsInGuard;    // a class that no test takes deoptimizes
  Join done;
};

Parser::Dispatch Parser::startDispatch(const Profile& profile, Values arguments, bool endsInGuard) {
  return {.profile = profile,
          .arguments = arguments,
          .classWord = emit_.classOf(arguments[0]),
          .frequency = frequency_,
          .callsLeft = profile.calls,
          .endsInGuard = endsInGuard,
          .done = {}};
}

// The classes that no test has taken make the general call.
Node* Parser::finishDispatch(Dispatch& dispatch, CallSite& site) {
  frequency_ = dispatch.frequency;
  jumpWithResult(dispatch.done, callUnguarded(site, dispatch.arguments));
  return emit_.enter(dispatch.done);
}

// The targets in the site's cache that deserve a class test in front of the general call, the hottest first.
std::vector<Profile::Target> Parser::chooseTargets(const Profile& profile) const {
  std::vector<Profile::Target> targets = profile.targets;
  if (profile.hasOverflowed) {
    std::erase_if(targets, [&](const auto& target) { return target.count * kMegamorphicShare <= profile.calls; });
  }
  if (targets.size() > kMaxGuardedCalls) {
    std::erase_if(targets, [&](const auto& target) { return !shouldInline(*target.method); });
  }
  return targets;
}

Node* Parser::callGuarded(CallSite& site, Values arguments) {
  recordClassOf(arguments[0]);
  const Profile profile(site);
  const bool hasRoom = hasRoomForGuards();
  const std::vector<Profile::Target> targets = hasRoom ? chooseTargets(profile) : std::vector<Profile::Target>();
  Dispatch dispatch = startDispatch(profile, arguments, false);
  for (const Profile::Target& target : targets) {
    Block* others = testEachClass(dispatch, target, &target == &targets.back());
    callTarget(dispatch, target);
    emit_.enter(others);
  }
  if (hasRoom && targets.size() == profile.targets.size() && !profile.hasOverflowed && options.useInlineCaches) {
    // Only a class that the cache has yet to learn gets here.
    if (!targets.empty()) {
      emit_.markCold();
    }
    countTowardsRecompilation();
  }
  return finishDispatch(dispatch, site);
}

// As testClasses, but by a branch for each class.
Block* Parser::testEachClass(Dispatch& dispatch, const Profile::Target& target, bool isLast) {
  // The body follows its test directly if it is the likelier way on.
  const bool isLikely = isLast || target.count * 2 > dispatch.callsLeft;
  Join body;
  for (const Class* klass : target.classes) {
    const bool fallsThrough = isLikely && klass == target.classes.back();
    const Relation relation = fallsThrough ? Relation::NotEqual : Relation::Equal;
    const Fork fork = emit_.branch(relation, dispatch.classWord, emit_.address(klass));
    emit_.enter(fallsThrough ? fork.no : fork.yes);
    emit_.jump(body);
    emit_.enter(fallsThrough ? fork.yes : fork.no);
  }
  dispatch.callsLeft -= target.count;
  Block* others = emit_.leave();
  emit_.enter(body);
  return others;
}

Node* Parser::callOptimized(CallSite& site, Values arguments) {
  if (site.requiredInterface == nullptr && tryBindByHierarchy(arguments[0], *site.resolved)) {
    return callExactly(*site.resolved, arguments);
  }
  const TypeProfile* types = hasProfile() ? profile_->findTypes(index_) : nullptr;
  const Profile profile = types == nullptr ? Profile(site) : Profile(site, *types);
  if (types != nullptr) {
    profile_->types(index_).age();
  }
  if (profile.targets.empty() || (profile.targets.size() > 1 && frequency_ < kPolymorphicFrequency)) {
    return callUnguarded(site, arguments);
  }
  const DispatchPlan plan(profile);
  const bool endsInGuard = plan.isComplete && profile.calls >= kEnoughCalls && mayGuess(DeoptReason::UnseenClass);
  Dispatch dispatch = startDispatch(profile, arguments, endsInGuard);
  if (endsInGuard && profile.targets.size() == 1) {
    return callOnlyTarget(profile.targets.front(), arguments);
  }
  if (!plan.selected.empty()) {
    callAndSelect(dispatch, plan.selected, plan.tested.empty());
  }
  if (plan.usesJumpTable) {
    callByJumpTable(dispatch, plan.tested);
  } else {
    for (const Profile::Target& target : plan.tested) {
      Block* others = testClasses(dispatch, target.classes, target.count, &target == &plan.tested.back());
      callTarget(dispatch, target);
      emit_.enter(others);
    }
  }
  if (endsInGuard) {
    deoptimize(DeoptReason::UnseenClass);
  } else if (plan.isComplete) {
    emit_.markCold();
    // Guessing has failed here too often, but a class that comes to stay is still worth another version.
    if (types != nullptr) {
      countClass(dispatch.classWord);
      countTowardsRecompilation();
    }
  }
  return finishDispatch(dispatch, site);
}

bool Parser::tryBindByHierarchy(Node* receiver, const Method& method) {
  if (!options.useHierarchyAnalysis || bindingOf(method) != Binding::Vtable || method.access.isAbstract() ||
      method.isOverridden.get() || !mayGuess(DeoptReason::Hierarchy)) {
    return false;
  }
  Node& unchanged = emit_.make(Opcode::GuardHierarchy, Kind::Void, {receiver});
  unchanged.immediate = lowAddressOf(&method);
  addGuard(unchanged, DeoptReason::Hierarchy);
  return true;
}

// No paths part, so what the guard shows holds for the rest of the method.
Node* Parser::callOnlyTarget(const Profile::Target& target, Values arguments) {
  const Test test = isOneOf(emit_, emit_.classOf(arguments[0]), target.classes);
  guard(test.relation, test.a, test.b, DeoptReason::UnseenClass);
  std::vector<Node*> refined(arguments.begin(), arguments.end());
  if (target.classes.size() == 1) {
    refined[0] = refineEverywhere(arguments[0], target.classes.front());
  }
  statistics.guardedInlines.add(shouldInline(*target.method) ? 1 : 0);
  return callExactly(*target.method, refined);
}

// Goes on where the receiver has one of the classes. Returns the block for the others, if they have one.
Block* Parser::testClasses(Dispatch& dispatch, std::span<Class* const> classes, uint64_t count, bool isLast) {
  const Test test = isOneOf(emit_, dispatch.classWord, classes);
  if (isLast && dispatch.endsInGuard) {
    guard(test.relation, test.a, test.b, DeoptReason::UnseenClass);
    return nullptr;
  }
  const Fork fails = emit_.branch(negated(test.relation), test.a, test.b);
  if (fails.yes != nullptr && fails.no != nullptr && dispatch.callsLeft != 0) {
    fails.no->likelihood = static_cast<float>(count) / static_cast<float>(dispatch.callsLeft);
    fails.yes->likelihood = 1 - *fails.no->likelihood;
  }
  dispatch.callsLeft -= count;
  emit_.enter(fails.no);
  return fails.yes;
}

void Parser::callTarget(Dispatch& dispatch, const Profile::Target& target) {
  std::vector<Node*> refined(dispatch.arguments.begin(), dispatch.arguments.end());
  refined[0] = emit_.refine(refined[0], target.classes.size() == 1 ? target.classes.front() : nullptr);
  frequency_ = dispatch.frequency * dispatch.profile.shareOf(target.count);
  statistics.guardedInlines.add(shouldInline(*target.method) ? 1 : 0);
  jumpWithResult(dispatch.done, callExactly(*target.method, refined));
}

// The bodies need no checks, so no snapshot can show one that runs for the wrong class.
void Parser::callAndSelect(Dispatch& dispatch, std::span<const Profile::Target> targets, bool isLast) {
  std::vector<Class*> admitted;
  uint64_t count = 0;
  for (const Profile::Target& target : targets) {
    admitted.insert(admitted.end(), target.classes.begin(), target.classes.end());
    count += target.count;
  }
  Block* others = testClasses(dispatch, admitted, count, isLast);
  std::vector<Node*> refined(dispatch.arguments.begin(), dispatch.arguments.end());
  refined[0] = emit_.refine(refined[0], nullptr);
  countCall(refined, sitelog::Route::Inlined);
  Node* result = nullptr;
  for (const Profile::Target& target : targets) {
    if (!emit_.isReachable()) {
      break;
    }
    statistics.guardedInlines.add();
    reportInlining(*target.method, "inlined, and selected without a branch");
    compilation_.speculation = {.receiver = refined[0], .classes = target.classes};
    Node* value = inlineCall(*target.method, refined);
    compilation_.speculation = {};
    result =
        result == nullptr ? value : select(emit_, isOneOf(emit_, dispatch.classWord, target.classes), value, result);
  }
  jumpWithResult(dispatch.done, result);
  emit_.enter(others);
}

void Parser::callByJumpTable(Dispatch& dispatch, std::span<const Profile::Target> targets) {
  for (const Profile::Target& target : targets) {
    relyOnIds(emit_, target.classes);
  }
  Node& node = emit_.make(Opcode::Switch, Kind::Void, {idOfClass(emit_, dispatch.classWord)});
  node.cases = emit_.graph().copy(casesByClassId(targets));
  const std::span<Block* const> successors = emit_.finish(node, targets.size() + 1);
  if (successors.empty()) {
    return;
  }
  for (size_t i = 0; i < targets.size(); i++) {
    successors[i + 1]->likelihood = dispatch.profile.shareOf(targets[i].count);
    emit_.enter(successors[i + 1]);
    callTarget(dispatch, targets[i]);
  }
  successors.front()->likelihood = 0;
  emit_.enter(successors.front());
}

}  // namespace shunt::jit
