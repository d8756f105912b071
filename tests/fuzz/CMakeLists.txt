# The libFuzzer targets. scripts/fuzz builds them with coverage and sanitizers; any other build runs them on their seeds.

set(runtime ${PROJECT_SOURCE_DIR}/runtime)
file(GLOB_RECURSE parts CONFIGURE_DEPENDS
  ${runtime}/classfile/*.cpp ${runtime}/model/*.cpp ${runtime}/dispatch/*.cpp ${runtime}/bytecode/*.cpp)
foreach(part address_map arena fatal fmt_library input_file lazy_memory options text utf8)
  list(APPEND parts ${runtime}/support/${part}.cpp)
endforeach()
add_library(fuzzed_parts STATIC
  fuzz_target.cpp ${parts} ${runtime}/linker/class_builder.cpp ${runtime}/linker/field_layout.cpp)
target_link_libraries(fuzzed_parts PUBLIC ${DEFLATE_LIBRARY})
target_precompile_headers(fuzzed_parts REUSE_FROM common_headers)

file(GLOB_RECURSE stored_logs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/*.jsonl)
add_custom_command(OUTPUT seeds.stamp COMMENT "Making the fuzz targets' seeds"
  DEPENDS Seeds.java java_classes programs_classes ${stored_logs}
  COMMAND ${CMAKE_COMMAND} -E rm -rf seeds
  COMMAND ${STOCK_JDK}/bin/java -XX:TieredStopAtLevel=1 ${CMAKE_CURRENT_SOURCE_DIR}/Seeds.java
    ../java ../programs ${stored_logs} seeds
  COMMAND ${CMAKE_COMMAND} -E touch seeds.stamp)
add_custom_target(fuzz_seeds DEPENDS seeds.stamp)

function(add_fuzz_target name)
  add_executable(fuzz_${name} ${name}.cpp ${ARGN})
  target_link_libraries(fuzz_${name} PRIVATE fuzzed_parts project_paths)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzz_${name} fuzz_seeds)
  add_test(NAME fuzz.${name}_takes_its_seeds COMMAND fuzz_${name} -runs=0 seeds/${name})
endfunction()

add_fuzz_target(class_file)
add_fuzz_target(jar)
add_fuzz_target(module_image)

set(lab ${PROJECT_SOURCE_DIR}/tools/lab)
add_fuzz_target(site_log ${lab}/common/text.cpp ${lab}/sites/log_reader.cpp ${lab}/sites/merge.cpp ${lab}/sites/names.cpp)
