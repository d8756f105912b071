# The flags that all of the project's C++ is built with.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(
  -Wall -Wextra -Wshadow -Werror
  -fPIC -fvisibility=hidden -ftls-model=initial-exec -ffunction-sections
  # The heap is read and written as many types.
  -fno-strict-aliasing
  # Generated code reads metadata by offset, and Clang lays out classes with bases predictably.
  -Wno-invalid-offsetof
  # Daemon threads go on running while the process exits.
  -fno-c++-static-destructors
  # Java rounds after every floating-point operation.
  -ffp-contract=off)
add_link_options(-fuse-ld=lld LINKER:--gc-sections)

if(SHUNT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
  # AddressSanitizer sees no bounds inside an arena, but a span knows its own.
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
else()
  # Loading the shared libstdc++ would add 0.7 ms to every start.
  set(SELF_CONTAINED_LINK_OPTIONS -static-libstdc++ -static-libgcc LINKER:--as-needed LINKER:--no-undefined)
endif()

# ccache handles precompiled headers only with these settings.
find_program(CCACHE ccache REQUIRED)
set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_DEPEND=1 CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
add_compile_options("SHELL:-Xclang -fno-pch-timestamp")

# Precompiles the headers once, for other targets to REUSE_FROM.
function(add_precompiled_headers name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_precompile_headers(${name} PRIVATE ${ARGN})
endfunction()

set(COMMON_HEADERS
  <algorithm> <array> <atomic> <bit> <condition_variable> <cstdint> <cstring> <functional> <memory> <mutex> <optional>
  <span> <string> <string_view> <vector> <fmt/core.h>)
