/* All that joins Afterglow to raylib 6. Copy it into your game. */
#pragma once

#include <afterglow/afterglow.h>
#include <afterglow/gl.h>
#include <raylib.h>
#include <raymath.h>
#include <rlgl.h>
#include <stdlib.h>
#include <string.h>

/* For ag_gl_create, after InitWindow. */
static inline ag_gl_function load_gl(const char *name) {
    return (ag_gl_function)rlGetProcAddress(name);
}

/* Draws with raylib's present camera, so call it inside BeginMode2D or BeginMode3D, or outside both for the screen. */
static inline void draw_effects(ag_world *world, ag_gl *gl) {
    ag_camera camera = {0};
    memcpy(camera.view, MatrixToFloat(rlGetMatrixModelview()), sizeof camera.view);
    memcpy(camera.projection, MatrixToFloat(rlGetMatrixProjection()), sizeof camera.projection);
    rlDrawRenderBatchActive();
    ag_gl_draw(gl, ag_build_draw_list(world, &camera));
}

/* The texture stays raylib's. */
static inline ag_asset lend_texture(ag_world *world, Texture2D texture, ag_error *error) {
    ag_texture_desc desc = {.width = texture.width, .height = texture.height, .native = texture.id};
    return ag_texture_create(world, &desc, error);
}

/* Copies a skinned mesh, as it is at rest. */
static inline ag_asset copy_mesh(ag_world *world, Mesh mesh, ag_error *error) {
    int index_count = 3 * mesh.triangleCount;
    ag_mesh_vertex *vertices = calloc((size_t)mesh.vertexCount, sizeof *vertices);
    ag_mesh_skin *skin = calloc((size_t)mesh.vertexCount, sizeof *skin);
    uint32_t *indices = calloc((size_t)index_count, sizeof *indices);
    for (int i = 0; i < mesh.vertexCount; i++) {
        for (int axis = 0; axis < 3; axis++) {
            vertices[i].position[axis] = mesh.vertices[3 * i + axis];
            vertices[i].normal[axis] = mesh.normals ? mesh.normals[3 * i + axis] : 0;
        }
        for (int axis = 0; axis < 2; axis++)
            vertices[i].uv[axis] = mesh.texcoords ? mesh.texcoords[2 * i + axis] : 0;
        for (int k = 0; k < 4; k++) {
            vertices[i].color[k] = mesh.colors ? mesh.colors[4 * i + k] : 255;
            skin[i].bones[k] = mesh.boneIndices[4 * i + k];
            skin[i].weights[k] = mesh.boneWeights[4 * i + k];
        }
    }
    for (int i = 0; i < index_count; i++)
        indices[i] = mesh.indices ? mesh.indices[i] : (uint32_t)i;
    ag_mesh_desc desc = {.vertices = vertices,
                         .skin = skin,
                         .vertex_count = mesh.vertexCount,
                         .indices = indices,
                         .index_count = index_count};
    ag_asset copy = ag_mesh_create(world, &desc, error);
    free(vertices);
    free(skin);
    free(indices);
    return copy;
}

/* Call it after UpdateModelAnimation. `bones` has room for the model's, and must last until ag_update. */
static inline ag_figure pose_figure(Model model, const ag_figure_mesh *meshes, float16 *bones) {
    for (int i = 0; i < model.skeleton.boneCount; i++)
        bones[i] = MatrixToFloatV(model.boneMatrices[i]); /* a Matrix lies in memory row by row */
    return (ag_figure){
        .meshes = meshes, .mesh_count = model.meshCount, .bones = bones->v, .bone_count = model.skeleton.boneCount};
}
