#include "import/effekseer/figures.h"

#include "import/effekseer/colors.h"
#include "import/effekseer/materials.h"
#include "import/effekseer/meshes.h"
#include "import/effekseer/placing.h"
#include "import/effekseer/reading.h"

#include <math.h>

#define CRESCENT 1

enum {
    FRONT_FACES,
    BACK_FACES
};

static void note_billboard(const node *of) {
    int usual = of->figure == SPRITE ? FACES_CAMERA : LIES_FIXED;
    if (read_choice(of->shape, "Billboard", usual) != (int)billboard_of(of)) {
        NOTE(of, "it does not turn towards the camera");
    }
}

/* ---- Snippets ---- */

/* In GLSL a constructor makes floats of whole numbers, so an expression's form serves. */
static void add_plain_color(const node *of, const char *path, buffer *out) {
    add_vector(out, 4, read_plain_color(xml_find(of->shape, path)).from.low);
}

static void add_gradient(const node *of, const char *left, const char *right, const char *across, buffer *out) {
    buffer_add(out, "mix(");
    add_plain_color(of, left, out);
    buffer_add(out, ", ");
    add_plain_color(of, right, out);
    buffer_format(out, ", %s)", across);
}

/* Whether its corners or edges have colours, and any of them tints. */
static bool has_tinted_parts(const node *of) {
    bool has = false;
    EACH_XML(child, of->shape) {
        value tint = read_plain_color(child);
        has |= strncmp(child->name, "Color_Fixed_", strlen("Color_Fixed_")) == 0 && !value_is_always(&tint, 1);
    }
    return has && read_choice(of->shape, "Color", 0);
}

/* ---- Sprites ---- */

/* The sprite is the box around its corners, and this finds each pixel's place in their two triangles. */
static void add_quad(const float x[4], const float y[4], const float box[4], buffer *out) {
    static const char *const names[] = {"low_left", "low_right", "top_left", "top_right"};
    for (int i = 0; i < 4; i++) {
        buffer_format(out, "    vec2 %s = ", names[i]);
        add_vector(out, 2, (float[]){(x[i] - box[0]) / box[2], (box[1] - y[i]) / box[3]});
        buffer_add(out, ";\n");
    }
    buffer_add(out,
               "    vec2 low = inverse(mat2(low_right - low_left, top_left - low_left)) * (coord - low_left);\n"
               "    vec2 high = inverse(mat2(top_left - top_right, low_right - top_right)) * (coord - top_right);\n"
               "    bool is_low = min(low.x, low.y) >= 0.0 && low.x + low.y <= 1.0;\n"
               "    if (!is_low && !(min(high.x, high.y) >= 0.0 && high.x + high.y <= 1.001))\n"
               "        return vec4(0.0);\n"
               "    coord = is_low ? vec2(low.x, 1.0 - low.y) : vec2(1.0 - high.x, high.y);\n"
               "    at = coord;\n");
}

/* Gives its left, top, width and height. */
static void read_corners(const node *of, float box[4], snippet *pixels) {
    static const char *const names[] = {"Position_Fixed_LL", "Position_Fixed_LR", "Position_Fixed_UL",
                                        "Position_Fixed_UR"};
    float x[4], y[4];
    for (int i = 0; i < 4; i++) {
        const xml *corner = read_choice(of->shape, "Position", 0) ? xml_find(of->shape, names[i]) : NULL;
        x[i] = read_number(corner, "X", i % 2 ? 0.5f : -0.5f);
        y[i] = read_number(corner, "Y", i / 2 ? 0.5f : -0.5f);
    }
    memcpy(box, (float[]){x[2], y[2], x[3] - x[2], y[2] - y[0]}, 4 * sizeof *box);
    if (x[0] == x[2] && x[1] == x[3] && y[0] == y[1] && y[2] == y[3]) {
        return;
    }
    box[0] = fminf(fminf(x[0], x[1]), fminf(x[2], x[3]));
    box[1] = fmaxf(fmaxf(y[0], y[1]), fmaxf(y[2], y[3]));
    box[2] = fmaxf(fmaxf(x[0], x[1]), fmaxf(x[2], x[3])) - box[0];
    box[3] = box[1] - fminf(fminf(y[0], y[1]), fminf(y[2], y[3]));
    if (box[2] > 0 && box[3] > 0) {
        add_quad(x, y, box, &pixels->reading);
    }
}

