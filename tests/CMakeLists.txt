# Each folder with *_test.cpp files becomes the executable <folder>_tests, which holds the whole VM.

find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# The tests spend their time in the VM, and optimizing GoogleTest's macros is slow.
add_compile_options(-O0)
add_precompiled_headers(test_headers ${COMMON_HEADERS} <gmock/gmock.h> <gtest/gtest.h>)
target_link_libraries(test_headers PRIVATE GTest::gmock)

# Compiles the folder's Java with the stock javac, into the build folder of the same name.
function(add_java_classes folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.java)
  add_custom_command(OUTPUT ${folder}.stamp DEPENDS ${sources} COMMENT "Compiling tests/${folder}"
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}
    COMMAND ${JAVAC} -J-XX:TieredStopAtLevel=1 -g -parameters -XDignore.symbol.file -encoding UTF-8 -d ${folder} ${sources}
    COMMAND ${CMAKE_COMMAND} -E touch ${folder}.stamp)
  add_custom_target(${folder}_classes DEPENDS ${folder}.stamp)
endfunction()

add_java_classes(java)
add_java_classes(programs)

file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.cpp)
add_library(harness STATIC ${harness_sources})
target_link_libraries(harness PUBLIC project_paths PRIVATE GTest::gmock lab_process)
target_precompile_headers(harness REUSE_FROM test_headers)
target_compile_definitions(harness PUBLIC
  SHUNT_TEST_CLASSES="${CMAKE_CURRENT_BINARY_DIR}/java"
  SHUNT_PROGRAM_CLASSES="${CMAKE_CURRENT_BINARY_DIR}/programs")
target_compile_definitions(harness PRIVATE SHUNT_EMULATOR="${CMAKE_CROSSCOMPILING_EMULATOR}")
add_dependencies(harness java_classes programs_classes)

file(GLOB components CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM components REPLACE "/.*" "")
list(REMOVE_DUPLICATES components)

foreach(component ${components})
  file(GLOB sources CONFIGURE_DEPENDS ${component}/*.cpp ${component}/${CPU}/*.cpp)
  add_executable(${component}_tests ${sources})
  target_link_libraries(${component}_tests PRIVATE vm harness GTest::gmock_main)
  target_precompile_headers(${component}_tests REUSE_FROM test_headers)
  add_dependencies(${component}_tests shunt)
  gtest_discover_tests(${component}_tests TEST_PREFIX ${component}. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
endforeach()

add_executable(test_host platform/native/host.cpp)
add_library(test_library MODULE platform/native/library.cpp)
target_compile_definitions(platform_tests PRIVATE SHUNT_CMAKE="${CMAKE_COMMAND}"
  SHUNT_TEST_HOST="$<TARGET_FILE:test_host>" SHUNT_TEST_LIBRARY="$<TARGET_FILE:test_library>")
add_dependencies(platform_tests test_host test_library shunt-lab)

target_link_libraries(lab_tests PRIVATE lab)
target_compile_definitions(lab_tests PRIVATE SHUNT_EMULATOR="${CMAKE_CROSSCOMPILING_EMULATOR}")
add_dependencies(lab_tests shunt-lab)

find_program(OBJDUMP NAMES ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu-objdump objdump REQUIRED)
set_source_files_properties(jit/listing.cpp PROPERTIES COMPILE_DEFINITIONS SHUNT_OBJDUMP="${OBJDUMP}")

add_java_classes(differential)
add_dependencies(harness differential_classes)
configure_file(differential/compare.in compare @ONLY)
set(short_run --programs 60)
if(CMAKE_CROSSCOMPILING)
  set(short_run --programs 30 --mode baseline,tiered)
endif()
add_test(NAME differential.GeneratedProgramsAgree COMMAND ${CMAKE_CURRENT_BINARY_DIR}/compare ${short_run})
# Shorter stack traces are a real difference from the stock java.
add_test(NAME differential.ADifferenceIsReported
  COMMAND ${CMAKE_CURRENT_BINARY_DIR}/compare --programs 10 --mode interpreter --flags -XX:MaxJavaStackTraceDepth=1)
set_tests_properties(differential.ADifferenceIsReported PROPERTIES
  PASS_REGULAR_EXPRESSION "MISMATCH: seed [0-9]+, mode interpreter: computed")
