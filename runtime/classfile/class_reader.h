#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "runtime/classfile/class_file.h"

// What the parts of the class file parser share. Nothing outside this folder needs it.
namespace shunt::classfile {

// The first class file version of each release that changed the format.
inline constexpr uint16_t kJava4 = 48;
inline constexpr uint16_t kJava5 = 49;
inline constexpr uint16_t kJava6 = 50;
inline constexpr uint16_t kJava7 = 51;
inline constexpr uint16_t kJava8 = 52;
inline constexpr uint16_t kJava9 = 53;
inline constexpr uint16_t kJava11 = 55;
inline constexpr uint16_t kJava12 = 56;
inline constexpr uint16_t kJava16 = 60;
inline constexpr uint16_t kJava17 = 61;

// The attributes that the VM reads, in the order of kKnownAttributes.
enum class Attribute : uint8_t {
  Code,
  LineNumberTable,
  LocalVariableTable,
  StackMapTable,
  ConstantValue,
  Exceptions,
  MethodParameters,
  Signature,
  Synthetic,
  Annotations,
  TypeAnnotations,
  ParameterAnnotations,
  AnnotationDefault,
  SourceFile,
  InnerClasses,
  EnclosingMethod,
  BootstrapMethods,
  NestHost,
  NestMembers,
  Record,
  PermittedSubclasses,
  // These are only checked.
  LocalVariableTypeTable,
  Deprecated,
  SourceDebugExtension,
  InvisibleAnnotations,
  InvisibleTypeAnnotations,
  InvisibleParameterAnnotations,
  Unknown,
};

// A bounds-checked cursor over a class file, with the part of the class that has been parsed so far.
class ClassReader {
 public:
  ClassReader(Bytes bytes, const ParseSettings& settings, ClassFile& file)
      : rest_(bytes), settings_(settings), file_(file) {}

  ClassFile& file() const { return file_; }
  const ParseSettings& settings() const { return settings_; }
  // Whether to make the checks that memory safety does not depend on.
  bool strict() const { return !settings_.trusted; }
  bool since(uint16_t version) const { return file_.majorVersion >= version; }
  std::string_view className() const;

  Bytes rest() const { return rest_; }

  Bytes take(size_t count) {
    if (count > rest_.size()) {
      failAtEnd();
    }
    const Bytes taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  Bytes takeRest() { return take(rest_.size()); }
  uint8_t u1() { return take(1)[0]; }

  uint16_t u2() {
    const Bytes bytes = take(2);
    return bytes[0] << 8 | bytes[1];
  }

  uint32_t u4() {
    const uint32_t high = u2();
    return high << 16 | u2();
  }

  // Reads a 16-bit count, and then appends that many results of `readOne`.
  template <typename T, typename ReadOne>
  void appendList(std::vector<T>& list, ReadOne readOne) {
    const size_t count = u2();
    if (list.empty() && count <= rest_.size()) {
      list.reserve(count);
    }
    for (size_t i = 0; i < count; i++) {
      list.push_back(readOne());
    }
  }

  ConstantTag tagAt(uint16_t index) const {
    return index < file_.constants.size() ? file_.constants[index].tag : ConstantTag::Unused;
  }

  // `role` says in the message what the index is for.
  const ParsedConstant& constant(uint16_t index, ConstantTag tag, std::string_view role) const {
    if (tagAt(index) != tag) {
      failIndex(index, role);
    }
    return file_.constants[index];
  }

  uint16_t index(ConstantTag tag, std::string_view role) {
    const uint16_t value = u2();
    constant(value, tag, role);
    return value;
  }

  uint16_t optionalIndex(ConstantTag tag, std::string_view role) {
    const uint16_t value = u2();
    if (value != 0) {
      constant(value, tag, role);
    }
    return value;
  }

  std::vector<uint16_t> indexList(ConstantTag tag, std::string_view role);

  // Reads a list of attributes and calls `read(attribute, body)` for those that are `wanted` and that this version of
  // the format has. `read` must consume the body.
  template <typename Read>
  void forEachAttribute(std::initializer_list<Attribute> wanted, Read read) {
    uint32_t seen = 0;
    for (size_t count = u2(); count > 0; count--) {
      const std::string_view name = file_.text(index(ConstantTag::Utf8, "an attribute name"));
      ClassReader body(take(u4()), settings_, file_);
      body.attributeName_ = name;
      if (const Attribute attribute = identify(name, wanted, seen); attribute != Attribute::Unknown) {
        read(attribute, body);
        body.expectEnd();
      }
    }
  }

  void expectEnd() const;

  // Throws a ClassFormatError: "<cause> in class file <name>".
  template <typename... Arguments>
  [[noreturn]] void fail(fmt::format_string<const Arguments&...> cause, const Arguments&... arguments) const {
    throwFormatError(cause, fmt::make_format_args(arguments...));
  }

  [[noreturn]] void failIndex(uint16_t index, std::string_view role) const;

 private:
  Attribute identify(std::string_view name, std::initializer_list<Attribute> wanted, uint32_t& seen) const;
  [[noreturn]] void failAtEnd() const;
  [[noreturn]] void throwFormatError(fmt::string_view cause, fmt::format_args arguments) const;

  Bytes rest_;
  const ParseSettings& settings_;
  ClassFile& file_;
  std::string_view attributeName_;  // Empty outside attributes.
};

}  // namespace shunt::classfile
