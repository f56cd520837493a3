find_package(PkgConfig REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
pkg_check_modules(TOOL REQUIRED IMPORTED_TARGET popt libwebpmux libwebp stb glfw3 imgui)
set(AFTERGLOW_TUNER_FONT /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf CACHE FILEPATH
  "The tuner's font; where the file is missing, it uses Dear ImGui's own")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
add_executable(afterglow_tool ${sources})
afterglow_warnings(afterglow_tool)
target_include_directories(afterglow_tool PRIVATE .)
afterglow_embed(afterglow_tool hero_files.h
  ${PROJECT_SOURCE_DIR}/effects/art/hero.json ${PROJECT_SOURCE_DIR}/effects/art/hero.png)
file(RELATIVE_PATH gallery ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/afterglow/effects)
target_compile_definitions(afterglow_tool PRIVATE _GNU_SOURCE TOOL_GALLERY="${gallery}" TUNER_FONT="${AFTERGLOW_TUNER_FONT}")
target_link_libraries(afterglow_tool PRIVATE afterglow::core afterglow::gl PkgConfig::TOOL OpenGL::OpenGL OpenGL::EGL m)
if(TARGET afterglow::meshes)
  target_link_libraries(afterglow_tool PRIVATE afterglow::meshes)
  target_compile_definitions(afterglow_tool PRIVATE TOOL_HAS_MESHES)
endif()
