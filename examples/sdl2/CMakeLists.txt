cmake_minimum_required(VERSION 3.21)
project(afterglow_sdl2 C)

if(PROJECT_IS_TOP_LEVEL)
  find_package(afterglow REQUIRED)
endif()
find_package(SDL2 2.0.18 REQUIRED)

add_executable(afterglow_sdl2 main.c)
target_link_libraries(afterglow_sdl2 PRIVATE afterglow::core $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main> SDL2::SDL2)
