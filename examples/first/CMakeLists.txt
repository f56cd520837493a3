cmake_minimum_required(VERSION 3.21)
project(afterglow_first C)

if(PROJECT_IS_TOP_LEVEL)
  find_package(afterglow REQUIRED)
endif()
find_package(glfw3 REQUIRED)
find_package(OpenGL REQUIRED)

add_executable(afterglow_first main.c)
target_link_libraries(afterglow_first PRIVATE afterglow::gl glfw OpenGL::GL $<$<BOOL:${UNIX}>:m>)
