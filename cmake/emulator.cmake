# In a cross build, programs run under qemu. The kernel cannot start them itself, so each one that is started by path
# gets a script.

if(NOT CMAKE_CROSSCOMPILING)
  set(SHUNT_LAUNCHER ${PROJECT_BINARY_DIR}/bin/shunt)
  return()
endif()

function(write_script script text)
  file(GENERATE OUTPUT ${script} CONTENT "#!/bin/sh\n${text}\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endfunction()

function(wrap_in_emulator script program)
  write_script(${script} "exec '${CMAKE_CROSSCOMPILING_EMULATOR}' '${program}' \"$@\"")
endfunction()

# The CPU is named in the environment, so that child processes get the same one.
find_program(QEMU qemu-aarch64 REQUIRED)
set(CMAKE_CROSSCOMPILING_EMULATOR ${PROJECT_BINARY_DIR}/emulate)
write_script(${CMAKE_CROSSCOMPILING_EMULATOR}
  "export QEMU_CPU=\"\${QEMU_CPU:-neoverse-n1}\"\nexec '${QEMU}' -L '${CMAKE_SYSROOT}' \"$@\"")

set(SHUNT_LAUNCHER ${PROJECT_BINARY_DIR}/shunt)
wrap_in_emulator(${SHUNT_LAUNCHER} ${PROJECT_BINARY_DIR}/bin/shunt)
