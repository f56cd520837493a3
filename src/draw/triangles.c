/* The same geometry as the shaders make, on the CPU. */
#include "draw/triangles.h"

#include <cglm/mat3.h>
#include <cglm/mat4.h>
#include <math.h>
#include <string.h>

#define MAX_INDICES (1 << 28)
#define MAX_REPEATS 32 /* of a texture across one triangle; more are stretched to this many */
#define MAX_CORNERS 12 /* of a triangle after six cuts, with room for rounding */

/* A corner's numbers, which clipping interpolates alike. x and y are pixels once divided by w. */
enum {
    X,
    Y,
    Z,
    W,
    U,
    V,
    RED,
    GREEN,
    BLUE,
    ALPHA,
    FIELDS
};

typedef struct corner {
    float at[FIELDS];
} corner;

typedef struct polygon {
    corner corners[MAX_CORNERS];
    int count;
} polygon;

/* The part of a texture that an item shows. */
typedef struct frame {
    float edges[4];
    bool rotated;
} frame;

typedef struct builder {
    ag_triangles *out;
    ag_memory *memory;
    const ag_draw_list *list;
    mat4 to_pixels, to_world;
    bool perspective, mirrored, failed;
    int batch_vertex, batch_index; /* where the open batch begins */
    const ag_run *run;
    float texture_size[2];
    bool bottom_up;
} builder;

static bool reserve(builder *b, int vertices, int indices) {
    ag_triangles *out = b->out;
    b->failed = b->failed || indices > MAX_INDICES - out->indices.count ||
                !AG_RESERVE(b->memory, out->vertices, out->vertices.count + vertices) ||
                !AG_RESERVE(b->memory, out->indices, out->indices.count + indices);
    return !b->failed;
}

/* Frames lie on texel edges, which 16 bits miss by a little. */
static inline frame frame_of(const builder *b, const uint16_t uv[4], bool rotated) {
    frame f = {.rotated = rotated};
    for (int i = 0; i < 4; i++) {
        float size = b->texture_size[i & 1], texels = (float)uv[i] * (size / 65535);
        float nearest = (float)(int)(texels + 0.5f);
        f.edges[i] = (fabsf(texels - nearest) <= size / 65535 ? nearest : texels) / size;
    }
    if (b->bottom_up) {
        f.edges[1] = 1 - f.edges[1];
        f.edges[3] = 1 - f.edges[3];
    }
    return f;
}

static inline float between(float from, float to, float share) {
    return from + (to - from) * share;
}

/* A vertex colour can only multiply. Adding to it is right where the texture is white. */
static inline void tint_of(const ag_paint *paint, uint8_t color[4]) {
    for (int c = 0; c < 3; c++)
        color[c] = (uint8_t)AG_MIN(paint->color[c] + paint->add[c], 255);
    color[3] = paint->color[3];
}

/* ---- Triangles that may need cutting ---- */

static corner make_corner(builder *b, const float position[3], float u, float v, const uint8_t color[4]) {
    vec4 place = {position[0], position[1], position[2], 1};
    glm_mat4_mulv(b->to_pixels, place, place);
    return (corner){{place[0], place[1], place[2], place[3], u, v, color[0], color[1], color[2], color[3]}};
}

/* Keeps the part where sign * field + w_share * w + offset >= 0. */
static void cut(polygon *shape, int field, float sign, float w_share, float offset) {
    float distances[MAX_CORNERS];
    bool whole = true;
    for (int i = 0; i < shape->count; i++) {
        distances[i] = sign * shape->corners[i].at[field] + w_share * shape->corners[i].at[W] + offset;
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
            corner *crossing = &shape->corners[shape->count++];
            for (int f = 0; f < FIELDS; f++)
                crossing->at[f] = between(old.corners[i].at[f], old.corners[next].at[f], share);
        }
    }
}