static void put_corners(node *of, element *into, bool carries, snippet *pixels) {
    float box[4];
    read_corners(of, box, pixels);
    bool is_folded = carries && !of->has_children && box[2] == 1 && box[3] == 1;
    if (!is_folded) {
        put_numbers(into, "size", 2, box + 2);
    }
    if (carries) {
        put_scale(of, into, is_folded ? "size" : "scale", of->has_children);
    }
    if (box[2] != 0 && box[3] != 0) {
        put_numbers(into, "pivot", 2, (float[]){-box[0] / box[2], box[1] / box[3]});
    }
}

/* Where the node's own rotation takes +y. */
static void put_axis(node *of, element *into) {
    buffer axis = {0};
    buffer_add(&axis, "vec3(0, 1, 0)");
    for (int i = 0; i < 2; i++) {
        value angles = value_part(&of->rotation, i ? "xy0" : "00z");
        if (!value_is_always(&angles, 0)) {
            buffer_splice(&axis, 0, 0, "rotate(", strlen("rotate("));
            buffer_add(&axis, ", ");
            add_expression(into, &angles, &axis);
            buffer_add(&axis, ")");
        }
    }
    if (axis.data[0] == 'r') {
        put_binding(into, "axis", axis.data);
    }
    buffer_free(&axis);
}

static void put_sprite(node *of, element *into, bool carries, snippet *pixels) {
    billboard facing = billboard_of(of);
    put_corners(of, into, carries, pixels);
    if (facing == LIES_FIXED || facing == TURNS_ABOUT_Y) {
        put_word(into, "facing", facing == LIES_FIXED ? "fixed" : "axis");
    }
    if (carries && (facing == LIES_FIXED || facing == ROLLS)) {
        put_rotation(of, into, facing == LIES_FIXED);
    } else if (carries && facing == TURNS_ABOUT_Y) {
        put_axis(of, into);
    } else if (carries && facing == FOLLOWS_MOTION) {
        put_json(into, "align", "true");
        put_number(into, "rotation", -90);
        NOTE(of, "it keeps its length while it flies towards the camera or away");
    } else if (facing == FOLLOWS_MOTION) {
        NOTE(of, "it does not turn along its motion");
    }
    if (has_tinted_parts(of)) {
        buffer_add(&pixels->painting, "    vec4 top = ");
        add_gradient(of, "Color_Fixed_UL", "Color_Fixed_UR", "coord.x", &pixels->painting);
        buffer_add(&pixels->painting, ";\n    vec4 bottom = ");
        add_gradient(of, "Color_Fixed_LL", "Color_Fixed_LR", "coord.x", &pixels->painting);
        buffer_add(&pixels->painting, ";\n    color *= mix(top, bottom, clamp(coord.y, 0.0, 1.0));\n");
    }
}

/* ---- Rings ---- */

/* Its radius and its height. */
static value read_circle(const node *of, const char *name, float radius) {
    int choice = read_choice(of->shape, name, 0);
    buffer path = {0};
    buffer_format(&path, "%s_%s", name, choice == 1 ? "PVA" : choice == 2 ? "Easing" : "Fixed");
    const xml *source = xml_find(of->shape, path.data);
    buffer_free(&path);
    if (choice == 2) {
        return read_eased(of, source, 2, 0);
    }
    value made = read_moving(of, source, "Location", 2, 0),
          own = read_steady(of, xml_find(source, "Location/X"), 1, radius, 1);
    made.from.low[0] = own.from.low[0];
    made.from.high[0] = own.from.high[0];
    return made;
}

