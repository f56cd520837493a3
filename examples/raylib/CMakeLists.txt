cmake_minimum_required(VERSION 3.21)
project(afterglow_raylib C)

if(PROJECT_IS_TOP_LEVEL)
  find_package(afterglow REQUIRED)
endif()
find_package(raylib 6.0 QUIET)
if(NOT raylib_FOUND)
  message(STATUS "There is no raylib 6, so its example is skipped")
  return()
endif()

add_executable(afterglow_raylib main.c)
target_link_libraries(afterglow_raylib PRIVATE afterglow::gl raylib)
