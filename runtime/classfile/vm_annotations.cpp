#include "runtime/classfile/vm_annotations.h"

namespace shunt::classfile {
namespace {

// Past the end, or once the bytes make no sense, everything reads as 0, which ends every loop.
class AnnotationScanner {
 public:
  explicit AnnotationScanner(Bytes bytes) : rest_(bytes) {}

  uint16_t u2() {
    const uint16_t high = u1();
    return high << 8 | u1();
  }

  bool atEnd() const { return rest_.empty(); }

  void skipElements(int depth) {
    for (size_t count = u2(); count > 0 && !atEnd(); count--) {
      u2();  // name
      skipValue(depth);
    }
  }

 private:
  static constexpr int kDeepestNesting = 32;

  uint8_t u1() {
    if (atEnd()) {
      return 0;
    }
    const uint8_t byte = rest_.front();
    rest_ = rest_.subspan(1);
    return byte;
  }

  void skipValue(int depth) {
    if (depth > kDeepestNesting) {
      rest_ = {};
    }
    const uint8_t tag = u1();
    const uint16_t operand = u2();
    if (tag == 'e') {
      u2();  // the enum constant's name
    } else if (tag == '@') {
      skipElements(depth + 1);
    } else if (tag == '[') {
      for (size_t count = operand; count > 0 && !atEnd(); count--) {
        skipValue(depth + 1);
      }
    }
  }

  Bytes rest_;
};

template <typename Visit>
void forEachAnnotationType(const ClassFile& file, Bytes annotations, Visit visit) {
  AnnotationScanner scanner(annotations);
  for (size_t count = scanner.u2(); count > 0 && !scanner.atEnd(); count--) {
    const uint16_t typeIndex = scanner.u2();
    visit(typeIndex < file.constants.size() ? file.text(typeIndex) : "");
    scanner.skipElements(0);
  }
}

}  // namespace

VmAnnotations findVmAnnotations(const ClassFile& file, Bytes annotations) {
  VmAnnotations found;
  forEachAnnotationType(file, annotations, [&](std::string_view type) {
    found.callerSensitive |= type == "Ljdk/internal/reflect/CallerSensitive;";
    found.hidden |= type == "Ljdk/internal/vm/annotation/Hidden;";
    found.forceInline |= type == "Ljdk/internal/vm/annotation/ForceInline;";
    found.dontInline |= type == "Ljdk/internal/vm/annotation/DontInline;";
    found.stable |= type == "Ljdk/internal/vm/annotation/Stable;";
    found.lambdaFormCompiled |= type == "Ljava/lang/invoke/LambdaForm$Compiled;";
  });
  return found;
}

bool hasContendedAnnotation(const ClassFile& file, Bytes annotations) {
  bool found = false;
  forEachAnnotationType(file, annotations,
                        [&](std::string_view type) { found |= type == "Ljdk/internal/vm/annotation/Contended;"; });
  return found;
}

}  // namespace shunt::classfile
