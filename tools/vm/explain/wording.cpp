#include "tools/vm/explain/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "runtime/bytecode/bytecode_text.h"
#include "runtime/jdk/known_members.h"
#include "runtime/linker/dormant_classes.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/objects.h"
#include "runtime/model/descriptor.h"
#include "runtime/support/text.h"
#include "runtime/support/utf8.h"
#include "runtime/support/vm_output.h"

namespace shunt::explain {
namespace {

std::string withoutPackage(std::string_view name) {
  return std::string(name.substr(name.rfind('.') + 1));
}

std::string shortClassName(std::string_view name) {
  return name.starts_with('[') ? shortTypeName(name) : withoutPackage(dottedName(name));
}

}  // namespace

std::string fullName(const Class& klass) {
  if (klass.isArray()) {
    return fullName(*klass.component) + "[]";
  }
  const std::string_view name = klass.name->view();
  return dottedName(klass.isHidden ? name.substr(0, name.rfind('+')) : name);
}

std::string shortName(const Class& klass) {
  return withoutPackage(fullName(klass));
}

std::string shortTypeName(std::string_view descriptor) {
  return withoutPackage(sourceTypeName(descriptor));
}

std::string parameterList(std::string_view descriptor) {
  Texts types;
  for (const std::string_view parameter : splitMethodDescriptor(descriptor).parameters) {
    types.push_back(shortTypeName(parameter));
  }
  return '(' + join(types) + ')';
}

std::string shortName(const Method& method) {
  return fmt::format("{}.{}{}", shortName(*method.holder), method.name->view(),
                     parameterList(method.descriptor->view()));
}

std::string shortName(const Field& field) {
  return fmt::format("{}.{}", shortName(*field.holder), field.name->view());
}

std::string shortMemberName(const ConstantPool& constants, uint32_t index) {
  const bool hasClass = !constants.has(index, ConstantTag::InvokeDynamic);
  const std::string_view descriptor = constants.memberDescriptorAt(index)->view();
  return fmt::format("{}{}{}", hasClass ? shortClassName(constants.memberClassNameAt(index)->view()) + '.' : "",
                     constants.memberNameAt(index)->view(),
                     descriptor.starts_with('(') ? parameterList(descriptor) : "");
}

std::string shortBytecodeText(const Method& method, uint32_t bci) {
  const ConstantPool& constants = method.holder->constants;
  const Bytecode bytecode = decodeBytecode(method.bytecode, bci);
  const std::string_view mnemonic = mnemonicAt(method.bytecode, bci);
  switch (bytecode.form) {
    case Form::GetStatic:
    case Form::PutStatic:
    case Form::GetField:
    case Form::PutField:
    case Form::Invoke:
      return fmt::format("{} {}", mnemonic, shortMemberName(constants, bytecode.operand));
    case Form::New:
    case Form::NewReferenceArray:
    case Form::CheckCast:
    case Form::InstanceOf:
      return fmt::format("{} {}", mnemonic, shortClassName(constants.classNameAt(bytecode.operand)->view()));
    default:
      return bytecodeText(method, bci);
  }
}

std::string loaderName(Object* classLoader) {
  if (classLoader == nullptr) {
    return "bootstrap";
  }
  Object* name = known::loaderName.objectOf(classLoader);
  return name == nullptr ? shortName(classLoader->klass()) : toModifiedUtf8(name);
}

bool isProgramClass(const Class& klass) {
  const Loader& loader = *klass.loader;
  if (loader.isPrivileged() || loader.kind == LoaderKind::Reflection || klass.isHidden || klass.isArray()) {
    return false;
  }
  return !isFromImage(*klass.package) && !klass.extendsBootClass("java/lang/reflect/Proxy");
}

std::string join(std::span<const std::string> texts, std::string_view separator) {
  std::string joined;
  for (const std::string& text : texts) {
    joined.append(&text == texts.data() ? "" : separator).append(text);
  }
  return joined;
}

std::string counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string inColumns(std::span<const Texts> rows) {
  std::vector<size_t> widths;
  for (const Texts& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t column = 0; column + 1 < row.size(); column++) {
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  std::string text;
  for (const Texts& row : rows) {
    for (size_t column = 0; column < row.size(); column++) {
      text += fmt::format("  {:<{}}", row[column], widths[column]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string suggestionFor(std::string_view name, std::span<const std::string> candidates) {
  const size_t mostEdits = name.size() > 4 ? 2 : 1;
  const auto distance = [&](const std::string& candidate) {
    return editDistance(toLowerCase(name), toLowerCase(candidate));
  };
  const auto closest = std::ranges::min_element(candidates, {}, distance);
  const bool isClose = closest != candidates.end() && distance(*closest) <= mostEdits;
  return isClose ? fmt::format(" Did you mean {}?", *closest) : "";
}

void print(std::string_view text) {
  // Terminals do not know the surrogates of modified UTF-8.
  std::string standard;
  while (!text.empty()) {
    appendUtf8(standard, takeCharacter(text));
  }
  printText(stdout, standard);
}

}  // namespace shunt::explain
