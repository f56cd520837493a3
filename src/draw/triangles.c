/* The same geometry as the shaders make, on the CPU. */
#include "draw/triangles.h"

#include "assets/figure.h"

#include <cglm/cglm.h>
#include <string.h>

#define MAX_INDICES (1 << 28)
#define MAX_REPEATS 32 /* of a texture across one triangle or sprite; more are stretched to this many */
#define MAX_CORNERS 12 /* of a quad after six cuts, with room for rounding */

/* What clipping interpolates. */
typedef struct corner {
    vec4 place; /* x and y are pixels once divided by w */
    vec4 uv;    /* (u, v, 0, 1), so that a plane can cut it as it does a place */
    vec4 color; /* from 0 to 255 */
} corner;

typedef struct polygon {
    corner corners[MAX_CORNERS];
    int count;
} polygon;

/* One call's camera, and how far it has come. */
typedef struct builder {
    mat4 to_pixels, to_world;
    ag_triangles *out;
    ag_memory *memory;
    const ag_draw_list *list;
    const ag_store *store;
    bool perspective, mirrored, failed;
    ag_flat_batch batch;           /* the open one */
    int batch_vertex, batch_index; /* its first of each */
    const ag_run *run;
    ag_texture_desc texture;
    ag_wrapping wrap[2];
    float frame[4]; /* the edges of the part of the texture that the item in hand shows */
    bool rotated;
    const ag_figure *figure; /* that the mesh in hand is part of, or NULL */
    int bone;                /* that carries it, if it is rigid; or -1 */
} builder;

static bool reserve(builder *b, int vertices, int indices) {
    ag_triangles *out = b->out;
    b->failed = b->failed || indices > MAX_INDICES - out->indices.count ||
                !AG_RESERVE(b->memory, out->vertices, out->vertices.count + vertices) ||
                !AG_RESERVE(b->memory, out->indices, out->indices.count + indices);
    return !b->failed;
}

/* Frames lie on texel edges, which 16 bits miss by a little. */
static inline void set_frame(builder *b, const uint16_t uv[4], bool rotated) {
    for (int i = 0; i < 4; i++) {
        float size = (float)AG_MAX(i & 1 ? b->texture.height : b->texture.width, 1);
        float texels = (float)uv[i] * (size / 65535), nearest = (float)(int)(texels + 0.5f);
        float edge = (fabsf(texels - nearest) <= size / 65535 ? nearest : texels) / size;
        b->frame[i] = i & 1 && b->texture.bottom_up ? 1 - edge : edge;
    }
    b->rotated = rotated;
}

/* A filter would show what lies beside the frame between its repeats, so the frame gives up half a texel there. */
static void inset_frame(builder *b, const float tiles[2]) {
    for (int axis = 0; axis < 2 && b->run->smooth; axis++) {
        float *from = &b->frame[axis], *to = &b->frame[axis + 2];
        if (tiles[b->rotated ? 1 - axis : axis] == 0 || fabsf(*to - *from) == 1)
            continue;
        float half = 0.5f / (float)AG_MAX(axis ? b->texture.height : b->texture.width, 1);
        float inset = copysignf(AG_MIN(half, fabsf(*to - *from) / 2), *to - *from);
        *from += inset;
        *to -= inset;
    }
}

static inline void find_in_frame(const builder *b, float u, float v, float *restrict uv) {
    uv[0] = glm_lerp(b->frame[0], b->frame[2], b->rotated ? 1 - v : u);
    uv[1] = glm_lerp(b->frame[1], b->frame[3], b->rotated ? u : v);
}

/* A vertex colour can only multiply. Adding to it is right where the texture is white. */
static inline uint8_t tint_of(const ag_paint *paint, int channel) {
    return (uint8_t)AG_MIN(paint->color[channel] + (channel < 3 ? paint->add[channel] : 0), 255);
}

/* ---- Batches ---- */

