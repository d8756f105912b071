#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "runtime/model/known.h"
#include "runtime/model/loader.h"
#include "runtime/threads/handles.h"

// Finding, defining and initialising classes. All that take a thread may run Java, and throw JavaThrow.
namespace shunt {

// The metadata of a java.lang.ClassLoader, made at first use; null is the boot loader. No safepoint.
Loader& loaderOf(Object* classLoader);

// `name` has slashes, and may be an array's descriptor.
// Null if the boot loader lacks the class; another loader's ClassNotFoundException passes through.
Class* findClass(Thread& thread, Loader& loader, std::string_view name);
// Throws NoClassDefFoundError instead.
Class& loadClass(Thread& thread, Loader& loader, std::string_view name);
Class& loadKnown(Thread& thread, const KnownClass& known);
// For a field descriptor or "V".
Class& loadType(Thread& thread, Loader& loader, std::string_view descriptor);
Class& arrayClassOf(Thread& thread, Class& component);

struct ClassDefinition {
  std::span<const uint8_t> bytes;
  std::optional<std::string_view> expectedName;  // nothing if any will do; a hidden class takes this name
  std::string_view source;                       // for -verbose:class
  Handle protectionDomain;
  bool isHidden = false;
  bool isWeak = false;        // a hidden class that may be unloaded before its loader
  Class* nestHost = nullptr;  // of a hidden nestmate
  Handle classData;
  bool isWrittenByVm = false;         // and so trusted
  bool honoursVmAnnotations = false;  // even outside the boot and platform loaders
};
// Nothing keeps a weak class loaded, so the caller takes its mirror before the next safepoint.
Class& defineClass(Thread& thread, Loader& loader, const ClassDefinition& definition);

void linkClass(Thread& thread, Class& klass);
// JVMS 5.5. Returns once the class is initialised, or at once to the thread that is initialising it.
void initializeClass(Thread& thread, Class& klass);

}  // namespace shunt
