# How tests are declared. Every test runs in the repository's root, so "effects/dash_trail.json" is a good path.

find_package(Threads REQUIRED)
find_path(AFTERGLOW_CMOCKA_INCLUDE cmocka.h REQUIRED)
find_library(AFTERGLOW_CMOCKA_LIBRARY cmocka REQUIRED)
find_program(AFTERGLOW_PYTHON python3 HINTS /usr/bin REQUIRED)

# What `./dev test` builds a second time, under ThreadSanitizer.
add_custom_target(afterglow_thread_tests)

# afterglow_test_command(NAME COMMAND word... [WINDOW] [LABELS label...] [ENVIRONMENT NAME=value...])
#
# Runs any command as a test, such as ${AFTERGLOW_PYTHON} with a script. WINDOW gives it an X server of its own.
function(afterglow_test_command name)
  cmake_parse_arguments(PARSE_ARGV 1 arg WINDOW "" "COMMAND;LABELS;ENVIRONMENT")
  if(arg_WINDOW)
    # Two xvfb-run that start together could pick the same display, so each looks from a number of its own.
    set_property(GLOBAL APPEND PROPERTY AFTERGLOW_WINDOW_TESTS ${name})
    get_property(earlier GLOBAL PROPERTY AFTERGLOW_WINDOW_TESTS)
    list(LENGTH earlier number)
    list(PREPEND arg_COMMAND
      xvfb-run --server-num=${number}00 --auto-servernum "--server-args=-screen 0 1600x900x24 -noreset")
  endif()
  add_test(NAME ${name} COMMAND ${arg_COMMAND} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  # Optimising a shader takes llvmpipe longer than the few frames that a test draws with it.
  list(PREPEND arg_ENVIRONMENT LIBGL_ALWAYS_SOFTWARE=1 GALLIVM_PERF=nopt PYTHONDONTWRITEBYTECODE=1)
  set_tests_properties(${name} PROPERTIES
    LABELS "${arg_LABELS}" ENVIRONMENT "${arg_ENVIRONMENT}" TIMEOUT 300)
endfunction()

# afterglow_test(NAME SOURCES file... [LIBRARIES target...] [WINDOW] [LABELS label...] [ENVIRONMENT NAME=value...])
#
# Builds and runs a cmocka program, linked with the core and tests/support. Label it `threads` if it starts any.
function(afterglow_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg WINDOW "" "SOURCES;LIBRARIES;LABELS;ENVIRONMENT")
  add_executable(${name} ${arg_SOURCES})
  afterglow_warnings(${name})
  target_link_libraries(${name} PRIVATE afterglow_test_support ${arg_LIBRARIES})
  if(threads IN_LIST arg_LABELS)
    add_dependencies(afterglow_thread_tests ${name})
  endif()
  if(arg_WINDOW)
    set(command $<TARGET_FILE:${name}> WINDOW)
  else()
    set(command ${name})
  endif()
  afterglow_test_command(${name} COMMAND ${command} LABELS ${arg_LABELS} ENVIRONMENT ${arg_ENVIRONMENT})
endfunction()
