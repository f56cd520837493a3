# afterglow::meshes: glTF, GLB and OBJ files, through assimp.

find_package(assimp CONFIG REQUIRED)
add_library(afterglow_meshes assimp_files.c gltf.c reader.c)
afterglow_library(afterglow_meshes DESCRIPTION "Afterglow's reader of glTF, GLB and OBJ files" REQUIRES assimp)
target_link_libraries(afterglow_meshes
  PUBLIC afterglow::core PRIVATE assimp::assimp afterglow::cjson $<BUILD_INTERFACE:afterglow_headers> $<$<BOOL:${UNIX}>:m>)
