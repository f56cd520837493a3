/* Vertex arrays: the quads of sprites, the strips of a list, and meshes. */
#include "renderer.h"

/* Floats, or bytes that stand for 0 to 1. They take the shader's locations in order. */
typedef struct attribute {
    GLint count;
    GLenum type;
    size_t offset;
} attribute;

static void create_geometry(ag_gl *gl, ag_gl_geometry *geometry, const attribute *attributes, GLuint count,
                            GLsizei stride) {
    gl->api.GenVertexArrays(1, &geometry->vertex_array);
    gl->api.GenBuffers(2, geometry->buffers);
    gl->api.BindVertexArray(geometry->vertex_array);
    gl->api.BindBuffer(GL_ARRAY_BUFFER, geometry->buffers[0]);
    gl->api.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, geometry->buffers[1]);
    for (GLuint i = 0; i < count; i++) {
        const attribute *a = &attributes[i];
        gl->api.EnableVertexAttribArray(i);
        gl->api.VertexAttribPointer(i, a->count, a->type, a->type != GL_FLOAT, stride, (const void *)a->offset);
    }
}

static size_t fill_buffer(ag_gl *gl, GLenum target, const void *items, int count, size_t item_size, GLenum usage) {
    size_t size = (size_t)count * item_size;
    gl->api.BufferData(target, (GLsizeiptr)size, items, usage);
    return size;
}

void ag_gl_create_quads(ag_gl *gl) {
    static const int corners[6] = {0, 2, 1, 1, 2, 3};
    uint16_t indices[AG_QUADS_PER_INSTANCE * 6];
    for (int i = 0; i < AG_QUADS_PER_INSTANCE * 6; i++)
        indices[i] = (uint16_t)(i / 6 * 4 + corners[i % 6]);
    create_geometry(gl, &gl->quads, NULL, 0, 0);
    fill_buffer(gl, GL_ELEMENT_ARRAY_BUFFER, indices, 1, sizeof indices, GL_STATIC_DRAW);
}

void ag_gl_create_strips(ag_gl *gl) {
    static const attribute attributes[] = {
        {3, GL_FLOAT, offsetof(ag_vertex, position)},
        {2, GL_FLOAT, offsetof(ag_vertex, uv)},
        {4, GL_UNSIGNED_BYTE, offsetof(ag_vertex, paint.color)},
        {4, GL_UNSIGNED_BYTE, offsetof(ag_vertex, paint.add)},
        {4, GL_UNSIGNED_BYTE, offsetof(ag_vertex, paint.silhouette)},
        {4, GL_FLOAT, offsetof(ag_vertex, params)},
    };
    create_geometry(gl, &gl->strips, attributes, sizeof attributes / sizeof *attributes, sizeof(ag_vertex));
}

void ag_gl_upload_strips(ag_gl *gl, const ag_draw_list *list) {
    gl->api.BindBuffer(GL_ARRAY_BUFFER, gl->strips.buffers[0]);
    gl->stats.bytes_uploaded +=
        fill_buffer(gl, GL_ARRAY_BUFFER, list->vertices, list->vertex_count, sizeof(ag_vertex), GL_STREAM_DRAW) +
        fill_buffer(gl, GL_ELEMENT_ARRAY_BUFFER, list->indices, list->index_count, sizeof(uint32_t), GL_STREAM_DRAW);
    gl->strips_uploaded = true;
}

void ag_gl_create_mesh(ag_gl *gl, const ag_mesh_desc *desc, ag_gl_geometry *mesh) {
    static const attribute attributes[] = {
        {3, GL_FLOAT, offsetof(ag_mesh_vertex, position)},
        {3, GL_FLOAT, offsetof(ag_mesh_vertex, normal)},
        {2, GL_FLOAT, offsetof(ag_mesh_vertex, uv)},
        {4, GL_UNSIGNED_BYTE, offsetof(ag_mesh_vertex, color)},
    };
    create_geometry(gl, mesh, attributes, sizeof attributes / sizeof *attributes, sizeof(ag_mesh_vertex));
    fill_buffer(gl, GL_ARRAY_BUFFER, desc->vertices, desc->vertex_count, sizeof(ag_mesh_vertex), GL_STATIC_DRAW);
    fill_buffer(gl, GL_ELEMENT_ARRAY_BUFFER, desc->indices, desc->index_count, sizeof(uint32_t), GL_STATIC_DRAW);
    mesh->index_count = desc->index_count;
}

void ag_gl_delete_geometry(ag_gl *gl, ag_gl_geometry *geometry) {
    gl->api.DeleteVertexArrays(1, &geometry->vertex_array);
    gl->api.DeleteBuffers(2, geometry->buffers);
    *geometry = (ag_gl_geometry){0};
}
