#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "runtime/dispatch/call_site.h"
#include "runtime/dispatch/selection.h"
#include "runtime/dispatch/table_lookup.h"
#include "runtime/dispatch/tables.h"
#include "runtime/model/loader.h"
#include "runtime/support/statistics.h"

// Hierarchies are built here as bare metadata, so that they can have shapes that javac refuses.
namespace shunt {
namespace {

constexpr uint16_t kPublic = AccessFlags::kPublic;
constexpr uint16_t kAbstract = AccessFlags::kPublic | AccessFlags::kAbstract;

struct Sketch {
  Class* super = nullptr;
  std::vector<Class*> interfaces{};
  std::vector<uint16_t> methods{};  // the access of m0, m1 and so on
  uint16_t access = kPublic;
  size_t package = 0;
};

class Dispatch : public testing::Test {
 protected:
  Dispatch() {
    loader_.arena = &arena_;
    object_ = &define({});
  }
  ~Dispatch() override { options = Options(); }

  Class& define(const Sketch& sketch) {
    Class* super = sketch.super != nullptr ? sketch.super : object_;
    const std::span<Method> methods = arena_.makeArray<Method>(sketch.methods.size());
    for (size_t i = 0; i < methods.size(); i++) {
      methods[i].name = Symbol::intern("m" + std::to_string(i));
      methods[i].descriptor = Symbol::intern("()V");
      methods[i].access = {sketch.methods[i]};
    }
    const uint32_t length = assignTableIndices(super, &packages_[sketch.package], {sketch.access}, methods);
    Class& klass = *new (arena_.allocate(sizeof(Class) + (length * sizeof(Method*)))) Class();
    klass.id = nextId_++;
    klass.access = {sketch.access};
    klass.loader = &loader_;
    klass.package = &packages_[sketch.package];
    klass.super = super;
    klass.directInterfaces = arena_.copy(sketch.interfaces);
    klass.methods = methods;
    klass.vtableLength = length;
    for (Method& method : methods) {
      method.holder = &klass;
    }
    buildTables(klass, arena_);
    return klass;
  }

  Class& defineInterface(const std::vector<uint16_t>& methods, const std::vector<Class*>& parents = {}) {
    return define({.interfaces = parents, .methods = methods, .access = AccessFlags::kInterface});
  }

  std::vector<Class*> defineAtRandom(std::mt19937& random) {
    constexpr std::array<uint16_t, 8> kAccess{
        kPublic, kAbstract, AccessFlags::kPrivate, AccessFlags::kStatic, AccessFlags::kProtected, 0, 0, 0};
    std::vector<Class*> interfaces;
    std::vector<Class*> classes{object_};
    for (int32_t i = 0; i < 30; i++) {
      const bool isInterface = i < 8;
      Sketch sketch{.package = random() % packages_.size()};
      std::ranges::sample(interfaces, std::back_inserter(sketch.interfaces), random() % 3, random);
      for (uint32_t count = random() % 4; count > 0; count--) {
        sketch.methods.push_back(kAccess[random() % (isInterface ? 4 : kAccess.size())]);
      }
      if (isInterface) {
        interfaces.push_back(&defineInterface(sketch.methods, sketch.interfaces));
      } else {
        sketch.super = classes[classes.size() - 1 - (random() % std::min<size_t>(classes.size(), 3))];
        classes.push_back(&define(sketch));
      }
    }
    classes.insert(classes.end(), interfaces.begin(), interfaces.end());
    return classes;
  }

  static CallSite siteFor(Method& resolved) {
    CallSite site;
    site.caller = &resolved;
    site.resolved = &resolved;
    site.requiredInterface = resolved.holder->isInterface() ? resolved.holder : nullptr;
    site.binding.set(bindingOf(resolved));
    return site;
  }

