#include "import/effekseer/procedural.h"

#include "import/effekseer/colors.h"
#include "import/effekseer/spline.h"
#include "import/glb.h"

#include <cglm/struct/vec3.h>
#include <math.h>

#define STB_PERLIN_IMPLEMENTATION
#include <stb_perlin.h>

#define MOST_STEPS 256 /* across a surface, along it, and of strands */
#define NUDGE 0.002f   /* over which slopes are measured */
#define FARTHEST 1e6f
#define TURN (2 * (float)M_PI)

enum {
    SPHERE,
    CONE,
    CYLINDER,
    SPLINE
};
enum {
    ONE_BLADE,
    TWO_BLADES
};

typedef struct wave {
    vec3s frequency, offset, power;
} wave;

typedef struct model {
    int profile, axis;
    float radii[2], depth, latitudes[2];
    vec3s points[4];
    wave tilt, sway, curl, mottle;
    range colors[3][3]; /* from the top left */
    vec3s middle, middle_size, uv_corner, uv_size;
    bool is_inside_out;
    buffer vertices, indices;
} model;

/* A grid of vertices. Its u runs across and its v up, each from 0 to 1. */
typedef struct patch {
    int steps[2];
    float angles[2], twist; /* about the axis: where u is 0 and 1, and what v adds */
    float span[2];          /* of the profile */
    bool is_strand;         /* it touches the swept surface only along its middle */
    vec3s widths, rolls;    /* of a strand, at its two ends */
} patch;

/* ---- Reading ---- */

static vec3s read_vector(const xml *parent, const char *path, float x, float y, float z) {
    const xml *source = xml_find(parent, path);
    return (vec3s){{read_number(source, "X", x), read_number(source, "Y", y), read_number(source, "Z", z)}};
}

static wave read_wave(const xml *parent, const char *name) {
    static const char *const parts[] = {"Frequency", "Offset", "Power"};
    vec3s found[3];
    buffer path = {0};
    for (int i = 0; i < 3; i++) {
        buffer_set(&path, "", 0);
        buffer_format(&path, "%sNoise%s", name, parts[i]);
        found[i] = read_vector(parent, path.data, i == 0, i == 0, i == 0);
    }
    buffer_free(&path);
    return (wave){found[0], found[1], found[2]};
}

static void read_profile(const xml *shape, model *made) {
    static const char *const points[] = {"Point1", "Point2", "Point3", "Point4"};
    static const float heights[] = {0, 0.5f, 1, 2};
    made->profile = read_choice(shape, "PrimitiveType", SPHERE);
    made->axis = (int)glm_clamp(read_number(shape, "AxisType", 1), 0, 2);
    float radius = read_number(shape, "Radius", 1);
    made->radii[0] = made->profile == CONE ? 0 : radius;
    made->radii[1] = made->profile == CONE ? radius : read_number(shape, "Radius2", 1);
    made->depth = read_number(shape, "Depth", 1);
    for (int i = 0; i < 2; i++) {
        float height = read_number(shape, i ? "DepthMax" : "DepthMin", i ? 1 : -1);
        made->latitudes[i] = asinf(glm_clamp(height / fmaxf(fabsf(radius), 1e-6f), -1, 1));
    }
    for (int i = 0; i < 4; i++) {
        made->points[i] = read_vector(shape, points[i], 1, heights[i], 0);
    }
}

static void read_paint(const xml *source, model *made) {
    static const char *const rows[] = {"Upper", "Middle", "Lower"}, *const columns[] = {"Left", "Center", "Right"};
    buffer path = {0};
    for (int i = 0; i < 9; i++) {
        buffer_set(&path, "", 0);
        buffer_format(&path, "VertexColor/Color%s%s", rows[i / 3], columns[i % 3]);
        made->colors[i / 3][i % 3] = read_plain_color(xml_find(source, path.data)).from;
    }
    buffer_free(&path);
    made->middle = read_vector(source, "VertexColor/ColorCenterPosition", 0.5f, 0.5f, 0);
    made->middle_size = read_vector(source, "VertexColor/ColorCenterArea", 0, 0, 0);
    made->mottle = read_wave(xml_find(source, "VertexColorNoise"), "");
    made->uv_corner = read_vector(source, "UV/UVPosition", 0, 0, 0);
    made->uv_size = read_vector(source, "UV/UVSize", 1, 1, 0);
}

