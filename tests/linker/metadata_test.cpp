#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <sstream>

#include "runtime/linker/injected_fields.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/modules.h"
#include "runtime/linker/objects.h"
#include "runtime/model/descriptor.h"
#include "tests/harness/child_process.h"
#include "tests/harness/embedded_vm.h"

namespace shunt {
namespace {

using harness::InVm;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// All but the VM's fixed regions. Those for cards and code lie so low that their addresses look like any other int.
std::vector<AddressRange> foreignMappings() {
  std::vector<AddressRange> mappings;
  std::istringstream lines(harness::readFile("/proc/self/maps"));
  for (std::string line; std::getline(lines, line);) {
    const uintptr_t begin = std::stoull(line, nullptr, 16);
    const uintptr_t end = std::stoull(line.substr(line.find('-') + 1), nullptr, 16);
    if (begin < kCardTableRange.begin || begin >= kHeapRange.end()) {
      mappings.push_back({.begin = begin, .size = end - begin});
    }
  }
  return mappings;
}

// The words of metadata that point into a foreign mapping.
std::vector<const void*> findForeignPointers() {
  const std::vector<AddressRange> mappings = foreignMappings();
  const AddressRange used = Arena::usedRange();
  std::vector<const void*> found;
  for (const uintptr_t& word : std::span(pointerAt<uintptr_t>(used.begin), used.size / sizeof(uintptr_t))) {
    const auto after = std::ranges::upper_bound(mappings, word, {}, &AddressRange::begin);
    if (after != mappings.begin() && std::prev(after)->contains(word)) {
      found.push_back(&word);
    }
  }
  return found;
}

class Metadata : public testing::Test {
 protected:
  void SetUp() override {
    if (__has_feature(address_sanitizer)) {
      GTEST_SKIP() << "the sanitizer's memory lies at such round addresses that a pair of ints can look like a pointer";
    }
    constexpr uintptr_t kSmallAddressSpace = uintptr_t{1} << 40;
    if (addressOf(this) < kSmallAddressSpace) {
      GTEST_SKIP() << "addresses are so short here, as under qemu, that a pair of ints can look like a pointer";
    }
  }
};

TEST_F(Metadata, PointsOnlyIntoArenasAndTheHeapAfterBoot) {
  const InVm vm;
  ASSERT_GT(Arena::usedRange().size, kMiB);
  EXPECT_THAT(findForeignPointers(), IsEmpty());
}

TEST_F(Metadata, TheScanFindsAPlantedPointer) {
  const InVm vm;
  const auto allocated = std::make_unique<int>();
  const void*& planted = *Arena::permanent().make<const void*>();
  for (const void* foreign : std::initializer_list<const void*>{"a literal", allocated.get(), &vm}) {
    planted = foreign;
    EXPECT_THAT(findForeignPointers(), ElementsAre(&planted));
  }
  planted = nullptr;
}

uint32_t offsetOf(const Class& klass, std::string_view name) {
  const auto field = std::ranges::find(klass.fields, Symbol::intern(name), &Field::name);
  return field == klass.fields.end() ? 0 : field->offset;
}

TEST(Layout, SmallFieldsFillTheTailOfTheSuperclass) {
  const InVm vm;
  const Class& klass = vm.klass("linker/Shapes$Filler");
  EXPECT_EQ(offsetOf(*klass.super, "first"), 8U);
  EXPECT_EQ(offsetOf(klass, "flag"), 9U);
  EXPECT_EQ(offsetOf(klass, "narrow"), 10U);
  EXPECT_EQ(offsetOf(klass, "number"), 12U);
  EXPECT_EQ(offsetOf(klass, "wide"), 16U);
  EXPECT_THAT(klass.referenceOffsets, ElementsAre(24U));
  EXPECT_EQ(klass.instanceSize, 32U);
}

TEST(Layout, ContendedFieldsHaveCacheLinesOfTheirOwn) {
  constexpr uint32_t kPadding = 128;
  const InVm vm;
  const Class& cell = vm.klass("java/util/concurrent/atomic/Striped64$Cell");
  EXPECT_EQ(offsetOf(cell, "value"), kObjectHeaderSize + kPadding);
  EXPECT_EQ(cell.instanceSize, offsetOf(cell, "value") + sizeof(int64_t) + kPadding);
  const Class& pool = vm.klass("java/util/concurrent/ForkJoinPool");
  EXPECT_LT(offsetOf(pool, "queues"), kPadding);
  EXPECT_GT(offsetOf(pool, "ctl"), pool.referenceOffsets.back() + kPadding);
  EXPECT_EQ(pool.instanceSize, offsetOf(pool, "ctl") + sizeof(int64_t) + kPadding);
}

TEST(Layout, NoBootClassHasOverlappingOrMisalignedFields) {
  const InVm vm;
  Loader::boot().forEachDefinedClass([](Class& klass) {
    std::vector<int> uses(klass.instanceSize);
    for (const Class* holder = &klass; holder != nullptr && !klass.isArray(); holder = holder->super) {
      for (const Field& field : holder->fields) {
        ASSERT_EQ(field.offset % sizeOf(field.type), 0U) << field.name->view();
        for (uint32_t byte = 0; !field.access.isStatic() && byte < sizeOf(field.type); byte++) {
          ASSERT_EQ(uses.at(field.offset + byte)++, 0) << klass.name->view();
        }
      }
    }
    EXPECT_TRUE(std::ranges::is_sorted(klass.referenceOffsets)) << klass.name->view();
  });
  EXPECT_EQ(injected::vmClass.offset(), kMirrorClassOffset);
}

TEST(Layout, StaticFieldsEndTheMirrorAndGetTheirConstantValues) {
  const InVm vm;
  const Class& klass = vm.klass("linker/Shapes$Statics");
  EXPECT_EQ(klass.staticReferencesOffset, known::javaClass.get().instanceSize);
  EXPECT_EQ(klass.staticReferenceCount, 3U);
  EXPECT_EQ(offsetOf(klass, "two"), klass.staticReferencesOffset + 8);
  EXPECT_EQ(klass.mirrorSize, klass.staticReferencesOffset + 24);
  EXPECT_EQ(klass.mirror()->at<int64_t>(offsetOf(klass, "LARGE")), 0x1122334455667788);
  EXPECT_EQ(klass.mirror()->at<char16_t>(offsetOf(klass, "LETTER")), u'q');
  EXPECT_EQ(toModifiedUtf8(decode(klass.mirror()->at<Ref>(offsetOf(klass, "TEXT")))), "constant text");
}

TEST(Layout, OnlyTheReferentOfReferenceIsLeftToTheCollector) {
  const InVm vm;
  const Class& weak = vm.klass("linker/Shapes$Weak");
  const Class& reference = vm.klass("java/lang/ref/Reference");
  EXPECT_EQ(weak.shape, Shape::Reference);
  EXPECT_EQ(weak.referenceStrength, ReferenceStrength::Weak);
  EXPECT_THAT(weak.referenceOffsets, Not(Contains(offsetOf(reference, "referent"))));
  EXPECT_THAT(weak.referenceOffsets, Contains(offsetOf(reference, "discovered")));
  EXPECT_THAT(weak.referenceOffsets, Contains(offsetOf(weak, "referent")));
}

TEST(Classes, OnlyAFinalizeThatDoesSomethingCounts) {
  const InVm vm;
  EXPECT_FALSE(known::object.get().hasFinalizer);
  EXPECT_TRUE(vm.klass("linker/Shapes$Finalized").hasFinalizer);
  EXPECT_TRUE(vm.klass("linker/Shapes$InheritsFinalizer").hasFinalizer);
  EXPECT_FALSE(vm.klass("linker/Shapes$EmptiesFinalizer").hasFinalizer);
}

TEST(Classes, AnArrayClassTakesAfterItsElement) {
  const InVm vm;
  const Class& element = vm.klass("linker/Shapes$Tail");
  const Class& array = vm.klass("[[Llinker/Shapes$Tail;");
  EXPECT_EQ(array.component->component, &element);
  EXPECT_EQ(array.loader, element.loader);
  EXPECT_FALSE(array.access.isPublic());
  EXPECT_EQ(array.externalName(), "[[Llinker.Shapes$Tail;");
  for (const char* malformed : {"[", "[V", "[Llinker/Shapes", "[II"}) {
    EXPECT_EQ(findClass(vm.thread(), *element.loader, malformed), nullptr) << malformed;
  }
}

TEST(Classes, EveryBootMirrorKnowsItsModule) {
  const InVm vm;
  static constinit KnownField module{"java/lang/Class", "module", "Ljava/lang/Module;"};
  Loader::boot().forEachDefinedClass([](Class& klass) {
    ASSERT_NE(module.objectOf(klass.mirror()), nullptr) << klass.name->view();
    EXPECT_EQ(moduleOf(module.objectOf(klass.mirror())), klass.package->module);
  });
  EXPECT_EQ(primitiveArrayClass(BasicType::Int).package->module, &javaBaseModule());
  EXPECT_EQ(systemPackageLocation("java/lang"), "jrt:/java.base");
}

TEST(Classes, VerboseClassNamesEachClassAndItsSource) {
  const harness::Outcome outcome = harness::runShunt({"-verbose:class", "Hello"});
  EXPECT_THAT(outcome.output, HasSubstr("s][info][class,load] java.lang.Object source: jrt:/java.base\n"));
  EXPECT_THAT(outcome.output, HasSubstr("s][info][class,load] Hello source: file:"));
}

TEST(Descriptors, ReadAsInSourceCode) {
  EXPECT_EQ(sourceMethodName("p.C.m", "(J[[Lp/D);Z)[I"), "int[] p.C.m(long, p.D)[][], boolean)");
  EXPECT_EQ(sourceMethodName("m", "()V"), "void m()");
}

}  // namespace
}  // namespace shunt
