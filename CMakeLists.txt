cmake_minimum_required(VERSION 3.21)
project(afterglow VERSION 0.1.0 LANGUAGES C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(DEPENDENCIES REQUIRED IMPORTED_TARGET libcjson cglm)

file(GLOB core_sources CONFIGURE_DEPENDS src/base/*.c src/effect/*.c src/load/*.c src/elements/*.c src/draw/*.c src/world/*.c)
add_library(afterglow_core ${core_sources})
add_library(afterglow::core ALIAS afterglow_core)
target_compile_features(afterglow_core PRIVATE c_std_11)
target_compile_options(afterglow_core PRIVATE -ffp-contract=off -Wall -Wextra -Wconversion)
target_include_directories(afterglow_core PUBLIC include PRIVATE src)
target_link_libraries(afterglow_core PRIVATE PkgConfig::DEPENDENCIES m)
