#include "tools/vm/explain/source_line.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>

#include "runtime/bytecode/bytecodes.h"
#include "runtime/bytecode/observer.h"
#include "runtime/jdk/classes/loaded_classes.h"
#include "runtime/support/input_file.h"
#include "runtime/support/options.h"
#include "runtime/support/text.h"
#include "runtime/support/text_file.h"
#include "tools/vm/explain/wording.h"

namespace shunt::explain {
namespace {

// "p/Main.java", or empty if the class file does not say.
std::string sourcePathOf(const Class& klass) {
  if (klass.declaration.sourceFile == nullptr) {
    return {};
  }
  const std::string_view package = klass.package->name->view();
  return fmt::format("{}{}{}", package, package.empty() ? "" : "/", klass.declaration.sourceFile->view());
}

std::string_view lastPart(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

std::optional<std::string> readIfThere(const std::string& path) {
  try {
    return replaceAll(replaceAll(readTextFile(path), "\r\n", "\n"), "\r", "\n");
  } catch (const FileError&) {
    return std::nullopt;
  }
}

std::string readSource(const Class& klass) {
  const std::string path = sourcePathOf(klass);
  for (const std::string_view name : {std::string_view(path), lastPart(path)}) {
    for (std::string_view folders = options.explainSourcePath; !folders.empty();) {
      if (std::optional<std::string> source = readIfThere(fmt::format("{}/{}", takeUntil(folders, ':'), name))) {
        return *source;
      }
    }
  }
  return {};
}

// Without its indentation, and without control characters.
std::string lineOf(std::string_view source, int32_t number) {
  std::string line;
  for (int32_t current = 0; current < number; current++) {
    line = takeUntil(source, '\n');
  }
  std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' '; }, ' ');
  line.erase(line.find_last_not_of(' ') + 1);
  return line.erase(0, line.find_first_not_of(' '));
}

std::string whyNoClassHasIt(const SourceLine& line) {
  Texts files;
  Texts withoutSource;
  bool isInJdk = false;
  forEachLoadedClass([&](const Class& klass) {
    if (!isProgramClass(klass)) {
      isInJdk |= line.isIn(klass);
    } else if (const std::string path = sourcePathOf(klass); path.empty()) {
      withoutSource.push_back(fullName(klass));
    } else {
      files.emplace_back(lastPart(line.file) == lastPart(path) ? path : lastPart(path));
    }
  });
  if (!withoutSource.empty()) {
    return fmt::format(
        "No class that was loaded says that it comes from {}, and {} has no debug information. Compile "
        "with javac -g.",
        line.file, withoutSource.back());
  }
  if (isInJdk) {
    return fmt::format("{} is part of the JDK. Only the program's own lines can be stepped through.", line.file);
  }
  const auto elsewhere = std::ranges::find(files, lastPart(line.file), lastPart);
  return fmt::format("The program loaded no class from {}.{}", line.file,
                     elsewhere != files.end() ? fmt::format(" Did you mean {}?", *elsewhere)
                                              : suggestionFor(lastPart(line.file), files));
}

}  // namespace

bool SourceLine::isIn(const Class& klass) const {
  const std::string path = '/' + sourcePathOf(klass);
  const std::string given = fmt::format("/{}", file);
  return path != "/" && (path.ends_with(given) || given.ends_with(path));
}

std::string SourceLine::name() const {
  return fmt::format("{}:{}", lastPart(file), number);
}

std::string SourceLine::whyItNeverRan() const {
  bool isFileLoaded = false;
  const Method* owner = nullptr;
  std::set<int32_t> lines;
  forEachLoadedClass([&](const Class& klass) {
    if (!isProgramClass(klass) || !isIn(klass)) {
      return;
    }
    isFileLoaded = true;
    for (const Method& method : klass.methods) {
      for (const LineNumber& entry : method.lineNumbers) {
        lines.insert(entry.line);
        owner = entry.line == number ? &method : owner;
      }
    }
  });
  if (!isFileLoaded) {
    return whyNoClassHasIt(*this);
  }
  if (lines.empty()) {
    return fmt::format("The classes of {} have no line numbers. Compile with javac -g.", file);
  }
  if (owner != nullptr && !bytecodeObserver->observes(*owner)) {
    return fmt::format("{} is in {}, which has a jsr instruction and cannot be stepped through.", name(),
                       shortName(*owner));
  }
  if (owner != nullptr) {
    return fmt::format("{}, in {}, never ran.", name(), shortName(*owner));
  }
  Texts nearest;
  const auto after = lines.upper_bound(number);
  if (after != lines.begin()) {
    nearest.push_back(fmt::format("line {}", *std::prev(after)));
  }
  if (after != lines.end()) {
    nearest.push_back(fmt::format("line {}", *after));
  }
  return fmt::format("{} has no bytecode in any class that was loaded. The nearest is on {}.", name(),
                     join(nearest, " and "));
}

LineExtent::LineExtent(const RegisterCode& code, const SourceLine& line) {
  const Method& method = *code.method;
  if (!line.isIn(*method.holder)) {
    return;
  }
  places_.resize(method.bytecode.size() + 1);
  std::optional<uint32_t> unfinishedSince;  // the line's latest bytecode, as long as the stack has not been empty
  for (const Instruction& instruction : code.instructions) {
    if (instruction.operation != Operation::Observe) {
      continue;
    }
    if (instruction.detail == 0 || isHandler(method, instruction.bci)) {
      unfinishedSince.reset();
    }
    if (method.lineAt(instruction.bci) == line.number) {
      const uint32_t first = std::min<uint32_t>(unfinishedSince.value_or(instruction.bci), instruction.bci);
      std::fill(&places_[first], &places_[instruction.bci + 1], Place::Inside);
      unfinishedSince = instruction.bci;
    }
  }
  for (uint32_t bci = 0; bci < method.bytecode.size(); bci = decodeBytecode(method.bytecode, bci).next) {
    if (contains(bci)) {
      markExits(method, bci);
    }
  }
}

void LineExtent::markExits(const Method& method, uint32_t bci) {
  const auto mark = [&](uint32_t target) { places_[target] = std::max(places_[target], Place::Exit); };
  const Bytecode bytecode = decodeBytecode(method.bytecode, bci);
  mark(bytecode.next);
  forEachTarget(method.bytecode, bytecode, mark);
  for (const BytecodeHandler& handler : method.handlers) {
    mark(handler.handlerBci);
  }
}

bool isHandler(const Method& method, uint32_t bci) {
  return std::ranges::count(method.handlers, bci, &BytecodeHandler::handlerBci) > 0;
}

std::string quoteSource(const Method& method, uint32_t bci) {
  const int32_t number = method.lineAt(bci);
  const Symbol* file = method.holder->declaration.sourceFile;
  if (number == Method::kUnknownLine || file == nullptr) {
    return {};
  }
  const std::string text = lineOf(readSource(*method.holder), number);
  return fmt::format("{}:{}{}{}", file->view(), number, text.empty() ? "" : "  ", text);
}

}  // namespace shunt::explain
