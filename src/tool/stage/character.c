#include "stage/character.h"

#include "buffer.h"
#include "files.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef TOOL_HAS_MESHES
#include <afterglow/meshes.h>
#endif

/* Returns the number of bones, or -1. */
static int animate(character *who, const ag_world *world, double seconds, ag_error *error) {
#ifdef TOOL_HAS_MESHES
    const char *clip = who->clip ? who->clip : ag_mesh_clip(world, who->whole.mesh, 0).name;
    int count = ag_mesh_animate(world, who->whole.mesh, clip, seconds, who->bones, AG_MAX_BONES, error);
    /* A reload may take the clip away. */
    return count >= 0 || error ? count
                               : ag_mesh_animate(world, who->whole.mesh, NULL, 0, who->bones, AG_MAX_BONES, NULL);
#else
    (void)world, (void)seconds;
    return !who->clip || fail(error, "afterglow", "--clip needs a build with AFTERGLOW_MESHES") ? 0 : -1;
#endif
}

const char *character_clip(const character *who, const ag_world *world, int index) {
#ifdef TOOL_HAS_MESHES
    return ag_mesh_clip(world, who->whole.mesh, index).name;
#else
    (void)who, (void)world, (void)index;
    return NULL;
#endif
}

static ag_mesh_desc shape_of(const character *who, const ag_world *world) {
    return ag_get_assets(world).assets[AG_ASSET_INDEX(who->whole.mesh)].mesh;
}

static float coordinate(const character *who, const ag_mesh_desc *shape, int vertex, int axis) {
    const float *at = shape->vertices[vertex].position;
    if (!shape->skin) {
        return at[axis];
    }
    float sum = 0;
    float total = 0;
    for (int i = 0; i < 4; i++) {
        const float *row = who->bones + (size_t)16 * shape->skin[vertex].bones[i] + axis;
        sum += shape->skin[vertex].weights[i] * (row[0] * at[0] + row[4] * at[1] + row[8] * at[2] + row[12]);
        total += shape->skin[vertex].weights[i];
    }
    return sum / total;
}

bool character_load(character *who, ag_world *world, const char *path, const char *clip, ag_error *error) {
    *who = (character){.whole = {.mesh = ag_mesh_load(world, path, error), .bone = -1},
                       .clip = clip,
                       .bones = zeroed(AG_MAX_BONES, sizeof(float[16]))};
    if (!who->whole.mesh.id || animate(who, world, 0, error) < 0) {
        return false;
    }
    ag_mesh_desc shape = shape_of(who, world);
    for (int axis = 0; axis < 3; axis++) {
        float low = FLT_MAX;
        float high = -FLT_MAX;
        for (int i = 0; i < shape.vertex_count; i++) {
            low = fminf(low, coordinate(who, &shape, i, axis));
            high = fmaxf(high, coordinate(who, &shape, i, axis));
        }
        who->size = fmaxf(who->size, high - low);
    }
    return true;
}

void character_free(character *who) {
    free(who->bones);
    free(who->vertices);
    free(who->indices);
    free(who->batches);
}

bool character_is_flat(const character *who, const ag_world *world) {
    ag_mesh_desc shape = shape_of(who, world);
    bool flat = shape.vertex_count <= UINT16_MAX;
    for (int i = 0; i < shape.vertex_count && flat; i++) {
        flat = shape.vertices[i].position[2] == 0;
    }
    return flat;
}

/* The world tells a mesh's parts to whoever names the texture that its runs would have. */
static ag_mesh_parts own_parts(const ag_world *world, ag_asset mesh) {
    ag_asset_list list = ag_get_assets(world);
    ag_mesh_parts found = {0};
    for (int i = 0; i < list.count && found.count == 0; i++) {
        found = ag_get_mesh_parts(world, mesh, list.assets[i].asset);
    }
    return found;
}

static ag_figure_batch make_batch(const character *who, const ag_mesh_desc *shape, ag_mesh_part part) {
    const uint32_t *corners = shape->indices + part.first_index;
    uint32_t first = UINT32_MAX;
    uint32_t last = 0;
    for (int i = 0; i < part.index_count; i++) {
        first = corners[i] < first ? corners[i] : first;
        last = corners[i] > last ? corners[i] : last;
    }
    for (int i = 0; i < part.index_count; i++) {
        who->indices[part.first_index + i] = (uint16_t)(corners[i] - first);
    }
    return (ag_figure_batch){who->vertices + first, who->indices + part.first_index, (int)(last - first + 1),
                             part.index_count, part.texture};
}

static void make_triangles(character *who, const ag_world *world, const ag_mesh_desc *shape) {
    ag_mesh_part plain = {.index_count = shape->index_count};
    ag_mesh_parts own = own_parts(world, who->whole.mesh);
    own = own.count > 0 ? own : (ag_mesh_parts){&plain, 1};
    who->vertices = resize(who->vertices, (size_t)shape->vertex_count, sizeof *who->vertices);
    who->indices = resize(who->indices, (size_t)shape->index_count, sizeof *who->indices);
    who->batches = resize(who->batches, (size_t)own.count, sizeof *who->batches);
    for (int i = 0; i < shape->vertex_count; i++) {
        const ag_mesh_vertex *from = &shape->vertices[i];
        who->vertices[i] = (ag_figure_vertex){.position = {coordinate(who, shape, i, 0), coordinate(who, shape, i, 1)},
                                              .uv = {from->uv[0], from->uv[1]}};
        memcpy(who->vertices[i].color, from->color, sizeof from->color);
    }
    for (int i = 0; i < own.count; i++) {
        who->batches[i] = make_batch(who, shape, own.parts[i]);
    }
    who->figure = (ag_figure){.batches = who->batches, .batch_count = own.count};
}

const ag_figure *character_at(character *who, const ag_world *world, double seconds) {
    int bone_count = animate(who, world, seconds, NULL);
    who->figure = (ag_figure){.meshes = &who->whole, .bones = who->bones, .mesh_count = 1, .bone_count = bone_count};
    if (character_is_flat(who, world)) {
        ag_mesh_desc shape = shape_of(who, world);
        make_triangles(who, world, &shape);
    }
    return &who->figure;
}