static void add_fan(builder *b, const polygon *shape, const frame *f, int cell_u, int cell_v) {
    if (shape->count < 3 || !reserve(b, shape->count, 3 * (shape->count - 2)))
        return;
    ag_triangles *out = b->out;
    int base = out->vertices.count - b->batch_vertex;
    for (int i = 0; i < shape->count; i++) {
        const float *at = shape->corners[i].at;
        float u = glm_clamp_zo(at[U] - (float)cell_u), v = glm_clamp_zo(at[V] - (float)cell_v);
        ag_flat_vertex *vertex = &out->vertices.data[out->vertices.count++];
        vertex->position[0] = at[X] / at[W];
        vertex->position[1] = at[Y] / at[W];
        vertex->uv[0] = glm_clamp_zo(between(f->edges[0], f->edges[2], f->rotated ? 1 - v : u));
        vertex->uv[1] = glm_clamp_zo(between(f->edges[1], f->edges[3], f->rotated ? u : v));
        for (int c = 0; c < 4; c++)
            vertex->color[c] = (uint8_t)glm_clamp(at[RED + c] + 0.5f, 0, 255);
    }
    for (int i = 2; i < shape->count; i++) {
        memcpy(&out->indices.data[out->indices.count], (int[]){base, base + i - 1, base + i}, 3 * sizeof(int));
        out->indices.count += 3;
    }
}

/* Moves a texture coordinate to begin in the first repeat, and returns how many repeats it touches. */
static int count_repeats(polygon *shape, int field) {
    float low = INFINITY, high = -INFINITY;
    for (int i = 0; i < shape->count; i++) {
        low = AG_MIN(shape->corners[i].at[field], low);
        high = AG_MAX(shape->corners[i].at[field], high);
    }
    low = floorf(low);
    float repeats = ceilf(high - low), squeeze = repeats > MAX_REPEATS ? MAX_REPEATS / repeats : 1;
    for (int i = 0; i < shape->count; i++)
        shape->corners[i].at[field] = (shape->corners[i].at[field] - low) * squeeze;
    return repeats > 1 ? (int)AG_MIN(repeats, MAX_REPEATS) : 1;
}

/* Cuts at the near and far planes, and wherever the texture repeats, since such renderers take uvs from 0 to 1 only. */
static void add_triangle(builder *b, const corner corners[3], const frame *f) {
    polygon shape;
    memcpy(shape.corners, corners, 3 * sizeof *corners);
    shape.count = 3;
    cut(&shape, Z, 1, 1, 0);
    cut(&shape, Z, -1, 1, 0);
    bool textured = b->run->texture.id;
    int across = textured ? count_repeats(&shape, U) : 1, down = textured ? count_repeats(&shape, V) : 1;
    if (across * down == 1) {
        add_fan(b, &shape, f, 0, 0);
        return;
    }
    for (int i = 0; i < across * down; i++) {
        int u = i % across, v = i / across;
        polygon cell = shape;
        cut(&cell, U, 1, 0, (float)-u);
        cut(&cell, U, -1, 0, (float)(u + 1));
        cut(&cell, V, 1, 0, (float)-v);
        cut(&cell, V, -1, 0, (float)(v + 1));
        add_fan(b, &cell, f, u, v);
    }
}

/* ---- Sprites ---- */

/* The sprite's width and height, along `right` and `up` in a space of any number of dimensions. */
static inline void lay_out(const ag_sprite *sprite, const float *right, const float *up, int dimensions, float *width,
                           float *height) {
    float angle = glm_rad(sprite->rotation), c = 1, s = 0;
    if (angle != 0) {
        c = cosf(angle);
        s = sinf(angle);
    }
    for (int i = 0; i < dimensions; i++) {
        width[i] = (right[i] * c + up[i] * s) * sprite->size[0];
        height[i] = (up[i] * c - right[i] * s) * sprite->size[1];
    }
}