/* Returns whether it has a height. */
static bool put_circle(const node *of, element *into, const char *name, float usual, const char *const keys[2]) {
    value both = read_circle(of, name, usual), radius = value_part(&both, "x"), height = value_part(&both, "y");
    if (fminf(radius.from.low[0], radius.to.low[0]) < 0) {
        NOTE(of, "a radius stops at 0");
    }
    put_value(into, keys[0], &radius);
    size_t before = into->text.size;
    put_value(into, keys[1], &height);
    /* With no `height` at all, the picture would run the other way round. */
    if (into->text.size == before && strcmp(keys[1], "height") == 0) {
        put_json(into, "height", "0");
    }
    return !value_is_always(&height, 0);
}

/* The degrees at which it begins and ends, from +y. Before 1.5 an arc was centred on -x. */
static void read_arc(const node *of, value ends[2]) {
    const xml *crescent =
        read_choice(of->shape, "RingShape/Type", 0) == CRESCENT ? xml_find(of->shape, "RingShape/Crescent") : NULL;
    ends[0] = read_chosen(of, crescent, "StartingAngle", 0);
    ends[1] = read_chosen(of, crescent, "EndingAngle", 360);
    value older = read_chosen(of, of->shape, "ViewingAngle", 360);
    for (int i = 0; i < 2 && of->project->version < 1.5 && !value_is_always(&older, 360); i++) {
        ends[i] = older;
        value_adjust(&ends[i], 0, i ? 0.5f : -0.5f, 270);
    }
}

bool is_whole_ring(const node *of) {
    value ends[2];
    read_arc(of, ends);
    return value_is_always(&ends[0], 0) && value_is_always(&ends[1], 360);
}

/* Returns how many degrees it covers, or about that. */
static float put_arc(const node *of, element *into) {
    value ends[2];
    read_arc(of, ends);
    value_adjust(&ends[0], 0, 1, 90);
    value_adjust(&ends[1], 0, 1, 90);
    float arc = value_at_first(&ends[1], 0) - value_at_first(&ends[0], 0);
    if (value_is_fixed(&ends[0]) && value_is_fixed(&ends[1])) {
        put_number(into, "arc", arc);
    } else {
        buffer difference = {0};
        add_expression(into, &ends[1], &difference);
        buffer_add(&difference, " - ");
        add_expression(into, &ends[0], &difference);
        put_binding(into, "arc", difference.data);
        buffer_free(&difference);
        arc = 180;
    }
    put_value(into, "rotation", &ends[0]);
    return fminf(fmaxf(fabsf(arc), 1), 360);
}

/* A ring here lies on the ground and begins at +x. There it stands in the xy plane and begins at +y. */
static void put_ring(node *of, element *into, bool carries, snippet *pixels) {
    bool is_fixed = billboard_of(of) == LIES_FIXED;
    float arc = 360;
    bool has_height = put_circle(of, into, "Outer", 2, (const char *[]){"radius", "height"});
    has_height |= put_circle(of, into, "Inner", 1, (const char *[]){"inner_radius", "inner_height"});
    if (carries) {
        if (billboard_of(of) == FACES_CAMERA) {
            of->rotation = value_from(3, (range){0});
        }
        value_adjust(&of->rotation, 0, 1, 90);
        value_adjust(&of->rotation, 2, 1, 90);
        of->scale = value_part(&of->scale, of->scale.width > 1 ? "yxz" : "x");
        put_rotation(of, into, is_fixed);
        put_scale(of, into, "scale", has_height);
    } else {
        arc = put_arc(of, into);
        put_numbers(into, "angles", 3, (float[]){is_fixed ? 90 : 0, 0, 0});
    }
    if (!is_fixed) {
        put_word(into, "facing", "camera");
    }
    put_number(into, "segments", read_number(of->shape, "VertexCount", 16) * 360 / arc);
    value middle = read_chosen(of, of->shape, "CenterRatio", 0.5f);
    put_value(into, "middle", &middle);
    color colors[] = {read_color(of, NULL, "InnerColor", 0), read_color(of, NULL, "CenterColor", 1),
                      read_color(of, NULL, "OuterColor", 0)};
    put_color(into, "inner_color", &colors[0]);
    put_color(into, "middle_color", &colors[1]);
    put_color(into, "outer_color", &colors[2]);

    for (int i = 0; i < 2 && read_choice(of->shape, "RingShape/Type", 0) == CRESCENT; i++) {
        float fade = read_number(of->shape, i ? "RingShape/Crescent/EndingFade" : "RingShape/Crescent/StartingFade", 0);
        if (fade > 0) {
            buffer_format(&pixels->painting, "    color.a *= clamp(%s * float(", i ? "(1.0 - coord.x)" : "coord.x");
            add_rounded(&pixels->painting, arc / fade);
            buffer_add(&pixels->painting, "), 0.0, 1.0);\n");
        }
    }
}