/* ---- Places ---- */

static vec3s on_sweep(const model *of, float angle, float along) {
    float radius = glm_lerp(of->radii[0], of->radii[1], along), height = of->depth * along;
    if (of->profile == SPHERE) {
        float latitude = glm_lerp(of->latitudes[0], of->latitudes[1], along);
        radius = of->radii[0] * cosf(latitude);
        height = of->radii[0] * sinf(latitude);
    } else if (of->profile == SPLINE) {
        const float *points[] = {of->points[0].raw, of->points[1].raw, of->points[2].raw, of->points[3].raw};
        radius = along_spline(points, 4, 2, 0, along);
        height = along_spline(points, 4, 2, 1, along);
    }
    return (vec3s){{radius * sinf(angle), height, radius * cosf(angle)}};
}

static vec3s wave_at(const wave *of, float height) {
    vec3s at = glms_vec3_muladds(of->frequency, height, of->offset);
    return glms_vec3_mul((vec3s){{sinf(at.x), sinf(at.y), sinf(at.z)}}, of->power);
}

static float noise_at(vec3s at) {
    at = glms_vec3_clamp(at, -FARTHEST, FARTHEST);
    return stb_perlin_noise3(at.x, at.y, at.z, 0, 0, 0) / 2 +
           stb_perlin_noise3(2 * at.x, 2 * at.y, 2 * at.z, 0, 0, 0) / 4;
}

static bool is_calm(const wave *of) {
    return glms_vec3_eq(of->power, 0);
}

static vec3s curl_at(const wave *of, vec3s place) {
    vec3s at = glms_vec3_muladd(place, of->frequency, of->offset), slope = {{0}};
    for (int i = 0; i < 3 && !is_calm(of); i++) {
        vec3s beside = at;
        beside.raw[i] += 10 * NUDGE;
        slope.raw[i] = (noise_at(beside) - noise_at(at)) / (10 * NUDGE);
    }
    return glms_vec3_mul(glms_vec3_cross(slope, glms_vec3_one()), of->power);
}

/* The noises tilt each level slice, move it, and then stir the whole. */
static vec3s disturbed(const model *of, vec3s place) {
    vec3s tilt = wave_at(&of->tilt, place.y), x = {{cosf(tilt.x), sinf(tilt.x), 0}};
    vec3s y = glms_vec3_cross((vec3s){{0, sinf(tilt.y), cosf(tilt.y)}}, x);
    vec3s z = glms_vec3_normalize(glms_vec3_cross(x, y));
    place = glms_vec3_muladds(x, place.x, glms_vec3_muladds(z, place.z, (vec3s){{0, place.y, 0}}));
    place = glms_vec3_add(place, wave_at(&of->sway, place.y));
    return glms_vec3_add(place, curl_at(&of->curl, place));
}

static vec3s on_patch(const model *of, const patch *part, float u, float v) {
    float along = glm_lerp(part->span[0], part->span[1], v);
    float angle = glm_lerp(part->angles[0], part->angles[1], u) + part->twist * (along - part->span[0]);
    vec3s place = on_sweep(of, angle, along);
    if (!part->is_strand) {
        return disturbed(of, place);
    }
    float next = along + NUDGE;
    vec3s ahead = on_sweep(of, angle, next), beside = on_sweep(of, angle + NUDGE, next);
    vec3s out = glms_vec3_normalize(glms_vec3_cross(glms_vec3_sub(beside, ahead), glms_vec3_sub(ahead, place)));
    vec3s way = glms_vec3_sub(on_sweep(of, angle + part->twist * NUDGE, next), place);
    vec3s side = glms_vec3_normalize(glms_vec3_cross(out, way));
    float roll = glm_rad(glm_lerp(part->rolls.x, part->rolls.y, v));
    side = glms_vec3_muladds(out, sinf(roll), glms_vec3_scale(side, cosf(roll)));
    return disturbed(of, glms_vec3_muladds(side, (0.5f - u) * glm_lerp(part->widths.x, part->widths.y, v), place));
}

