#include "runtime/bytecode/verifier/verifier.h"

#include <memory>

#include "runtime/bytecode/bytecodes.h"
#include "runtime/bytecode/verifier/schemes.h"
#include "runtime/classfile/class_file.h"

namespace shunt {
namespace verifier {
namespace {

// Holds the workspace of most methods.
constexpr size_t kScratchSize = 32 * kKiB;

using Scheme = void (*)(TypeSystem& types, const Method& method, Workspace& workspace);

std::string describePlace(const Method& method, const Workspace& workspace) {
  if (!workspace.bci.has_value()) {
    return fmt::format("in '{}'", method.externalName());
  }
  return fmt::format("in '{}' at {}: {}", method.externalName(), *workspace.bci,
                     mnemonicAt(method.bytecode, *workspace.bci));
}

void verifyMethods(TypeSystem& types, Scheme scheme) {
  const auto scratch = std::make_unique_for_overwrite<std::byte[]>(kScratchSize);
  for (const Method& method : types.currentClass().methods) {
    if (method.bytecode.empty()) {
      continue;
    }
    Workspace workspace({scratch.get(), kScratchSize});
    try {
      scheme(types, method, workspace);
    } catch (const MalformedBytecode& error) {
      refuse("{} ({})", error.what(), describePlace(method, workspace));
    } catch (const ClassFileError& error) {
      refuseFormat("{} (in '{}')", error.what(), method.externalName());
    }
  }
}

void checkOrInfer(TypeSystem& types) {
  try {
    verifyMethods(types, checkTypes);
  } catch (const MalformedBytecode&) {
    verifyMethods(types, inferTypes);
  }
}

}  // namespace
}  // namespace verifier

void verifyClass(const Class& klass, ClassSource source) {
  using namespace verifier;
  TypeSystem types(klass, source);
  const uint16_t version = klass.declaration.majorVersion;
  if (version == kFirstStackMapVersion) {
    checkOrInfer(types);
  } else {
    verifyMethods(types, version > kFirstStackMapVersion ? checkTypes : inferTypes);
  }
}

}  // namespace shunt