  Arena& arena_ = Arena::create();
  Loader loader_;
  std::array<Package, 3> packages_;
  Class* object_ = nullptr;
  uint32_t nextId_ = 0;
};

// The oracles follow the text of the JVMS, with no thought of speed.
bool inherits(const Class& klass, const Class& supertype) {
  return &klass == &supertype || (klass.super != nullptr && inherits(*klass.super, supertype)) ||
         std::ranges::any_of(klass.directInterfaces, [&](Class* parent) { return inherits(*parent, supertype); });
}

Method* declaredLike(const Class& klass, const Method& method) {
  Method* found = klass.findMethod(method.name, method.descriptor);
  return found != nullptr && !found->access.isPrivate() && !found->access.isStatic() ? found : nullptr;
}

bool overrides(const Method& lower, const Method& upper) {
  if (!upper.access.isPackagePrivate() || lower.holder->package == upper.holder->package) {
    return true;
  }
  for (const Class* between = lower.holder->super; between != upper.holder; between = between->super) {
    const Method* middle = declaredLike(*between, upper);
    if (middle != nullptr && overrides(lower, *middle) && overrides(*middle, upper)) {
      return true;
    }
  }
  return false;
}

Method* expectedTarget(const std::vector<Class*>& all, const Class& receiver, Method& resolved) {
  if (resolved.access.isPrivate()) {
    return &resolved;
  }
  for (const Class* klass = &receiver; klass != nullptr; klass = klass->super) {
    Method* method = declaredLike(*klass, resolved);
    if (method != nullptr && overrides(*method, resolved)) {
      const bool isRefused = resolved.holder->isInterface() && !method->access.isPublic();
      return isRefused || method->access.isAbstract() ? nullptr : method;
    }
  }
  std::vector<Method*> defaults;
  const auto offers = [&](Class* type) {
    return type->isInterface() && inherits(receiver, *type) && declaredLike(*type, resolved) != nullptr;
  };
  for (Class* type : all) {
    const auto hides = [&](Class* other) { return other != type && offers(other) && inherits(*other, *type); };
    if (offers(type) && std::ranges::none_of(all, hides) && !declaredLike(*type, resolved)->access.isAbstract()) {
      defaults.push_back(declaredLike(*type, resolved));
    }
  }
  return defaults.size() == 1 ? defaults.front() : nullptr;
}

void checkSelection(const std::vector<Class*>& all, Class& receiver, Class& supertype) {
  for (Method& resolved : supertype.methods) {
    if (!resolved.access.isStatic()) {
      Method* expected = expectedTarget(all, receiver, resolved);
      EXPECT_EQ(selectMethod(receiver, resolved).target(), expected);
      EXPECT_EQ(selectFromTables(receiver, resolved), expected);
    }
  }
}

TEST_F(Dispatch, RandomHierarchiesFollowTheSpecification) {
  for (uint32_t seed = 0; seed < 200 && !HasFailure(); seed++) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const std::vector<Class*> all = defineAtRandom(random);
    for (Class* receiver : all) {
      for (Class* other : all) {
        EXPECT_EQ(isSubtype(*receiver, *other), inherits(*receiver, *other));
        if (!receiver->isInterface() && inherits(*receiver, *other)) {
          checkSelection(all, *receiver, *other);
        }
        if (other->isInterface()) {
          EXPECT_EQ(linearItableBlock(*receiver, *other), hashedItableBlock(*receiver, *other));
          EXPECT_EQ(binaryItableBlock(*receiver, *other), hashedItableBlock(*receiver, *other));
        }
      }
    }
  }
}

TEST_F(Dispatch, AFailedSelectionSaysWhy) {
  Class& left = defineInterface({kPublic});
  Class& right = defineInterface({kPublic});
  Class& withdrawn = defineInterface({kAbstract}, {&left});
  const auto errorOf = [&](const Sketch& sketch) { return selectMethod(define(sketch), left.methods[0]).error; };
  EXPECT_EQ(errorOf({.interfaces = {&left, &right}}), SelectionError::ConflictingDefaults);
  EXPECT_EQ(errorOf({.interfaces = {&withdrawn}}), SelectionError::Abstract);
  EXPECT_EQ(errorOf({.interfaces = {&withdrawn, &right}}), SelectionError::None);
  EXPECT_EQ(errorOf({.interfaces = {&left}, .methods = {AccessFlags::kProtected}}), SelectionError::NotPublic);
}

TEST_F(Dispatch, OnlyWhatCanBeOverriddenTakesASlot) {
  Class& base = define({.methods = {kPublic, 0, AccessFlags::kPrivate, AccessFlags::kFinal, AccessFlags::kStatic}});
  EXPECT_EQ(base.vtableLength, 2U);
  EXPECT_EQ(define({.super = &base, .methods = {kPublic, 0}}).vtableLength, 2U);
  EXPECT_EQ(define({.super = &base, .methods = {kPublic, 0}, .package = 1}).vtableLength, 3U);
  EXPECT_EQ(define({.methods = {kPublic}, .access = AccessFlags::kFinal}).vtableLength, 0U);
}

TEST_F(Dispatch, HundredsOfInterfacesFitAModestTable) {
  std::vector<Class*> interfaces(500);
  std::ranges::generate(interfaces, [&] { return &defineInterface({}); });
  Class& klass = define({.interfaces = interfaces});
  EXPECT_LE(klass.supertypeMask + 1, 512U);
  EXPECT_TRUE(std::ranges::all_of(interfaces, [&](Class* interface) { return isSubtype(klass, *interface); }));
  EXPECT_EQ(define({.super = &klass}).supertypes, klass.supertypes);
}

TEST_F(Dispatch, ACacheGrowsUntilItOverflows) {
  options.inlineCacheSize = 3;
  Class& interface = defineInterface({kAbstract});
  CallSite site = siteFor(interface.methods[0]);
  const uint64_t missesBefore = statistics.cacheMisses.value();
  EXPECT_EQ(site.dispatch(*object_), nullptr);
  EXPECT_EQ(site.state(), CacheState::Unlinked);
  for (const CacheState state : {CacheState::Monomorphic, CacheState::Polymorphic, CacheState::Polymorphic,
                                 CacheState::Megamorphic, CacheState::Megamorphic}) {
    Class& receiver = define({.interfaces = {&interface}, .methods = {kPublic}});
    EXPECT_EQ(site.dispatch(receiver), receiver.methods.data());
    EXPECT_EQ(site.dispatch(receiver), receiver.methods.data());
    EXPECT_EQ(site.state(), state);
  }
  EXPECT_EQ(site.entryCount(), 3U);
  EXPECT_EQ(statistics.cacheMisses.value() - missesBefore, 4U);
}

TEST_F(Dispatch, TheNamedInterfaceIsRequiredEvenIfTheMethodIsInherited) {
  Class& parent = defineInterface({kPublic});
  CallSite site = siteFor(parent.methods[0]);
  site.requiredInterface = &defineInterface({}, {&parent});
  EXPECT_EQ(site.dispatch(define({.interfaces = {&parent}})), nullptr);
  EXPECT_EQ(site.dispatch(define({.interfaces = {site.requiredInterface}})), parent.methods.data());
}

TEST_F(Dispatch, WithoutTablesAndCachesEveryCallSearches) {
  options.useInlineCaches = false;
  options.useDispatchTables = false;
  Class& base = define({.methods = {kPublic}});
  Class& derived = define({.super = &base, .methods = {kPublic}});
  CallSite site = siteFor(base.methods[0]);
  const uint64_t before = statistics.searchesByName.value();
  EXPECT_EQ(site.dispatch(derived), derived.methods.data());
  EXPECT_EQ(site.dispatch(derived), derived.methods.data());
  EXPECT_EQ(statistics.searchesByName.value() - before, 2U);
  EXPECT_EQ(site.entryCount(), 0U);
}

}  // namespace
}  // namespace shunt