/* Keeps the open batch, unless nothing of it shows. */
static void close_batch(builder *b) {
    ag_triangles *out = b->out;
    b->batch.vertex_count = out->vertices.count - b->batch_vertex;
    b->batch.index_count = out->indices.count - b->batch_index;
    b->failed = b->failed || !AG_RESERVE(b->memory, out->batches, out->batches.count + 1);
    if (b->batch.index_count > 0 && !b->failed)
        out->batches.data[out->batches.count++] = b->batch;
    b->batch_vertex = out->vertices.count;
    b->batch_index = out->indices.count;
}

/* False for a stale handle. */
static bool use_texture(builder *b, ag_asset texture) {
    const ag_asset_info *picture = ag_store_info(b->store, texture);
    if (texture.id != b->batch.texture.id)
        close_batch(b);
    b->batch.texture = texture;
    b->texture = picture ? picture->texture : (ag_texture_desc){0};
    return picture || !texture.id;
}

/* ---- Triangles that may need cutting ---- */

static inline corner make_corner(builder *b, const float position[3], float u, float v, const ag_paint *paint) {
    corner made = {.uv = {u, v, 0, 1},
                   .color = {tint_of(paint, 0), tint_of(paint, 1), tint_of(paint, 2), tint_of(paint, 3)}};
    glm_mat4_mulv(b->to_pixels, (vec4){position[0], position[1], position[2], 1}, made.place);
    return made;
}

/* Keeps the part whose place, or else whose uv, is on the positive side of a plane. */
static inline void cut(polygon *shape, bool by_place, vec4 plane) {
    float distances[MAX_CORNERS];
    bool whole = true;
    for (int i = 0; i < shape->count; i++) {
        distances[i] = glm_vec4_dot(by_place ? shape->corners[i].place : shape->corners[i].uv, plane);
        whole = whole && distances[i] >= 0;
    }
    if (whole)
        return;
    polygon old = *shape;
    shape->count = 0;
    for (int i = 0; i < old.count && shape->count + 2 <= MAX_CORNERS; i++) {
        int next = (i + 1) % old.count;
        if (distances[i] >= 0)
            shape->corners[shape->count++] = old.corners[i];
        if (distances[i] * distances[next] < 0) {
            float share = distances[i] / (distances[i] - distances[next]);
            corner *from = &old.corners[i], *to = &old.corners[next], *crossing = &shape->corners[shape->count++];
            glm_vec4_lerp(from->place, to->place, share, crossing->place);
            glm_vec4_lerp(from->uv, to->uv, share, crossing->uv);
            glm_vec4_lerp(from->color, to->color, share, crossing->color);
        }
    }
}

/* Where a point of some repeat, counted from the texture's own place, lies in the texture. */
static inline float wrapped(ag_wrapping wrap, float repeat, float within) {
    within = glm_clamp_zo(within);
    if (wrap == AG_WRAP_CLAMP && repeat != 0)
        return repeat > 0 ? 1 : 0;
    return wrap == AG_WRAP_MIRROR && floorf(repeat / 2) * 2 != repeat ? 1 - within : within;
}

/* The shape lies within that repeat of the texture. Its uvs count from the `first` repeat. */
static void add_fan(builder *b, const polygon *shape, const float first[2], float column, float row) {
    AG_ASSERT(shape->count <= MAX_CORNERS);
    if (shape->count < 3 || !reserve(b, shape->count, 3 * (shape->count - 2)))
        return;
    ag_triangles *out = b->out;
    int base = out->vertices.count - b->batch_vertex;
    for (const corner *at = shape->corners; at < shape->corners + shape->count; at++) {
        ag_flat_vertex *vertex = &out->vertices.data[out->vertices.count++];
        glm_vec2_divs((float *)at->place, at->place[3], vertex->position);
        find_in_frame(b, wrapped(b->wrap[0], first[0] + column, at->uv[0] - column),
                      wrapped(b->wrap[1], first[1] + row, at->uv[1] - row), vertex->uv);
        glm_vec2_clamp(vertex->uv, 0, 1);
        for (int c = 0; c < 4; c++)
            vertex->color[c] = (uint8_t)glm_clamp(at->color[c] + 0.5f, 0, 255);
    }
    for (int i = 2; i < shape->count; i++, out->indices.count += 3)
        memcpy(&out->indices.data[out->indices.count], (int[]){base, base + i - 1, base + i}, 3 * sizeof(int));
}

