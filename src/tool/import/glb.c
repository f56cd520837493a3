#include "import/glb.h"

#include <assert.h>
#include <math.h>

enum {
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
    VERTEX_BUFFER = 34962,
    INDEX_BUFFER = 34963,
    NORMAL_AT = 12,
    UV_AT = 24,
    COLOR_AT = 32,
    STRIDE = 48
};

static void add_u32(buffer *out, size_t value) {
    uint8_t bytes[4] = {(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16), (uint8_t)(value >> 24)};
    buffer_add_bytes(out, bytes, sizeof bytes);
}

static void add_float(buffer *out, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    add_u32(out, bits);
}

static float to_linear(uint8_t srgb) {
    double value = srgb / 255.0;
    return (float)(value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
}

/* glTF wants normals of length 1, and linear colours. */
static void add_vertex(const ag_mesh_vertex *vertex, buffer *out) {
    for (int i = 0; i < 3; i++) {
        add_float(out, vertex->position[i]);
    }
    double x = vertex->normal[0], y = vertex->normal[1], z = vertex->normal[2], length = sqrt(x * x + y * y + z * z);
    for (int i = 0; i < 3; i++) {
        add_float(out, length > 0 ? (float)(vertex->normal[i] / length) : (float)(i == 1));
    }
    add_float(out, vertex->uv[0]);
    add_float(out, vertex->uv[1]);
    for (int i = 0; i < 3; i++) {
        add_float(out, to_linear(vertex->color[i]));
    }
    add_float(out, (float)vertex->color[3] / 255);
}

static void add_bounds(const ag_mesh_desc *mesh, buffer *json) {
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < mesh->vertex_count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = fminf(low[axis], mesh->vertices[i].position[axis]);
            high[axis] = fmaxf(high[axis], mesh->vertices[i].position[axis]);
        }
    }
    buffer_add_member(json, "min", low, 3);
    buffer_add_member(json, "max", high, 3);
}

/* Leaves the object open. */
static void add_accessor(int view, int offset, int component, int count, const char *type, buffer *json) {
    buffer_format(json, "{\"bufferView\":%d,\"byteOffset\":%d,\"componentType\":%d,\"count\":%d,\"type\":\"%s\"", view,
                  offset, component, count, type);
}

static void describe(const ag_mesh_desc *mesh, buffer *json) {
    int vertex_bytes = STRIDE * mesh->vertex_count, index_bytes = 4 * mesh->index_count;
    buffer_add(json, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"Afterglow\"},\"scene\":0,"
                     "\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],\"materials\":[{\"alphaMode\":\"BLEND\"}],"
                     "\"meshes\":[{\"primitives\":[{\"material\":0,\"indices\":4,"
                     "\"attributes\":{\"POSITION\":0,\"NORMAL\":1,\"TEXCOORD_0\":2,\"COLOR_0\":3}}]}],\"accessors\":[");
    add_accessor(0, 0, FLOAT, mesh->vertex_count, "VEC3", json);
    add_bounds(mesh, json);
    buffer_add(json, "},");
    add_accessor(0, NORMAL_AT, FLOAT, mesh->vertex_count, "VEC3", json);
    buffer_add(json, "},");
    add_accessor(0, UV_AT, FLOAT, mesh->vertex_count, "VEC2", json);
    buffer_add(json, "},");
    add_accessor(0, COLOR_AT, FLOAT, mesh->vertex_count, "VEC4", json);
    buffer_add(json, "},");
    add_accessor(1, 0, UNSIGNED_INT, mesh->index_count, "SCALAR", json);
    buffer_format(json, "}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":%d,\"byteStride\":%d,\"target\":%d},",
                  vertex_bytes, STRIDE, VERTEX_BUFFER);
    buffer_format(json, "{\"buffer\":0,\"byteOffset\":%d,\"byteLength\":%d,\"target\":%d}],", vertex_bytes, index_bytes,
                  INDEX_BUFFER);
    buffer_format(json, "\"buffers\":[{\"byteLength\":%d}]}", vertex_bytes + index_bytes);
    buffer_add_bytes(json, "   ", -json->size % 4);
}

static void add_chunk(const char tag[4], const buffer *content, buffer *out) {
    add_u32(out, content->size);
    buffer_add_bytes(out, tag, 4);
    buffer_add_bytes(out, content->data, content->size);
}

void add_glb(const ag_mesh_desc *mesh, buffer *out) {
    assert(mesh->vertex_count <= AG_MAX_MESH_VERTICES && mesh->index_count <= AG_MAX_MESH_INDICES);
    buffer json = {0}, data = {0};
    describe(mesh, &json);
    for (int i = 0; i < mesh->vertex_count; i++) {
        add_vertex(&mesh->vertices[i], &data);
    }
    for (int i = 0; i < mesh->index_count; i++) {
        add_u32(&data, mesh->indices[i]);
    }
    buffer_add(out, "glTF");
    add_u32(out, 2);
    add_u32(out, 12 + 8 + json.size + 8 + data.size);
    add_chunk("JSON", &json, out);
    add_chunk("BIN", &data, out);
    buffer_free(&json);
    buffer_free(&data);
}
