#pragma once

#include "runtime/sitelog/site_log.h"

namespace shunt {
struct Instruction;
struct RegisterCode;
}  // namespace shunt

// The linker's events. While the log is off, these do nothing.
namespace shunt::sitelog {

enum class ClassStep : uint8_t { Verified, Prepared, Initialized };

void logLoaded(const Class& klass, std::string_view source);
void logClassStep(ClassStep step, const Class& klass);
void logResolved(const RegisterCode& code, const Instruction& instruction, bool isByCompiler);

// Spans the linking of a dynamic call, so as to see which class is made for a lambda.
class DynamicLinking {
 public:
  DynamicLinking();
  ~DynamicLinking();
  DynamicLinking(const DynamicLinking&) = delete;
  DynamicLinking& operator=(const DynamicLinking&) = delete;

  void logLinked(const RegisterCode& code, const Instruction& instruction) const;

 private:
  const Class* outerLambda_;
};

}  // namespace shunt::sitelog
