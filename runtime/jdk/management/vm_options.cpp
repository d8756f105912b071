// HotSpotDiagnosticMXBean.getVMOption. No option can be changed while the VM runs.

#include <algorithm>
#include <string>
#include <variant>

#include "runtime/heap/heap.h"
#include "runtime/jdk/boot/boot.h"
#include "runtime/jdk/entry.h"
#include "runtime/jdk/management/jmm.h"
#include "runtime/jdk/object_building.h"
#include "runtime/support/option_table.h"

namespace shunt::jmm {

struct VmOption {
  enum class Type : int32_t { Boolean = 1, String, Long, Double };
  enum class Origin : int32_t { Default = 1, CommandLine };

  jstring name = nullptr;  // null if there is no such option
  jvalue value{};
  Type type = Type::Boolean;
  Origin origin = Origin::Default;
  uint32_t flags = 0;  // whether it can be written, and whether it is listed among the diagnostic options
  std::array<void*, 2> reserved{};
};

namespace {

// Those of HotSpot's options that tools read to learn the heap's size and the layout of objects.
struct Fact {
  OptionValue option;
  std::string_view shortForm = {};
};

int64_t directMemoryLimit() {
  const std::string* limit = currentLaunch().findProperty("sun.nio.MaxDirectMemorySize");
  return limit == nullptr ? 0 : std::strtoll(limit->c_str(), nullptr, /*base=*/0);
}

// In Java, since it reads the heap's size.
std::vector<Fact> allFacts() {
  std::vector<Fact> facts{
      {{"MaxHeapSize", static_cast<int64_t>(heapUsage().maximum)}, "-Xmx"},
      {{"InitialHeapSize", static_cast<int64_t>(options.initialHeapSize)}, "-Xms"},
      {{"ThreadStackSize", static_cast<int64_t>(options.stackSize / kKiB)}, "-Xss"},
      {{"MaxDirectMemorySize", directMemoryLimit()}},
      {{"ObjectAlignmentInBytes", static_cast<int64_t>(kObjectAlignment)}},
      {{"UseCompressedOops", true}},
      {{"UseCompressedClassPointers", true}},
      {{"CompactStrings", true}},
  };
  for (const OptionValue& option : optionValues(options)) {
    facts.push_back({option});
  }
  return facts;
}

bool isGiven(const Fact& fact) {
  const std::string name(fact.option.name);
  return std::ranges::any_of(currentLaunch().commandLine.inputArguments, [&](const std::string& argument) {
    return argument == "-XX:+" + name || argument == "-XX:-" + name || argument.starts_with("-XX:" + name + "=") ||
           (!fact.shortForm.empty() && argument.starts_with(fact.shortForm));
  });
}

jstring newText(JNIEnv* env, std::string_view text) {
  return env->NewStringUTF(std::string(text).c_str());
}

VmOption describe(JNIEnv* env, const Fact& fact) {
  VmOption result{.name = newText(env, fact.option.name),
                  .origin = isGiven(fact) ? VmOption::Origin::CommandLine : VmOption::Origin::Default};
  const auto& value = fact.option.value;
  if (const bool* isOn = std::get_if<bool>(&value)) {
    result.type = VmOption::Type::Boolean;
    result.value.z = *isOn ? JNI_TRUE : JNI_FALSE;
  } else if (const int64_t* number = std::get_if<int64_t>(&value)) {
    result.type = VmOption::Type::Long;
    result.value.j = *number;
  } else if (const double* fraction = std::get_if<double>(&value)) {
    result.type = VmOption::Type::Double;
    result.value.d = *fraction;
  } else {
    result.type = VmOption::Type::String;
    result.value.l = newText(env, std::get<std::string_view>(value));
  }
  return result;
}

std::vector<Fact> factsNamed(Thread& thread, Array* names) {
  std::vector<Fact> all = allFacts();
  if (names == nullptr) {
    return all;
  }
  std::vector<Fact> named;
  for (const Ref name : names->elements<Ref>()) {
    if (name == Ref::Null) {
      throwNullPointer(thread);
    }
    const std::string wanted = toModifiedUtf8(decode(name));
    const auto found = std::ranges::find_if(all, [&](const Fact& fact) { return fact.option.name == wanted; });
    if (found != all.end()) {
      named.push_back(*found);
    }
  }
  return named;
}

}  // namespace

int32_t countVmOptions() {
  return static_cast<int32_t>(allFacts().size());
}

Array* getVmOptionNames(Thread& thread) {
  return newArrayOf(thread, known::string.get(), allFacts(),
                    [&](const Fact& fact) { return newString(thread, fact.option.name); });
}

// The results hold local references, which only code outside the VM's handle scopes can make.
jint getVmOptions(JNIEnv* env, jobjectArray names, VmOption* results, jint capacity) {
  std::vector<Fact> facts;
  enterVm(env, [&](Thread& thread) { facts = factsNamed(thread, handleOf(names).array()); });
  const jint count = std::min(capacity, static_cast<jint>(facts.size()));
  for (jint i = 0; i < count; i++) {
    results[i] = describe(env, facts[i]);
  }
  return count;
}

}  // namespace shunt::jmm
