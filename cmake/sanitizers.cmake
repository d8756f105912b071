# The sanitizers' runtime must be in a process from its start. The JDK's own launchers lack it, so their copies in a
# sanitized build are made to load it, with our options.

if(NOT SHUNT_SANITIZE)
  return()
endif()

find_program(PATCHELF patchelf REQUIRED)
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
  OUTPUT_VARIABLE sanitizer_runtime OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

add_library(sanitizer_options SHARED tools/vm/sanitizer_options.cpp)
add_dependencies(jvm sanitizer_options)

# The library that is added last is searched first, and the runtime has empty options of its own.
file(GLOB programs RELATIVE ${HOST_JDK} ${HOST_JDK}/bin/*)
foreach(program ${programs})
  file(COPY_FILE ${HOST_JDK}/${program} ${SHUNT_JDK}/${program})
  foreach(library ${sanitizer_runtime} ${PROJECT_BINARY_DIR}/libsanitizer_options.so)
    execute_process(COMMAND ${PATCHELF} --add-needed ${library} ${SHUNT_JDK}/${program} COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
endforeach()