/* ---- Vertices ---- */

/* How much of the first, the middle and the last colour there is. Both ramps are as long as the first. */
static vec3s color_shares(const model *of, int axis, float at) {
    float middle = of->middle.raw[axis], half = of->middle_size.raw[axis] / 2, ramp = fmaxf(middle - half, 1e-6f);
    float first = glm_clamp_zo((middle - half - at) / ramp), last = glm_clamp_zo((at - middle - half) / ramp);
    return (vec3s){{first, 1 - first - last, last}};
}

static void paint(const model *of, vec3s place, ag_mesh_vertex *vertex) {
    vec3s across = color_shares(of, 0, vertex->uv[0]), down = color_shares(of, 1, vertex->uv[1]);
    vec3s mottle = curl_at(&of->mottle, place);
    for (int i = 0; i < 4; i++) {
        float sum = i < 3 ? mottle.raw[i] : 0;
        for (int k = 0; k < 9; k++) {
            sum += down.raw[k / 3] * across.raw[k % 3] * of->colors[k / 3][k % 3].low[i];
        }
        vertex->color[i] = (uint8_t)lroundf(255 * fminf(fmaxf(sum, 0), 1));
    }
}

static void add_vertex(model *to, const patch *part, float u, float v) {
    /* At a pole it has no slope across, so the normal is taken from just beside that. */
    float inner = glm_clamp(v, 2 * NUDGE, 1 - 2 * NUDGE);
    vec3s across = glms_vec3_sub(on_patch(to, part, u + NUDGE, inner), on_patch(to, part, u - NUDGE, inner));
    vec3s up = glms_vec3_sub(on_patch(to, part, u, inner + NUDGE), on_patch(to, part, u, inner - NUDGE));
    vec3s place = on_patch(to, part, u, v), normal = glms_vec3_cross(across, up);
    ag_mesh_vertex vertex = {.uv = {u, 1 - v}};
    paint(to, place, &vertex);
    for (int i = 0; i < 3; i++) {
        int from = i == 1 ? to->axis : i == to->axis ? 1 : i;
        vertex.position[i] = place.raw[from];
        vertex.normal[i] = normal.raw[from];
    }
    for (int i = 0; i < 2; i++) {
        vertex.uv[i] = to->uv_corner.raw[i] + vertex.uv[i] * to->uv_size.raw[i];
    }
    buffer_add_bytes(&to->vertices, &vertex, sizeof vertex);
}

static void add_patch(model *to, const patch *part) {
    bool is_mirrored = to->is_inside_out != (to->axis != 1);
    uint32_t row = (uint32_t)part->steps[0] + 1;
    for (int y = 0; y <= part->steps[1]; y++) {
        for (int x = 0; x <= part->steps[0]; x++) {
            uint32_t own = (uint32_t)(to->vertices.size / sizeof(ag_mesh_vertex));
            add_vertex(to, part, (float)x / (float)part->steps[0], (float)y / (float)part->steps[1]);
            if (x > 0 && y > 0) {
                uint32_t first = own - (is_mirrored ? row : 1), last = own - (is_mirrored ? 1 : row);
                uint32_t corners[] = {own, first, own - row - 1, own, own - row - 1, last};
                buffer_add_bytes(&to->indices, corners, sizeof corners);
            }
        }
    }
}

/* ---- Models ---- */

