#pragma once

#include <cstdint>

#include "runtime/model/class.h"

// Names for parts of the class library, looked up at first use and then remembered. Declare one where it is needed:
//   constinit KnownField threadPriority{"java/lang/Thread", "priority", "I"};
// The lookups never reach a safepoint. They are fatal unless the boot loader has loaded the class: see loadKnown.
namespace shunt {

struct KnownClass {
  const char* name;
  Published<Class*> found{};

  Class& get() const { return found.get() != nullptr ? *found.get() : find(); }
  Class& find() const;
};

struct KnownField {
  const char* className;
  const char* name;
  const char* descriptor;
  Published<uint32_t> foundOffset{};

  uint32_t offset() const { return foundOffset.get() != 0 ? foundOffset.get() : find(); }
  uint32_t find() const;

  // For a static field, `object` is the mirror. Stores of references go through heap/barrier.h.
  template <typename T>
  T& of(Object* object) const {
    return object->at<T>(offset());
  }
  Object* objectOf(Object* object) const { return decode(of<Ref>(object)); }
};

struct KnownMethod {
  const char* className;
  const char* name;
  const char* descriptor;
  Published<Method*> found{};

  Method& get() const { return found.get() != nullptr ? *found.get() : find(); }
  Method& find() const;
};

// Loaded before any Java code runs.
namespace known {
inline constinit KnownClass object{"java/lang/Object"};
inline constinit KnownClass string{"java/lang/String"};
inline constinit KnownClass javaClass{"java/lang/Class"};
inline constinit KnownClass cloneable{"java/lang/Cloneable"};
inline constinit KnownClass serializable{"java/io/Serializable"};
inline constinit KnownClass throwable{"java/lang/Throwable"};
inline constinit KnownClass objectArray{"[Ljava/lang/Object;"};

inline constinit KnownField stringValue{"java/lang/String", "value", "[B"};
inline constinit KnownField stringCoder{"java/lang/String", "coder", "B"};
inline constinit KnownField classModule{"java/lang/Class", "module", "Ljava/lang/Module;"};
inline constinit KnownField throwableMessage{"java/lang/Throwable", "detailMessage", "Ljava/lang/String;"};
inline constinit KnownField throwableCause{"java/lang/Throwable", "cause", "Ljava/lang/Throwable;"};
}  // namespace known

// The primitive types, void included, and through Class::arrayClass their arrays, exist from the start.
Class& primitiveClass(BasicType type);
inline Class& primitiveArrayClass(BasicType type) {
  return *primitiveClass(type).arrayClass.get();
}

}  // namespace shunt
