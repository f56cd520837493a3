afterglow_find_glfw()
afterglow_find_imgui()
afterglow_find_webp()
afterglow_find_image_writer()
afterglow_find_font()
afterglow_find_expat()
afterglow_find_zlib()
afterglow_find_tiff()

afterglow_find_glad()
set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
  COMMAND ${AFTERGLOW_GLAD_COMMAND} --quiet --reproducible --api gl:core=3.3 --extensions= --out-path ${glad} c
  VERBATIM)
add_library(afterglow_glad STATIC ${glad}/src/gl.c)
target_include_directories(afterglow_glad SYSTEM PUBLIC ${glad}/include)

# The importers need no GL, and are a library so that they can be fuzzed. It also holds the plain files that they use.
file(GLOB_RECURSE import_sources CONFIGURE_DEPENDS import/*.c)
foreach(name buffer files json_edit kinds new_files platform)
  list(APPEND import_sources ${CMAKE_CURRENT_SOURCE_DIR}/${name}.c)
endforeach()
add_library(afterglow_import STATIC ${import_sources})
afterglow_warnings(afterglow_import)
target_include_directories(afterglow_import PUBLIC .)
file(RELATIVE_PATH gallery ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/afterglow/effects)
target_compile_definitions(afterglow_import PUBLIC _USE_MATH_DEFINES TOOL_GALLERY="${gallery}")
target_link_libraries(afterglow_import PRIVATE afterglow_headers afterglow_expat afterglow_tiff
  PUBLIC afterglow::core afterglow_webp afterglow_image_writer afterglow_zlib $<$<BOOL:${UNIX}>:m>)
if(TARGET afterglow::meshes)
  target_link_libraries(afterglow_import PUBLIC afterglow::meshes)
  target_compile_definitions(afterglow_import PUBLIC TOOL_HAS_MESHES)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
list(REMOVE_ITEM sources ${import_sources})
add_executable(afterglow_tool ${sources})
afterglow_warnings(afterglow_tool)
target_compile_features(afterglow_tool PRIVATE cxx_std_11)
afterglow_embed(afterglow_tool hero_files.h
  ${PROJECT_SOURCE_DIR}/effects/art/hero.json ${PROJECT_SOURCE_DIR}/effects/art/hero.png)
file(GLOB stage_shaders CONFIGURE_DEPENDS stage/*.glsl)
afterglow_embed(afterglow_tool stage_shaders.h ${stage_shaders})
afterglow_embed(afterglow_tool presets.h tuner/presets.json)
afterglow_embed(afterglow_tool font_file.h ${AFTERGLOW_DEJAVU_FOLDER}/DejaVuSans.ttf)
target_link_libraries(afterglow_tool PRIVATE afterglow_import afterglow::gl afterglow_imgui afterglow_glfw afterglow_glad)

if(UNIX AND NOT APPLE)
  afterglow_find_installed(afterglow_egl egl)
endif()
if(TARGET afterglow_egl)
  target_link_libraries(afterglow_tool PRIVATE afterglow_egl)
  target_compile_definitions(afterglow_tool PRIVATE TOOL_HAS_EGL)
endif()

if(MSVC)
  # Its C library has no getopt_long, and GLFW carries one.
  file(COPY ${afterglow_glfw_SOURCE_DIR}/deps/getopt.h DESTINATION embedded)
  target_sources(afterglow_tool PRIVATE afterglow.manifest ${afterglow_glfw_SOURCE_DIR}/deps/getopt.c)
elseif(WIN32)
  target_sources(afterglow_tool PRIVATE afterglow.rc)
  set_source_files_properties(afterglow.rc PROPERTIES OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/afterglow.manifest)
endif()

if(WIN32 AND PROJECT_IS_TOP_LEVEL)
  afterglow_licence(cjson ${afterglow_cjson_SOURCE_DIR}/LICENSE)
  afterglow_licence(cglm ${afterglow_cglm_SOURCE_DIR}/LICENSE)
  afterglow_licence(stb ${afterglow_stb_SOURCE_DIR}/LICENSE)
  afterglow_licence(runtime "${AFTERGLOW_RUNTIME_LICENCE}")
  set(name afterglow-${PROJECT_VERSION}-windows)
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/tuner.bat "@\"%~dp0afterglow.exe\" play %* || pause\n")
  add_custom_target(zip
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${name}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/effects ${name}/effects
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_BINARY_DIR}/licences ${name}/licences
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:afterglow_tool> tuner.bat ${name}
    COMMAND ${CMAKE_COMMAND} -E tar cf ${PROJECT_BINARY_DIR}/${name}.zip --format=zip ${name}
    VERBATIM)
endif()
