cmake_minimum_required(VERSION 3.21)
project(afterglow_demo C)

if(PROJECT_IS_TOP_LEVEL)
  find_package(afterglow REQUIRED)
endif()
find_package(glfw3 REQUIRED)
find_package(OpenGL REQUIRED)
find_path(STB_INCLUDE stb_easy_font.h PATH_SUFFIXES stb REQUIRED)

add_executable(afterglow_demo autopilot.c canvas.c effects.c game.c history.c main.c scenery.c)
target_include_directories(afterglow_demo SYSTEM PRIVATE ${STB_INCLUDE})
target_link_libraries(afterglow_demo PRIVATE afterglow::gl glfw OpenGL::GL $<$<BOOL:${UNIX}>:m>)
