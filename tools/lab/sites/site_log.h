#pragma once

// What the tools know of one site log (docs/site-log.md), or of several that were merged. Classes, methods and
// compilations are referred to by their index here, which the reader has checked.

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace shunt::lab::sites {

using ClassIndex = uint32_t;
using MethodIndex = uint32_t;
using Micros = uint64_t;

// In the order in which reports show them.
enum class Owner : uint8_t { User, Library, Jdk };

struct LoggedClass {
  std::string name;    // the same in every run, so without the address of a hidden class
  std::string label;   // for people: a lambda is named by its source line
  std::string origin;  // the folder or jar that it came from
  std::string file;    // Main.java
  Owner owner = Owner::Jdk;
  bool isInterface = false;
  bool isAbstract = false;
  uint32_t lambdaLine = 0;
  std::optional<ClassIndex> super;
  std::vector<ClassIndex> subtypes;  // the direct ones
};

struct LoggedMethod {
  ClassIndex holder = 0;
  std::string name;
  std::string descriptor;
  std::string bytecodeLine;  // not parsed until a page shows it: see listings.h
};

struct Receiver {
  ClassIndex klass = 0;
  uint64_t calls = 0;
};
using Receivers = std::vector<Receiver>;  // the most calls first

// The calls that a site made while its method was inlined at one place.
struct Caller {
  MethodIndex method = 0;
  uint32_t bci = 0;
  uint64_t calls = 0;
  Receivers receivers;
};

// Calls of one class in one slice of time.
struct Activity {
  std::optional<ClassIndex> klass;
  uint32_t slice = 0;
  uint64_t calls = 0;
};

enum class SiteKind : uint8_t { Dispatched, Direct, TypeTest };

// These two are ordered from good to bad.
enum class State : uint8_t { Direct, Uncached, Unlinked, Monomorphic, Polymorphic, Megamorphic };
enum class Prediction : uint8_t { None, Bound, OneClass, TwoClasses, Dominant, Megamorphic };

struct StateChange {
  Micros time = 0;
  std::string tier;
  State state = State::Unlinked;
  ClassIndex cause = 0;
};

struct Outcomes {
  uint64_t hit = 0;
  uint64_t miss = 0;
  uint64_t table = 0;
  uint64_t inlined = 0;
  uint64_t direct = 0;  // of the hits
  uint64_t probes = 0;
  uint64_t passed = 0;
  uint64_t failed = 0;
  uint64_t null = 0;
};

struct Selection {
  ClassIndex receiver = 0;
  MethodIndex target = 0;
};

struct Site {
  MethodIndex method = 0;
  uint32_t bci = 0;
  uint32_t line = 0;  // 0 if unknown
  SiteKind kind = SiteKind::Dispatched;
  std::string instruction;
  std::string target;  // p.Shape.area()D, or the class of a type test
  State state = State::Unlinked;
  bool usesItable = false;
  bool isOverridden = false;
  bool isCounted = true;  // false if the log was cut off before this site's line, and only its events tell of it
  uint64_t calls = 0;
  Receivers receivers;
  Outcomes outcomes;
  std::vector<Selection> selections;
  std::vector<Caller> callers;

  Prediction prediction = Prediction::None;
  uint64_t lookupsOnC2 = 0;  // the calls that the prediction leaves to HotSpot's tables

  // Where logs were merged, these are of the VM that ran the site most.
  uint32_t vm = 0;
  std::vector<StateChange> changes;
  std::vector<Activity> history;
};

// Scope 0 is the compiled method, and scope n the callee of the nth decision.
struct InliningDecision {
  uint32_t scope = 0;
  uint32_t bci = 0;
  MethodIndex callee = 0;
  std::string outcome;
};

struct Deoptimization {
  Micros time = 0;
  MethodIndex method = 0;
  uint32_t bci = 0;
  std::string reason;
};

struct Compilation {
  uint32_t vm = 0;
  MethodIndex method = 0;
  Micros time = 0;
  std::string tier;
  std::optional<uint32_t> loop;
  std::vector<InliningDecision> inlining;
  std::vector<Deoptimization> deoptimizations;
  std::string codeLine;  // like LoggedMethod::bytecodeLine

  MethodIndex methodOf(uint32_t scope) const { return scope == 0 ? method : inlining[scope - 1].callee; }
};

// One process that wrote a log.
struct Vm {
  std::string command;
  std::string cpu;
  std::string dispatch;
  uint64_t pid = 0;
  uint32_t cacheSize = 0;
  Micros duration = 0;
  Micros slice = 0;
  bool isComplete = false;
  std::string mainOrigin;                                  // of the first class that was not the JDK's
  std::unordered_map<uint64_t, MethodIndex> methodsById;   // the ids of its own log
  std::unordered_map<uint64_t, ClassIndex> classesByWord;  // what its machine code compares receivers with
};

// The order of receivers, as in the log: a key's index for each call, and -n for n repeats.
struct ReceiverOrder {
  struct Key {
    uint32_t site = 0;
    ClassIndex receiver = 0;
    bool isCached = false;
  };

  std::vector<Key> keys;
  std::vector<int32_t> calls;
  bool reachedLimit = false;
};

struct SiteLog {
  std::vector<Vm> vms;
  std::vector<LoggedClass> classes;
  std::vector<LoggedMethod> methods;
  std::vector<Site> sites;
  std::vector<Compilation> compilations;  // in order of time for each VM
  ReceiverOrder order;                    // merging drops it
  std::vector<std::string> warnings;

  const LoggedClass& holderOf(const Site& site) const { return classes[methods[site.method].holder]; }
};

}  // namespace shunt::lab::sites
