#include "assets/mesh.h"

#include "assets/foreign.h"
#include "base/error.h"

#include <float.h>
#include <math.h>

static bool is_finite(const ag_mesh_vertex *vertex) {
    bool finite = isfinite(vertex->uv[0]) && isfinite(vertex->uv[1]);
    for (int i = 0; i < 3; i++)
        finite = finite && isfinite(vertex->position[i]) && isfinite(vertex->normal[i]);
    return finite;
}

static bool is_sound(const ag_mesh_skin *skin) {
    bool moves = false;
    for (int i = 0; i < 4; i++) {
        if (!(skin->weights[i] >= 0 && skin->weights[i] <= FLT_MAX) ||
            (skin->weights[i] > 0 && skin->bones[i] >= AG_MAX_BONES))
            return false;
        moves |= skin->weights[i] > 0;
    }
    return moves;
}

/* A renderer reads all four bones, so those without weight become the first. */
static void normalize(ag_mesh_skin *skin) {
    double sum = (double)skin->weights[0] + skin->weights[1] + skin->weights[2] + skin->weights[3];
    for (int i = 0; i < 4; i++) {
        skin->weights[i] = (float)(skin->weights[i] / sum);
        skin->bones[i] = skin->weights[i] > 0 ? skin->bones[i] : 0;
    }
}

static bool check(const ag_mesh_desc *mesh, const char *name, ag_error *error) {
    if (mesh->vertex_count > AG_MAX_MESH_VERTICES || mesh->index_count > AG_MAX_MESH_INDICES)
        return ag_fail(error, AG_ERROR_LIMIT, name,
                       "the mesh is past the limit of 4,000,000 vertices or 4,000,000 triangles");
    if (!mesh->vertices || !mesh->indices || mesh->vertex_count < 1 || mesh->index_count < 3 || mesh->index_count % 3)
        return ag_fail(error, AG_ERROR_ARGUMENT, name, "a mesh needs vertices, and indices in threes");
    for (int i = 0; i < mesh->index_count; i++)
        if (mesh->indices[i] >= (uint32_t)mesh->vertex_count)
            return ag_fail(error, AG_ERROR_ARGUMENT, name, "index %d is past the last vertex", i);
    for (int i = 0; i < mesh->vertex_count; i++)
        if (!is_finite(&mesh->vertices[i]))
            return ag_fail(error, AG_ERROR_ARGUMENT, name, "vertex %d has a value that is not finite", i);
    for (int i = 0; mesh->skin && i < mesh->vertex_count; i++)
        if (!is_sound(&mesh->skin[i]))
            return ag_fail(error, AG_ERROR_ARGUMENT, name,
                           "vertex %d needs finite weights of at least 0, not all 0, and bones below %d", i,
                           AG_MAX_BONES);
    return true;
}

bool ag_mesh_copy(ag_memory *memory, const ag_mesh_desc *from, const char *name, ag_mesh_desc *mesh, ag_error *error) {
    if (!check(from, name, error))
        return false;
    *mesh = *from;
    mesh->rig_size = from->rig ? from->rig_size : 0;
    mesh->rig = mesh->rig_size ? ag_copy(memory, from->rig, from->rig_size) : NULL;
    mesh->vertices = ag_copy(memory, from->vertices, (size_t)from->vertex_count * sizeof *from->vertices);
    mesh->indices = ag_copy(memory, from->indices, (size_t)from->index_count * sizeof *from->indices);
    ag_mesh_skin *skin = from->skin ? ag_copy(memory, from->skin, (size_t)from->vertex_count * sizeof *skin) : NULL;
    for (int i = 0; skin && i < from->vertex_count; i++)
        normalize(&skin[i]);
    mesh->skin = skin;
    bool copied = mesh->vertices && mesh->indices && (skin || !from->skin) && (mesh->rig || !mesh->rig_size);
    return copied || ag_fail_memory(error, name);
}

/* One call of a mesh reader. */
typedef struct reader_call {
    ag_sources *sources;
    const char *path;
    ag_mesh_desc *mesh;
    AG_ARRAY(char *) files;
    size_t bytes;
    bool delivered, refused;
    ag_error error; /* of the refusal, or else of the first read that failed */
} reader_call;

static const void *read_file(void *context, const char *path, size_t *size) {
    reader_call *call = context;
    char *bytes = NULL;
    ag_error error;
    if (!AG_RESERVE(call->sources->files->memory, call->files, call->files.count + 1))
        ag_fail_memory(&error, call->path);
    else
        bytes = ag_sources_read(call->sources, path ? path : "", AG_MAX_MESH_BYTES - call->bytes, size, &error);
    if (bytes) {
        call->files.data[call->files.count++] = bytes;
        call->bytes += *size;
    } else if (!call->refused && (call->error.status == AG_OK || error.status != AG_ERROR_FILE)) {
        call->error = error;
        /* A reader may do without a missing file, but must not treat one that did not fit as missing. */
        call->refused = error.status != AG_ERROR_FILE;
    }
    return bytes;
}

