# What the tool and the mesh reader need: the installed copy where there is one, and otherwise a pinned version, linked
# statically.

# afterglow_find_installed(TARGET PKG-CONFIG-NAME...) makes TARGET, if they are all installed.
function(afterglow_find_installed target)
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND AND NOT MSVC)
    pkg_check_modules(${target} QUIET IMPORTED_TARGET ${ARGN})
    if(${target}_FOUND)
      add_library(${target} ALIAS PkgConfig::${target})
    endif()
  endif()
endfunction()

# afterglow_add_fetched(NAME [EXCLUDE_FROM_ALL]) runs a dependency's own CMake files, with the caller's variables as its
# options. They change no flags outside their folder.
function(afterglow_add_fetched name)
  set(BUILD_SHARED_LIBS OFF)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
  add_subdirectory(${afterglow_${name}_SOURCE_DIR} ${PROJECT_BINARY_DIR}/fetched/${name} ${ARGN})
endfunction()

# afterglow_licence(NAME FILE) keeps the licence of something that is compiled into the tool, for its zip.
function(afterglow_licence name file)
  if(EXISTS "${file}")
    configure_file(${file} ${PROJECT_BINARY_DIR}/licences/${name}.txt COPYONLY)
  endif()
endfunction()

# A language can be enabled only outside a function.
if(AFTERGLOW_MESHES)
  find_package(assimp CONFIG QUIET)
  if(NOT TARGET assimp::assimp)
    enable_language(CXX)
  endif()
endif()

# Makes assimp::assimp. A fetched one reads only glTF and OBJ, and is installed along, since a static link needs it.
function(afterglow_find_assimp)
  if(TARGET assimp::assimp)
    return()
  endif()
  afterglow_fetch(assimp assimp/assimp 392a658f9c271be965271f45e7521a1b80ea4392) # 6.0.5
  foreach(option BUILD_ALL_IMPORTERS_BY_DEFAULT BUILD_TESTS WARNINGS_AS_ERRORS INJECT_DEBUG_POSTFIX INSTALL_PDB)
    set(ASSIMP_${option} OFF)
  endforeach()
  foreach(option BUILD_GLTF_IMPORTER BUILD_OBJ_IMPORTER NO_EXPORT)
    set(ASSIMP_${option} ON)
  endforeach()
  set(ASSIMP_INSTALL ${AFTERGLOW_INSTALL})
  afterglow_add_fetched(assimp)
  afterglow_licence(assimp ${afterglow_assimp_SOURCE_DIR}/LICENSE)
  afterglow_licence(rapidjson ${afterglow_assimp_SOURCE_DIR}/contrib/rapidjson/license.txt)
  afterglow_licence(pugixml ${afterglow_assimp_SOURCE_DIR}/contrib/pugixml/readme.txt)
  afterglow_licence(utf8cpp ${afterglow_assimp_SOURCE_DIR}/contrib/utf8cpp/doc/LICENSE)
  afterglow_licence(zlib ${afterglow_assimp_SOURCE_DIR}/contrib/zlib/README)
endfunction()

# Makes afterglow_glfw. A fetched one also sets afterglow_glfw_SOURCE_DIR.
function(afterglow_find_glfw)
  afterglow_find_installed(afterglow_glfw glfw3>=3.3)
  if(TARGET afterglow_glfw)
    return()
  endif()
  afterglow_fetch(glfw glfw/glfw 7b6aead9fb88b3623e3b3725ebb42670cbe4c579) # 3.4
  foreach(option BUILD_DOCS BUILD_EXAMPLES BUILD_TESTS BUILD_WAYLAND INSTALL)
    set(GLFW_${option} OFF)
  endforeach()
  afterglow_add_fetched(glfw EXCLUDE_FROM_ALL)
  add_library(afterglow_glfw ALIAS glfw)
  afterglow_licence(glfw ${afterglow_glfw_SOURCE_DIR}/LICENSE.md)
  set(afterglow_glfw_SOURCE_DIR ${afterglow_glfw_SOURCE_DIR} PARENT_SCOPE)