static void world_axes(const builder *b, int index, vec3 right, vec3 up) {
    if (b->run->axes == AG_AXES_DETAIL) {
        memcpy(right, b->list->details[index].right, sizeof(vec3));
        memcpy(up, b->list->details[index].up, sizeof(vec3));
    } else if (b->run->axes == AG_AXES_CAMERA) {
        glm_vec3_normalize_to((float *)b->to_world[0], right);
        glm_vec3_normalize_to((float *)b->to_world[1], up);
    } else {
        glm_vec3_copy(GLM_XUP, right);
        glm_vec3_copy(GLM_YUP, up);
    }
}

static void pixel_axes(builder *b, int index, vec4 right, vec4 up) {
    world_axes(b, index, right, up);
    right[3] = up[3] = 0;
    glm_mat4_mulv(b->to_pixels, right, right);
    glm_mat4_mulv(b->to_pixels, up, up);
}

/* What `border` leaves of the picture: left, top, right and bottom, from 0 to 1. */
static inline void visible_part(const ag_sprite *sprite, float part[4]) {
    const uint8_t *border = sprite->border;
    int turn = sprite->paint.rotated ? 1 : 0;
    part[0] = (float)border[turn] * (1.0f / 255);
    part[1] = (float)border[turn + 1] * (1.0f / 255);
    part[2] = AG_MAX(1 - (float)border[turn + 2] * (1.0f / 255), part[0]);
    part[3] = AG_MAX(1 - (float)border[(turn + 3) & 3] * (1.0f / 255), part[1]);
}

static void add_sprite_in_perspective(builder *b, int index) {
    const ag_sprite *sprite = &b->list->sprites[index];
    vec3 right, up, width, height;
    float part[4];
    uint8_t color[4];
    world_axes(b, index, right, up);
    lay_out(sprite, right, up, 3, width, height);
    visible_part(sprite, part);
    tint_of(&sprite->paint, color);
    corner corners[4];
    for (int i = 0; i < 4; i++) {
        float u = part[i & 1 ? 2 : 0], v = part[i & 2 ? 3 : 1];
        vec3 position;
        for (int d = 0; d < 3; d++)
            position[d] = sprite->position[d] + width[d] * (u - 0.5f) + height[d] * (0.5f - v);
        corners[i] = make_corner(b, position, u, v, color);
    }
    frame f = frame_of(b, sprite->uv, sprite->paint.rotated);
    add_triangle(b, corners, &f);
    add_triangle(b, corners + 1, &f);
}

static inline void write_quad(const builder *b, const ag_sprite *sprite, const float *right, const float *up,
                              ag_flat_vertex *restrict quad) {
    float width[2], height[2], centre[2], part[4];
    uint8_t color[4];
    lay_out(sprite, right, up, 2, width, height);
    visible_part(sprite, part);
    tint_of(&sprite->paint, color);
    frame f = frame_of(b, sprite->uv, sprite->paint.rotated);
    for (int d = 0; d < 2; d++)
        centre[d] = b->to_pixels[0][d] * sprite->position[0] + b->to_pixels[1][d] * sprite->position[1] +
                    b->to_pixels[2][d] * sprite->position[2] + b->to_pixels[3][d];
    for (int i = 0; i < 4; i++) {
        float u = part[i & 1 ? 2 : 0], v = part[i & 2 ? 3 : 1];
        for (int d = 0; d < 2; d++)
            quad[i].position[d] = centre[d] + width[d] * (u - 0.5f) + height[d] * (0.5f - v);
        memcpy(quad[i].color, color, sizeof color);
        quad[i].uv[0] = between(f.edges[0], f.edges[2], f.rotated ? 1 - v : u);
        quad[i].uv[1] = between(f.edges[1], f.edges[3], f.rotated ? u : v);
    }
}

