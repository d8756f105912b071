#include <algorithm>

#include "jit/build/parser.h"

// Baseline code counts into a MethodProfile, and the optimizing level reads it.
namespace shunt::jit {
namespace {

// How often a loop is taken to repeat where nothing is known.
constexpr float kUsualIterations = 8;
constexpr float kUsualLikelihood = 0.5F;
// A caller's own profile of a callee is preferred to the callee's once it has this many calls.
constexpr uint32_t kEnoughCalls = 16;

Place counterAt(const uint32_t& counter) {
  return {.offset = lowAddressOf(&counter), .memory = kCounterMemory};
}

}  // namespace

MethodProfile* Parser::chooseProfile() const {
  MethodProfile* callers = caller_ == nullptr || !options.useCallerProfiles ? nullptr : caller_->profile_;
  if (compilation_.task.isProfiling) {
    return callers == nullptr ? &MethodProfile::of(code_) : &callers->callee(caller_->index_, code_);
  }
  if (!isOptimizing()) {
    return nullptr;
  }
  if (caller_ == nullptr && compilation_.task.profile != nullptr) {
    return compilation_.task.profile;
  }
  MethodProfile* own = MethodProfile::find(*code_.method);
  MethodProfile* copy = callers == nullptr ? nullptr : callers->findCallee(caller_->index_, *code_.method);
  const auto callsOf = [](MethodProfile* profile) { return profile == nullptr ? 0 : profile->calls(); };
  MethodProfile* best = callsOf(copy) >= kEnoughCalls || callsOf(copy) > callsOf(own) ? copy : own;
  return caller_ != nullptr && callsOf(best) == 0 ? nullptr : best;
}

// The root is judged by its calls or, if it spends its time in loops, by the hottest of those.
float Parser::findFrequencyOfOneRun() const {
  if (!hasProfile()) {
    return 0;
  }
  auto runs = static_cast<float>(std::max(profile_->calls(), 1U));
  if (caller_ != nullptr) {
    return caller_->frequency_ / runs;
  }
  for (uint32_t index = 0; index < code_.instructions.size(); index++) {
    runs = std::max(runs, static_cast<float>(profile_->counts(index).entered) / kUsualIterations);
  }
  return 1 / runs;
}

// Of the region that starts at the current instruction.
float Parser::findFrequency() const {
  if (!hasProfile()) {
    const float entry = caller_ == nullptr ? 1 : caller_->frequency_;
    return region_->isCold ? 0 : entry * (region_->isInLoop ? kUsualIterations : 1) * kUsualLikelihood;
  }
  uint32_t runs = profile_->counts(index_).entered;
  if (!instruction().isJumpTarget) {
    runs = index_ == 0 ? profile_->calls() : profile_->counts(index_ - 1).notTaken;
  }
  return frequencyOfOneRun_ * static_cast<float>(runs);
}

void Parser::increment(const uint32_t& counter) {
  emit_.store(counterAt(counter), emit_.binary(Opcode::Add, emit_.load(counterAt(counter)), emit_.int32(1)));
}

void Parser::count(uint32_t MethodProfile::Counts::* counter) {
  if (compilation_.task.isProfiling) {
    increment(profile_->counts(index_).*counter);
  }
}

// The object is not null.
void Parser::recordClassOf(Node* object) {
  if (compilation_.task.isProfiling && object->exactClass == nullptr) {
    countClass(emit_.classOf(object));
  }
}

void Parser::countClass(Node* classWord) {
  TypeProfile& types = profile_->types(index_);
  const Fork differs = emit_.branch(Relation::NotEqual, classWord, emit_.load(counterAt(types.firstClassWord)));
  Join done;
  emit_.enter(differs.no);
  increment(types.firstCount);
  emit_.jump(done);
  emit_.enter(differs.yes);
  emit_.markCold();
  emit_.callLeaf(TypeProfile::record, Kind::Void, std::array{emit_.address(&types), classWord}, kCounterMemory);
  emit_.jump(done);
  emit_.enter(done);
}

}  // namespace shunt::jit