endfunction()

# Makes afterglow_imgui, with the back ends for GLFW and OpenGL 3.
function(afterglow_find_imgui)
  afterglow_find_installed(afterglow_imgui imgui>=1.86)
  if(TARGET afterglow_imgui)
    return()
  endif()
  afterglow_fetch(imgui ocornut/imgui f1cc2ae15e53a861a874c3034aae6798fde194ab) # 1.92.9b
  set(sources imgui imgui_draw imgui_tables imgui_widgets backends/imgui_impl_glfw backends/imgui_impl_opengl3)
  list(TRANSFORM sources REPLACE "(.+)" "${afterglow_imgui_SOURCE_DIR}/\\1.cpp")
  add_library(afterglow_imgui STATIC ${sources})
  target_compile_features(afterglow_imgui PUBLIC cxx_std_11)
  target_compile_definitions(afterglow_imgui PRIVATE GLFW_INCLUDE_NONE)
  target_include_directories(afterglow_imgui SYSTEM PUBLIC ${afterglow_imgui_SOURCE_DIR})
  target_link_libraries(afterglow_imgui PRIVATE afterglow_glfw afterglow_headers ${CMAKE_DL_LIBS})
  afterglow_licence(imgui ${afterglow_imgui_SOURCE_DIR}/LICENSE.txt)
endfunction()