static void add_sprites(builder *b) {
    int first = b->run->first, count = b->run->count;
    for (int i = 0; i < count && b->perspective; i++)
        add_sprite_in_perspective(b, first + i);
    if (b->perspective || count == 0 || !reserve(b, 4 * count, 6 * count))
        return;
    ag_triangles *out = b->out;
    ag_flat_vertex *vertices = out->vertices.data + out->vertices.count;
    int *indices = out->indices.data + out->indices.count, base = out->vertices.count - b->batch_vertex;
    vec4 right, up;
    for (int i = 0; i < count; i++, base += 4) {
        if (i == 0 || b->run->axes == AG_AXES_DETAIL)
            pixel_axes(b, first + i, right, up);
        write_quad(b, &b->list->sprites[first + i], right, up, vertices + 4 * i);
        memcpy(indices + 6 * i, (int[]){base, base + 1, base + 2, base + 2, base + 1, base + 3}, 6 * sizeof(int));
    }
    out->vertices.count += 4 * count;
    out->indices.count += 6 * count;
}

/* ---- Strips and meshes ---- */

static void add_strips(builder *b) {
    frame whole = frame_of(b, (const uint16_t[]){0, 0, 65535, 65535}, false);
    for (int i = b->run->first; i + 2 < b->run->first + b->run->count; i += 3) {
        corner corners[3];
        for (int k = 0; k < 3; k++) {
            const ag_vertex *vertex = &b->list->vertices[b->list->indices[i + k]];
            uint8_t color[4];
            tint_of(&vertex->paint, color);
            corners[k] = make_corner(b, vertex->position, vertex->uv[0], vertex->uv[1], color);
        }
        add_triangle(b, corners, &whole);
    }
}

/* 1 where the surface faces the camera, and 0 edge on. */
static float facing_of(builder *b, mat3 axes, const float normal[3], vec3 position) {
    vec3 turned = {0}, to_eye;
    for (int d = 0; d < 3; d++) {
        vec3 cofactor;
        glm_vec3_cross(axes[(d + 1) % 3], axes[(d + 2) % 3], cofactor);
        glm_vec3_muladds(cofactor, normal[d], turned);
    }
    glm_vec3_copy(b->to_world[2], to_eye);
    if (b->perspective)
        glm_vec3_sub(b->to_world[3], position, to_eye);
    float lengths = glm_vec3_norm(turned) * glm_vec3_norm(to_eye);
    return lengths > 0 ? fabsf(glm_vec3_dot(turned, to_eye)) / lengths : 1;
}

static corner mesh_corner(builder *b, int index, mat3 axes, const ag_mesh_vertex *vertex) {
    const ag_sprite *sprite = &b->list->sprites[index];
    const float *scroll = b->list->details[index].scroll;
    vec3 position;
    uint8_t color[4];
    glm_mat3_mulv(axes, (float *)vertex->position, position);
    glm_vec3_add(position, (float *)sprite->position, position);
    tint_of(&sprite->paint, color);
    corner made = make_corner(b, position, vertex->uv[0] + scroll[0] - floorf(scroll[0]),
                              vertex->uv[1] + scroll[1] - floorf(scroll[1]), color);

    float facing = facing_of(b, axes, vertex->normal, position), edge = (1 - facing * facing) * (1 - facing * facing);
    float rim = (float)sprite->paint.rim / 255, light = 1 - 0.8f * (float)sprite->paint.shade / 255 * (1 - facing);
    for (int c = 0; c < 3; c++)
        made.at[RED + c] =
            between(made.at[RED + c] * (float)vertex->color[c] / 255 * light, 255, rim * edge * edge / 2);
    made.at[ALPHA] *= (float)vertex->color[3] / 255 * between(1, edge, rim);
    return made;
}

/* Anticlockwise on the screen, whose y points down. Holds for corners behind the camera too. */
static bool turns_left(const corner corners[3]) {
    mat3 rows;
    for (int k = 0; k < 3; k++)
        glm_vec3_copy((vec3){corners[k].at[X], corners[k].at[Y], corners[k].at[W]}, rows[k]);
    return glm_mat3_det(rows) < 0;
}

