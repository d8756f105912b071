# shunt-lab: one folder for each family of subcommands, over common/. The executable holds its pages and its Java.

# The work is done in child processes, and optimizing the JSON library's templates further is slow.
add_compile_options($<$<CONFIG:Release>:-O1>)
add_precompiled_headers(lab_headers
  ${COMMON_HEADERS} <chrono> <filesystem> <fstream> <map> <set> <fmt/format.h> <nlohmann/json.hpp>)

file(GLOB_RECURSE java_sources CONFIGURE_DEPENDS *.java ${PROJECT_SOURCE_DIR}/bench/java/kernels/*.java)
set(jar ${CMAKE_CURRENT_BINARY_DIR}/lab.jar)
# String concatenation by invokedynamic would load and compile code in the VM that is being studied.
add_custom_command(OUTPUT ${jar} DEPENDS ${java_sources} COMMENT "Compiling the lab's Java" VERBATIM
  COMMAND ${CMAKE_COMMAND} -E rm -rf classes
  COMMAND ${JAVAC} -J-XX:TieredStopAtLevel=1 -Xlint:all -Werror -XDstringConcat=inline -encoding UTF-8 -d classes
    ${java_sources}
  COMMAND ${STOCK_JDK}/bin/jar --create --no-manifest --file ${jar} -C classes .)

file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.css *.html *.js)
list(TRANSFORM names PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE files)
list(APPEND names lab.jar)
list(APPEND files ${jar})
set(embed ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
add_custom_command(OUTPUT embedded.cpp DEPENDS ${files} ${embed} COMMENT "Embedding the lab's assets" VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=embedded.cpp "-DFILES=${files}" "-DNAMES=${names}" -P ${embed})

# The tests and the benchmarks run their children with this too.
add_library(lab_process STATIC common/process.cpp common/files.cpp)
target_precompile_headers(lab_process REUSE_FROM lab_headers)

# Nothing refers to a cache policy, which registers itself, so the linker would leave it in an archive.
file(GLOB policies CONFIGURE_DEPENDS replay/policies/*.cpp)
add_library(lab_policies OBJECT ${policies})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${policies})
list(FILTER sources EXCLUDE REGEX "/lab/(main|common/process|common/files)\\.cpp$")
list(APPEND sources ${PROJECT_SOURCE_DIR}/runtime/support/text.cpp
  ${PROJECT_SOURCE_DIR}/runtime/sitelog/site_patterns.cpp)
add_library(lab STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
target_link_libraries(lab PUBLIC lab_process PRIVATE ${CAPSTONE_LIBRARY} INTERFACE $<TARGET_OBJECTS:lab_policies>)
add_dependencies(lab lab_policies)
target_precompile_headers(lab REUSE_FROM lab_headers)
set_source_files_properties(common/command.cpp common/installation.cpp PROPERTIES
  COMPILE_DEFINITIONS SHUNT_VERSION="${PROJECT_VERSION}")

add_executable(shunt-lab main.cpp ${PROJECT_SOURCE_DIR}/runtime/support/fmt_library.cpp)
target_link_libraries(shunt-lab PRIVATE lab)
target_link_options(shunt-lab PRIVATE ${SELF_CONTAINED_LINK_OPTIONS})
target_precompile_headers(shunt-lab REUSE_FROM lab_headers)
set_target_properties(shunt-lab PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