/* Makes a texture coordinate count from the first repeat that it touches, and returns how many it touches. */
static int count_repeats(polygon *shape, int axis, float first[2]) {
    float low = INFINITY, high = -INFINITY;
    for (int i = 0; i < shape->count; i++) {
        low = AG_MIN(shape->corners[i].uv[axis], low);
        high = AG_MAX(shape->corners[i].uv[axis], high);
    }
    first[axis] = low = floorf(low);
    float repeats = ceilf(high - low), squeeze = repeats > MAX_REPEATS ? MAX_REPEATS / repeats : 1;
    for (int i = 0; i < shape->count; i++)
        shape->corners[i].uv[axis] = (shape->corners[i].uv[axis] - low) * squeeze;
    return repeats > 1 ? (int)AG_MIN(repeats, MAX_REPEATS) : 1;
}

/* Cuts at the near and far planes, and wherever the texture repeats, since such renderers accept uvs from 0 to 1 only.
 */
static inline void add_polygon(builder *b, const corner *corners, int count) {
    polygon shape;
    memcpy(shape.corners, corners, (size_t)count * sizeof *corners);
    shape.count = count;
    cut(&shape, true, (vec4){0, 0, 1, 1});
    cut(&shape, true, (vec4){0, 0, -1, 1});
    float first[2] = {0, 0};
    int across = b->batch.texture.id ? count_repeats(&shape, 0, first) : 1;
    int repeats = b->batch.texture.id ? count_repeats(&shape, 1, first) * across : 1;
    if (repeats == 1)
        add_fan(b, &shape, first, 0, 0);
    for (int i = 0; repeats > 1 && i < repeats; i++) {
        int column = i % across, row = i / across;
        polygon cell = shape;
        cut(&cell, false, (vec4){1, 0, 0, (float)-column});
        cut(&cell, false, (vec4){-1, 0, 0, (float)(column + 1)});
        cut(&cell, false, (vec4){0, 1, 0, (float)-row});
        cut(&cell, false, (vec4){0, -1, 0, (float)(row + 1)});
        add_fan(b, &cell, first, (float)column, (float)row);
    }
}

static void add_triangle(builder *b, const corner corners[3]) {
    add_polygon(b, corners, 3);
}

/* ---- Sprites ---- */

/* The directions in the world that a record is laid along: its right, then its up. */
static void find_axes(builder *b, int index, mat4 axes) {
    glm_mat4_identity(axes);
    if (b->run->axes == AG_AXES_DETAIL) {
        memcpy(axes[0], b->list->details[index].right, sizeof(vec3));
        memcpy(axes[1], b->list->details[index].up, sizeof(vec3));
    }
    for (int i = 0; i < 2 && b->run->axes == AG_AXES_CAMERA; i++)
        glm_vec3_normalize_to(b->to_world[i], axes[i]);
}

/* The sprite's width and height along those axes, in a space of that many dimensions. */
static inline void lay_out(const ag_sprite *sprite, mat4 axes, int dimensions, float *width, float *height) {
    float angle = glm_rad(sprite->rotation), c = angle != 0 ? cosf(angle) : 1, s = angle != 0 ? sinf(angle) : 0;
    for (int i = 0; i < dimensions; i++) {
        width[i] = (axes[0][i] * c + axes[1][i] * s) * sprite->size[0];
        height[i] = (axes[1][i] * c - axes[0][i] * s) * sprite->size[1];
    }
}

/* What `border` leaves of the picture: left, top, right and bottom, from 0 to 1. */
static inline void visible_part(const ag_sprite *sprite, float part[4]) {
    int turn = sprite->paint.rotated ? 1 : 0;
    for (int i = 0; i < 2; i++) {
        part[i] = (float)sprite->border[turn + i] * (1.0f / 255);
        part[i + 2] = AG_MAX(1 - (float)sprite->border[(turn + i + 2) & 3] * (1.0f / 255), part[i]);
    }
}

