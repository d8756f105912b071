#include "tools/vm/explain/class_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "runtime/bytecode/bytecodes.h"
#include "runtime/bytecode/translator.h"
#include "runtime/dispatch/selection.h"
#include "runtime/model/descriptor.h"
#include "runtime/model/known.h"
#include "tools/vm/explain/values.h"
#include "tools/vm/explain/wording.h"

namespace shunt::explain {
namespace {

using Rows = std::vector<Texts>;

constinit KnownField parentOfLoader{"java/lang/ClassLoader", "parent", "Ljava/lang/ClassLoader;"};

std::string section(std::string_view title, const Rows& rows) {
  return fmt::format("\n{}\n{}", title, inColumns(rows));
}

std::string_view kindOfClass(const Class& klass) {
  if (klass.isArray()) {
    return "array class";
  }
  if (klass.isInterface()) {
    return "interface";
  }
  if (klass.access.isAbstract()) {
    return "abstract class";
  }
  return klass.access.isFinal() ? "final class" : "class";
}

std::string describeAncestry(const Class& klass) {
  constexpr std::array kStates{"loaded, not yet linked", "linked, not yet initialised", "being initialised",
                               "failed to initialise", "initialised"};
  Texts superclasses;
  for (const Class* next = &klass; next != nullptr; next = next->super) {
    superclasses.push_back(fullName(*next));
  }
  Texts loaders;
  for (Object* next = klass.loader->object(); next != nullptr; next = parentOfLoader.objectOf(next)) {
    loaders.push_back(loaderName(next));
  }
  loaders.push_back(loaderName(nullptr));
  const Symbol* module = klass.package->module->name;
  Rows rows{{"loaders", join(loaders, " -> ")},
            {"module", module == nullptr ? "unnamed" : module->cString()},
            {"state", kStates[static_cast<size_t>(klass.state.get())]}};
  if (!klass.isInterface()) {
    rows.insert(rows.begin(), {"superclasses", join(superclasses, " -> ")});
  }
  return section(fmt::format("=== {} {}", kindOfClass(klass), fullName(klass)), rows);
}

class Layout {
 public:
  Layout() {
    using mark::kAgeShift;
    using mark::kHashShift;
    add(offsetof(Object, markWord), sizeof(Object::markWord), "mark word",
        fmt::format("bits 0-{} lock, {}-{} age, {}-31 identity hash", kAgeShift - 1, kAgeShift, kHashShift - 1,
                    kHashShift));
  }

  // In the order of the offsets.
  void add(uint32_t offset, uint32_t size, const std::string& name, const std::string& remark = {}) {
    padTo(offset);
    rows_.push_back({std::to_string(offset), std::to_string(size), name, remark});
    end_ = offset + size;
  }

  void padTo(uint32_t offset) {
    if (offset > end_) {
      rows_.push_back({std::to_string(end_), std::to_string(offset - end_), "(padding)"});
    }
  }

  const Rows& rows() const { return rows_; }

