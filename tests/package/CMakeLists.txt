# The quick checks of how Afterglow meets a game's build. `./dev package` has the slow ones.

get_property(libraries GLOBAL PROPERTY AFTERGLOW_LIBRARIES)
list(TRANSFORM libraries REPLACE "(.+)" "$<TARGET_FILE:\\1>")
afterglow_test_command(exported_names COMMAND ${AFTERGLOW_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/exports.py ${libraries})

# Each header is compiled by itself, so it must also include all that it needs.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/afterglow/*.h)
set(compile ${CMAKE_C_COMPILER} -fsyntax-only -pedantic -Wall -Wextra -Wconversion -Werror)
afterglow_test_command(headers_as_c99 COMMAND ${compile} -x c -std=c99 ${headers})
afterglow_test_command(headers_as_cxx COMMAND ${compile} -x c++ -std=c++11 ${headers})

if(AFTERGLOW_INSTALL AND AFTERGLOW_TOOL AND AFTERGLOW_MESHES)
  afterglow_test_command(unity_build COMMAND ${AFTERGLOW_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/routes.py unity)
  afterglow_test_command(installed_copy
    COMMAND ${AFTERGLOW_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/routes.py
      --built ${PROJECT_BINARY_DIR} --sanitize=${AFTERGLOW_SANITIZE}
    ENVIRONMENT CC=${CMAKE_C_COMPILER})
endif()
