#include "runtime/classfile/class_file.h"

#include <classfile_constants.h>

#include <algorithm>
#include <utility>

#include "runtime/classfile/class_reader.h"
#include "runtime/classfile/constant_parser.h"
#include "runtime/classfile/member_parser.h"
#include "runtime/classfile/modifiers.h"

namespace shunt {
namespace classfile {
namespace {

using enum Attribute;

constexpr uint32_t kMagic = 0xCAFEBABE;
constexpr uint16_t kPreviewMinorVersion = 0xFFFF;
constexpr std::string_view kObject = "java/lang/Object";

// The words are HotSpot's, which people search for and tools match.
std::string versionProblem(const ClassReader& reader) {
  const uint16_t major = reader.file().majorVersion;
  const uint16_t minor = reader.file().minorVersion;
  const std::string_view name = reader.className();
  if (major < kOldestClassVersion) {
    return fmt::format("{} (class file version {}.{}) was compiled with an invalid major version", name, major, minor);
  }
  if (major > kNewestClassVersion) {
    return fmt::format(
        "{} has been compiled by a more recent version of the Java Runtime (class file version {}.{}), this version of "
        "the Java Runtime only recognizes class file versions up to {}.0",
        name, major, minor, kNewestClassVersion);
  }
  if (major < kJava12 || minor == 0) {
    return {};
  }
  if (minor != kPreviewMinorVersion) {
    return fmt::format("{} (class file version {}.{}) was compiled with an invalid non-zero minor version", name, major,
                       minor);
  }
  if (major != kNewestClassVersion) {
    return fmt::format("{} (class file version {}.{}) was compiled with the preview features of another release", name,
                       major, minor);
  }
  if (!reader.settings().enablePreview) {
    return fmt::format(
        "Preview features are not enabled for {} (class file version {}.{}). Try running with '--enable-preview'", name,
        major, minor);
  }
  return {};
}

void readVersion(ClassReader& reader) {
  if (const uint32_t magic = reader.u4(); magic != kMagic) {
    reader.fail("Incompatible magic value {}", magic);
  }
  reader.file().minorVersion = reader.u2();
  reader.file().majorVersion = reader.u2();
  if (const std::string problem = versionProblem(reader); !problem.empty()) {
    throw ClassFileError(ClassFileError::Kind::UnsupportedClassVersion, problem);
  }
}

// A class may not be, extend or implement an array type.
std::string_view nameOfClass(const ClassReader& reader, uint16_t index, std::string_view role) {
  const std::string_view name = reader.constant(index, ConstantTag::Class, role).text;
  if (name.starts_with('[')) {
    reader.fail("Illegal name \"{}\" for {}", name, role);
  }
  return name;
}

void readHierarchy(ClassReader& reader) {
  ClassFile& file = reader.file();
  file.thisIndex = reader.u2();
  file.name = nameOfClass(reader, file.thisIndex, "this class");
  file.superIndex = reader.u2();
  if (file.superIndex != 0 || file.name != kObject) {
    file.superName = nameOfClass(reader, file.superIndex, "the superclass");
  }
  if ((file.accessFlags & JVM_ACC_INTERFACE) != 0 && file.superName != kObject) {
    reader.fail("Interfaces must have java.lang.Object as superclass");
  }
  reader.appendList(file.interfaceIndices, [&] {
    const uint16_t index = reader.u2();
    nameOfClass(reader, index, "an interface");
    return index;
  });
  if (file.name == kObject && !file.interfaceIndices.empty()) {
    reader.fail("java.lang.Object cannot implement an interface");
  }
}

ParsedInnerClass readInnerClass(ClassReader& body) {
  const ParsedInnerClass entry{.innerIndex = body.index(ConstantTag::Class, "an inner class"),
                               .outerIndex = body.optionalIndex(ConstantTag::Class, "an outer class"),
                               .nameIndex = body.optionalIndex(ConstantTag::Utf8, "an inner class's name"),
                               .accessFlags = checkInnerClassFlags(body, body.u2())};
  if (entry.innerIndex == entry.outerIndex) {
    body.fail("Class is both outer and inner class");
  }
  if (entry.outerIndex != 0) {
    nameOfClass(body, entry.outerIndex, "an outer class");
  }
  return entry;
}

ParsedBootstrapMethod readBootstrapMethod(ClassReader& body) {
  ParsedBootstrapMethod method{.methodHandleIndex = body.index(ConstantTag::MethodHandle, "a bootstrap method"),
                               .argumentIndices = {}};
  body.appendList(method.argumentIndices, [&] {
    const uint16_t index = body.u2();
    if (!isLoadable(body.tagAt(index))) {
      body.failIndex(index, "a bootstrap argument");
    }
    return index;
  });
  return method;
}

void readClassAttribute(Attribute attribute, ClassReader& body) {
  ClassFile& file = body.file();
  switch (attribute) {
    case SourceFile:
      file.sourceFileIndex = body.index(ConstantTag::Utf8, "the source file");
      break;
    case Signature:
      file.signatureIndex = body.index(ConstantTag::Utf8, "a generic signature");
      break;
    case Synthetic:
      file.accessFlags |= JVM_ACC_SYNTHETIC;
      break;
    case Annotations:
      file.annotations.declared = body.takeRest();
      break;
    case TypeAnnotations:
      file.annotations.types = body.takeRest();
      break;
    case InnerClasses:
      body.appendList(file.innerClasses, [&] { return readInnerClass(body); });
      // Before Java 5 nothing checked the length of this attribute.
      if (!body.since(kJava5)) {
        body.takeRest();
      }
      break;
    case EnclosingMethod:
      file.enclosingClassIndex = body.index(ConstantTag::Class, "the enclosing class");
      file.enclosingMethodIndex = body.optionalIndex(ConstantTag::NameAndType, "the enclosing method");
      break;
    case BootstrapMethods:
      body.appendList(file.bootstrapMethods, [&] { return readBootstrapMethod(body); });
      break;
    case NestHost:
      file.nestHostIndex = body.index(ConstantTag::Class, "the nest host");
      break;
    case NestMembers:
      file.nestMemberIndices = body.indexList(ConstantTag::Class, "a nest member");
      break;
    case Record:
      body.appendList(file.recordComponents.emplace(), [&] { return readRecordComponent(body); });
      break;
    case PermittedSubclasses:
      file.permittedSubclassIndices = body.indexList(ConstantTag::Class, "a permitted subclass");
      break;
    case Deprecated:
      break;
    default:
      body.takeRest();
  }
}

void readClassAttributes(ClassReader& reader) {
  reader.forEachAttribute({SourceFile, InnerClasses, Signature, NestHost, NestMembers, BootstrapMethods, Annotations,
                           EnclosingMethod, Record, PermittedSubclasses, TypeAnnotations, Synthetic, Deprecated,
                           SourceDebugExtension, InvisibleAnnotations, InvisibleTypeAnnotations},
                          readClassAttribute);
  const ClassFile& file = reader.file();
  if (file.nestHostIndex != 0 && !file.nestMemberIndices.empty()) {
    reader.fail("Conflicting NestHost and NestMembers attributes");
  }
  if (file.permittedSubclassIndices && (file.accessFlags & JVM_ACC_FINAL) != 0) {
    reader.fail("PermittedSubclasses attribute of a final class");
  }
  checkBootstrapIndices(reader);
}

// `identify` gives an element's name and descriptor.
template <typename Element, typename Identify>
void refuseDuplicates(const ClassReader& reader, std::string_view what, const std::vector<Element>& list,
                      Identify identify) {
  std::vector<std::pair<std::string_view, std::string_view>> keys(list.size());
  std::ranges::transform(list, keys.begin(), identify);
  std::ranges::sort(keys);
  if (const auto twice = std::ranges::adjacent_find(keys); twice != keys.end()) {
    reader.fail("Duplicate {} \"{}\"", what, twice->first);
  }
}

void checkForDuplicates(const ClassReader& reader) {
  const ClassFile& file = reader.file();
  const auto identifyMember = [](const ParsedMember& member) { return std::pair(member.name, member.descriptor); };
  refuseDuplicates(reader, "interface", file.interfaceIndices,
                   [&](uint16_t index) { return std::pair(file.text(index), std::string_view()); });
  refuseDuplicates(reader, "field", file.fields, identifyMember);
  refuseDuplicates(reader, "method", file.methods, identifyMember);
  if (reader.since(kJava5)) {
    std::vector<ParsedInnerClass> entries = file.innerClasses;
    std::ranges::sort(entries);
    if (const auto twice = std::ranges::adjacent_find(entries); twice != entries.end()) {
      reader.fail("Duplicate entry \"{}\" in the InnerClasses attribute", file.text(twice->innerIndex));
    }
  }
}

void readClass(ClassReader& reader) {
  ClassFile& file = reader.file();
  readVersion(reader);
  readConstants(reader);
  // Before the constants are linked, so that a module descriptor is reported as one.
  file.accessFlags = checkClassFlags(reader, reader.u2());
  linkConstants(reader);
  readHierarchy(reader);
  reader.appendList(file.fields, [&] { return readField(reader); });
  reader.appendList(file.methods, [&] { return readMethod(reader); });
  readClassAttributes(reader);
  reader.expectEnd();
  if (reader.strict()) {
    checkForDuplicates(reader);
  }
}

}  // namespace
}  // namespace classfile

const char* ClassFileError::javaClassName() const {
  if (kind_ == Kind::UnsupportedClassVersion) {
    return "java/lang/UnsupportedClassVersionError";
  }
  return kind_ == Kind::NoClassDefFound ? "java/lang/NoClassDefFoundError" : "java/lang/ClassFormatError";
}

ClassFile parseClassFile(Bytes bytes, const ParseSettings& settings) {
  ClassFile file;
  classfile::ClassReader reader(bytes, settings, file);
  classfile::readClass(reader);
  return file;
}

}  // namespace shunt
