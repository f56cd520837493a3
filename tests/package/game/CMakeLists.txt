# A game's build, which routes.py copies out of the checkout. It takes Afterglow from FOLDER, from the repository at
# URL, or else from an installed copy.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

function(describe_settings result)
  get_directory_property(options COMPILE_OPTIONS)
  get_directory_property(definitions COMPILE_DEFINITIONS)
  get_directory_property(includes INCLUDE_DIRECTORIES)
  set(${result} "${options}|${definitions}|${includes}|${CMAKE_BUILD_TYPE}|${CMAKE_C_FLAGS}|${CMAKE_C_STANDARD}|\
${CMAKE_EXE_LINKER_FLAGS}|${CMAKE_POSITION_INDEPENDENT_CODE}|${BUILD_SHARED_LIBS}|${CMAKE_CXX_COMPILER}" PARENT_SCOPE)
endfunction()

describe_settings(before)
if(FOLDER)
  add_subdirectory(${FOLDER} afterglow)
elseif(URL)
  include(FetchContent)
  FetchContent_Declare(afterglow GIT_REPOSITORY ${URL} GIT_TAG main)
  FetchContent_MakeAvailable(afterglow)
else()
  find_package(afterglow 0.1 REQUIRED COMPONENTS gl ${MESHES})
endif()
describe_settings(after)
if(NOT MESHES AND NOT before STREQUAL after)
  message(FATAL_ERROR "Afterglow changed the game's settings from ${before} to ${after}")
endif()

add_executable(game game.c)
target_link_libraries(game PRIVATE afterglow::gl)
if(MESHES)
  target_compile_definitions(game PRIVATE MESHES)
  target_link_libraries(game PRIVATE afterglow::meshes)
endif()