/* `tiled` is the sprite's detail if its picture repeats, and otherwise NULL. */
static void add_cut_sprite(builder *b, const ag_sprite *sprite, const ag_detail *tiled, mat4 axes,
                           const float part[4]) {
    vec4 width, height;
    lay_out(sprite, axes, 4, width, height);
    corner centre = make_corner(b, sprite->position, 0, 0, &sprite->paint),
           corners[] = {centre, centre, centre, centre};
    for (int i = 0; i < 4; i++) {
        float u = corners[i].uv[0] = part[i & 1 ? 2 : 0], v = corners[i].uv[1] = part[i & 2 ? 3 : 1];
        glm_vec4_muladds(width, u - 0.5f, corners[i].place);
        glm_vec4_muladds(height, 0.5f - v, corners[i].place);
        for (int axis = 0; tiled && axis < 2; axis++)
            if (tiled->tiles[axis] != 0)
                corners[i].uv[axis] = corners[i].uv[axis] * tiled->tiles[axis] + tiled->scroll[axis];
    }
    if (tiled) {
        add_polygon(b, (const corner[]){corners[0], corners[1], corners[3], corners[2]}, 4);
        return;
    }
    add_triangle(b, corners);
    add_triangle(b, corners + 1);
}

/* In a parallel view nothing needs cutting, so a sprite goes straight into room that has been reserved. */
static inline void add_quad(builder *b, const ag_sprite *sprite, mat4 axes, const float part[4]) {
    ag_triangles *out = b->out;
    AG_ASSERT(out->vertices.count + 4 <= out->vertices.capacity && out->indices.count + 6 <= out->indices.capacity);
    vec4 width, height, centre = {sprite->position[0], sprite->position[1], sprite->position[2], 1};
    lay_out(sprite, axes, 2, width, height);
    glm_mat4_mulv(b->to_pixels, centre, centre);
    const ag_paint *paint = &sprite->paint;
    uint8_t color[4] = {tint_of(paint, 0), tint_of(paint, 1), tint_of(paint, 2), tint_of(paint, 3)};
    ag_flat_vertex *restrict quad = out->vertices.data + out->vertices.count;
    for (int i = 0; i < 4; i++) {
        float u = part[i & 1 ? 2 : 0], v = part[i & 2 ? 3 : 1];
        for (int d = 0; d < 2; d++)
            quad[i].position[d] = centre[d] + width[d] * (u - 0.5f) + height[d] * (0.5f - v);
        memcpy(quad[i].color, color, sizeof color);
        find_in_frame(b, u, v, quad[i].uv);
    }
    int base = out->vertices.count - b->batch_vertex,
        indices[] = {base, base + 1, base + 2, base + 2, base + 1, base + 3};
    memcpy(out->indices.data + out->indices.count, indices, sizeof indices);
    out->vertices.count += 4;
    out->indices.count += 6;
}

static void add_sprites(builder *b, int first, int count) {
    AG_ASSERT(first + count <= b->list->sprite_count);
    /* All the pictures of an element repeat, or none does. */
    const ag_detail *details = b->run->axes == AG_AXES_DETAIL ? b->list->details : NULL;
    bool tiled = details && count > 0 && (details[first].tiles[0] != 0 || details[first].tiles[1] != 0);
    bool needs_cuts = b->perspective || tiled;
    if (!needs_cuts && !reserve(b, 4 * count, 6 * count))
        return;
    mat4 axes; /* in pixels */
    for (int i = first; i < first + count; i++) {
        const ag_sprite *sprite = &b->list->sprites[i];
        if (i == first || b->run->axes == AG_AXES_DETAIL) {
            find_axes(b, i, axes);
            glm_mat4_mul(b->to_pixels, axes, axes);
        }
        if (i == first || tiled || memcmp(sprite->uv, sprite[-1].uv, sizeof sprite->uv) != 0 ||
            sprite->paint.rotated != b->rotated)
            set_frame(b, sprite->uv, sprite->paint.rotated);
        if (tiled)
            inset_frame(b, details[i].tiles);
        float part[4];
        visible_part(sprite, part);
        if (needs_cuts)
            add_cut_sprite(b, sprite, tiled ? &details[i] : NULL, axes, part);
        else
            add_quad(b, sprite, axes, part);
    }
}

/* ---- Strips and meshes ---- */