# Makes afterglow_webp, with the encoder of animations.
function(afterglow_find_webp)
  afterglow_find_installed(afterglow_webp libwebpmux libwebp)
  if(TARGET afterglow_webp)
    return()
  endif()
  afterglow_fetch(webp webmproject/libwebp 4fa21912338357f89e4fd51cf2368325b59e9bd9) # 1.6.0
  # Its own CMake files run dozens of checks, all of which its headers can do without.
  set(folder ${afterglow_webp_SOURCE_DIR})
  file(GLOB sources ${folder}/sharpyuv/*.c ${folder}/src/dec/*.c ${folder}/src/dsp/*.c ${folder}/src/enc/*.c
    ${folder}/src/mux/*.c ${folder}/src/utils/*.c)
  add_library(afterglow_webp STATIC ${sources})
  target_include_directories(afterglow_webp SYSTEM PUBLIC ${folder}/src PRIVATE ${folder})
  afterglow_licence(libwebp ${folder}/COPYING)
endfunction()

# Makes afterglow_image_writer: stb_image_write, compiled.
function(afterglow_find_image_writer)
  afterglow_find_installed(afterglow_image_writer stb)
  if(TARGET afterglow_image_writer)
    return()
  endif()
  file(CONFIGURE OUTPUT image_writer.c CONTENT "#define STB_IMAGE_WRITE_IMPLEMENTATION\n#include <stb_image_write.h>\n")
  add_library(afterglow_image_writer STATIC ${CMAKE_CURRENT_BINARY_DIR}/image_writer.c)
  target_link_libraries(afterglow_image_writer PUBLIC afterglow_headers)
endfunction()

# Makes afterglow_expat.
function(afterglow_find_expat)
  afterglow_find_installed(afterglow_expat expat)
  if(TARGET afterglow_expat)
    return()
  endif()
  afterglow_fetch(expat libexpat/libexpat 92810461043fce37e70079b37ab1f04490a8f039) # 2.8.3
  foreach(option BUILD_DOCS BUILD_EXAMPLES BUILD_PKGCONFIG BUILD_TESTS BUILD_TOOLS DTD ENABLE_INSTALL SHARED_LIBS)
    set(EXPAT_${option} OFF)
  endforeach()
  string(APPEND afterglow_expat_SOURCE_DIR /expat)
  afterglow_add_fetched(expat EXCLUDE_FROM_ALL)
  add_library(afterglow_expat ALIAS expat)
  afterglow_licence(expat ${afterglow_expat_SOURCE_DIR}/COPYING)
endfunction()

# Makes afterglow_zlib. Where a fetched assimp has built its own, that one serves, since a static link can hold only one.
function(afterglow_find_zlib)
  if(TARGET zlibstatic)
    add_library(afterglow_zlib INTERFACE)
    target_link_libraries(afterglow_zlib INTERFACE zlibstatic)
    target_include_directories(afterglow_zlib SYSTEM INTERFACE
      $<TARGET_PROPERTY:zlibstatic,SOURCE_DIR> $<TARGET_PROPERTY:zlibstatic,BINARY_DIR>)
    return()
  endif()
  afterglow_find_installed(afterglow_zlib zlib)
  if(TARGET afterglow_zlib)
    return()
  endif()
  afterglow_fetch(zlib madler/zlib 51b7f2abdade71cd9bb0e7a373ef2610ec6f9daf) # 1.3.1
  # Its own CMake files rename a header in its source. The gz files need their checks, and nothing here calls them.
  file(GLOB sources ${afterglow_zlib_SOURCE_DIR}/*.c)
  list(FILTER sources EXCLUDE REGEX "/gz[a-z]+\\.c$")
  add_library(afterglow_zlib STATIC ${sources})
  target_include_directories(afterglow_zlib SYSTEM PUBLIC ${afterglow_zlib_SOURCE_DIR})
  afterglow_licence(zlib ${afterglow_zlib_SOURCE_DIR}/README)
endfunction()

# Makes afterglow_tiff, after afterglow_zlib. A fetched one has Deflate and the codecs that need no other library.
function(afterglow_find_tiff)
  afterglow_find_installed(afterglow_tiff libtiff-4>=4.5)
  if(TARGET afterglow_tiff)
    return()
  endif()
  afterglow_fetch(tiff libsdl-org/libtiff 5fe20d0e9aba49a6a350ed533459d1505203838f) # 4.7.1
  foreach(option tiff-tools tiff-tests tiff-contrib tiff-docs tiff-install tiff-cxx cxx tiff-opengl
      jbig jpeg jpeg12 lerc libdeflate lzma old-jpeg pixarlog webp zstd)
    set(${option} OFF)
  endforeach()
  # With these, its find_package(ZLIB) looks no further.
  set(ZLIB_INCLUDE_DIR ${afterglow_tiff_SOURCE_DIR})
  set(ZLIB_LIBRARY afterglow_zlib)
  if(NOT TARGET ZLIB::ZLIB)
    add_library(ZLIB::ZLIB INTERFACE IMPORTED)
    target_link_libraries(ZLIB::ZLIB INTERFACE afterglow_zlib)
  endif()
  afterglow_add_fetched(tiff EXCLUDE_FROM_ALL)
  add_library(afterglow_tiff INTERFACE)
  target_link_libraries(afterglow_tiff INTERFACE tiff)
  target_include_directories(afterglow_tiff SYSTEM INTERFACE $<TARGET_PROPERTY:tiff,INTERFACE_INCLUDE_DIRECTORIES>)
  afterglow_licence(libtiff ${afterglow_tiff_SOURCE_DIR}/LICENSE.md)
endfunction()

# Sets AFTERGLOW_DEJAVU_FOLDER to the folder of DejaVuSans.ttf.
function(afterglow_find_font)
  find_path(AFTERGLOW_DEJAVU_FOLDER DejaVuSans.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF)
  if(NOT AFTERGLOW_DEJAVU_FOLDER)
    # DejaVu's own repository holds only FontForge's sources; this one holds its release.
    afterglow_fetch(dejavu senotrusov/dejavu-fonts-ttf 160a1b453852fef89b036c8c466e79b479a4fcd0) # 2.37
    set(AFTERGLOW_DEJAVU_FOLDER ${afterglow_dejavu_SOURCE_DIR}/ttf PARENT_SCOPE)
    afterglow_licence(dejavu ${afterglow_dejavu_SOURCE_DIR}/LICENSE)
  endif()
endfunction()
