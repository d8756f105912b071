// ObjectMethods: the equals, hashCode and toString of a record.

#include <fmt/core.h>

#include <algorithm>

#include "runtime/linker/bootstraps/site.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/dynamic_linking.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/reference_kind.h"
#include "runtime/linker/resolution.h"
#include "runtime/model/descriptor.h"

namespace shunt::bootstraps {
namespace {

constexpr std::string_view kObjects = "java/util/Objects";
constexpr std::string_view kBuilder = "java/lang/StringBuilder";

constinit KnownMethod getSimpleName{"java/lang/Class", "getSimpleName", "()Ljava/lang/String;"};

using Local = CodeWriter::Local;
using Fields = std::vector<const Field*>;

// Nothing unless every argument that is left reads one of the caller's own instance fields.
std::optional<Fields> takeFields(Site& site) {
  Class& record = site.caller();
  const ConstantPool& constants = record.constants;
  Fields fields;
  while (const std::optional<uint16_t> handle = site.take(ConstantTag::MethodHandle)) {
    const uint16_t member = constants[*handle].second;
    const Field* field = record.findField(constants.memberNameAt(member), constants.memberDescriptorAt(member));
    if (static_cast<ReferenceKind>(constants[*handle].first) != ReferenceKind::GetField ||
        constants.memberClassNameAt(member) != record.name || field == nullptr || field->access.isStatic()) {
      return std::nullopt;
    }
    loadAccessibleType(site.thread(), record, field->descriptor->view());
    fields.push_back(field);
  }
  return site.hasMoreArguments() ? std::nullopt : std::optional(fields);
}

void pushField(CodeWriter& code, Local object, const Field& field) {
  code.load(object);
  code.emit(
      JVM_OPC_getfield,
      {.className = field.holder->name->view(), .name = field.name->view(), .descriptor = field.descriptor->view()});
}

// A static method of the field's wrapper class, or of Objects, that takes so many values of the field.
void callUtility(CodeWriter& code, const Field& field, std::string_view name, int count, std::string_view result) {
  const bool isObject = field.type == BasicType::Reference;
  std::string parameters;
  for (int each = 0; each < count; each++) {
    parameters += isObject ? "Ljava/lang/Object;" : field.descriptor->view();
  }
  const std::string descriptor = fmt::format("({}){}", parameters, result);
  code.emit(JVM_OPC_invokestatic,
            {.className = isObject ? kObjects : wrapperNameOf(field.type), .name = name, .descriptor = descriptor});
}

size_t branchIfDifferent(CodeWriter& code, const Field& field) {
  if (kindOf(field.type) == Kind::Int) {
    return code.branch(JVM_OPC_if_icmpne);
  }
  if (field.type == BasicType::Reference) {
    callUtility(code, field, "equals", 2, "Z");
    return code.branch(JVM_OPC_ifeq);
  }
  callUtility(code, field, "compare", 2, "I");
  return code.branch(JVM_OPC_ifne);
}

// Like the library, it compares the last field first.
void writeEquals(CodeWriter& code, const Class& record, const Fields& fields) {
  const Local self = code.arguments()[0];
  const Local other = code.arguments()[1];
  code.load(self);
  code.load(other);
  const size_t isSame = code.branch(JVM_OPC_if_acmpeq);
  code.load(other);
  code.emit(JVM_OPC_instanceof, record.name->view());
  std::vector<size_t> differences{code.branch(JVM_OPC_ifeq)};
  std::for_each(fields.rbegin(), fields.rend(), [&](const Field* field) {
    pushField(code, self, *field);
    pushField(code, other, *field);
    differences.push_back(branchIfDifferent(code, *field));
  });
  code.land(isSame);
  code.emit(JVM_OPC_iconst_1);
  code.returnValue(BasicType::Boolean);
  for (const size_t difference : differences) {
    code.land(difference);
  }
  code.emit(JVM_OPC_iconst_0);
  code.returnValue(BasicType::Boolean);
}

void writeHashCode(CodeWriter& code, const Fields& fields) {
  constexpr int16_t kMultiplier = 31;
  code.emit(JVM_OPC_iconst_0);
  for (const Field* field : fields) {
    code.push(kMultiplier);
    code.emit(JVM_OPC_imul);
    pushField(code, code.arguments()[0], *field);
    callUtility(code, *field, "hashCode", 1, "I");
    code.emit(JVM_OPC_iadd);
  }
  code.returnValue(BasicType::Int);
}

void writeToString(CodeWriter& code, std::string_view simpleName, const Fields& fields) {
  const auto append = [&] {
    code.emit(JVM_OPC_invokevirtual,
              {.className = kBuilder, .name = "append", .descriptor = "(Ljava/lang/String;)Ljava/lang/StringBuilder;"});
  };
  code.emit(JVM_OPC_new, kBuilder);
  code.emit(JVM_OPC_dup);
  code.emit(JVM_OPC_invokespecial, {.className = kBuilder, .name = "<init>", .descriptor = "()V"});
  std::string text = fmt::format("{}[", simpleName);
  for (const Field* field : fields) {
    code.pushString(fmt::format("{}{}=", text, field->name->view()));
    append();
    pushField(code, code.arguments()[0], *field);
    callUtility(code, *field, "toString", 1, "Ljava/lang/String;");
    append();
    text = ", ";
  }
  code.pushString(fields.empty() ? text + "]" : "]");
  append();
  code.emit(JVM_OPC_invokevirtual, {.className = kBuilder, .name = "toString", .descriptor = "()Ljava/lang/String;"});
  code.returnValue(BasicType::Reference);
}

// The library uses these in a format string, and Java's names have no '%'.
bool areTheNamesOf(std::string_view names, const Fields& fields) {
  std::string expected;
  for (const Field* field : fields) {
    expected.append(expected.empty() ? "" : ";").append(field->name->view());
  }
  return names == expected && names.find('%') == std::string_view::npos;
}

}  // namespace

Link linkRecordMethod(Site& site) {
  constexpr size_t kMostFields = 255;
  Class& record = site.caller();
  const std::optional<uint16_t> recordIndex = site.take(ConstantTag::Class);
  const std::optional<std::string_view> names = site.takeString();
  if (!recordIndex || !names || &resolveClass(site.thread(), record, *recordIndex) != &record) {
    return {};
  }
  const std::optional<Fields> fields = takeFields(site);
  if (!fields || fields->size() > kMostFields || !areTheNamesOf(*names, *fields)) {
    return {};
  }

  const auto is = [&](std::string_view name, std::string_view restOfDescriptor) {
    return site.name() == name && site.type().descriptor == fmt::format("({}{}", record.descriptor(), restOfDescriptor);
  };
  ClassWriter writer(fmt::format("{}$${}", record.name->view(), site.name()));
  if (is("equals", "Ljava/lang/Object;)Z")) {
    site.addTarget(writer, [&](CodeWriter& code) { writeEquals(code, record, *fields); });
  } else if (is("hashCode", ")I")) {
    site.addTarget(writer, [&](CodeWriter& code) { writeHashCode(code, *fields); });
  } else if (is("toString", ")Ljava/lang/String;")) {
    const std::string name =
        toModifiedUtf8(callKnown(site.thread(), getSimpleName, {Handle(record.mirrorCell)}).asObject());
    site.addTarget(writer, [&](CodeWriter& code) { writeToString(code, name, *fields); });
  } else {
    return {};
  }
  return {.target = site.defineAsNestmate(writer)};
}

}  // namespace shunt::bootstraps
