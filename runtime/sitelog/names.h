#pragma once

#include <unordered_map>

#include "runtime/model/class.h"
#include "runtime/sitelog/log_file.h"

namespace shunt::sitelog {

// A class as the log names it. It outlives the class, and its address identifies it.
struct ClassName {
  Json json;
  uint32_t number;  // in the order of first mention
};

// Whether the class is not the JDK's own.
bool isUsers(const Class& klass);

// A field or method as the constant spells it: "p.C.count", "p.C.area()D". A dynamic call has no class.
std::string spellMember(const Class& referrer, uint32_t index);

// What the log calls classes, loaders and methods.
class Names {
 public:
  explicit Names(LogFile& file) : file_(file) {}

  const ClassName& of(const Class& klass);
  // Describes the method in the log when it is first mentioned.
  uint32_t idOf(const Method& method);
  // Lists the method's bytecode in the log, once.
  void listBytecode(const Method& method);

  // On a thread that may read objects.
  void meet(const Loader& loader);
  std::string_view of(const Loader& loader) const;

  void forgetDying();

 private:
  struct MethodEntry {
    uint32_t id;
    bool isListed = false;
  };

  LogFile& file_;
  std::unordered_map<const Class*, const ClassName*> classes_;
  std::unordered_map<std::string, ClassName> classNames_;  // by their JSON
  std::unordered_map<std::string, uint32_t> namesakes_;    // likewise, of those that several classes have had
  std::unordered_map<const Method*, MethodEntry> methods_;
  std::unordered_map<const Loader*, std::string> loaders_;
  uint32_t methodCount_ = 0;
  uint32_t loaderCount_ = 0;
};

}  // namespace shunt::sitelog
