# afterglow::gl: the OpenGL renderer.

# GL 3.3 and GLES 3.0 are enough. The later versions bring only the calls that leave a game's other draw buffers alone.
afterglow_find_glad()
set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
  COMMAND ${AFTERGLOW_GLAD_COMMAND} --quiet --reproducible --api gl:core=4.0,gles2=3.2 --merge --extensions=
          --out-path ${glad} c --mx
  VERBATIM)
set_source_files_properties(${glad}/src/gl.c PROPERTIES COMPILE_OPTIONS -w)

add_library(afterglow_gl
  arrays.c assets.c atlas.c captures.c cells.c copies.c draw.c failure.c figures.c geometry.c layouts.c materials.c mixing.c
  pass.c patches.c pictures.c programs.c queries.c records.c renderer.c round.c scene.c state.c ${glad}/src/gl.c)
afterglow_library(afterglow_gl DESCRIPTION "Afterglow's renderer for OpenGL 3.3 and OpenGL ES 3.0")
# The driver's frames hide the renderer's from tests/robust/stack_test.c. So the compiler watches their size.
if(AFTERGLOW_WERROR AND NOT AFTERGLOW_SANITIZE AND NOT MSVC)
  target_compile_options(afterglow_gl PRIVATE -Wframe-larger-than=5000)
endif()
target_include_directories(afterglow_gl SYSTEM PRIVATE ${glad}/include)
target_link_libraries(afterglow_gl
  PUBLIC afterglow::core PRIVATE $<BUILD_INTERFACE:afterglow_headers> $<$<BOOL:${UNIX}>:m>)

# With --mx these are glad's only global names. Renamed, they cannot clash with a game's own glad.
foreach(name GLContext GLContextUserPtr GLES2Context GLES2ContextUserPtr)
  target_compile_definitions(afterglow_gl PRIVATE gladLoad${name}=ag_gladLoad${name})
endforeach()

set(shaders common.glsl vertex.glsl mixed.glsl sprite.vert mesh.vert strip.vert mixed.vert simple.frag full.frag
  scene.glsl figure.glsl piece.vert patch.vert patch.frag)
list(TRANSFORM shaders PREPEND ${PROJECT_SOURCE_DIR}/shaders/)
afterglow_embed(afterglow_gl shader_text.h ${shaders})
