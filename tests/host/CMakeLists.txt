# The renderer inside someone else's GL context.
foreach(name batching calls captures guest mixing target)
  afterglow_gl_test(host_${name}_test host ${name}_test.c scene.c)
endforeach()
# It draws small pictures in many states. llvmpipe would compile a shader for each, and softpipe compiles none.
set_property(TEST host_mixing_test host_mixing_test_es APPEND PROPERTY ENVIRONMENT GALLIUM_DRIVER=softpipe)
afterglow_test_command(host_guest_test_compatibility COMMAND host_guest_test LABELS host
  ENVIRONMENT TEST_GL=compatibility)
afterglow_test(host_memory_test SOURCES memory_test.c scene.c LIBRARIES afterglow_test_picture LABELS host)

# With no arguments it is short. `./dev soak` runs it in full.
afterglow_test(host_soak_test SOURCES soak_test.c scene.c LIBRARIES afterglow_test_picture LABELS host)