static void add_strips(builder *b) {
    AG_ASSERT(b->run->count % 3 == 0 && b->run->first + b->run->count <= b->list->index_count);
    set_frame(b, (const uint16_t[]){0, 0, UINT16_MAX, UINT16_MAX}, false);
    for (int i = b->run->first; i < b->run->first + b->run->count; i += 3) {
        corner corners[3];
        for (int k = 0; k < 3; k++) {
            const ag_vertex *vertex = &b->list->vertices[b->list->indices[i + k]];
            corners[k] = make_corner(b, vertex->position, vertex->uv[0], vertex->uv[1], &vertex->paint);
        }
        add_triangle(b, corners);
    }
}

/* 1 where the surface faces the camera, and 0 edge on. */
static float facing_of(builder *b, vec3 normal, vec3 position) {
    vec3 to_eye = {b->to_world[2][0], b->to_world[2][1], b->to_world[2][2]};
    if (b->perspective)
        glm_vec3_sub(b->to_world[3], position, to_eye);
    float lengths = glm_vec3_norm(normal) * glm_vec3_norm(to_eye);
    return lengths > 0 ? fabsf(glm_vec3_dot(normal, to_eye)) / lengths : 1;
}

static corner mesh_corner(builder *b, int index, mat4 model, mat3 cofactors, const ag_mesh_vertex *vertex) {
    const ag_paint *paint = &b->list->sprites[index].paint;
    const float *scroll = b->list->details[index].scroll, *tiles = b->list->details[index].tiles;
    vec3 position, normal;
    glm_mat4_mulv3(model, (float *)vertex->position, 1, position);
    glm_mat3_mulv(cofactors, (float *)vertex->normal, normal);
    corner made = make_corner(b, position, 0, 0, paint);
    for (int i = 0; i < 2; i++)
        made.uv[i] = vertex->uv[i] * (tiles[i] != 0 ? tiles[i] : 1) + scroll[i] - floorf(scroll[i]);

    float facing = facing_of(b, normal, position), edge = (1 - facing * facing) * (1 - facing * facing);
    float rim = (float)paint->rim / 255, glow = AG_RIM_GLOW * rim * edge * edge;
    float light = 1 - AG_SHADE_DARKNESS * (float)paint->shade / 255 * (1 - facing);
    for (int c = 0; c < 3; c++)
        made.color[c] = glm_lerp(made.color[c] * (float)vertex->color[c] / 255 * light, 255, glow);
    made.color[3] *= (float)vertex->color[3] / 255 * glm_lerp(1, edge, rim);
    return made;
}

/* A vertex where the figure's bones have taken it. */
static ag_mesh_vertex posed_vertex(const builder *b, const ag_mesh_desc *mesh, uint32_t index) {
    ag_mesh_vertex vertex = mesh->vertices[index];
    if (!b->figure || (!mesh->skin && (b->bone < 0 || b->bone >= b->figure->bone_count)))
        return vertex;
    ag_mesh_skin skin = mesh->skin ? mesh->skin[index] : (ag_mesh_skin){{(uint16_t)b->bone}, {1}};
    mat4 blend = GLM_MAT4_ZERO_INIT;
    for (int k = 0; k < 4; k++) {
        const float *bone = ag_bone_or_none(b->figure, skin.bones[k]);
        for (int i = 0; skin.weights[k] > 0 && i < 16; i++)
            blend[i / 4][i % 4] += bone[i] * skin.weights[k];
    }
    glm_mat4_mulv3(blend, vertex.position, 1, vertex.position);
    glm_mat4_mulv3(blend, vertex.normal, 0, vertex.normal);
    return vertex;
}

/* Anticlockwise on the screen, whose y points down. Holds for corners behind the camera too. */
static bool turns_left(const corner corners[3]) {
    const float *a = corners[0].place, *b = corners[1].place, *c = corners[2].place;
    return glm_mat3_det((mat3){{a[0], a[1], a[3]}, {b[0], b[1], b[3]}, {c[0], c[1], c[3]}}) < 0;
}

