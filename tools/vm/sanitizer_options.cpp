// Linked into the launcher as well as the VM, since the sanitizer asks only the executable.

#if __has_feature(address_sanitizer)

// The VM handles SIGBUS itself. Java objects own C memory through addresses that the leak checker cannot see.
extern "C" __attribute__((visibility("default"))) const char* sanitizerOptions() asm("__asan_default_options");

const char* sanitizerOptions() {
  return "handle_sigbus=0:detect_leaks=0";
}

#endif
