#include "runtime/linker/objects.h"

#include <algorithm>
#include <array>
#include <limits>

#include "runtime/heap/barrier.h"
#include "runtime/heap/heap.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/throwing.h"
#include "runtime/model/loader.h"

namespace shunt {
namespace {

// HotSpot's limit, which the class library's collections allow for.
constexpr int32_t kMaxArrayLength = std::numeric_limits<int32_t>::max() - 2;

constinit KnownMethod finalizerRegister{"java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V"};

struct Box {
  constexpr Box(BasicType boxed, const char* className, const char* descriptor)
      : type(boxed), name(className), klass{className}, value{className, "value", descriptor} {}

  BasicType type;
  std::string_view name;
  KnownClass klass;
  KnownField value;
};

// In the order of BasicType.
constinit std::array boxes = {
    Box(BasicType::Boolean, "java/lang/Boolean", "Z"), Box(BasicType::Byte, "java/lang/Byte", "B"),
    Box(BasicType::Char, "java/lang/Character", "C"),  Box(BasicType::Short, "java/lang/Short", "S"),
    Box(BasicType::Int, "java/lang/Integer", "I"),     Box(BasicType::Long, "java/lang/Long", "J"),
    Box(BasicType::Float, "java/lang/Float", "F"),     Box(BasicType::Double, "java/lang/Double", "D"),
};

const Box& boxOf(BasicType type) {
  return boxes[static_cast<size_t>(type) - static_cast<size_t>(BasicType::Boolean)];
}

Object* allocate(Thread& thread, Class& klass, size_t size) {
  Object* object = bumpAllocate(thread, size);
  if (object == nullptr) {
    const RealmPin pin(klass);
    object = allocateMemory(thread, size);
  }
  if (object == nullptr) {
    throwOutOfMemory(thread, "Java heap space");
  }
  object->classWord = klass.classWord();
  return object;
}

void checkLength(Thread& thread, int32_t length) {
  if (length < 0) {
    throwNew(thread, "java/lang/NegativeArraySizeException", std::to_string(length));
  }
}

Array* newNestedArrays(Thread& thread, Class& arrayClass, std::span<const int32_t> lengths) {
  if (lengths.size() == 1) {
    return newArray(thread, arrayClass, lengths.front());
  }
  const HandleScope scope(thread);
  const Handle outer(thread, newArray(thread, arrayClass, lengths.front()));
  for (int32_t i = 0; i < lengths.front(); i++) {
    const Array* inner = newNestedArrays(thread, *arrayClass.component, lengths.subspan(1));
    storeReference(outer.array()->elements<Ref>()[i], inner);
  }
  return outer.array();
}

}  // namespace

Object* newInstance(Thread& thread, Class& klass) {
  Object* object = allocate(thread, klass, klass.instanceSize);
  publishObject();
  return object;
}

Object* instantiate(Thread& thread, Class& klass) {
  // Array classes and primitive types are abstract too.
  if (klass.access.has(AccessFlags::kAbstract | AccessFlags::kInterface)) {
    throwNew(thread, "java/lang/InstantiationException", klass.externalName());
  }
  if (klass.shape == Shape::Mirror) {
    throwNew(thread, "java/lang/IllegalAccessException", klass.externalName());
  }
  initializeClass(thread, klass);
  return newInstance(thread, klass);
}

Array* newArray(Thread& thread, Class& arrayClass, int32_t length) {
  checkLength(thread, length);
  if (length > kMaxArrayLength) {
    throwOutOfMemory(thread, "Requested array size exceeds VM limit");
  }
  Array* array = asArray(allocate(thread, arrayClass, arraySize(sizeOf(arrayClass.elementType), length)));
  array->length = length;
  publishObject();
  return array;
}

Array* newMultiArray(Thread& thread, Class& arrayClass, std::span<const int32_t> lengths) {
  for (const int32_t length : lengths) {
    checkLength(thread, length);
  }
  return newNestedArrays(thread, arrayClass, lengths);
}

Array* newByteArray(Thread& thread, std::span<const uint8_t> bytes) {
  const size_t length = std::min<size_t>(bytes.size(), std::numeric_limits<int32_t>::max());
  Array* array = newArray(thread, primitiveArrayClass(BasicType::Byte), static_cast<int32_t>(length));
  std::ranges::copy(bytes, array->elements<uint8_t>().begin());
  return array;
}

void registerFinalizer(Thread& thread, Handle object) {
  callKnown(thread, finalizerRegister, {object});
}

Object* box(Thread& thread, BasicType type, Slot value) {
  if (type == BasicType::Reference) {
    return value.asObject();
  }
  if (type == BasicType::Void) {
    return nullptr;
  }
  Class& klass = loadKnown(thread, boxOf(type).klass);
  if (!klass.isInitialized()) {
    initializeClass(thread, klass);
  }
  Object* object = newInstance(thread, klass);
  storeValue(object, boxOf(type).value.offset(), type, value);
  publishObject();
  return object;
}

std::string_view wrapperNameOf(BasicType type) {
  return boxOf(type).name;
}

BasicType primitiveWrappedBy(const Class& klass) {
  const auto* found = std::ranges::find(boxes, klass.name->view(), &Box::name);
  return found != boxes.end() && klass.loader->isBoot() ? found->type : BasicType::Reference;
}

BasicType boxedType(Object* object) {
  return object == nullptr ? BasicType::Reference : primitiveWrappedBy(object->klass());
}

Slot unbox(Object* object) {
  const BasicType type = boxedType(object);
  return type == BasicType::Reference ? Slot::of(object) : loadValue(object, boxOf(type).value.offset(), type);
}

Slot loadValue(Object* object, size_t offset, BasicType type) {
  switch (type) {
    case BasicType::Boolean:
      return Slot::of(int32_t{object->at<uint8_t>(offset)});
    case BasicType::Byte:
      return Slot::of(int32_t{object->at<int8_t>(offset)});
    case BasicType::Char:
      return Slot::of(int32_t{object->at<uint16_t>(offset)});
    case BasicType::Short:
      return Slot::of(int32_t{object->at<int16_t>(offset)});
    case BasicType::Long:
    case BasicType::Double:
      return Slot::of(object->at<int64_t>(offset));
    default:
      return Slot::of(object->at<int32_t>(offset));
  }
}

void storeValue(Object* object, size_t offset, BasicType type, Slot value) {
  switch (type) {
    case BasicType::Boolean:
      object->at<uint8_t>(offset) = value.bits & 1;
      break;
    case BasicType::Byte:
      object->at<uint8_t>(offset) = static_cast<uint8_t>(value.bits);
      break;
    case BasicType::Char:
    case BasicType::Short:
      object->at<uint16_t>(offset) = static_cast<uint16_t>(value.bits);
      break;
    case BasicType::Long:
    case BasicType::Double:
      object->at<int64_t>(offset) = value.asLong();
      break;
    case BasicType::Reference:
      storeReference(object->at<Ref>(offset), value.asRef());
      break;
    default:
      object->at<int32_t>(offset) = value.asInt();
  }
}

}  // namespace shunt
