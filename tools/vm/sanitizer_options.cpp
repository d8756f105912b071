// The sanitizers ask for their options before the VM is loaded, so each launcher has this file too.

#if __has_feature(address_sanitizer)

extern "C" __attribute__((visibility("default"))) const char* addressOptions() asm("__asan_default_options");
extern "C" __attribute__((visibility("default"))) const char* behaviorOptions() asm("__ubsan_default_options");

// The VM handles faults itself. Java objects own C memory through addresses that the leak checker cannot see.
// In the JDK's launchers this file's library comes before the runtime, which is harmless: it defines no allocator.
const char* addressOptions() {
  return "handle_segv=0:handle_sigbus=0:use_sigaltstack=0:detect_leaks=0:verify_asan_link_order=0";
}

const char* behaviorOptions() {
  return "print_stacktrace=1";
}

#endif
