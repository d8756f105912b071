#pragma once

#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/bytecode/verifier/type.h"
#include "runtime/bytecode/verifier/verifier.h"

namespace shunt::verifier {

// A descriptor as types. That of a field has only a result, and a void result is Top.
struct Signature {
  std::span<const Type> parameters;
  uint32_t parameterWords = 0;
  Type result;
};

// The types that one class names, and how they are related. Each descriptor is read once, and each class loaded once.
class TypeSystem {
 public:
  TypeSystem(const Class& current, ClassSource source);

  const Class& currentClass() const { return current_; }
  Type currentType() const { return classAt_[current_.declaration.thisClassIndex]; }

  // Of a Class constant.
  Type classAt(uint16_t index);
  const Signature& signatureOf(const Symbol* descriptor);
  // Of a field, method or dynamic constant.
  const Signature& signatureAt(uint16_t index);

  // Any class counts as assignable to an interface: invokeinterface checks its receiver when it runs.
  bool isAssignable(Type from, Type to) {
    return from == to || to == kTop || (to.tag == Type::Tag::Reference && isAssignableToReference(from, to));
  }
  // The most specific type to which both are assignable, interfaces aside.
  Type merge(Type known, Type arriving);

  const Class& load(Name name);
  std::string describe(Type type) const;

 private:
  struct Entry {
    std::string_view text;
    const Class* klass = nullptr;  // once it is loaded
  };

  Entry& entryOf(Name name) { return entries_[static_cast<size_t>(name)]; }
  Name addEntry(Entry entry);
  Name nameOf(std::string_view text);
  Name nameOf(const Class& superclass);
  Type typeOfDescriptor(std::string_view descriptor);
  Signature readSignature(std::string_view descriptor);
  bool isAssignableToReference(Type from, Type to);
  Name commonSuperclass(Name known, Name arriving);

  const Class& current_;
  ClassSource source_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::vector<Entry> entries_{&memory_};  // by Name
  std::pmr::unordered_map<std::string_view, Name> names_{&memory_};
  std::pmr::unordered_map<const Class*, Name> superclassNames_{&memory_};
  std::pmr::unordered_map<const Symbol*, Signature> signatures_{&memory_};
  // By constant; Top or null until it is asked for.
  std::pmr::vector<Type> classAt_{&memory_};
  std::pmr::vector<const Signature*> signatureAt_{&memory_};
};

}  // namespace shunt::verifier
