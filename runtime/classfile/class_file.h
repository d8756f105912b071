#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/classfile/constant_tag.h"

// A class file as plain data. Every view points into the bytes that were parsed; text is modified UTF-8. A field named
// `...Index` is a constant-pool index whose tag has been checked, or 0 for "none" where the format allows that.
namespace shunt {

using Bytes = std::span<const uint8_t>;

inline constexpr uint16_t kOldestClassVersion = 45;
inline constexpr uint16_t kNewestClassVersion = 61;

// The tag decides which fields are set:
//   Utf8                            text
//   Integer, Float, Long, Double    bits (a 32-bit constant is in the low half)
//   Class, String, MethodType       first: its Utf8; text: that entry's text
//   Field, Method, InterfaceMethod  first: its Class; second: its NameAndType
//   NameAndType                     first: the name's Utf8; second: the descriptor's Utf8
//   MethodHandle                    first: the reference kind; second: the member
//   Dynamic, InvokeDynamic          first: an index into bootstrapMethods; second: its NameAndType
struct ParsedConstant {
  ConstantTag tag = ConstantTag::Unused;
  uint16_t first = 0;
  uint16_t second = 0;
  uint64_t bits = 0;
  std::string_view text;
};

// The bodies of the run-time-visible annotation attributes, which the class library decodes. Empty when absent.
struct RawAnnotations {
  Bytes declared;
  Bytes types;
  Bytes parameters;    // methods only
  Bytes defaultValue;  // methods only
};

// The annotations that instruct the VM. They are set only when ParseSettings::privileged is.
struct VmAnnotations {
  bool callerSensitive : 1 = false;
  bool hidden : 1 = false;
  bool forceInline : 1 = false;
  bool dontInline : 1 = false;
  bool stable : 1 = false;
  bool lambdaFormCompiled : 1 = false;
};

// What fields, methods and record components have in common.
struct ParsedMember {
  uint16_t accessFlags = 0;  // Includes ACC_SYNTHETIC if there is a Synthetic attribute.
  uint16_t nameIndex = 0;
  uint16_t descriptorIndex = 0;
  uint16_t signatureIndex = 0;
  std::string_view name;
  std::string_view descriptor;
  RawAnnotations annotations;
  VmAnnotations vmAnnotations;
};

struct ParsedField : ParsedMember {
  uint16_t constantValueIndex = 0;  // Static fields only; the constant suits the field's type.
};

struct ParsedHandler {
  uint16_t start;
  uint16_t end;
  uint16_t handler;
  uint16_t catchTypeIndex;
};

struct ParsedLineNumber {
  uint16_t start;
  uint16_t line;
};

struct ParsedLocalVariable {
  uint16_t start;
  uint16_t length;
  uint16_t nameIndex;
  uint16_t descriptorIndex;
  uint16_t slot;
};

struct ParsedParameter {
  uint16_t nameIndex;  // Not checked: reflection reports a bad one as MalformedParametersException.
  uint16_t accessFlags;
};

struct ParsedMethod : ParsedMember {
  uint16_t argumentSlots = 0;  // The receiver counts, and a long or double counts twice.
  uint16_t maxStack = 0;
  uint16_t maxLocals = 0;
  Bytes code;  // Empty if and only if the method is native or abstract. The instructions are not checked.
  Bytes stackMapTable;
  std::vector<ParsedHandler> handlers;
  std::vector<ParsedLineNumber> lineNumbers;  // In file order.
  std::vector<ParsedLocalVariable> localVariables;
  std::vector<uint16_t> exceptionIndices;
  std::optional<std::vector<ParsedParameter>> parameters;
};

struct ParsedInnerClass {
  uint16_t innerIndex;
  uint16_t outerIndex;
  uint16_t nameIndex;
  uint16_t accessFlags;

  auto operator<=>(const ParsedInnerClass&) const = default;
};

struct ParsedBootstrapMethod {
  uint16_t methodHandleIndex;
  std::vector<uint16_t> argumentIndices;
};

struct ClassFile {
  uint16_t minorVersion = 0;
  uint16_t majorVersion = 0;
  std::vector<ParsedConstant> constants;

  uint16_t accessFlags = 0;
  uint16_t thisIndex = 0;
  uint16_t superIndex = 0;
  std::string_view name;
  std::string_view superName;  // Empty for java/lang/Object alone.
  std::vector<uint16_t> interfaceIndices;
  std::vector<ParsedField> fields;
  std::vector<ParsedMethod> methods;

  uint16_t sourceFileIndex = 0;
  uint16_t signatureIndex = 0;
  uint16_t enclosingClassIndex = 0;
  uint16_t enclosingMethodIndex = 0;  // A NameAndType.
  uint16_t nestHostIndex = 0;
  std::vector<uint16_t> nestMemberIndices;
  std::optional<std::vector<uint16_t>> permittedSubclassIndices;  // Present if the class is sealed.
  std::optional<std::vector<ParsedMember>> recordComponents;      // Present if the class has a Record attribute.
  std::vector<ParsedInnerClass> innerClasses;
  std::vector<ParsedBootstrapMethod> bootstrapMethods;
  RawAnnotations annotations;

  // The text of a Utf8, Class, String or MethodType entry. Empty for index 0.
  std::string_view text(uint16_t index) const { return constants[index].text; }
};

class ClassFileError : public std::runtime_error {
 public:
  // NoClassDefFound is for a module descriptor, which has the format of a class file and is not a class.
  enum class Kind : uint8_t { ClassFormat, UnsupportedClassVersion, NoClassDefFound };

  ClassFileError(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  Kind kind() const { return kind_; }
  // The Java error to throw, such as "java/lang/ClassFormatError".
  const char* javaClassName() const;

 private:
  Kind kind_;
};

struct ParseSettings {
  std::string_view expectedName;  // For messages only: the caller compares it with ClassFile::name.
  // Skips the checks of text, names, flags and duplicates. Bounds, indices and tags are always checked.
  bool trusted = false;
  bool privileged = false;  // Recognises VmAnnotations: for the boot and platform loaders.
  bool enablePreview = false;
};

// Throws ClassFileError.
ClassFile parseClassFile(Bytes bytes, const ParseSettings& settings = {});

}  // namespace shunt
