# `cmake --install` and the Debian package. PREFIX/lib/shunt is laid out like the build folder, and its programs find
# everything from their own path.

set(root lib/shunt)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME files)

install(TARGETS launcher shunt-lab DESTINATION ${root}/bin)
install(TARGETS jvm disassembler DESTINATION ${root}/jdk/lib/server)
install(DIRECTORY ${SHUNT_JDK}/lib/server/training DESTINATION ${root}/jdk/lib/server)
install(PROGRAMS ${LAY_OUT_HOME} tools/launcher/use-jdk DESTINATION ${root})
install(FILES README.md CHANGELOG.md DESTINATION share/doc/shunt)
# Without what the docs' own commands leave among the examples.
install(DIRECTORY docs examples DESTINATION share/doc/shunt
  REGEX "/examples/[^/]+/(target|classes|site-logs|sites\\.html|\\.gitignore)$" EXCLUDE)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
foreach(program shunt shunt-lab)
  file(CREATE_LINK ../${root}/bin/${program} ${PROJECT_BINARY_DIR}/links/${program} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/links/${program} DESTINATION bin)
endforeach()

# The package holds nothing of the JDK. It takes this step on the user's machine, and again after each update of the JDK.
install(CODE "
  execute_process(COMMAND \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${root}/use-jdk\" \"${HOST_JDK}\"
    COMMAND_ERROR_IS_FATAL ANY)" COMPONENT home)

set(architecture amd64)
if(CPU STREQUAL arm64)
  set(architecture arm64)
endif()
set(DEBIAN_JDK /usr/lib/jvm/java-17-openjdk-${architecture})
foreach(file postinst prerm triggers)
  configure_file(cmake/deb/${file} deb/${file} @ONLY)
  list(APPEND CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/deb/${file})
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ${PROJECT_NAME} files /)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_NAME shunt)
set(CPACK_PACKAGE_CONTACT "The Shunt project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Java virtual machine for studying method dispatch")
set(CPACK_PACKAGE_DESCRIPTION
  "Shunt runs unmodified programs on the OpenJDK 17 class library.\nshunt-lab measures and explains their calls.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${architecture})
set(CPACK_DEBIAN_PACKAGE_SECTION java)
# The compiler loads the two libraries on demand, so no tool finds them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openjdk-17-jdk-headless, libisal2, libnettle8")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
