#include "geometry.h"

#include <math.h>
#include <string.h>

/* Leaves the vertex array and its buffers bound. */
static void create_geometry(ag_gl *gl, ag_gl_geometry *geometry) {
    ag_gl_borrow(&gl->guest, AG_NEED_ARRAY_BUFFER);
    gl->api.GenVertexArrays(1, &geometry->vertex_array);
    gl->api.GenBuffers(1, &geometry->vertex_buffer);
    gl->api.GenBuffers(1, &geometry->index_buffer);
    gl->api.BindVertexArray(geometry->vertex_array);
    gl->api.BindBuffer(GL_ARRAY_BUFFER, geometry->vertex_buffer);
    gl->api.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, geometry->index_buffer);
}

/* Bytes stand for 0 to 1. */
static void set_input(ag_gl *gl, int input, size_t count, GLenum type, size_t stride, size_t offset) {
    gl->api.EnableVertexAttribArray((GLuint)input);
    gl->api.VertexAttribPointer((GLuint)input, (GLint)count, type, type == GL_UNSIGNED_BYTE, (GLsizei)stride,
                                (const void *)offset);
}

#define SET_INPUT(gl, input, type, vertex, member)                                                                     \
    set_input(gl, input, sizeof(((vertex *)0)->member) / sizeof(*((vertex *)0)->member), type, sizeof(vertex),         \
              offsetof(vertex, member))

static size_t fill_buffer(ag_gl *gl, GLenum target, const void *items, int count, size_t item_size, GLenum usage) {
    size_t size = (size_t)count * item_size;
    gl->api.BufferData(target, (GLsizeiptr)size, items, usage);
    return size;
}

/* The corner that is at this place in the triangles of a row of quads. */
static uint32_t quad_index(int place) {
    static const int corners[6] = {0, 2, 1, 1, 2, 3};
    return (uint32_t)(place / 6 * 4 + corners[place % 6]);
}

void ag_gl_create_quads(ag_gl *gl) {
    uint16_t indices[AG_QUADS_PER_INSTANCE]; /* a sixth at a time, for a small stack */
    create_geometry(gl, &gl->quads);
    fill_buffer(gl, GL_ELEMENT_ARRAY_BUFFER, NULL, 6, sizeof indices, GL_STATIC_DRAW);
    for (int part = 0; part < 6; part++) {
        for (int i = 0; i < AG_QUADS_PER_INSTANCE; i++)
            indices[i] = (uint16_t)quad_index(part * AG_QUADS_PER_INSTANCE + i);
        gl->api.BufferSubData(GL_ELEMENT_ARRAY_BUFFER, part * (GLintptr)sizeof indices, sizeof indices, indices);
    }
}

void ag_gl_create_strips(ag_gl *gl) {
    create_geometry(gl, &gl->strips);
    SET_INPUT(gl, AG_INPUT_POSITION, GL_FLOAT, ag_vertex, position);
    SET_INPUT(gl, AG_INPUT_UV, GL_FLOAT, ag_vertex, uv);
    SET_INPUT(gl, AG_INPUT_PARAMS, GL_FLOAT, ag_vertex, params);
    for (int column = 0; column < AG_PAINT_COLUMNS; column++)
        set_input(gl, AG_INPUT_PAINT + column, 4, GL_UNSIGNED_BYTE, sizeof(ag_vertex),
                  offsetof(ag_vertex, paint) + 4 * (size_t)column);
}

/* Filling a buffer gives it new storage, so an earlier draw can go on reading the old. */
void ag_gl_upload_strips(ag_gl *gl, const ag_draw_list *list) {
    ag_gl_borrow(&gl->guest, AG_NEED_ARRAY_BUFFER);
    gl->api.BindBuffer(GL_ARRAY_BUFFER, gl->strips.vertex_buffer);
    gl->stats.bytes_uploaded +=
        fill_buffer(gl, GL_ARRAY_BUFFER, list->vertices, list->vertex_count, sizeof(ag_vertex), GL_STREAM_DRAW) +
        fill_buffer(gl, GL_ELEMENT_ARRAY_BUFFER, list->indices, list->index_count, sizeof(uint32_t), GL_STREAM_DRAW);
    gl->strips_uploaded = true;
}

void ag_gl_create_mixed_quads(ag_gl *gl) {
    create_geometry(gl, &gl->mixed_quads);
    gl->api.EnableVertexAttribArray(AG_INPUT_CORNER);
    gl->api.VertexAttribIPointer(AG_INPUT_CORNER, 1, GL_UNSIGNED_INT, 0, NULL);
}

void ag_gl_upload_corners(ag_gl *gl, int quads) {
    uint32_t *words = gl->corners.words;
    ag_gl_borrow(&gl->guest, AG_NEED_ARRAY_BUFFER);
    gl->api.BindBuffer(GL_ARRAY_BUFFER, gl->mixed_quads.vertex_buffer);
    gl->stats.bytes_uploaded += fill_buffer(gl, GL_ARRAY_BUFFER, words, quads * 4, sizeof *words, GL_STREAM_DRAW);
    if (quads * 6 <= gl->mixed_quads.index_count)
        return;
    /* The corners have gone up, so their memory is free to build more indices in. */
    gl->mixed_quads.index_count = gl->corners.capacity * 6;
    for (int i = 0; i < gl->mixed_quads.index_count; i++)
        words[i] = quad_index(i);
    fill_buffer(gl, GL_ELEMENT_ARRAY_BUFFER, words, gl->mixed_quads.index_count, sizeof *words, GL_STATIC_DRAW);
}

