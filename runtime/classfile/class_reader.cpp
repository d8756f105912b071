#include "runtime/classfile/class_reader.h"

#include <array>

namespace shunt::classfile {
namespace {

struct KnownAttribute {
  std::string_view name;
  uint16_t firstVersion = kOldestClassVersion;
  bool mayRepeat = false;
};

constexpr auto kKnownAttributes = std::to_array<KnownAttribute>({
    {.name = "Code"},
    {.name = "LineNumberTable", .mayRepeat = true},
    {.name = "LocalVariableTable", .mayRepeat = true},
    {.name = "StackMapTable", .firstVersion = kJava6},
    {.name = "ConstantValue"},
    {.name = "Exceptions"},
    {.name = "MethodParameters"},
    {.name = "Signature", .firstVersion = kJava5},
    {.name = "Synthetic", .mayRepeat = true},
    {.name = "RuntimeVisibleAnnotations", .firstVersion = kJava5},
    {.name = "RuntimeVisibleTypeAnnotations", .firstVersion = kJava5},
    {.name = "RuntimeVisibleParameterAnnotations", .firstVersion = kJava5},
    {.name = "AnnotationDefault", .firstVersion = kJava5},
    {.name = "SourceFile"},
    {.name = "InnerClasses"},
    {.name = "EnclosingMethod", .firstVersion = kJava5},
    {.name = "BootstrapMethods", .firstVersion = kJava7},
    {.name = "NestHost", .firstVersion = kJava11},
    {.name = "NestMembers", .firstVersion = kJava11},
    {.name = "Record", .firstVersion = kJava16},
    {.name = "PermittedSubclasses", .firstVersion = kJava17},
    {.name = "LocalVariableTypeTable", .firstVersion = kJava5, .mayRepeat = true},
    {.name = "Deprecated", .mayRepeat = true},
    {.name = "SourceDebugExtension"},
    {.name = "RuntimeInvisibleAnnotations", .firstVersion = kJava5},
    {.name = "RuntimeInvisibleTypeAnnotations", .firstVersion = kJava5},
    {.name = "RuntimeInvisibleParameterAnnotations", .firstVersion = kJava5},
});
static_assert(kKnownAttributes.size() == static_cast<size_t>(Attribute::Unknown));

}  // namespace

std::string_view ClassReader::className() const {
  if (!file_.name.empty()) {
    return file_.name;
  }
  return settings_.expectedName.empty() ? "<Unknown>" : settings_.expectedName;
}

std::vector<uint16_t> ClassReader::indexList(ConstantTag tag, std::string_view role) {
  std::vector<uint16_t> indices;
  appendList(indices, [&] { return index(tag, role); });
  return indices;
}

Attribute ClassReader::identify(std::string_view name, std::initializer_list<Attribute> wanted, uint32_t& seen) const {
  for (const Attribute attribute : wanted) {
    const KnownAttribute& known = kKnownAttributes[static_cast<size_t>(attribute)];
    if (known.name == name && since(known.firstVersion)) {
      const uint32_t bit = 1U << static_cast<size_t>(attribute);
      if ((seen & bit) != 0 && !known.mayRepeat) {
        fail("Multiple {} attributes", name);
      }
      seen |= bit;
      return attribute;
    }
  }
  return Attribute::Unknown;
}

void ClassReader::expectEnd() const {
  if (rest_.empty()) {
    return;
  }
  if (attributeName_.empty()) {
    throw ClassFileError(ClassFileError::Kind::ClassFormat,
                         fmt::format("Extra bytes at the end of class file {}", className()));
  }
  failAtEnd();
}

void ClassReader::failAtEnd() const {
  if (attributeName_.empty()) {
    throw ClassFileError(ClassFileError::Kind::ClassFormat, "Truncated class file");
  }
  fail("Wrong {} attribute length", attributeName_);
}

void ClassReader::failIndex(uint16_t index, std::string_view role) const {
  fail("Invalid constant pool index {} for {}", index, role);
}

void ClassReader::throwFormatError(fmt::string_view cause, fmt::format_args arguments) const {
  throw ClassFileError(ClassFileError::Kind::ClassFormat,
                       fmt::format("{} in class file {}", fmt::vformat(cause, arguments), className()));
}

}  // namespace shunt::classfile
