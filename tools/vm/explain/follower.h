#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/model/object.h"

namespace shunt::explain {

// Tells what each collection does to one object, without keeping that object alive.
class Follower {
 public:
  Follower(Ref* weakCell, std::string name);

  void afterCollection(bool wasFull);
  void atExit();

 private:
  void tell(std::string_view text) const;
  std::string describeAge() const;

  Ref* cell_;
  std::string name_;
  Ref place_;  // after the latest collection
  std::string_view space_;
  uint32_t collections_ = 0;
  bool hasToldOfStaying_ = false;
};

}  // namespace shunt::explain
