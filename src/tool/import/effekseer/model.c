#include "import/effekseer/model.h"

#include "import/bytes.h"
#include "import/glb.h"
#include "import/names.h"

#include <math.h>
#include <stdlib.h>

#define LATEST_VERSION 5
#define FLOATS_A_VERTEX 14 /* a position, a normal, a binormal, a tangent and a uv */

static bool take_floats(byte_reader *in, float *values, int count) {
    bool are_finite = true;
    for (int i = 0; i < count; i++) {
        values[i] = take_float(in);
        are_finite = are_finite && isfinite(values[i]);
    }
    return are_finite;
}

static bool take_vertex(byte_reader *in, bool has_color, ag_mesh_vertex *vertex) {
    bool is_placed = take_floats(in, vertex->position, 3);
    /* The editor's converters leave these undefined where the source has none. */
    if (!take_floats(in, vertex->normal, 3)) {
        memset(vertex->normal, 0, sizeof vertex->normal);
    }
    take_bytes(in, 6, sizeof(float));
    if (!take_floats(in, vertex->uv, 2)) {
        memset(vertex->uv, 0, sizeof vertex->uv);
    }
    uint32_t color = has_color ? take_u32(in) : UINT32_MAX;
    for (int i = 0; i < 4; i++) {
        vertex->color[i] = (uint8_t)(color >> 8 * i);
    }
    return is_placed;
}

/* Returns NULL, or why it cannot. */
static const char *convert_frame(byte_reader *in, bool has_colors, bool is_inside_out, buffer *glb) {
    size_t vertex_count = take_u32(in);
    byte_reader vertex_bytes = *in;
    take_bytes(in, vertex_count, FLOATS_A_VERTEX * sizeof(float) + (has_colors ? 4 : 0));
    size_t face_count = take_u32(in);
    byte_reader face_bytes = *in;
    if (!take_bytes(in, face_count, 3 * sizeof(uint32_t))) {
        return "is cut short";
    }
    if (face_count == 0) {
        return "has no triangles";
    }
    if (vertex_count > AG_MAX_MESH_VERTICES || face_count > AG_MAX_MESH_INDICES / 3) {
        return "has more vertices or triangles than a mesh may";
    }
    ag_mesh_vertex *vertices = zeroed(vertex_count, sizeof *vertices);
    uint32_t *indices = zeroed(3 * face_count, sizeof *indices);
    bool ok = true;
    for (size_t i = 0; i < vertex_count && ok; i++) {
        ok = take_vertex(&vertex_bytes, has_colors, &vertices[i]);
    }
    /* There a face's front is where its corners run clockwise. */
    for (size_t i = 0; i < 3 * face_count && ok; i++) {
        uint32_t *index = &indices[is_inside_out ? i : i + 2 - 2 * (i % 3)];
        *index = take_u32(&face_bytes);
        ok = *index < vertex_count;
    }
    if (ok) {
        add_glb(&(ag_mesh_desc){.vertices = vertices,
                                .indices = indices,
                                .vertex_count = (int)vertex_count,
                                .index_count = 3 * (int)face_count},
                glb);
    }
    free(vertices);
    free(indices);
    return ok ? NULL : "is damaged";
}

/* `remark` gets why it fails, or what it drops. */
static bool convert_model(const buffer *content, bool is_inside_out, buffer *glb, buffer *remark) {
    byte_reader in = bytes_of(content);
    uint32_t version = take_u32(&in);
    if (version > LATEST_VERSION) {
        buffer_add(remark, "is not an .efkmodel of a known version");
        return false;
    }
    if (version == 2 || version >= 5) {
        take_float(&in); /* the scale that it was converted with, which its positions already have */
    }
    take_u32(&in); /* how many copies old runtimes drew at once */
    uint32_t frame_count = version >= 5 ? take_u32(&in) : 1;
    const char *problem = convert_frame(&in, version >= 1, is_inside_out, glb);
    if (problem) {
        buffer_add(remark, problem);
    } else if (frame_count > 1) {
        buffer_format(remark, "has %u frames of animation, of which only the first is kept", frame_count);
    }
    return !problem;
}

const char *import_effekseer_model(import_job *job, const char *where, const char *name, bool is_inside_out) {
    buffer path = {0}, key = {0}, content = {0}, glb = {0};
    size_t stem_size = (size_t)(extension_of(name) - name);
    buffer_set(&path, name, stem_size);
    buffer_add(&path, ".efkmodel");
    buffer_format(&key, "model %d %s", is_inside_out, path.data);
    job_outcome *outcome = job_recall(job, key.data);
    if (!outcome->name && !outcome->remark.size && job_fetch(job, path.data, &content, &outcome->remark) &&
        convert_model(&content, is_inside_out, &glb, &outcome->remark)) {
        buffer_set(&key, name, stem_size);
        buffer_add(&key, ".glb");
        outcome->name = job_keep_file(job, key.data, &glb);
    }
    job_note_file(job, where, "model", path.data, &outcome->remark);
    buffer_free(&path);
    buffer_free(&key);
    buffer_free(&content);
    buffer_free(&glb);
    return outcome->name;
}