static bool use_part(builder *b, int index, const ag_mesh_part *part) {
    const float *tiles = b->list->details[index].tiles;
    if (!use_texture(b, part->texture))
        return false;
    set_frame(b, b->list->sprites[index].uv, b->list->sprites[index].paint.rotated);
    inset_frame(b, tiles);
    for (int axis = 0; axis < 2; axis++)
        b->wrap[axis] = tiles[axis] != 0 ? AG_WRAP_REPEAT : part->wrap[axis];
    return true;
}

/* From a record's own space to the world. */
static void find_model(builder *b, int index, mat4 model) {
    const ag_sprite *sprite = &b->list->sprites[index];
    mat4 axes;
    glm_mat4_identity(model);
    memcpy(model[3], sprite->position, sizeof sprite->position);
    find_axes(b, index, axes);
    lay_out(sprite, axes, 3, model[0], model[1]);
    glm_vec3_cross(axes[0], axes[1], model[2]);
    glm_vec3_scale(model[2], b->list->details[index].depth, model[2]);
}

/* With no depth buffer, the far side goes first and the near side over it. */
static void add_mesh(builder *b, int index, const ag_mesh_desc *mesh, ag_mesh_parts parts) {
    mat4 model;
    mat3 cofactors; /* keep normals upright under uneven scales */
    find_model(b, index, model);
    for (int d = 0; d < 3; d++)
        glm_vec3_cross(model[(d + 1) % 3], model[(d + 2) % 3], cofactors[d]);
    bool mirrored = (glm_vec3_dot(model[0], cofactors[0]) < 0) != b->mirrored;
    for (int pass = b->run->front_only ? parts.count : 0; pass < 2 * parts.count; pass++) {
        const ag_mesh_part *part = &parts.parts[pass % parts.count];
        bool near_side = pass >= parts.count;
        AG_ASSERT(part->first_index + part->index_count <= mesh->index_count);
        if (!use_part(b, index, part))
            continue;
        for (int i = part->first_index; i < part->first_index + part->index_count; i += 3) {
            corner corners[3];
            for (int k = 0; k < 3; k++) {
                ag_mesh_vertex vertex = posed_vertex(b, mesh, mesh->indices[i + k]);
                corners[k] = mesh_corner(b, index, model, cofactors, &vertex);
            }
            if ((turns_left(corners) != mirrored) == near_side)
                add_triangle(b, corners);
        }
    }
}

static void add_meshes(builder *b, int first, int count, ag_asset mesh, ag_asset texture) {
    const ag_asset_info *info = ag_store_info(b->store, mesh);
    if (!info)
        return;
    ag_mesh_part whole = {.index_count = info->mesh.index_count, .texture = texture};
    ag_mesh_parts parts = ag_store_mesh_parts(b->store, mesh, texture);
    for (int i = 0; i < count && !b->failed; i++)
        add_mesh(b, first + i, &info->mesh, parts.count > 0 ? parts : (ag_mesh_parts){&whole, 1});
    b->wrap[0] = b->wrap[1] = AG_WRAP_REPEAT;
}

/* ---- Captures ---- */

static void add_flat_batch(builder *b, int index, mat4 model, const ag_figure_batch *batch) {
    set_frame(b, (const uint16_t[]){0, 0, UINT16_MAX, UINT16_MAX}, false);
    for (int i = 0; i < batch->index_count; i += 3) {
        corner corners[3];
        for (int k = 0; k < 3; k++) {
            const ag_figure_vertex *vertex = &batch->vertices[batch->indices[i + k]];
            vec3 position;
            glm_mat4_mulv3(model, (vec3){vertex->position[0], vertex->position[1], 0}, 1, position);
            corners[k] = make_corner(b, position, vertex->uv[0], vertex->uv[1], &b->list->sprites[index].paint);
            for (int c = 0; c < 4; c++)
                corners[k].color[c] *= (float)vertex->color[c] / 255;
        }
        add_triangle(b, corners);
    }
}

/* The run's texture, if it has one, stands for all of a figure's. Nothing here can keep a picture, so that shows its
 * texture as it is now. */
