#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "runtime/model/class.h"
#include "runtime/threads/handles.h"

// Making objects. All that take a thread may collect, and throw JavaThrow.
namespace shunt {

// Neither initialises the class nor registers a finalizer.
Object* newInstance(Thread& thread, Class& klass);
// For reflection, JNI and Unsafe: refuses a class that can have no such instance, and initialises any other.
Object* instantiate(Thread& thread, Class& klass);
Array* newArray(Thread& thread, Class& arrayClass, int32_t length);
Array* newMultiArray(Thread& thread, Class& arrayClass, std::span<const int32_t> lengths);
Array* newByteArray(Thread& thread, std::span<const uint8_t> bytes);
void registerFinalizer(Thread& thread, Handle object);

// From modified UTF-8; standard UTF-8 is understood too.
Object* newString(Thread& thread, std::string_view utf8);
Object* newString(Thread& thread, std::u16string_view utf16);
Object* newInternedString(Thread& thread, std::string_view utf8);
std::string toModifiedUtf8(Object* string);
std::u16string toUtf16(Object* string);

Object* box(Thread& thread, BasicType type, Slot value);
// The primitive type that the object boxes, or Reference.
BasicType boxedType(Object* object);
Slot unbox(Object* object);
// "java/lang/Integer" for an int.
std::string_view wrapperNameOf(BasicType type);
// Reference unless the class is a wrapper.
BasicType primitiveWrappedBy(const Class& klass);

// A field or element of this type at this offset. A store narrows the value, and has the barrier.
Slot loadValue(Object* object, size_t offset, BasicType type);
void storeValue(Object* object, size_t offset, BasicType type, Slot value);

}  // namespace shunt
