#include <afterglow/meshes.h>

#include "meshes/assimp_files.h"
#include "meshes/gltf.h"

#include <assimp/GltfMaterial.h>
#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <cglm/cglm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Counts vertices and indices, and writes them too once it has arrays. */
typedef struct builder {
    const struct aiScene *scene;
    bool linear;    /* glTF's colours are linear light; ours are stored as a screen shows them */
    bool unpainted; /* an OBJ with no material file, which assimp would make grey */
    ag_mesh_vertex *vertices;
    uint32_t *indices;
    size_t vertex_count, index_count;
} builder;

static bool fail(ag_error *error, ag_status status, const char *path, const char *message) {
    if (error) {
        *error = (ag_error){.status = status};
        snprintf(error->text, sizeof error->text, "%.500s: error: %.500s", path, message);
    }
    return false;
}

static bool has_ending(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    if (!dot || strlen(dot) != strlen(ending))
        return false;
    for (size_t i = 0; ending[i]; i++)
        if ((dot[i] | 0x20) != ending[i])
            return false;
    return true;
}

static uint8_t to_byte(float value, bool linear) {
    value = fminf(fmaxf(value, 0), 1);
    if (linear)
        value = value <= 0.0031308f ? 12.92f * value : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
    return (uint8_t)lroundf(value * 255);
}

static struct aiColor4D base_color(const builder *made, const struct aiMesh *mesh) {
    struct aiColor4D color = {1, 1, 1, 1};
    const struct aiMaterial *material = made->scene->mMaterials[mesh->mMaterialIndex];
    if (!made->unpainted) {
        aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color);
        aiGetMaterialFloatArray(material, AI_MATKEY_OPACITY, &color.a, NULL);
    }
    return color;
}

/* The least alpha that is solid, for a glTF material that is all or nothing; otherwise NaN. */
static float alpha_cutoff(const builder *made, const struct aiMesh *mesh) {
    const struct aiMaterial *material = made->scene->mMaterials[mesh->mMaterialIndex];
    struct aiString mode;
    if (aiGetMaterialString(material, AI_MATKEY_GLTF_ALPHAMODE, &mode) != aiReturn_SUCCESS ||
        strcmp(mode.data, "BLEND") == 0)
        return NAN;
    float cutoff = -INFINITY;
    if (strcmp(mode.data, "MASK") == 0)
        aiGetMaterialFloatArray(material, AI_MATKEY_GLTF_ALPHACUTOFF, &cutoff, NULL);
    return cutoff;
}

static void write_vertices(const builder *made, const struct aiMesh *mesh, mat4 place) {
    mat3 turn;
    glm_mat4_pick3t(place, turn);
    /* A node that is scaled flat has no inverse. */
    if (glm_mat3_det(turn) != 0)
        glm_mat3_inv(turn, turn);
    struct aiColor4D base = base_color(made, mesh);
    float cutoff = alpha_cutoff(made, mesh);
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        struct aiVector3D at = mesh->mVertices[i], normal = mesh->mNormals[i];
        struct aiVector3D uv = mesh->mTextureCoords[0] ? mesh->mTextureCoords[0][i] : (struct aiVector3D){0, 1, 0};
        struct aiColor4D own = mesh->mColors[0] ? mesh->mColors[0][i] : (struct aiColor4D){1, 1, 1, 1};
        float alpha = isnan(cutoff) ? own.a * base.a : (float)(own.a * base.a >= cutoff);
        /* assimp counts v from the bottom, whatever the format. */
        ag_mesh_vertex vertex = {.uv = {uv.x, 1 - uv.y},
                                 .color = {to_byte(own.r * base.r, made->linear), to_byte(own.g * base.g, made->linear),
                                           to_byte(own.b * base.b, made->linear), to_byte(alpha, false)}};
        glm_mat4_mulv3(place, (vec3){at.x, at.y, at.z}, 1, vertex.position);
        glm_mat3_mulv(turn, (vec3){normal.x, normal.y, normal.z}, vertex.normal);
        glm_vec3_normalize(vertex.normal);
        made->vertices[made->vertex_count + i] = vertex;
    }
}

