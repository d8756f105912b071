# shunt_bench races build/bin/shunt against HotSpot on the Java kernels in java/.

find_package(benchmark CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)

set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS java/*.java)
add_custom_command(
  OUTPUT classes.stamp
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${classes}
  COMMAND ${JAVAC} -Xlint:all -Werror -d ${classes} ${kernels}
  COMMAND ${CMAKE_COMMAND} -E touch classes.stamp
  DEPENDS ${kernels}
  COMMENT "Compiling the benchmark kernels"
  VERBATIM)
add_custom_target(bench_classes DEPENDS classes.stamp)

add_library(jni_kernels MODULE jni_kernels.cpp)

add_executable(shunt_bench main.cpp race.cpp width.cpp)
target_compile_definitions(shunt_bench PRIVATE SHUNT_BENCH_CLASSES="${classes}"
  SHUNT_BENCH_LIBRARIES="$<TARGET_FILE_DIR:jni_kernels>")
target_link_libraries(shunt_bench PRIVATE lab project_paths benchmark::benchmark fmt::fmt)
add_dependencies(shunt_bench bench_classes jni_kernels shunt)
