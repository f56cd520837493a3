# What every target of the project is set up with.

# afterglow_warnings(TARGET)
function(afterglow_warnings target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /utf-8 $<$<BOOL:${AFTERGLOW_WERROR}>:/WX>)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wvla $<$<BOOL:${AFTERGLOW_WERROR}>:-Werror>)
  endif()
  if(MINGW)
    # Its isfinite and isnan macros trip this on every double.
    target_compile_options(${target} PRIVATE -Wno-float-conversion)
  endif()
endfunction()

# afterglow_library(afterglow_NAME DESCRIPTION text [REQUIRES pkg-config-name...] [LIBS linker-flag...])
#
# Makes a library public: warnings, the alias afterglow::NAME, include/ for its users and src/ for itself, exported
# names, and its install rules with afterglow-NAME.pc. REQUIRES and LIBS are what a static link needs beside the core.
function(afterglow_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" DESCRIPTION "REQUIRES;LIBS")
  string(REPLACE afterglow_ "" name ${target})
  add_library(afterglow::${name} ALIAS ${target})
  afterglow_warnings(${target})
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden
    DEFINE_SYMBOL AG_EXPORT
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    AFTERGLOW_DESCRIPTION "${arg_DESCRIPTION}"
    AFTERGLOW_REQUIRES "${arg_REQUIRES}"
    AFTERGLOW_LIBS "${arg_LIBS}")
  if(MINGW AND BUILD_SHARED_LIBS)
    # The DLL gets the name that MSVC gives it, which is the one that LuaJIT looks for, and needs none of MinGW's.
    set_target_properties(${target} PROPERTIES PREFIX "")
    target_link_options(${target} PRIVATE -static)
  endif()
  set_property(GLOBAL APPEND PROPERTY AFTERGLOW_LIBRARIES ${target})
endfunction()

# afterglow_embed(TARGET HEADER FILE...)
#
# Generates HEADER for TARGET to include. A file such as sprite.vert becomes `static const char sprite_vert[]`, with a
# zero after its last byte.
function(afterglow_embed target header)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
  add_custom_command(OUTPUT ${folder}/${header}
    COMMAND ${CMAKE_COMMAND} -DHEADER=${folder}/${header} "-DFILES=${ARGN}" -P ${script}
    DEPENDS ${ARGN} ${script}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    VERBATIM)
  target_sources(${target} PRIVATE ${folder}/${header})
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
