#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/bytecode/register_code.h"

namespace shunt::explain {

// The line that the user has asked about.
struct SourceLine {
  std::string_view file;  // with as many of its folders as the user cared to give
  int32_t number;

  bool isIn(const Class& klass) const;
  // "Main.java:12".
  std::string name() const;
  // For the user, from the classes that were loaded.
  std::string whyItNeverRan() const;
};

// The bytecodes of an observed method that make up a line. A run of the line lasts as long as the method stays among
// them. They include the later lines of a statement that comes back to this one with operands on the stack.
class LineExtent {
 public:
  LineExtent(const RegisterCode& code, const SourceLine& line);

  bool contains(uint32_t bci) const { return bci < places_.size() && places_[bci] == Place::Inside; }
  // Whether a run can start, go on or end here.
  bool touches(uint32_t bci) const { return bci < places_.size() && places_[bci] != Place::Outside; }

 private:
  enum class Place : uint8_t { Outside, Exit, Inside };

  void markExits(const Method& method, uint32_t bci);

  std::vector<Place> places_;  // by bci; empty if the method is in another file
};

bool isHandler(const Method& method, uint32_t bci);

// "Main.java:12  p.greet();", with the text if -XX:ExplainSourcePath leads to it. Empty without line numbers.
std::string quoteSource(const Method& method, uint32_t bci);

}  // namespace shunt::explain
