#include "runtime/dispatch/tables.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "runtime/dispatch/selection.h"
#include "runtime/dispatch/supertypes.h"
#include "runtime/dispatch/table_lookup.h"

namespace shunt {
namespace {

bool takesPartInSelection(const Method& method) {
  return isOverridable(method) && method.name->view().front() != '<';
}

// The methods of one class that take part in selection, by name and descriptor.
class MethodIndex {
 public:
  explicit MethodIndex(std::span<Method> methods) : buckets_(std::bit_ceil((2 * methods.size()) + 1)) {
    for (Method& method : methods) {
      if (takesPartInSelection(method)) {
        buckets_[positionOf(method)] = &method;
      }
    }
  }

  Method* findLike(const Method& method) const { return buckets_[positionOf(method)]; }

 private:
  size_t positionOf(const Method& method) const {
    for (size_t probe = method.name->hash + method.descriptor->hash;; probe++) {
      const size_t position = probe & (buckets_.size() - 1);
      const Method* entry = buckets_[position];
      if (entry == nullptr || (entry->name == method.name && entry->descriptor == method.descriptor)) {
        return position;
      }
    }
  }

  std::vector<Method*> buckets_;
};

// Each of a class's own methods with each method in the vtable that it overrides.
template <typename Visitor>
void forEachOverride(const MethodIndex& own, const Package* package, const Class* super, Visitor visit) {
  for (const Class* ancestor = super; ancestor != nullptr; ancestor = ancestor->super) {
    for (const Method& inherited : ancestor->methods) {
      Method* method = inherited.tableIndex == Method::kNoIndex ? nullptr : own.findLike(inherited);
      if (method != nullptr && canOverride(*method, package, super, inherited)) {
        visit(*method, inherited);
      }
    }
  }
}

void fillVtable(Class& klass, const MethodIndex& own) {
  const std::span<Method*> vtable = klass.vtable();
  if (klass.super != nullptr) {
    std::ranges::copy(klass.super->vtable(), vtable.begin());
  }
  if (klass.isInterface()) {
    return;
  }
  forEachOverride(own, klass.package, klass.super, [&](Method& method, const Method& inherited) {
    vtable[inherited.tableIndex] = judgeSelected(method, inherited).target();
  });
  for (Method& method : klass.methods) {
    if (method.tableIndex != Method::kNoIndex) {
      vtable[method.tableIndex] = judgeSelected(method, method).target();
    }
  }
}

// Every superinterface, without blocks as yet.
std::vector<ItableRow> listInterfaces(const Class& klass) {
  std::vector<ItableRow> rows;
  const auto addInterfacesOf = [&](const Class& supertype) {
    for (const ItableRow& row : supertype.itable) {
      rows.push_back({.interface = row.interface, .methods = nullptr});
    }
  };
  if (klass.super != nullptr) {
    addInterfacesOf(*klass.super);
  }
  for (Class* interface : klass.directInterfaces) {
    rows.push_back({.interface = interface, .methods = nullptr});
    addInterfacesOf(*interface);
  }
  std::ranges::sort(rows, {}, [](const ItableRow& row) { return row.interface->id; });
  rows.erase(std::ranges::unique(rows, {}, &ItableRow::interface).begin(), rows.end());
  return rows;
}

// Leaves in `block` what the class selects for each method of the interface. `inherited` is the superclass's block.
void selectBlock(Class& klass, const MethodIndex& own, Class& interface, Method** inherited,
                 std::vector<Method*>& block) {
  const bool addsInterfaces = klass.itable.size() != klass.super->itable.size();
  block.clear();
  for (Method& resolved : interface.methods) {
    if (resolved.tableIndex == Method::kNoIndex) {
      continue;
    }
    Method* before = inherited == nullptr ? nullptr : inherited[resolved.tableIndex];
    const bool cameFromClass = before != nullptr && !before->holder->isInterface();
    if (Method* method = own.findLike(resolved)) {
      block.push_back(judgeSelected(*method, resolved).target());
    } else if (cameFromClass || !addsInterfaces) {
      block.push_back(before);
    } else {
      block.push_back(selectMethod(klass, resolved).target());
    }
  }
}

// A class shares with its superclass each block that it does not change, and the rows too if it changes none.
void buildItable(Class& klass, const MethodIndex& own, Arena& arena) {
  std::vector<ItableRow> rows = listInterfaces(klass);
  klass.itable = rows;
  bool differs = false;
  std::vector<Method*> block;
  for (ItableRow& row : rows) {
    if (klass.isInterface()) {
      differs = true;
      continue;
    }
    row.methods = hashedItableBlock(*klass.super, *row.interface);
    selectBlock(klass, own, *row.interface, row.methods, block);
    if (row.methods == nullptr || !std::equal(block.begin(), block.end(), row.methods)) {
      row.methods = arena.copy(block).data();
      differs = true;
    }
  }
  if (differs) {
    klass.itable = arena.copy(rows);
  } else {
    klass.itable = klass.super == nullptr ? std::span<const ItableRow>() : klass.super->itable;
  }
}

}  // namespace

uint32_t assignTableIndices(const Class* super, const Package* package, AccessFlags access, std::span<Method> methods) {
  const uint32_t inheritedLength = super == nullptr ? 0 : super->vtableLength;
  if (access.isInterface()) {
    int32_t next = 0;
    for (Method& method : methods) {
      method.tableIndex = takesPartInSelection(method) ? next++ : Method::kNoIndex;
    }
    return inheritedLength;
  }

  // Two methods may share a slot if every subclass selects alike for both. That holds when the overriding one is
  // public or protected. A package-private one needs all that it overrides to be private to the same package.
  std::vector<Method*> narrowed;
  forEachOverride(MethodIndex(methods), package, super, [&](Method& method, const Method& inherited) {
    method.tableIndex = inherited.tableIndex;
    const bool hasSameReach = inherited.access.isPackagePrivate() && inherited.holder->package == package;
    if (method.access.isPackagePrivate() && !hasSameReach) {
      narrowed.push_back(&method);
    }
  });
  for (Method* method : narrowed) {
    method->tableIndex = Method::kNoIndex;
  }

  auto length = static_cast<int32_t>(inheritedLength);
  for (Method& method : methods) {
    const bool isFinal = access.isFinal() || method.access.isFinal();
    if (method.tableIndex == Method::kNoIndex && !isFinal && takesPartInSelection(method)) {
      method.tableIndex = length++;
    }
  }
  return length;
}

// Whatever the superclass's own entries override was marked along with the superclass.
void markOverriddenMethods(Class& klass) {
  if (klass.super == nullptr) {
    return;
  }
  const std::span<Method*> inherited = klass.super->vtable();
  for (size_t index = 0; index < inherited.size(); index++) {
    const Method* method = inherited[index];
    if (method != nullptr && method != klass.vtable()[index] && !method->isOverridden.get()) {
      method->isOverridden.set(true);
    }
  }
}

void buildTables(Class& klass, Arena& arena) {
  const MethodIndex own(klass.methods);
  fillVtable(klass, own);
  buildItable(klass, own, arena);
  buildSupertypes(klass, arena);
}

}  // namespace shunt
