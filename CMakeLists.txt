cmake_minimum_required(VERSION 3.22)
project(Shunt VERSION 0.3.0 LANGUAGES CXX)

option(SHUNT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(cmake/compiler.cmake)
include(cmake/emulator.cmake)
include(cmake/jdk.cmake)

# Static, so that starting the VM loads no further shared library.
find_library(ASMJIT_LIBRARY libasmjit.a REQUIRED)
find_library(CAPSTONE_LIBRARY libcapstone.a REQUIRED)
find_library(DEFLATE_LIBRARY libdeflate.a REQUIRED)

include_directories(${PROJECT_SOURCE_DIR})
include_directories(SYSTEM ${HOST_JDK}/include ${HOST_JDK}/include/linux)
add_compile_definitions(ASMJIT_STATIC)

add_precompiled_headers(common_headers ${COMMON_HEADERS})

# A folder that is named after a CPU is built for that CPU only.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(CPU arm64)
  set(OTHER_CPU x64)
else()
  set(CPU x64)
  set(OTHER_CPU arm64)
endif()

function(add_layer name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/${OTHER_CPU}/[^/]*$")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${sources})
  target_precompile_headers(${name} REUSE_FROM common_headers)
endfunction()

add_layer(runtime runtime)
add_layer(interp interp)
add_layer(jit jit)
set_source_files_properties(jit/arm64/patching.cpp PROPERTIES
  COMPILE_DEFINITIONS SHUNT_IS_EMULATED=$<BOOL:${CMAKE_CROSSCOMPILING_EMULATOR}>)
add_layer(tools tools/vm)
target_compile_definitions(tools PRIVATE SHUNT_VERSION="${PROJECT_VERSION}")

# The whole VM. What links it answers to the name libjvm.so, which is how the JDK's libraries ask for their VM.
add_library(vm INTERFACE)
target_sources(vm INTERFACE
  $<TARGET_OBJECTS:runtime> $<TARGET_OBJECTS:interp> $<TARGET_OBJECTS:jit> $<TARGET_OBJECTS:tools>)
target_link_libraries(vm INTERFACE ${ASMJIT_LIBRARY} ${DEFLATE_LIBRARY})
target_link_options(vm INTERFACE LINKER:-soname,libjvm.so LINKER:--build-id LINKER:--export-dynamic LINKER:--wrap=stderr)

set(exports ${PROJECT_SOURCE_DIR}/cmake/libjvm.map)
add_library(jvm SHARED)
target_link_libraries(jvm PRIVATE vm)
target_link_options(jvm PRIVATE LINKER:--version-script=${exports} ${SELF_CONTAINED_LINK_OPTIONS})
set_target_properties(jvm PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${SHUNT_JDK}/lib/server LINK_DEPENDS ${exports})

# The VM loads this for -XX:+PrintAssembly.
add_library(disassembler MODULE tools/disassembler/disassembler.cpp)
target_link_libraries(disassembler PRIVATE ${CAPSTONE_LIBRARY})
target_link_options(disassembler PRIVATE ${SELF_CONTAINED_LINK_OPTIONS})
set_target_properties(disassembler PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${SHUNT_JDK}/lib/server)

add_executable(launcher tools/launcher/main.cpp tools/vm/sanitizer_options.cpp)
target_link_options(launcher PRIVATE ${SELF_CONTAINED_LINK_OPTIONS})
set_target_properties(launcher PROPERTIES OUTPUT_NAME shunt RUNTIME_OUTPUT_DIRECTORY bin)

include(cmake/sanitizers.cmake)
include(cmake/snapshot.cmake)

# Everything that running a program needs.
add_custom_target(shunt ALL DEPENDS jvm disassembler launcher snapshot)

# Where tests and benchmarks find things.
add_library(project_paths INTERFACE)
target_compile_definitions(project_paths INTERFACE
  SHUNT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  SHUNT_BUILD_DIR="${PROJECT_BINARY_DIR}"
  SHUNT_LAUNCHER="${SHUNT_LAUNCHER}"
  SHUNT_JDK="${SHUNT_JDK}"
  SHUNT_STOCK_JAVA="${STOCK_JDK}/bin/java"
  SHUNT_HOST_JDK="${HOST_JDK}")

add_subdirectory(tools/lab)

include(cmake/install.cmake)

enable_testing()
add_subdirectory(tests)
if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(tests/fuzz)
endif()
add_subdirectory(bench)
