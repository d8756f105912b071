#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/model/loader.h"

// The words that all explanations share. None has an address in it, so a program's explanation is the same every time.
namespace shunt::explain {

using Texts = std::vector<std::string>;

// "java.util.Map$Entry", "int[]", "p.Main$$Lambda$1".
std::string fullName(const Class& klass);
// The same without the package.
std::string shortName(const Class& klass);
// "[Ljava/lang/String;" gives "String[]".
std::string shortTypeName(std::string_view descriptor);
// "(ILjava/lang/String;)V" gives "(int, String)".
std::string parameterList(std::string_view descriptor);
// "Child.greet(int, String)".
std::string shortName(const Method& method);
// "Child.name".
std::string shortName(const Field& field);
// What a field or method constant names, in the same way.
std::string shortMemberName(const ConstantPool& constants, uint32_t index);
// An instruction, with such short names.
std::string shortBytecodeText(const Method& method, uint32_t bci);
// "app", "bootstrap", or the class of a loader without a name.
std::string loaderName(Object* classLoader);

// Whether the class is the user's, and neither the JDK's nor one that the JDK has generated.
bool isProgramClass(const Class& klass);

std::string join(std::span<const std::string> texts, std::string_view separator = ", ");
// "1 byte", "2 bytes".
std::string counted(uint64_t count, std::string_view noun);
// Indented lines, in which each cell is as wide as the widest of its column.
std::string inColumns(std::span<const Texts> rows);
// " Did you mean X?", or nothing if no candidate is close.
std::string suggestionFor(std::string_view name, std::span<const std::string> candidates);

// Writes to standard output at once, so that it keeps its place among the program's own lines.
void print(std::string_view text);

}  // namespace shunt::explain
