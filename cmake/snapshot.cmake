# Makes the start-up snapshot, and what `shunt -Xshare:dump` needs to make it again.

set(training ${SHUNT_JDK}/lib/server/training)
set(sources ${PROJECT_SOURCE_DIR}/tools/snapshot)
set(clean_shunt
  ${CMAKE_COMMAND} -E env --unset=JAVA_TOOL_OPTIONS --unset=JDK_JAVA_OPTIONS --unset=_JAVA_OPTIONS ${SHUNT_LAUNCHER})
file(MAKE_DIRECTORY ${training})

add_custom_command(OUTPUT ${training}/WarmUp.class DEPENDS ${sources}/WarmUp.java
  COMMAND ${JAVAC} -Xlint:all -Werror -d ${training} ${sources}/WarmUp.java
  COMMENT "Compiling the snapshot's warm-up")

# The lists name only the JDK's classes, so a new VM needs no new ones.
set(lists ${training}/library.list ${training}/compiler.list)
set(record ${clean_shunt} -Xshare:off -XX:RecordStartupList)
add_custom_command(OUTPUT ${lists} DEPENDS ${sources}/Training.java
  COMMAND ${JAVAC} -Xlint:all -Werror -d training ${sources}/Training.java
  COMMAND ${record}=${training}/library.list -cp training Training > /dev/null
  COMMAND ${record}=${training}/compiler.list ${sources}/Training.java > /dev/null
  COMMENT "Listing the classes that programs start with")
add_custom_target(startup_lists DEPENDS ${lists})
add_dependencies(startup_lists jvm launcher)

# The snapshot dates itself a second back, so the build goes by a stamp.
add_custom_command(OUTPUT snapshot.stamp DEPENDS jvm ${HOST_JDK}/lib/modules ${training}/WarmUp.class ${lists}
  COMMAND ${clean_shunt} -Xshare:dump
  COMMAND ${CMAKE_COMMAND} -E touch snapshot.stamp
  COMMENT "Making the start-up snapshot")
add_custom_target(snapshot DEPENDS snapshot.stamp)
add_dependencies(snapshot startup_lists)