 private:
  Rows rows_{{"offset", "bytes", "content"}};
  uint32_t end_ = 0;
};

std::string remarkOn(const Field& field, const Class& klass) {
  if (field.isInjected) {
    return "added by the VM; reflection does not show it";
  }
  if (const Field* hiding = fieldHiding(field, klass)) {
    return fmt::format("{} {}", field.access.isPrivate() ? "private, and distinct from" : "hidden by",
                       shortName(*hiding));
  }
  return {};
}

std::string declarationOf(const Field& field) {
  return fmt::format("{} {}", shortTypeName(field.descriptor->view()), shortName(field));
}

std::string describeLayout(const Class& klass) {
  if (klass.isInterface()) {
    return {};
  }
  Layout layout;
  layout.add(offsetof(Object, classWord), sizeof(Object::classWord), "class word",
             "points to the class, which holds the tables");
  if (klass.isArray()) {
    const uint32_t size = klass.shape == Shape::ReferenceArray ? sizeof(Ref) : sizeOf(klass.elementType);
    layout.add(kArrayLengthOffset, sizeof(Array::length), "int length");
    layout.add(arrayDataOffset(size), size, shortName(*klass.component) + " [0]", "and so on for each element");
    return section(fmt::format("An array, rounded up to a multiple of {} bytes", kObjectAlignment), layout.rows());
  }
  for (const Field* field : instanceFieldsOf(klass)) {
    layout.add(field->offset, sizeOf(field->type), declarationOf(*field), remarkOn(*field, klass));
  }
  layout.padTo(klass.instanceSize);
  return section(fmt::format("An instance: {} bytes", klass.instanceSize), layout.rows());
}

std::string describeStatics(const Class& klass) {
  ValueNames names;
  Rows rows;
  for (const Field& field : klass.fields) {
    if (field.access.isStatic()) {
      rows.push_back({declarationOf(field), "= " + names.of(klass.mirror(), field)});
    }
  }
  return rows.empty() ? "" : section(fmt::format("Static fields, kept in the object {}.class", shortName(klass)), rows);
}

std::string modifiersOf(const Method& method) {
  constexpr uint16_t kBridge = 0x0040;
  constexpr auto kModifiers = std::to_array<std::pair<uint16_t, std::string_view>>({
      {AccessFlags::kPublic, "public "},
      {AccessFlags::kProtected, "protected "},
      {AccessFlags::kPrivate, "private "},
      {AccessFlags::kAbstract, "abstract "},
      {AccessFlags::kStatic, "static "},
      {AccessFlags::kFinal, "final "},
      {AccessFlags::kSynchronized, "synchronized "},
      {AccessFlags::kNative, "native "},
      {AccessFlags::kSynthetic, "synthetic "},
      {kBridge, "bridge "},
  });
  std::string text;
  for (const auto& [flag, word] : kModifiers) {
    text += method.access.has(flag) ? word : "";
  }
  return text;
}

std::string declarationOf(const Method& method) {
  const std::string_view descriptor = method.descriptor->view();
  return fmt::format("{}{} {}{}", modifiersOf(method), shortTypeName(splitMethodDescriptor(descriptor).result),
                     method.name->view(), parameterList(descriptor));
}

std::string placeOf(const Method& method) {
  if (method.tableIndex == Method::kNoIndex) {
    return "none";
  }
  return fmt::format("{} {}", method.holder->isInterface() ? "itable" : "vtable", method.tableIndex);
}

std::string describeMethods(const Class& klass) {
  Rows rows{{"method", "slot", "code bytes", "max stack", "max locals"}};
  for (const Method& method : klass.methods) {
    Texts& row = rows.emplace_back(Texts{declarationOf(method), placeOf(method)});
    if (!method.bytecode.empty()) {
      row.push_back(std::to_string(method.bytecode.size()));
      row.push_back(std::to_string(method.maxStack));
      row.push_back(std::to_string(method.maxLocals));
    } else {
      row.emplace_back();
    }
  }
  return klass.methods.empty() ? "" : section("Methods that it declares", rows);
}

// The slot of an abstract method holds null.
const Method& methodAtSlot(Class& klass, uint32_t slot) {
  if (const Method* method = klass.vtable()[slot]) {
    return *method;
  }
  const auto own = std::ranges::find(klass.methods, static_cast<int32_t>(slot), &Method::tableIndex);
  return own != klass.methods.end() ? *own : methodAtSlot(*klass.super, slot);
}

std::string describeVtable(Class& klass) {
  if (klass.isInterface()) {
    return {};
  }
  Rows rows;
  for (uint32_t slot = 0; slot < klass.vtableLength; slot++) {
    const Method& method = methodAtSlot(klass, slot);
    std::string origin = "new";
    if (method.holder != &klass) {
      origin = "inherited";
    } else if (klass.super != nullptr && slot < klass.super->vtableLength) {
      origin = "overrides " + shortName(methodAtSlot(*klass.super, slot));
    }
    rows.push_back(
        {std::to_string(slot), shortName(method), origin + (method.access.isAbstract() ? ", abstract" : "")});
  }
  return section("Vtable: one for the class, which all its instances share", rows);
}

Texts describeItableEntry(Class& klass, Method& declared, const Method* selected) {
  const std::string slot = fmt::format("  {}", declared.tableIndex);
  if (selected == nullptr) {
    const bool conflicts = selectMethod(klass, declared).error == SelectionError::ConflictingDefaults;
    return {slot, shortName(declared), conflicts ? "default methods conflict" : "not implemented"};
  }
  std::string origin = "inherited, implements " + shortName(declared);
  if (selected->holder->isInterface()) {
    origin = "inherited default method";
  } else if (selected->holder == &klass) {
    origin = (declared.access.isAbstract() ? "implements " : "overrides the default ") + shortName(declared);
  }
  return {slot, shortName(*selected), origin};
}

std::string describeItable(Class& klass) {
  Rows rows;
  for (const ItableRow& row : klass.itable) {
    rows.push_back({fullName(*row.interface)});
    for (Method& declared : row.interface->methods) {
      if (!klass.isInterface() && declared.tableIndex != Method::kNoIndex) {
        rows.push_back(describeItableEntry(klass, declared, row.methods[declared.tableIndex]));
      }
    }
  }
  if (rows.empty()) {
    return klass.isInterface() ? "" : "\nItable: empty, since it implements no interface\n";
  }
  return section(klass.isInterface() ? "Superinterfaces" : "Itable: a block for each interface", rows);
}

std::string describeCode(Method& method) {
  try {
    registerCodeOf(method);  // which checks the constants that the listing reads
  } catch (const MalformedBytecode& error) {
    return section(declarationOf(method), {{error.what()}});
  }
  Rows rows;
  int32_t previousLine = Method::kUnknownLine;
  for (uint32_t bci = 0; bci < method.bytecode.size(); bci = decodeBytecode(method.bytecode, bci).next) {
    const int32_t line = method.lineAt(bci);
    rows.push_back({line == std::exchange(previousLine, line) ? "" : fmt::format("line {}", line),
                    fmt::format("{:>3}", bci), shortBytecodeText(method, bci)});
  }
  return section(declarationOf(method), rows);
}

}  // namespace

std::string describeClass(Class& klass, bool listsCode) {
  std::string text = describeAncestry(klass) + describeLayout(klass) + describeStatics(klass) + describeMethods(klass) +
                     describeVtable(klass) + describeItable(klass);
  for (Method& method : klass.methods) {
    if (listsCode && !method.bytecode.empty()) {
      text += describeCode(method);
    }
  }
  return text;
}

}  // namespace shunt::explain
