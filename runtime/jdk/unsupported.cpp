#include <string>

#include "runtime/jdk/builtins/typed_builtin.h"
#include "runtime/jdk/entry.h"
#include "runtime/linker/errors.h"

// What the JDK's libraries import and Shunt does not support. A library cannot be loaded unless all its imports exist.
namespace shunt {
namespace {

// Stands for a function of any signature whose result is an integer or a pointer.
intptr_t refuse(const char* name) {
  enterVm(envOf(*Thread::current()), [&](Thread& thread) { throwUnsupported(thread, name); });
  return 0;
}

}  // namespace

Slot unsupportedBuiltin(Thread& thread, const Slot* /*arguments*/) {
  std::string name;
  forEachActivation(thread, [&](const Activation& activation) {
    name = activation.method->externalName();
    return false;
  });
  throwUnsupported(thread, name);
}

// clang-format off
#define SHUNT_UNSUPPORTED_FUNCTIONS(X) \
  /* Archives for class data sharing. */ \
  X(DefineArchivedModules) X(DumpClassListToFile) X(DumpDynamicArchive) X(LogLambdaFormInvoker) \
  X(LookupLambdaProxyClassFromArchive) X(RegisterLambdaProxyClassForArchiving) \
  /* The queries of libverify, HotSpot's verifier for old class files. */ \
  X(FindClassFromClass) X(GetCPClassNameUTF) X(GetCPFieldClassNameUTF) X(GetCPFieldModifiers) \
  X(GetCPFieldSignatureUTF) X(GetCPMethodClassNameUTF) X(GetCPMethodModifiers) X(GetCPMethodNameUTF) \
  X(GetCPMethodSignatureUTF) X(GetClassCPEntriesCount) X(GetClassCPTypes) X(GetClassFieldsCount) \
  X(GetClassMethodsCount) X(GetClassNameUTF) X(GetFieldIxModifiers) X(GetMethodIxArgsSize) X(GetMethodIxByteCode) \
  X(GetMethodIxByteCodeLength) X(GetMethodIxExceptionIndexes) X(GetMethodIxExceptionTableEntry) \
  X(GetMethodIxExceptionTableLength) X(GetMethodIxExceptionsCount) X(GetMethodIxLocalsCount) X(GetMethodIxMaxStack) \
  X(GetMethodIxModifiers) X(GetMethodIxNameUTF) X(GetMethodIxSignatureUTF) X(IsConstructorIx) X(IsSameClassPackage) \
  X(IsVMGeneratedMethodIx) X(ReleaseUTF)
// clang-format on

#define SHUNT_DEFINE_UNSUPPORTED(name) \
  SHUNT_EXPORT intptr_t JVM_##name() { \
    return refuse("JVM_" #name);       \
  }
SHUNT_UNSUPPORTED_FUNCTIONS(SHUNT_DEFINE_UNSUPPORTED)

}  // namespace shunt
