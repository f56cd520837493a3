# Under Wine: the renderer's picture tests, and the tool as it comes out of its zip.

set(picture ${PROJECT_SOURCE_DIR}/tests/picture)
set(tool ${PROJECT_SOURCE_DIR}/src/tool)
file(CONFIGURE OUTPUT image_reader.c CONTENT "#define STB_IMAGE_IMPLEMENTATION\n#include <stb_image.h>\n")
add_library(afterglow_test_picture STATIC context.c ${CMAKE_CURRENT_BINARY_DIR}/image_reader.c
  ${picture}/compare.c ${picture}/game.c ${picture}/lists.c ${picture}/stage.c
  ${tool}/buffer.c ${tool}/files.c ${tool}/platform.c ${tool}/stage/context.c)
target_include_directories(afterglow_test_picture PUBLIC ${picture} PRIVATE ${tool})
target_compile_definitions(afterglow_test_picture PUBLIC TEST_READ_MESH=ag_read_mesh
  PRIVATE TEST_FAILED_PICTURES="${CMAKE_CURRENT_BINARY_DIR}" $<TARGET_PROPERTY:afterglow_tool,COMPILE_DEFINITIONS>)
target_link_libraries(afterglow_test_picture
  PUBLIC afterglow_test_support afterglow::gl afterglow::meshes afterglow_glad afterglow_glfw afterglow_image_writer)

file(GLOB sources CONFIGURE_DEPENDS ${picture}/*_test.c)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(picture_${name} ${source})
  target_link_libraries(picture_${name} PRIVATE afterglow_test_picture)
  afterglow_test_command(picture_${name} COMMAND wine $<TARGET_FILE:picture_${name}> LABELS picture)
endforeach()

afterglow_test_command(tool_zip COMMAND ${AFTERGLOW_PYTHON} ${PROJECT_SOURCE_DIR}/tests/tool/test_windows_zip.py
  ENVIRONMENT AFTERGLOW_ZIP=${PROJECT_BINARY_DIR}/afterglow-${PROJECT_VERSION}-windows.zip)
# It takes the display's mouse and keys, and finds its window by a name that the others have too.
set_tests_properties(tool_zip PROPERTIES RUN_SERIAL ON)