/* ---- Models ---- */

/* Returns whether its model is its own. */
static bool put_model(node *of, element *into, bool carries) {
    int faces = read_choice(of->shape, "Culling", FRONT_FACES);
    const char *mesh = mesh_of(of, of->shape, faces == BACK_FACES);
    put_word(into, "mesh", mesh);
    put_number(into, "size", 1);
    if (faces == FRONT_FACES || faces == BACK_FACES) {
        put_json(into, "back_faces", "false");
    }
    if (carries) {
        put_rotation(of, into, true);
        put_scale(of, into, "scale", true);
    }
    return strcmp(mesh, MESH_STAND_IN) != 0;
}

/* ---- Ribbons and tracks ---- */

/* A chain is widened by the mean of its particles' scales along x and y, and the original by x alone. */
static void put_chain(const node *of, element *into) {
    put_word(into, "form", "chain");
    if (read_choice(of->shape, "SplineDivision", 1) <= 1) {
        put_json(into, "rounded", "false");
    }
    if (of->scale.width > 1 && (of->figure == TRACK || read_choice(of->shape, "ViewpointDependent", 0))) {
        put_number(into, "scale",
                   sqrtf(fabsf(value_at_first(&of->scale, 0)) / fmaxf(fabsf(value_at_first(&of->scale, 1)), 1e-6f)));
        if (!value_is_fixed(&of->scale)) {
            NOTE(of, "its width changes with its scales along both x and y");
        }
    }
}

static void put_ribbon(const node *of, element *into, snippet *pixels) {
    put_chain(of, into);
    const xml *edges = read_choice(of->shape, "Position", 0) ? of->shape : NULL;
    float left = read_number(edges, "Position_Fixed_L", -0.5f), right = read_number(edges, "Position_Fixed_R", 0.5f);
    if (read_choice(of->shape, "ViewpointDependent", 0)) {
        put_word(into, "facing", "axis");
        put_number(into, "width", fabsf(right - left));
        if (left != -right) {
            NOTE(of, "its ribbon is centred on its items");
        }
    } else {
        put_numbers(into, "offset", 3, (float[]){right, 0, 0});
        put_json(into, "tip", "");
        buffer_add_numbers(&into->text, (float[]){left, 0, 0}, 3);
    }
    if (has_tinted_parts(of)) {
        buffer_add(&pixels->painting, "    color *= ");
        add_gradient(of, "Color_Fixed_L", "Color_Fixed_R", "coord.y", &pixels->painting);
        buffer_add(&pixels->painting, ";\n");
    }
}

/* One of a track's three lines: its colour at both ends, and in the middle. */
typedef struct stripe {
    color end, middle;
} stripe;

static void read_stripe(const node *of, const char *side, stripe *made) {
    buffer group = {0};
    for (int i = 0; i < 2; i++) {
        buffer_set(&group, "", 0);
        buffer_format(&group, "TrailColor%s%s", side, i ? "Middle" : "");
        *(i ? &made->middle : &made->end) = read_color(of, group.data, group.data + strlen("Trail"), 1);
    }
    buffer_free(&group);
}

static bool are_alike(const color *a, const color *b) {
    return a->is_hsv == b->is_hsv && values_are_equal(&a->channels, &b->channels);
}

