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
  afterglow_fetch(cglm recp/cglm 3894ea32fb860f0eb8fe7aec539c7d9397b25de1) # 0.8.8
  set(AFTERGLOW_CGLM_INCLUDE ${afterglow_cglm_SOURCE_DIR}/include)
endif()

find_path(AFTERGLOW_STB_INCLUDE stb_image.h PATH_SUFFIXES stb)
if(AFTERGLOW_FETCH OR NOT AFTERGLOW_STB_INCLUDE)
  afterglow_fetch(stb nothings/stb 013ac3beddff3dbffafd5177e7972067cd2b5083) # stb_image 2.30
  set(AFTERGLOW_STB_INCLUDE ${afterglow_stb_SOURCE_DIR})
endif()

add_library(afterglow_headers INTERFACE)
target_include_directories(afterglow_headers SYSTEM INTERFACE ${AFTERGLOW_CGLM_INCLUDE} ${AFTERGLOW_STB_INCLUDE})

find_path(AFTERGLOW_CJSON_INCLUDE cJSON.h PATH_SUFFIXES cjson)
find_library(AFTERGLOW_CJSON_LIBRARY cjson)
if(AFTERGLOW_FETCH OR NOT AFTERGLOW_CJSON_INCLUDE OR NOT AFTERGLOW_CJSON_LIBRARY)
  afterglow_fetch(cjson DaveGamble/cJSON c859b25da02955fef659d658b8f324b5cde87be3) # 1.7.19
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
  if(AFTERGLOW_GLAD AND NOT AFTERGLOW_FETCH)
    # glad 1 installs a command of the same name, and neither tells its version.
    execute_process(COMMAND ${AFTERGLOW_GLAD} --help OUTPUT_VARIABLE usage ERROR_VARIABLE usage)
    if(usage MATCHES "--merge")
      set(AFTERGLOW_GLAD_COMMAND ${AFTERGLOW_GLAD} PARENT_SCOPE)
      return()
    endif()
  endif()

  # With its template engine fetched too, a bare Python is enough.
  find_package(Python3 3.8 REQUIRED COMPONENTS Interpreter)
  afterglow_fetch(glad Dav1dde/glad 658f48e72aee3c6582e80b05ac0f8787a64fe6bb) # 2.0.6
  afterglow_fetch(jinja pallets/jinja 15206881c006c79667fe5154fe80c01c65410679) # 3.1.6
  afterglow_fetch(markupsafe pallets/markupsafe fbba4acd0312826cec9cfe18371c7df07962cb65) # 2.1.5
  set(AFTERGLOW_GLAD_COMMAND ${Python3_EXECUTABLE} -B -S ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/run_glad.py
    ${afterglow_glad_SOURCE_DIR} ${afterglow_jinja_SOURCE_DIR}/src ${afterglow_markupsafe_SOURCE_DIR}/src PARENT_SCOPE)
endfunction()
