find_package(PkgConfig REQUIRED)
pkg_check_modules(TEST_GL REQUIRED IMPORTED_TARGET GLOBAL egl gl stb)

add_library(afterglow_test_picture STATIC compare.c context.c game.c lists.c samplers.c stage.c)
afterglow_warnings(afterglow_test_picture)
target_include_directories(afterglow_test_picture PUBLIC .)
target_compile_definitions(afterglow_test_picture PRIVATE TEST_FAILED_PICTURES="${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(afterglow_test_picture PUBLIC afterglow_test_support afterglow::gl PkgConfig::TEST_GL)

# afterglow_gl_test(NAME LABEL FILE...): runs with Mesa capped at GL 3.3 core, and as NAME_es at GLES 3.0.
function(afterglow_gl_test name label)
  afterglow_test(${name} SOURCES ${ARGN} LIBRARIES afterglow_test_picture LABELS ${label}
    ENVIRONMENT MESA_GL_VERSION_OVERRIDE=3.3)
  afterglow_test_command(${name}_es COMMAND ${name} LABELS ${label}
    ENVIRONMENT TEST_GL=es MESA_GLES_VERSION_OVERRIDE=3.0)
  set_tests_properties(${name}_es PROPERTIES DEPENDS ${name})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *_test.c)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  afterglow_gl_test(picture_${name} picture ${source})
endforeach()
target_link_libraries(picture_gallery_test PRIVATE afterglow_test_meshes)