static bool deliver(void *context, const ag_mesh_desc *mesh) {
    reader_call *call = context;
    if (call->delivered || call->refused || !mesh)
        return false;
    call->delivered = ag_mesh_copy(call->sources->files->memory, mesh, call->path, call->mesh, &call->error);
    call->refused = !call->delivered;
    return call->delivered;
}

bool ag_mesh_read(ag_sources *sources, ag_mesh_reader *reader, ag_mesh_request request, ag_mesh_desc *mesh,
                  ag_error *error) {
    const char *path = request.path;
    if (!reader)
        return ag_fail(error, AG_ERROR_FILE, path,
                       "mesh files need a reader: link afterglow::meshes and set the world's `read_mesh` to "
                       "ag_read_mesh");
    reader_call call = {.sources = sources, .path = path, .mesh = mesh};
    ag_error said;
    ag_fail(&said, AG_ERROR_CONTENT, path, "the mesh reader gave no mesh");
    request.read = read_file;
    request.deliver = deliver;
    request.context = &call;
    bool read = reader(&request, &said) && call.delivered && !call.refused;
    if (!read && error)
        *error = call.refused || (call.error.status != AG_OK && said.status == AG_ERROR_FILE) ? call.error : said;
    /* A reader may refuse a file by its name alone. */
    size_t size = 0;
    if (!read && said.status == AG_ERROR_CONTENT && call.files.count == 0 && read_file(&call, path, &size))
        ag_refuse_foreign(call.files.data[0], size, path, error);
    for (int i = 0; i < call.files.count; i++)
        ag_free(sources->files->memory, call.files.data[i]);
    ag_free(sources->files->memory, call.files.data);
    return read;
}

bool ag_find_mesh_boxes(ag_memory *memory, const ag_mesh_desc *mesh, ag_mesh_boxes *boxes) {
    static const ag_mesh_skin rigid = {.weights = {1}};
    int count = 1;
    for (int i = 0; mesh->skin && i < mesh->vertex_count; i++)
        for (int k = 0; k < 4; k++)
            count = AG_MAX(count, mesh->skin[i].bones[k] + 1);
    *boxes = (ag_mesh_boxes){ag_alloc_raw(memory, (size_t)count * sizeof(ag_box)), count};
    if (!boxes->data)
        return false;
    for (int bone = 0; bone < count; bone++)
        boxes->data[bone] = ag_empty_box();
    for (int i = 0; i < mesh->vertex_count; i++) {
        const ag_mesh_skin *skin = mesh->skin ? &mesh->skin[i] : &rigid;
        for (int k = 0; k < 4; k++)
            if (skin->weights[k] > 0)
                ag_box_include(&boxes->data[skin->bones[k]], mesh->vertices[i].position, 3);
    }
    return true;
}

float ag_mesh_radius(const ag_mesh_desc *mesh) {
    float square = FLT_MIN;
    for (int i = 0; i < mesh->vertex_count; i++) {
        const float *at = mesh->vertices[i].position;
        square = AG_MAX(square, at[0] * at[0] + at[1] * at[1] + at[2] * at[2]);
    }
    return sqrtf(square);
}

double ag_measure_triangle(const float first[3], const float second[3], const float third[3], float normal[3]) {
    double across[3], square = 0;
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3, last = (axis + 2) % 3;
        across[axis] = (double)(second[next] - first[next]) * (third[last] - first[last]) -
                       (double)(second[last] - first[last]) * (third[next] - first[next]);
        square += across[axis] * across[axis];
    }
    double length = sqrt(square);
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = length > 0 ? (float)(across[axis] / length) : 0;
    return length / 2;
}

float *ag_mesh_areas(ag_memory *memory, const ag_mesh_desc *mesh) {
    float *areas = ag_alloc(memory, (size_t)mesh->index_count / 3 * sizeof *areas), normal[3];
    const ag_mesh_vertex *vertices = mesh->vertices;
    double reached = 0;
    for (int i = 0; areas && i < mesh->index_count; i += 3) {
        const uint32_t *corners = mesh->indices + i;
        reached += ag_measure_triangle(vertices[corners[0]].position, vertices[corners[1]].position,
                                       vertices[corners[2]].position, normal);
        areas[i / 3] = (float)AG_MIN(reached, FLT_MAX);
    }
    return areas;
}