static void write_indices(const builder *made, const struct aiMesh *mesh, bool mirrored) {
    for (size_t face = 0; face < mesh->mNumFaces; face++)
        for (size_t corner = 0; corner < 3; corner++)
            made->indices[made->index_count + face * 3 + corner] =
                (uint32_t)made->vertex_count + mesh->mFaces[face].mIndices[mirrored ? 2 - corner : corner];
}

static void add_node(builder *made, const struct aiNode *node, mat4 parent) {
    mat4 place;
    memcpy(place, &node->mTransformation, sizeof place);
    glm_mat4_transpose(place);
    glm_mat4_mul(parent, place, place);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = made->scene->mMeshes[node->mMeshes[i]];
        if (mesh->mPrimitiveTypes & (aiPrimitiveType_POINT | aiPrimitiveType_LINE) || !mesh->mNormals)
            continue;
        if (made->vertices) {
            write_vertices(made, mesh, place);
            write_indices(made, mesh, glm_mat4_det(place) < 0);
        }
        made->vertex_count += mesh->mNumVertices;
        made->index_count += (size_t)mesh->mNumFaces * 3;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        add_node(made, node->mChildren[i], place);
}

static bool deliver(builder made, const ag_mesh_request *request, ag_error *error) {
    builder counted = made;
    add_node(&counted, made.scene->mRootNode, GLM_MAT4_IDENTITY);
    if (counted.index_count == 0 || counted.vertex_count == 0)
        return fail(error, AG_ERROR_CONTENT, request->path, "the file has no triangles");
    if (counted.vertex_count > AG_MAX_MESH_VERTICES || counted.index_count > AG_MAX_MESH_INDICES)
        return fail(error, AG_ERROR_LIMIT, request->path,
                    "the mesh is past the limit of 4,000,000 vertices or 4,000,000 triangles");
    made.vertices = malloc(counted.vertex_count * sizeof *made.vertices);
    made.indices = malloc(counted.index_count * sizeof *made.indices);
    bool delivered = (made.vertices && made.indices) || fail(error, AG_ERROR_MEMORY, request->path, "out of memory");
    if (delivered) {
        add_node(&made, made.scene->mRootNode, GLM_MAT4_IDENTITY);
        ag_mesh_desc mesh = {NULL, made.vertices, made.indices, (int)made.vertex_count, (int)made.index_count};
        delivered = request->deliver(request->context, &mesh) ||
                    fail(error, AG_ERROR_CONTENT, request->path, "the mesh was refused");
    }
    free(made.vertices);
    free(made.indices);
    return delivered;
}

static const struct aiScene *import(ag_assimp_files *files, bool obj) {
    const struct aiScene *scene = aiImportFileEx(files->request->path, aiProcess_ValidateDataStructure, &files->io);
    if (!scene)
        return NULL;
    size_t size = 0;
    const char *bytes = obj ? NULL : ag_assimp_files_read(files, files->request->path, &size);
    if (bytes && !ag_gltf_mend(scene, bytes, size))
        files->out_of_memory = true;
    return aiApplyPostProcessing(scene, aiProcess_Triangulate | aiProcess_SortByPType | aiProcess_GenNormals |
                                            aiProcess_JoinIdenticalVertices);
}

bool ag_read_mesh(const ag_mesh_request *request, ag_error *error) {
    if (!request || !request->path)
        return fail(error, AG_ERROR_ARGUMENT, "ag_read_mesh", "the request is NULL");
    bool obj = has_ending(request->path, ".obj");
    if (!obj && !has_ending(request->path, ".gltf") && !has_ending(request->path, ".glb"))
        return fail(error, AG_ERROR_CONTENT, request->path, "a mesh file's name must end in .gltf, .glb or .obj");
    ag_assimp_files files;
    ag_assimp_files_open(&files, request);
    const struct aiScene *scene = import(&files, obj);
    bool read;
    if (files.out_of_memory)
        read = fail(error, AG_ERROR_MEMORY, request->path, "out of memory");
    else if (!scene)
        read = fail(error, files.missed ? AG_ERROR_FILE : AG_ERROR_CONTENT, request->path, aiGetErrorString());
    else
        read =
            deliver((builder){.scene = scene, .linear = !obj, .unpainted = obj && !files.read_other}, request, error);
    aiReleaseImport(scene);
    ag_assimp_files_close(&files);
    return read;
}