static void put_stripe(element *into, const char *key, stripe *given) {
    if (are_alike(&given->end, &given->middle)) {
        put_color(into, key, &given->end);
        return;
    }
    buffer formula = {0};
    buffer_add(&formula, "mix(");
    add_color_formula(into, &given->middle, &formula);
    buffer_add(&formula, ", ");
    add_color_formula(into, &given->end, &formula);
    buffer_add(&formula, ", abs(2 * life - 1))");
    put_binding(into, key, formula.data);
    buffer_free(&formula);
}

static void add_edge(const node *of, const char *name, const stripe *edge, buffer *out) {
    buffer_format(out, "    vec4 %s = mix(", name);
    for (int i = 0; i < 2; i++) {
        const color *given = i ? &edge->end : &edge->middle;
        float channels[4];
        for (int k = 0; k < 4; k++) {
            channels[k] = value_at_first(&given->channels, given->is_hsv && k < 3 ? 2 : k);
        }
        add_vector(out, 4, channels);
        buffer_add(out, ", ");
        if (given->is_hsv || !value_is_fixed(&given->channels)) {
            NOTE(of, "the edges of its track keep one colour");
        }
    }
    buffer_add(out, "abs(2.0 * coord.x - 1.0));\n");
}

static void put_track(const node *of, element *into, snippet *pixels) {
    static const char *const sizes[] = {"TrackSizeBack_Fixed", "TrackSizeMiddle_Fixed", "TrackSizeFor_Fixed"};
    put_chain(of, into);
    if (xml_find(of->drawing, "TrailSmoothing")) { /* the editor writes it only if it was changed */
        NOTE(of, "its track bends as any ribbon does, whatever its smoothing");
    }
    value_key keys[3] = {{0}};
    for (int i = 0; i < 3; i++) {
        keys[i].at = (float)i / 2;
        keys[i].low[0] = keys[i].high[0] = read_number(of->shape, sizes[i], 1);
    }
    value width = {.width = 1};
    value_set_keys(&width, keys, 3);
    put_value(into, "width", &width);

    /* A chain's `life` runs along it, so what changes over an item's life goes by its age. */
    into->life_frames = value_at_first(&of->life, 0);
    stripe left, centre, right;
    read_stripe(of, "Left", &left);
    read_stripe(of, "Center", &centre);
    read_stripe(of, "Right", &right);
    bool is_even = are_alike(&left.end, &centre.end) && are_alike(&left.middle, &centre.middle) &&
                   are_alike(&right.end, &centre.end) && are_alike(&right.middle, &centre.middle);
    put_stripe(into, is_even ? "color" : "shader_params", &centre);
    if (!is_even) {
        add_edge(of, "left", &left, &pixels->painting);
        add_edge(of, "right", &right, &pixels->painting);
        buffer_add(&pixels->painting,
                   "    color *= mix(params, coord.y < 0.5 ? left : right, abs(2.0 * coord.y - 1.0));\n");
    }
    pixels->are_params_taken = !is_even;
}

void put_figure(node *of, element *into, bool carries) {
    snippet pixels = {0};
    bool has_stand_in = false;
    if (of->figure == SPRITE) {
        put_sprite(of, into, carries, &pixels);
    } else if (of->figure == RING) {
        put_ring(of, into, carries, &pixels);
    } else if (of->figure == MODEL) {
        has_stand_in = !put_model(of, into, carries);
    } else if (of->figure == RIBBON) {
        put_ribbon(of, into, &pixels);
    } else {
        put_track(of, into, &pixels);
    }
    bool is_turned = of->above.turns || is_turned_at_birth(of) || (!carries && !value_is_always(&of->rotation, 0));
    if (billboard_of(of) == FACES_CAMERA && is_turned) {
        put_json(into, "upright", "true");
    }
    if (of->figure != RIBBON && of->figure != TRACK) {
        note_billboard(of);
    }
    if (read_choice(of->shape, "RenderingOrder", 0) && blend_of(of) != ADDS) {
        NOTE(of, "its oldest items are drawn first, and not last");
    }
    put_material(of, into, &pixels, has_stand_in);
    snippet_free(&pixels);
}
