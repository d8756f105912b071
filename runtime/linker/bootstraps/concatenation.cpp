// StringConcatFactory: measures the parts, allocates the bytes once, and fills them from the end.

#include <fmt/core.h>

#include <algorithm>

#include "runtime/linker/bootstraps/site.h"
#include "runtime/model/descriptor.h"
#include "runtime/model/known.h"

namespace shunt::bootstraps {
namespace {

constexpr char kArgumentTag = '\1';
constexpr char kConstantTag = '\2';
constexpr std::string_view kHelper = "java/lang/StringConcatHelper";
constexpr std::string_view kString = "Ljava/lang/String;";

using Local = CodeWriter::Local;

// One text more than there are arguments: what comes before each, and after the last.
using Texts = std::vector<std::string>;

// No byte of a longer character in modified UTF-8 is a tag.
std::optional<Texts> readRecipe(Site& site) {
  const std::optional<std::string_view> recipe = site.takeString();
  if (!recipe) {
    return std::nullopt;
  }
  Texts texts(1);
  for (const char letter : *recipe) {
    if (letter == kArgumentTag) {
      texts.emplace_back();
    } else if (letter != kConstantTag) {
      texts.back() += letter;
    } else if (const std::optional<std::string_view> constant = site.takeString()) {
      texts.back() += *constant;
    } else {
      return std::nullopt;
    }
  }
  const bool usesAll = !site.hasMoreArguments() && texts.size() == site.type().parameters.size() + 1;
  return usesAll ? std::optional(texts) : std::nullopt;
}

void callHelper(CodeWriter& code, std::string_view name, std::string_view descriptor) {
  code.emit(JVM_OPC_invokestatic, {.className = kHelper, .name = name, .descriptor = descriptor});
}

// As the library's overloads take it.
std::string parameterFor(BasicType type) {
  if (type == BasicType::Reference) {
    return std::string(kString);
  }
  return {type == BasicType::Byte || type == BasicType::Short ? 'I' : descriptorLetter(type)};
}

void pushValueOf(CodeWriter& code, Local value) {
  code.load(value);
  const std::string descriptor = fmt::format("({}){}", parameterFor(value.type), kString);
  code.emit(JVM_OPC_invokestatic, {.className = known::string.name, .name = "valueOf", .descriptor = descriptor});
}

// The helper measures and writes only strings, integers, chars and booleans.
Local makeWritable(CodeWriter& code, Local value) {
  if (value.type == BasicType::Reference) {
    code.load(value);
    callHelper(code, "stringOf", "(Ljava/lang/Object;)Ljava/lang/String;");
  } else if (value.type == BasicType::Float || value.type == BasicType::Double) {
    pushValueOf(code, value);
  } else {
    return value;
  }
  return code.storeInNewLocal(BasicType::Reference);
}

// Leaves the length and the coder in one long.
void measure(CodeWriter& code, const Texts& texts, std::span<const Local> values) {
  callHelper(code, "initialCoder", "()J");
  for (const std::string& text : texts) {
    if (!text.empty()) {
      code.pushString(text);
      callHelper(code, "mix", "(JLjava/lang/String;)J");
    }
  }
  for (const Local value : values) {
    code.load(value);
    callHelper(code, "mix", fmt::format("(J{})J", parameterFor(value.type)));
  }
}

void writeInGeneral(CodeWriter& code, const Texts& texts, std::span<const Local> arguments) {
  std::vector<Local> values;
  for (const Local argument : arguments) {
    values.push_back(makeWritable(code, argument));
  }
  measure(code, texts, values);
  const Local length = code.storeInNewLocal(BasicType::Long);
  code.load(length);
  callHelper(code, "newArray", "(J)[B");
  const Local bytes = code.storeInNewLocal(BasicType::Reference);

  const auto prepend = [&](BasicType type, const auto& pushValue) {
    code.load(bytes);
    pushValue();
    callHelper(code, "prepend", fmt::format("(J[B{})J", parameterFor(type)));
  };
  code.load(bytes);
  code.load(length);
  for (size_t index = texts.size(); index-- > 0;) {
    if (!texts[index].empty()) {
      prepend(BasicType::Reference, [&] { code.pushString(texts[index]); });
    }
    if (index > 0) {
      prepend(values[index - 1].type, [&] { code.load(values[index - 1]); });
    }
  }
  callHelper(code, "newString", "([BJ)Ljava/lang/String;");
}

// One part, or two that are objects, need no measuring here. False for any other shape.
bool writeIfSimple(CodeWriter& code, const Texts& texts, std::span<const Local> arguments) {
  const size_t partCount = arguments.size() + texts.size() - std::ranges::count(texts, "");
  const bool hasPrimitive =
      std::ranges::any_of(arguments, [](Local value) { return value.type != BasicType::Reference; });
  if (partCount == 1 && hasPrimitive) {
    pushValueOf(code, arguments.front());
    return true;
  }
  if (hasPrimitive || (partCount != 1 && partCount != 2)) {
    return false;
  }
  for (size_t index = 0; index < texts.size(); index++) {
    if (!texts[index].empty()) {
      code.pushString(texts[index]);
    }
    if (index < arguments.size()) {
      code.load(arguments[index]);
    }
  }
  if (partCount == 1) {
    callHelper(code, "newStringOf", "(Ljava/lang/Object;)Ljava/lang/String;");
  } else {
    callHelper(code, "simpleConcat", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/String;");
  }
  return true;
}

}  // namespace

Link linkConcatenation(Site& site) {
  const std::optional<Texts> texts = readRecipe(site);
  if (!texts || site.type().result != &known::string.get()) {
    return {};
  }
  // As the helper's nestmate it may call the private methods too.
  ClassWriter writer("java/lang/String$$Concatenation");
  site.addTarget(writer, [&](CodeWriter& code) {
    const std::span arguments = std::span(code.arguments()).first(site.type().parameters.size());
    if (!writeIfSimple(code, *texts, arguments)) {
      writeInGeneral(code, *texts, arguments);
    }
    code.returnValue(BasicType::Reference);
  });
  return {.target = site.defineInLibrary(writer, kHelper)};
}

}  // namespace shunt::bootstraps
