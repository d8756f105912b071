// Debian's libasmjit.a reaches `stderr` by a PC-relative address, which cannot name another library's variable.
// Linking with --wrap=stderr sends every use in the VM to this copy.

#include <cstdio>

namespace shunt {

extern FILE* realStandardError asm("__real_stderr");
FILE* wrappedStandardError asm("__wrap_stderr") = nullptr;

namespace {

constexpr int kBeforeOtherInitializers = 101;

[[gnu::constructor(kBeforeOtherInitializers)]] void copyStandardError() {
  wrappedStandardError = realStandardError;
}

}  // namespace
}  // namespace shunt
