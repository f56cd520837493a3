# afterglow::meshes: glTF, GLB and OBJ files, through assimp.

afterglow_find_assimp()
add_library(afterglow_meshes accessors.c animations.c assimp_files.c clips.c document.c gltf.c reader.c rig.c skeleton.c)
afterglow_library(afterglow_meshes DESCRIPTION "Afterglow's reader of glTF, GLB and OBJ files" REQUIRES assimp)
target_link_libraries(afterglow_meshes
  PUBLIC afterglow::core PRIVATE assimp::assimp afterglow::cjson $<BUILD_INTERFACE:afterglow_headers> $<$<BOOL:${UNIX}>:m>)