bool ag_gl_grow_corners(ag_gl *gl, int kept, int quads) {
    int capacity = quads * 2;
    uint32_t *words = ag_gl_allocate(gl, (size_t)capacity * 6 * sizeof *words);
    if (!words)
        return false;
    if (kept > 0)
        memcpy(words, gl->corners.words, (size_t)kept * 4 * sizeof *words);
    ag_gl_free(gl, gl->corners.words);
    gl->corners = (ag_gl_corners){words, capacity};
    return true;
}

static void add_skin(ag_gl *gl, const ag_mesh_desc *desc, ag_gl_geometry *mesh) {
    gl->api.GenBuffers(1, &mesh->skin_buffer);
    gl->api.BindBuffer(GL_ARRAY_BUFFER, mesh->skin_buffer);
    SET_INPUT(gl, AG_INPUT_BONES, GL_UNSIGNED_SHORT, ag_mesh_skin, bones);
    SET_INPUT(gl, AG_INPUT_WEIGHTS, GL_FLOAT, ag_mesh_skin, weights);
    fill_buffer(gl, GL_ARRAY_BUFFER, desc->skin, desc->vertex_count, sizeof(ag_mesh_skin), GL_STATIC_DRAW);
}

static void find_box(const ag_mesh_desc *desc, ag_gl_geometry *mesh) {
    for (int axis = 0; axis < 3; axis++) {
        mesh->least[axis] = mesh->most[axis] = desc->vertices->position[axis];
        for (int i = 1; i < desc->vertex_count; i++) {
            mesh->least[axis] = fminf(mesh->least[axis], desc->vertices[i].position[axis]);
            mesh->most[axis] = fmaxf(mesh->most[axis], desc->vertices[i].position[axis]);
        }
    }
}

void ag_gl_create_mesh(ag_gl *gl, const ag_mesh_desc *desc, ag_gl_geometry *mesh) {
    create_geometry(gl, mesh);
    SET_INPUT(gl, AG_INPUT_POSITION, GL_FLOAT, ag_mesh_vertex, position);
    SET_INPUT(gl, AG_INPUT_UV, GL_FLOAT, ag_mesh_vertex, uv);
    SET_INPUT(gl, AG_INPUT_NORMAL, GL_FLOAT, ag_mesh_vertex, normal);
    SET_INPUT(gl, AG_INPUT_COLOR, GL_UNSIGNED_BYTE, ag_mesh_vertex, color);
    fill_buffer(gl, GL_ARRAY_BUFFER, desc->vertices, desc->vertex_count, sizeof(ag_mesh_vertex), GL_STATIC_DRAW);
    fill_buffer(gl, GL_ELEMENT_ARRAY_BUFFER, desc->indices, desc->index_count, sizeof(uint32_t), GL_STATIC_DRAW);
    mesh->index_count = desc->index_count;
    find_box(desc, mesh);
    if (desc->skin)
        add_skin(gl, desc, mesh);
}

void ag_gl_upload_instances(ag_gl *gl, ag_gl_geometry *instances, const void *items, int count) {
    if (!instances->vertex_array)
        create_geometry(gl, instances);
    ag_gl_borrow(&gl->guest, AG_NEED_ARRAY_BUFFER);
    gl->api.BindBuffer(GL_ARRAY_BUFFER, instances->vertex_buffer);
    gl->stats.bytes_uploaded += fill_buffer(gl, GL_ARRAY_BUFFER, items, count, sizeof(ag_gl_piece), GL_STREAM_DRAW);
}

/* GLES 3.0 cannot begin a draw at a later instance, so the inputs move instead. */
void ag_gl_use_instances(ag_gl *gl, const ag_gl_geometry *shape, const ag_gl_geometry *instances, int first) {
    size_t offset = (size_t)first * sizeof(ag_gl_piece);
    gl->api.BindVertexArray(shape->vertex_array);
    gl->api.BindBuffer(GL_ARRAY_BUFFER, instances->vertex_buffer);
    for (int i = 0; i < AG_INSTANCE_VECTORS; i++) {
        set_input(gl, AG_INPUT_INSTANCE + i, 4, GL_FLOAT, sizeof(ag_gl_piece), offset + (size_t)i * AG_TEXEL_SIZE);
        gl->api.VertexAttribDivisor((GLuint)(AG_INPUT_INSTANCE + i), 1);
    }
    if (instances == &gl->pieces)
        gl->api.VertexAttribIPointer(AG_INPUT_INSTANCE, 4, GL_INT, sizeof(ag_gl_piece), (const void *)offset);
}

void ag_gl_delete_geometry(ag_gl *gl, ag_gl_geometry *geometry) {
    gl->api.DeleteVertexArrays(1, &geometry->vertex_array);
    gl->api.DeleteBuffers(3, (const GLuint[]){geometry->vertex_buffer, geometry->index_buffer, geometry->skin_buffer});
    *geometry = (ag_gl_geometry){0};
}
