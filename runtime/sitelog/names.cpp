#include "runtime/sitelog/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/bytecode/bytecode_text.h"
#include "runtime/bytecode/bytecodes.h"
#include "runtime/bytecode/translator.h"
#include "runtime/model/descriptor.h"
#include "runtime/model/loader.h"
#include "runtime/model/unloading.h"

namespace shunt::sitelog {

bool isUsers(const Class& klass) {
  const Module& module = *klass.package->module;
  if (module.name == nullptr) {
    // Reflection gives each accessor that it generates a loader of its own.
    return !klass.name->view().starts_with("jdk/internal/reflect/");
  }
  return !klass.loader->isBoot() && (module.location == nullptr || !module.location->view().starts_with("jrt:"));
}

std::string spellMember(const Class& referrer, uint32_t index) {
  const ConstantPool& constants = referrer.constants;
  std::string text;
  if (!constants.has(index, ConstantTag::InvokeDynamic)) {
    text = dottedName(constants.memberClassNameAt(index)->view()) + '.';
  }
  text += constants.memberNameAt(index)->view();
  if (!constants.has(index, ConstantTag::Field)) {
    text += constants.memberDescriptorAt(index)->view();
  }
  return text;
}

const ClassName& Names::of(const Class& klass) {
  const ClassName*& known = classes_[&klass];
  if (known != nullptr) {
    return *known;
  }
  const std::string plain = klass.externalName();
  Json name = plain;
  while (classNames_.contains(name.text)) {
    name = fmt::format("{}#{}", plain, ++namesakes_[quote(plain)] + 1);
  }
  const auto number = static_cast<uint32_t>(classNames_.size());
  known = &classNames_.emplace(name.text, ClassName{.json = name, .number = number}).first->second;
  return *known;
}

uint32_t Names::idOf(const Method& method) {
  const auto [entry, isNew] = methods_.try_emplace(&method, MethodEntry{.id = methodCount_});
  if (isNew) {
    const int32_t line = method.lineAt(0);
    file_.write(eventLine("method")
                    .add("id", methodCount_++)
                    .add("class", of(*method.holder).json)
                    .add("name", method.name->view())
                    .add("descriptor", method.descriptor->view())
                    .add("size", method.bytecode.size())
                    .addIf(line != Method::kUnknownLine, "line", line));
  }
  return entry->second.id;
}

void Names::listBytecode(const Method& method) {
  const uint32_t id = idOf(method);
  if (std::exchange(methods_.at(&method).isListed, true)) {
    return;
  }
  JsonList instructions;
  uint32_t bci = 0;
  try {
    for (; bci < method.bytecode.size(); bci = decodeBytecode(method.bytecode, bci).next) {
      instructions.add(JsonList().add(bci).add(std::max(method.lineAt(bci), 0)).add(bytecodeText(method, bci)));
    }
  } catch (const MalformedBytecode&) {
    // Without verification, code that is never reached may be anything.
    instructions.add(JsonList().add(bci).add(0).add("malformed"));
  }
  file_.write(eventLine("bytecode").add("methodId", id).add("instructions", instructions));
}

void Names::meet(const Loader& loader) {
  if (loader.isBoot() || loaders_.contains(&loader)) {
    return;
  }
  if (loader.kind == LoaderKind::Application) {
    loaders_[&loader] = "app";
  } else if (loader.kind == LoaderKind::Platform) {
    loaders_[&loader] = "platform";
  } else {
    loaders_[&loader] = fmt::format("{} {}", loader.object()->klass().externalName(), ++loaderCount_);
  }
}

std::string_view Names::of(const Loader& loader) const {
  const auto found = loaders_.find(&loader);
  return found == loaders_.end() ? std::string_view("boot") : found->second;
}

void Names::forgetDying() {
  forEachDyingClass([&](const Class& klass) {
    if (const auto entry = classes_.extract(&klass); entry && !klass.isArray()) {
      file_.write(file_.event("unloaded", CodeTier::Vm).add("class", entry.mapped()->json));
    }
  });
  const auto hasDyingKey = [](const auto& entry) { return isDying(entry.first); };
  std::erase_if(methods_, hasDyingKey);
  std::erase_if(loaders_, hasDyingKey);
}

}  // namespace shunt::sitelog
