#include "runtime/jdk/snapshot/startup_list.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "runtime/bytecode/translator.h"
#include "runtime/linker/dormant_classes.h"
#include "runtime/support/input_file.h"
#include "runtime/support/options.h"
#include "runtime/support/text.h"
#include "runtime/support/text_file.h"

namespace shunt::snapshot {
namespace {

// In the order of loading, which keeps together the classes that are used together.
std::vector<const Class*> listImageClasses() {
  std::vector<const Class*> classes;
  Loader::forEach([&](const Loader& loader) {
    loader.forEachDefinedClass([&](const Class& klass) {
      if (!klass.isArray() && !klass.isPrimitive() && !klass.isHidden && isFromImage(*klass.package)) {
        classes.push_back(&klass);
      }
    });
  });
  std::ranges::sort(classes, {}, &Class::id);
  return classes;
}

void translateListedMethod(const Class& klass, std::string_view nameAndDescriptor) {
  const size_t split = std::min(nameAndDescriptor.find('('), nameAndDescriptor.size());
  Method* method =
      klass.findMethod(Symbol::find(nameAndDescriptor.substr(0, split)), Symbol::find(nameAndDescriptor.substr(split)));
  if (method != nullptr && !method->bytecode.empty()) {
    registerCodeOf(*method);
  }
}

std::FILE* listFile = nullptr;

void writeStartupList() {
  for (const Class* klass : listImageClasses()) {
    fmt::print(listFile, "{}\n", klass->name->view());
    for (const Method& method : klass->methods) {
      if (method.registerCode.get() != nullptr) {
        fmt::print(listFile, " {}{}\n", method.name->view(), method.descriptor->view());
      }
    }
  }
  std::fclose(listFile);
}

}  // namespace

void writeStartupListAtExit() {
  listFile = std::fopen(std::string(options.recordStartupList).c_str(), "we");
  if (listFile == nullptr) {
    throw FileError(fmt::format("Cannot write {}: {}", options.recordStartupList, std::strerror(errno)));
  }
  std::atexit(writeStartupList);
}

void prebuildListedClasses(const std::string& path) {
  const std::string text = readTextFile(path);
  const Class* klass = nullptr;
  for (const std::string_view line : splitLines(text)) {
    if (!line.starts_with(' ')) {
      klass = prebuildClass(line);
    } else if (klass != nullptr) {
      translateListedMethod(*klass, line.substr(1));
    }
  }
}

}  // namespace shunt::snapshot
