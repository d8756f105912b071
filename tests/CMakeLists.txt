# Each folder with *_test.cpp files becomes the executable <folder>_tests, which holds the whole VM.

find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# The tests spend their time in the VM, and optimizing GoogleTest's macros is slow.
add_compile_options(-O0)
add_precompiled_headers(test_headers ${COMMON_HEADERS} <gmock/gmock.h> <gtest/gtest.h>)
target_link_libraries(test_headers PRIVATE GTest::gmock)

file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.cpp)
if(harness_sources)
  add_library(harness STATIC ${harness_sources})
  target_link_libraries(harness PUBLIC project_paths GTest::gmock)
  target_precompile_headers(harness REUSE_FROM test_headers)
endif()

file(GLOB components CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM components REPLACE "/.*" "")
list(REMOVE_DUPLICATES components)

foreach(component ${components})
  file(GLOB sources CONFIGURE_DEPENDS ${component}/*.cpp)
  add_executable(${component}_tests ${sources})
  target_link_libraries(${component}_tests PRIVATE vm project_paths $<TARGET_NAME_IF_EXISTS:harness> GTest::gmock_main)
  target_precompile_headers(${component}_tests REUSE_FROM test_headers)
  add_dependencies(${component}_tests shunt)
  gtest_discover_tests(${component}_tests TEST_PREFIX ${component}. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
endforeach()
