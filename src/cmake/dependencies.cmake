# The libraries' dependencies: the installed copy where there is one, and otherwise a pinned version.
#
#   afterglow_headers   <cglm/cglm.h>, <stb_image.h> and <stb_image_write.h>
#   afterglow::cjson    <cJSON.h> and its library
#   afterglow_find_glad()

include(FetchContent)

# Sets afterglow_NAME_SOURCE_DIR. The prefix keeps the pins apart from a game's own, and none of the dependency's
# CMake files is run, since those change global flags.
macro(afterglow_fetch name repository revision)
  FetchContent_Declare(afterglow_${name}
    GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${revision} SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(afterglow_${name})
endmacro()

find_path(AFTERGLOW_CGLM_INCLUDE cglm/cglm.h)
if(AFTERGLOW_FETCH OR NOT AFTERGLOW_CGLM_INCLUDE)
  afterglow_fetch(cglm recp/cglm v0.8.8)
  set(AFTERGLOW_CGLM_INCLUDE ${afterglow_cglm_SOURCE_DIR}/include)
endif()

find_path(AFTERGLOW_STB_INCLUDE stb_image.h PATH_SUFFIXES stb)
if(AFTERGLOW_FETCH OR NOT AFTERGLOW_STB_INCLUDE)
  afterglow_fetch(stb nothings/stb master)
  set(AFTERGLOW_STB_INCLUDE ${afterglow_stb_SOURCE_DIR})
endif()

add_library(afterglow_headers INTERFACE)
target_include_directories(afterglow_headers SYSTEM INTERFACE ${AFTERGLOW_CGLM_INCLUDE} ${AFTERGLOW_STB_INCLUDE})

find_path(AFTERGLOW_CJSON_INCLUDE cJSON.h PATH_SUFFIXES cjson)
find_library(AFTERGLOW_CJSON_LIBRARY cjson)
if(AFTERGLOW_FETCH OR NOT AFTERGLOW_CJSON_INCLUDE OR NOT AFTERGLOW_CJSON_LIBRARY)
  afterglow_fetch(cjson DaveGamble/cJSON v1.7.18)
  # An archive of its own, so that the linker leaves it out where the game has a cJSON already.
  add_library(afterglow_cjson STATIC ${afterglow_cjson_SOURCE_DIR}/cJSON.c)
  add_library(afterglow::cjson ALIAS afterglow_cjson)
  set_target_properties(afterglow_cjson PROPERTIES EXPORT_NAME cjson C_VISIBILITY_PRESET hidden)
  target_compile_definitions(afterglow_cjson PUBLIC CJSON_HIDE_SYMBOLS PRIVATE ENABLE_LOCALES)
  target_include_directories(afterglow_cjson SYSTEM INTERFACE $<BUILD_INTERFACE:${afterglow_cjson_SOURCE_DIR}>)
else()
  add_library(afterglow::cjson UNKNOWN IMPORTED GLOBAL)
  set_target_properties(afterglow::cjson PROPERTIES
    IMPORTED_LOCATION ${AFTERGLOW_CJSON_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${AFTERGLOW_CJSON_INCLUDE})
endif()

# Sets AFTERGLOW_GLAD_COMMAND to the command that runs glad 2's generator.
function(afterglow_find_glad)
  find_program(AFTERGLOW_GLAD glad)
  set(AFTERGLOW_GLAD_COMMAND ${AFTERGLOW_GLAD} PARENT_SCOPE)
endfunction()
