cmake_minimum_required(VERSION 3.21)
project(afterglow_own_glad C)

if(PROJECT_IS_TOP_LEVEL)
  find_package(afterglow REQUIRED)
endif()
find_package(glfw3 REQUIRED)

# The game's own glad, of the usual kind with global function pointers.
find_program(GLAD glad REQUIRED)
add_custom_command(OUTPUT glad/src/gl.c
  COMMAND ${GLAD} --quiet --reproducible --api gl:core=3.3 --extensions= --out-path glad c VERBATIM)
add_library(game_glad STATIC glad/src/gl.c)
target_include_directories(game_glad SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/glad/include)

# Either order links.
add_executable(afterglow_glad_first main.c)
target_link_libraries(afterglow_glad_first PRIVATE game_glad afterglow::gl glfw)
add_executable(afterglow_glad_last main.c)
target_link_libraries(afterglow_glad_last PRIVATE afterglow::gl game_glad glfw)
