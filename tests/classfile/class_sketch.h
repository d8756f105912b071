#pragma once

#include <classfile_constants.h>

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "runtime/classfile/constant_tag.h"

namespace shunt {

using Buffer = std::vector<uint8_t>;

inline Buffer join(std::initializer_list<Buffer> parts) {
  Buffer whole;
  for (const Buffer& part : parts) {
    whole.insert(whole.end(), part.begin(), part.end());
  }
  return whole;
}

// Big-endian 16-bit numbers.
inline Buffer words(std::initializer_list<size_t> values) {
  Buffer bytes;
  for (const size_t value : values) {
    bytes.push_back(value >> 8);
    bytes.push_back(value);
  }
  return bytes;
}

inline Buffer counted(const std::vector<Buffer>& items) {
  Buffer bytes = words({items.size()});
  for (const Buffer& item : items) {
    bytes.insert(bytes.end(), item.begin(), item.end());
  }
  return bytes;
}

// Writes a class file, right or wrong. It starts as `public class T {}`.
class ClassSketch {
 public:
  ClassSketch() {
    thisClass = classNamed("T");
    superclass = classNamed("java/lang/Object");
  }

  uint16_t constant(ConstantTag tag, const Buffer& body) {
    pool_ = join({pool_, {static_cast<uint8_t>(tag)}, body});
    const uint16_t index = poolSize_;
    poolSize_ += tag == ConstantTag::Long || tag == ConstantTag::Double ? 2 : 1;
    return index;
  }

  uint16_t utf8(std::string_view text) {
    return constant(ConstantTag::Utf8, join({words({text.size()}), Buffer(text.begin(), text.end())}));
  }

  uint16_t classNamed(std::string_view name) { return constant(ConstantTag::Class, words({utf8(name)})); }

  uint16_t nameAndType(std::string_view name, std::string_view descriptor) {
    return constant(ConstantTag::NameAndType, words({utf8(name), utf8(descriptor)}));
  }

  Buffer attribute(std::string_view name, const Buffer& body) {
    return join({words({utf8(name), 0, body.size()}), body});
  }

  // A Code attribute that does nothing, in two instructions.
  Buffer code(size_t maxLocals = 1, const std::vector<Buffer>& handlers = {}, const std::vector<Buffer>& nested = {}) {
    return attribute(
        "Code", join({words({0, maxLocals, 0, 2}), {JVM_OPC_nop, JVM_OPC_return}, counted(handlers), counted(nested)}));
  }

  void field(uint16_t access, std::string_view name, std::string_view type, const std::vector<Buffer>& nested = {}) {
    fields_.push_back(join({words({access, utf8(name), utf8(type)}), counted(nested)}));
  }

  void method(uint16_t access, std::string_view name, std::string_view type, const std::vector<Buffer>& nested = {}) {
    methods_.push_back(join({words({access, utf8(name), utf8(type)}), counted(nested)}));
  }

  void add(std::string_view name, const Buffer& body) { attributes_.push_back(attribute(name, body)); }
  void implement(std::string_view name) { interfaces_.push_back(words({classNamed(name)})); }

  Buffer bytes() const {
    return join({words({0xCAFE, 0xBABE, minorVersion, majorVersion, poolSize_}), pool_,
                 words({flags, thisClass, superclass}), counted(interfaces_), counted(fields_), counted(methods_),
                 counted(attributes_)});
  }

  uint16_t minorVersion = 0;
  uint16_t majorVersion = 61;
  uint16_t flags = JVM_ACC_PUBLIC;
  uint16_t thisClass = 0;
  uint16_t superclass = 0;

 private:
  Buffer pool_;
  uint16_t poolSize_ = 1;
  std::vector<Buffer> interfaces_;
  std::vector<Buffer> fields_;
  std::vector<Buffer> methods_;
  std::vector<Buffer> attributes_;
};

}  // namespace shunt
