#include "tools/vm/explain/class_search.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "runtime/jdk/classes/loaded_classes.h"
#include "runtime/jdk/known_members.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/throwing.h"
#include "tools/vm/explain/wording.h"

namespace shunt::explain {
namespace {

std::string withSeparator(std::string_view name, std::string_view others, char separator) {
  for (const std::string_view extension : {".class", ".java"}) {
    name.remove_suffix(name.ends_with(extension) ? extension.size() : 0);
  }
  std::string result(name);
  std::ranges::replace_if(
      result, [&](char letter) { return others.find(letter) != std::string_view::npos; }, separator);
  return result;
}

std::string dotted(std::string_view name) {
  return withSeparator(name, "/$", '.');
}

Class* tryLoading(Thread& thread, Loader& loader, std::string_view name) {
  Class* klass = catchJava(thread, [&] { return findClass(thread, loader, name); });
  if (thread.hasPendingException() && isPending(thread, "java/lang/ClassNotFoundException")) {
    takeException(thread);
  }
  rethrowPending(thread);
  return klass;
}

// Any of the dots may stand for the $ of a nested class, from the right.
Class* loadSpelling(Thread& thread, Loader& loader, std::string_view name) {
  if (name.ends_with("[]")) {
    Class* component = loadSpelling(thread, loader, name.substr(0, name.size() - 2));
    return component == nullptr ? nullptr : &arrayClassOf(thread, *component);
  }
  std::string path = withSeparator(name, ".", '/');
  for (;; path[path.rfind('/')] = '$') {
    if (Class* klass = tryLoading(thread, loader, path)) {
      return klass;
    }
    if (path.find('/') == std::string::npos) {
      return tryLoading(thread, loader, "java/lang/" + path);
    }
  }
}

std::vector<Class*> classesWhere(FunctionRef<bool(const Class&)> condition) {
  std::vector<Class*> classes;
  forEachLoadedClass([&](Class& klass) {
    if (condition(klass)) {
      classes.push_back(&klass);
    }
  });
  std::ranges::sort(classes, {}, &Class::id);
  return classes;
}

[[noreturn]] void refuseMissing(std::string_view name, std::string_view advice) {
  const bool isQualified = dotted(name).find('.') != std::string::npos;
  Texts names;
  for (const bool isUsers : {true, false}) {
    for (const Class* klass : classesWhere([&](const Class& each) { return isProgramClass(each) == isUsers; })) {
      const std::string full = fullName(*klass);
      names.push_back(isQualified ? full : full.substr(full.find_last_of(".$") + 1));
    }
  }
  throw std::runtime_error(fmt::format("No class {} was loaded.{} {}", name, suggestionFor(name, names), advice));
}

}  // namespace

void loadNamedClass(Thread& thread, std::string_view name) {
  catchJava(thread, [&] {
    if (Class* klass = loadSpelling(thread, loaderOf(callKnown(thread, known::getSystemLoader, {}).asObject()), name)) {
      linkClass(thread, *klass);
    }
  });
  if (Object* error = takeException(thread)) {
    throw std::runtime_error(
        fmt::format("Loading {} failed with {}: {}", name, shortName(error->klass()), detailMessageOf(error)));
  }
}

std::vector<Class*> findLoadedClasses(std::string_view name, std::string_view advice) {
  const std::string wanted = dotted(name);
  const auto endsAlike = [&](const Class& klass) { return dotted(fullName(klass)).ends_with('.' + wanted); };
  std::vector<Class*> found = classesWhere([&](const Class& klass) { return dotted(fullName(klass)) == wanted; });
  if (found.empty()) {
    found = classesWhere([&](const Class& klass) { return isProgramClass(klass) && endsAlike(klass); });
  }
  if (found.empty()) {
    found = classesWhere(endsAlike);
  }
  if (found.empty()) {
    refuseMissing(name, advice);
  }
  if (std::ranges::any_of(found, [&](const Class* klass) { return klass->name != found.front()->name; })) {
    Texts names;
    std::ranges::transform(found, std::back_inserter(names), [](const Class* klass) { return fullName(*klass); });
    throw std::runtime_error(fmt::format("{} may be any of {}. Give its full name.", name, join(names)));
  }
  return found;
}

}  // namespace shunt::explain
