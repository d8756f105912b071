#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/linker/bootstraps/bootstraps.h"
#include "runtime/linker/bootstraps/class_writer.h"
#include "runtime/model/descriptor.h"

// What the linkers of the well-known bootstrap methods share. All of it may throw JavaThrow.
namespace shunt::bootstraps {

// A method descriptor whose classes are loaded.
struct Signature {
  std::string_view descriptor;
  std::vector<Class*> parameters;
  Class* result = nullptr;
};

// An invokedynamic that is being linked.
class Site {
 public:
  Site(Thread& thread, Class& caller, uint16_t index);

  Thread& thread() const { return thread_; }
  Class& caller() const { return caller_; }
  std::string_view name() const { return caller_.constants.memberNameAt(index_)->view(); }
  const Signature& type() const { return type_; }

  // The next of the bootstrap method's static arguments, as the index of a constant; nothing if it has another tag.
  std::optional<uint16_t> take(ConstantTag tag);
  std::optional<std::string_view> takeString();
  std::optional<int32_t> takeInteger();
  std::optional<Signature> takeMethodType();
  bool hasMoreArguments() const { return !arguments_.empty(); }

  Signature resolve(std::string_view descriptor) const;

  // Adds the method that the site will call.
  template <typename Body>
  void addTarget(ClassWriter& writer, Body writeBody) const {
    writer.addMethod(JVM_ACC_PRIVATE | JVM_ACC_STATIC, kTargetName, targetDescriptor(), writeBody);
  }
  // Both define and initialise the class as a hidden one, and return its target. Null if it does not fit a
  // class file.
  Method* defineAsNestmate(ClassWriter& writer) const;
  Method* defineInLibrary(ClassWriter& writer, std::string_view nestHost) const;

 private:
  // No Java method can have this name, and reflection does not show it.
  static constexpr std::string_view kTargetName = "<site>";

  std::string targetDescriptor() const;

  Thread& thread_;
  Class& caller_;
  uint16_t index_;
  std::span<const uint16_t> arguments_;
  Signature type_;
};

using shunt::basicTypeOf;
inline BasicType basicTypeOf(const Class& type) {
  return type.isPrimitive() ? type.elementType : BasicType::Reference;
}

Link linkLambda(Site& site);
Link linkLambdaWithOptions(Site& site);
Link linkConcatenation(Site& site);
Link linkRecordMethod(Site& site);

}  // namespace shunt::bootstraps
