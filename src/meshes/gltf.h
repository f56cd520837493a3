/* Corrects what assimp misreads in glTF 2 files. */
#pragma once

#include <assimp/scene.h>
#include <stdbool.h>
#include <stddef.h>

/* Takes a scene before any processing, and the .gltf or .glb that it came from. False if memory runs out. */
bool ag_gltf_mend(const struct aiScene *scene, const char *bytes, size_t size);