/* With no depth buffer, the far side goes first and the near side over it. */
static void add_mesh(builder *b, int index, const ag_mesh_desc *mesh) {
    const ag_sprite *sprite = &b->list->sprites[index];
    vec3 right, up;
    mat3 axes;
    world_axes(b, index, right, up);
    lay_out(sprite, right, up, 3, axes[0], axes[1]);
    glm_vec3_cross(right, up, axes[2]);
    glm_vec3_scale(axes[2], b->list->details[index].depth, axes[2]);
    bool mirrored = (glm_mat3_det(axes) < 0) != b->mirrored;
    frame f = frame_of(b, sprite->uv, sprite->paint.rotated);
    for (int near_side = 0; near_side < 2; near_side++) {
        for (int i = 0; i + 2 < mesh->index_count; i += 3) {
            corner corners[3];
            for (int k = 0; k < 3; k++)
                corners[k] = mesh_corner(b, index, axes, &mesh->vertices[mesh->indices[i + k]]);
            if ((turns_left(corners) != mirrored) == near_side)
                add_triangle(b, corners, &f);
        }
    }
}

/* ---- Batches ---- */

static const ag_asset_info *find_asset(ag_asset_list assets, ag_asset handle) {
    int index = AG_ASSET_INDEX(handle);
    return handle.id && index < assets.count && assets.assets[index].asset.id == handle.id ? &assets.assets[index]
                                                                                           : NULL;
}

static void add_run(builder *b, const ag_run *run, ag_asset_list assets) {
    const ag_asset_info *picture = find_asset(assets, run->texture), *mesh = find_asset(assets, run->mesh);
    if (run->texture.id && !picture)
        return;
    b->run = run;
    b->texture_size[0] = picture ? (float)AG_MAX(picture->texture.width, 1) : 1;
    b->texture_size[1] = picture ? (float)AG_MAX(picture->texture.height, 1) : 1;
    b->bottom_up = picture && picture->texture.bottom_up;
    if (run->kind == AG_RUN_SPRITES)
        add_sprites(b);
    else if (run->kind == AG_RUN_STRIPS)
        add_strips(b);
    for (int i = 0; run->kind == AG_RUN_MESHES && mesh && i < run->count && !b->failed; i++)
        add_mesh(b, run->first + i, &mesh->mesh);
}

static bool same_batch(const ag_run *a, const ag_run *b) {
    return a->order == b->order && a->texture.id == b->texture.id && a->blend == b->blend && a->smooth == b->smooth;
}

static void close_batch(builder *b, const ag_run *run) {
    ag_triangles *out = b->out;
    if (out->indices.count == b->batch_index)
        return;
    ag_flat_batch *batch = AG_PUSH(b->memory, out->batches);
    b->failed = b->failed || !batch;
    if (batch)
        *batch = (ag_flat_batch){.vertex_count = out->vertices.count - b->batch_vertex,
                                 .index_count = out->indices.count - b->batch_index,
                                 .order = run->order,
                                 .texture = run->texture,
                                 .blend = run->blend,
                                 .smooth = run->smooth};
    b->batch_vertex = out->vertices.count;
    b->batch_index = out->indices.count;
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

bool ag_triangles_build(ag_triangles *triangles, ag_memory *memory, const ag_draw_list *list, ag_asset_list assets,
                        float width, float height) {
    builder b = {.out = triangles, .memory = memory, .list = list};
    triangles->batches.count = triangles->vertices.count = triangles->indices.count = 0;
    read_camera(&b, width, height);
    for (int i = 0; i < list->run_count && !b.failed; i++) {
        add_run(&b, &list->runs[i], assets);
        if (i + 1 == list->run_count || !same_batch(&list->runs[i], &list->runs[i + 1]))
            close_batch(&b, &list->runs[i]);
    }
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
    ag_free(memory, triangles->batches.data);
    ag_free(memory, triangles->vertices.data);
    ag_free(memory, triangles->indices.data);
    *triangles = (ag_triangles){0};
}
