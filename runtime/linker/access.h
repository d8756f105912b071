#pragma once

#include <string>

#include "runtime/model/loader.h"
#include "runtime/threads/thread.h"

// Access control (JVMS 5.4.4). Subclasses of MagicAccessorImpl, which reflection generates, may access anything.
namespace shunt {

// Whether both are in one run-time package.
inline bool arePackageMates(const Class& first, const Class& second) {
  return first.package == second.package;
}

bool bypassesAccessControl(const Class& accessor);

// An array class is as accessible as its element type. No safepoint.
bool canAccessClass(const Class& accessor, const Class& target);
// For a class that canAccessClass refuses: the message of the IllegalAccessError.
std::string explainClassAccess(const Class& accessor, const Class& target);
// Throws that error.
void checkClassAccess(Thread& thread, const Class& accessor, const Class& target);

// A field or method with these flags, declared in `holder` and named through `referenced`.
struct MemberReference {
  Class& referenced;
  Class& holder;
  AccessFlags access;
};
MemberReference referenceTo(Class& referenced, const Field& field);
// An array's clone counts as public.
MemberReference referenceTo(Class& referenced, const Method& method);

enum class MemberAccess : uint8_t { Allowed, Denied, NeedsNestHosts };
// Loads nothing, so any thread may ask.
MemberAccess peekMemberAccess(Class& accessor, const MemberReference& member);
// May load nest hosts.
bool canAccessMember(Thread& thread, Class& accessor, const MemberReference& member);
// These throw IllegalAccessError.
void checkFieldAccess(Thread& thread, Class& accessor, Class& referenced, const Field& field);
void checkMethodAccess(Thread& thread, Class& accessor, Class& referenced, const Method& method);

// A class whose claimed host is missing or disowns it is its own host. Throws only a VirtualMachineError.
Class& nestHostOf(Thread& thread, Class& klass);
bool areNestmates(Thread& thread, Class& first, Class& second);

// "p.A and p.B are in unnamed module of loader 'app'", or a clause for each if they differ: for error messages.
std::string describeModules(const Class& first, const Class& second);
// "p.A is in module m of loader 'app'".
std::string describeModule(const Class& klass);
// "'app'", "'bootstrap'", "p.MyLoader @1b6d3586".
std::string describeLoader(const Loader& loader);

}  // namespace shunt