static void add_copy(builder *b, int index) {
    AG_ASSERT(b->list->details[index].capture < b->list->capture_count);
    const ag_capture *capture = &b->list->captures[b->list->details[index].capture];
    const ag_figure *figure = b->figure = &capture->figure;
    ag_asset all = b->run->texture;
    mat4 model;
    find_model(b, index, model);
    if (capture->texture.id && use_texture(b, capture->texture))
        add_sprites(b, index, 1);
    for (int i = 0; i < figure->batch_count; i++)
        if (use_texture(b, all.id ? all : figure->batches[i].texture))
            add_flat_batch(b, index, model, &figure->batches[i]);
    for (int i = 0; i < figure->mesh_count; i++) {
        b->bone = figure->meshes[i].bone;
        add_meshes(b, index, 1, figure->meshes[i].mesh, all.id ? all : figure->meshes[i].texture);
    }
    b->figure = NULL;
}

/* ---- The list ---- */

static void add_run(builder *b) {
    const ag_run *run = b->run;
    switch (run->kind) {
    case AG_RUN_SPRITES:
        if (use_texture(b, run->texture))
            add_sprites(b, run->first, run->count);
        break;
    case AG_RUN_MESHES:
        add_meshes(b, run->first, run->count, run->mesh, run->texture);
        break;
    case AG_RUN_STRIPS:
        if (use_texture(b, run->texture))
            add_strips(b);
        break;
    case AG_RUN_CAPTURES:
        for (int i = 0; i < run->count && !b->failed; i++)
            add_copy(b, run->first + i);
        break;
    }
}

/* Adds the runs that share a batch with `run`, and returns how many they are. A mesh with several textures breaks
 * their batch up. */
static int add_runs(builder *b, const ag_run *run, int runs_left) {
    int run_count = ag_find_batch(run, runs_left, AG_SPLIT_MODES | AG_SPLIT_ORDERS).run_count;
    AG_ASSERT(run_count > 0 && run_count <= runs_left);
    if (run->blend == AG_BLEND_DISTORT) /* triangles cannot read what lies behind them */
        return run_count;
    b->batch =
        (ag_flat_batch){.order = run->order, .texture = run->texture, .blend = run->blend, .smooth = run->smooth};
    for (b->run = run; b->run < run + run_count && !b->failed; b->run++)
        add_run(b);
    close_batch(b);
    return run_count;
}

static void read_camera(builder *b, float width, float height) {
    mat4 view, projection;
    mat4 viewport = {{width / 2, 0, 0, 0}, {0, -height / 2, 0, 0}, {0, 0, 1, 0}, {width / 2, height / 2, 0, 1}};
    memcpy(view, b->list->camera.view, sizeof view);
    memcpy(projection, b->list->camera.projection, sizeof projection);
    glm_mat4_inv(view, b->to_world);
    glm_mat4_mulN((mat4 *[]){&viewport, &projection, &view}, 3, b->to_pixels);
    b->perspective = b->to_pixels[0][3] != 0 || b->to_pixels[1][3] != 0 || b->to_pixels[2][3] != 0;
    b->mirrored = glm_mat4_det(view) * (projection[0][0] * projection[1][1] - projection[0][1] * projection[1][0]) < 0;
}

bool ag_triangles_build(ag_triangles *triangles, ag_memory *memory, const ag_draw_list *list, const ag_store *store,
                        float width, float height) {
    builder b = {.out = triangles, .memory = memory, .list = list, .store = store};
    triangles->batches.count = triangles->vertices.count = triangles->indices.count = 0;
    read_camera(&b, width, height);
    for (int i = 0; i < list->run_count && !b.failed;)
        i += add_runs(&b, &list->runs[i], list->run_count - i);
    if (b.failed)
        triangles->batches.count = 0;

    /* The arrays have stopped moving. */
    for (int i = 0, vertex = 0, index = 0; i < triangles->batches.count; i++) {
        ag_flat_batch *batch = &triangles->batches.data[i];
        batch->vertices = triangles->vertices.data + vertex;
        batch->indices = triangles->indices.data + index;
        vertex += batch->vertex_count;
        index += batch->index_count;
    }
    return !b.failed;
}

void ag_triangles_free(ag_triangles *triangles, ag_memory *memory) {
    AG_FREE_ALL(memory, triangles->batches.data, triangles->vertices.data, triangles->indices.data);
    *triangles = (ag_triangles){0};
}