static void add_remark(buffer *remark, const char *words) {
    if (!remark->data || !strstr(remark->data, words)) {
        buffer_format(remark, remark->size > 0 ? ", and %s" : "%s", words);
    }
}

static int held_steps(float count, buffer *remark) {
    if (count > MOST_STEPS) {
        add_remark(remark, "has fewer divisions or strands");
    }
    return (int)glm_clamp(count, 1, MOST_STEPS);
}

static void add_sweep(model *to, const xml *source, buffer *remark) {
    vec3s divisions = read_vector(source, "Divisions", 10, 10, 0),
          arc = read_vector(source, "AngleBeginEnd", 0, 360, 0);
    add_patch(to, &(patch){.steps = {held_steps(divisions.x - 1, remark), held_steps(divisions.y - 1, remark)},
                           .angles = {glm_rad(arc.x), glm_rad(arc.y)},
                           .twist = TURN * read_number(source, "Rotate", 0),
                           .span = {0, 1}});
}

/* From 0 to 1, and far from that of any number near it. */
static float scattered(int number) {
    return fmodf((float)(number * number % 1009) * 0.618034f, 1);
}

static void add_strands(model *to, const xml *source, buffer *remark) {
    int count = held_steps(read_number(source, "Count", 2), remark), section = read_choice(source, "CrossSection", 0);
    int points = held_steps(fmaxf(read_number(source, "Vertices", 10), 2), remark);
    vec3s stray = glms_vec3_clamp(read_vector(source, "RibbonNoises", 0, 0, 0), 0, 1);
    if (stray.x > 0 || stray.y > 0) {
        add_remark(remark, "has its strands at other random places");
    }
    for (int i = 0; i < count; i++) {
        float angle = TURN * ((float)i / (float)count + stray.x * (scattered(3 * i + 1) - 0.5f));
        float first = stray.y / 2 * scattered(3 * i + 2), last = 1 - stray.y / 2 * scattered(3 * i + 3);
        patch strand = {.steps = {2, points - 1},
                        .angles = {angle, angle},
                        .twist = TURN * read_number(source, "Rotate", 1),
                        .span = {first, last - (last - first) / (float)points}, /* it ends a step short */
                        .is_strand = true,
                        .widths = read_vector(source, "RibbonScales", 0.2f, 0.2f, 0),
                        .rolls = read_vector(source, "RibbonAngles", 0, 0, 0)};
        if (section != ONE_BLADE && section != TWO_BLADES) { /* a line of points, for items to be born on */
            strand.widths = glms_vec3_broadcast(NUDGE);
        }
        add_patch(to, &strand);
        if (section == TWO_BLADES) {
            strand.rolls = glms_vec3_subs(strand.rolls, 90);
            add_patch(to, &strand);
        }
    }
}

void make_procedural_model(const xml *source, bool is_inside_out, buffer *glb, buffer *remark) {
    const xml *noises = xml_find(source, "ShapeNoise");
    model made = {.tilt = read_wave(noises, "Tilt"),
                  .sway = read_wave(noises, "Wave"),
                  .curl = read_wave(noises, "Curl"),
                  .is_inside_out = is_inside_out};
    read_profile(xml_find(source, "Shape"), &made);
    read_paint(source, &made);
    if (!is_calm(&made.curl) || !is_calm(&made.mottle)) {
        add_remark(remark, "has another pattern of curl noise");
    }
    if (read_choice(source, "Type", 0) == 0) {
        add_sweep(&made, xml_find(source, "Mesh"), remark);
    } else {
        add_strands(&made, xml_find(source, "Ribbon"), remark);
    }
    add_glb(&(ag_mesh_desc){.vertices = (const void *)made.vertices.data,
                            .indices = (const void *)made.indices.data,
                            .vertex_count = (int)(made.vertices.size / sizeof(ag_mesh_vertex)),
                            .index_count = (int)(made.indices.size / sizeof(uint32_t))},
            glb);
    buffer_free(&made.vertices);
    buffer_free(&made.indices);
}
