/* Every mesh is 1 across and centred, with y up. All but the cube are outlines turned about y. */
#include "assets/builtin.h"

#include <math.h>

#define PI 3.14159265f

enum {
    AROUND = 32,
    SPHERE_BANDS = 16
};

/* Counts vertices and indices, and writes them too once it has arrays. */
typedef struct builder {
    ag_mesh_vertex *vertices;
    uint32_t *indices;
    int vertex_count, index_count;
} builder;

/* A point of an outline, with its normal. Outlines run from the top down, with the outside on the side of +radius. */
typedef struct station {
    float radius, y, outwards, upwards;
} station;

static void add_vertex(builder *mesh, ag_mesh_vertex vertex) {
    for (int i = 0; i < 4; i++)
        vertex.color[i] = 255;
    if (mesh->vertices)
        mesh->vertices[mesh->vertex_count] = vertex;
    mesh->vertex_count++;
}

static void add_triangle(builder *mesh, int first, int second, int third) {
    const int corners[] = {first, second, third};
    for (int i = 0; i < 3; i++, mesh->index_count++)
        if (mesh->indices)
            mesh->indices[mesh->index_count] = (uint32_t)corners[i];
}

/* u runs around and v along the outline. */
static void add_turned(builder *mesh, const station *outline, int count) {
    for (int row = 0; row < count; row++)
        for (int column = 0; column <= AROUND; column++) {
            station at = outline[row];
            float angle = 2 * PI * (float)(column % AROUND) / (float)AROUND, x = -sinf(angle), z = -cosf(angle);
            int here = mesh->vertex_count, above = here - AROUND - 1;
            add_vertex(mesh, (ag_mesh_vertex){.position = {at.radius * x, at.y, at.radius * z},
                                              .normal = {at.outwards * x, at.upwards, at.outwards * z},
                                              .uv = {(float)column / (float)AROUND, (float)row / (float)(count - 1)}});
            if (row > 0 && column > 0 && at.radius > 0)
                add_triangle(mesh, above - 1, here - 1, here);
            if (row > 0 && column > 0 && outline[row - 1].radius > 0)
                add_triangle(mesh, above - 1, here, above);
        }
}

static void add_base(builder *mesh) {
    add_turned(mesh, (const station[]){{0.5f, -0.5f, 0, -1}, {0, -0.5f, 0, -1}}, 2);
}

static void cube(builder *mesh) {
    /* Each face's normal, right and up. */
    static const float faces[6][3][3] = {{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, 1, 0}},
                                         {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
                                         {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}}, {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}};
    for (int face = 0; face < 6; face++) {
        for (int corner = 0; corner < 4; corner++) {
            ag_mesh_vertex vertex = {.uv = {(float)(corner & 1), (float)(corner >> 1)}};
            for (int i = 0; i < 3; i++) {
                vertex.normal[i] = faces[face][0][i];
                vertex.position[i] = faces[face][0][i] / 2 + faces[face][1][i] * (vertex.uv[0] - 0.5f) +
                                     faces[face][2][i] * (0.5f - vertex.uv[1]);
            }
            add_vertex(mesh, vertex);
        }
        add_triangle(mesh, 4 * face, 4 * face + 2, 4 * face + 3);
        add_triangle(mesh, 4 * face, 4 * face + 3, 4 * face + 1);
    }
}

static void sphere(builder *mesh) {
    station outline[SPHERE_BANDS + 1];
    for (int i = 0; i <= SPHERE_BANDS; i++) {
        float outwards = sinf(PI * (float)(i % SPHERE_BANDS) / (float)SPHERE_BANDS);
        float upwards = cosf(PI * (float)i / (float)SPHERE_BANDS);
        outline[i] = (station){outwards / 2, upwards / 2, outwards, upwards};
    }
    add_turned(mesh, outline, SPHERE_BANDS + 1);
}

static void cylinder(builder *mesh) {
    add_turned(mesh, (const station[]){{0, 0.5f, 0, 1}, {0.5f, 0.5f, 0, 1}}, 2);
    add_turned(mesh, (const station[]){{0.5f, 0.5f, 1, 0}, {0.5f, -0.5f, 1, 0}}, 2);
    add_base(mesh);
}

/* Several bands, because one would shear the texture towards the point. */
static void cone(builder *mesh) {
    station outline[9];
    for (int i = 0; i < AG_COUNT_OF(outline); i++)
        outline[i] = (station){(float)i / 16, 0.5f - (float)i / 8, 2 / sqrtf(5), 1 / sqrtf(5)};
    add_turned(mesh, outline, AG_COUNT_OF(outline));
    add_base(mesh);
}

static void ring(builder *mesh) {
    add_turned(mesh, (const station[]){{0.35f, 0, 0, 1}, {0.5f, 0, 0, 1}}, 2);
}

#define SHAPES(EACH) EACH(cube) EACH(sphere) EACH(cylinder) EACH(cone) EACH(ring)

const char *const ag_builtin_mesh_names[] = {SHAPES(AG_BUILTIN_NAME) NULL};

bool ag_builtin_mesh(ag_memory *memory, int number, ag_mesh_desc *mesh) {
    static void (*const shapes[])(builder *) = {SHAPES(AG_BUILTIN_FUNCTION)};
    AG_ASSERT(number >= 0 && number < AG_COUNT_OF(shapes));
    builder counted = {0};
    shapes[number](&counted);
    builder made = {.vertices = ag_alloc(memory, (size_t)counted.vertex_count * sizeof *made.vertices),
                    .indices = ag_alloc(memory, (size_t)counted.index_count * sizeof *made.indices)};
    shapes[number](&made);
    *mesh = (ag_mesh_desc){.vertices = made.vertices,
                           .indices = made.indices,
                           .vertex_count = made.vertex_count,
                           .index_count = made.index_count};
    return made.vertices && made.indices;
}
