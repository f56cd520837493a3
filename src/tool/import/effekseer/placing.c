#include "import/effekseer/placing.h"

#include "import/effekseer/curves.h"
#include "import/effekseer/forces.h"
#include "import/effekseer/meshes.h"
#include "import/effekseer/reading.h"

#include <assert.h>
#include <math.h>

enum {
    FIXED,
    BY_VELOCITY,
    BY_EASING,
    LOCATION_CURVES,
    ON_NURBS,
    BEFORE_CAMERA
};
enum {
    ABOUT_AXIS = 3,
    EASED_ABOUT_AXIS,
    ROTATION_CURVES
};
enum {
    EVEN_BY_VELOCITY = 3,
    EVEN_BY_EASING,
    SCALE_CURVES,
    EVEN_CURVE
};
enum {
    AT_POINT,
    ON_SPHERE,
    ON_MODEL,
    ON_CIRCLE,
    ON_LINE
};

/* For value_part: a number as a vector along x, y or z. */
static const char *const along_axis[] = {"x00", "0x0", "00x"};

/* ---- Reading ---- */

static const char *name_kind(const char *name, int type) {
    bool is_location = strcmp(name, "Location") == 0;
    return is_location && type == ON_NURBS        ? "NURBS curve"
           : is_location && type == BEFORE_CAMERA ? "offset from the camera"
           : is_location                          ? "unknown kind of location"
                                                  : "unknown kind of rotation or scale";
}

/* The kinds that location, rotation and scale share. `name` is what each calls its value. */
static value read_vector(const node *of, const xml *group, const char *name, float otherwise) {
    switch (read_choice(group, "Type", FIXED)) {
    case FIXED:
        return read_steady(of, xml_find(xml_find(group, "Fixed"), name), 3, otherwise, 1);
    case BY_VELOCITY:
        return read_moving(of, xml_find(group, "PVA"), name, 3, otherwise);
    case BY_EASING:
        return read_eased(of, xml_find(group, "Easing"), 3, otherwise);
    default:
        NOTE(of, "its %s is left out", name_kind(name, read_choice(group, "Type", FIXED)));
        return read_steady(of, NULL, 3, otherwise, 1);
    }
}

static value read_about_axis(const node *of, const xml *source, value angle) {
    const xml *axis = xml_find(source, "Axis");
    float way[3];
    int longest = 1;
    bool is_random = false;
    for (int i = 0; i < 3; i++) {
        value part = read_steady(of, xml_find(axis, (char[]){"XYZ"[i], '\0'}), 1, i == 1, 1);
        way[i] = value_at_first(&part, 0);
        is_random |= !value_is_fixed(&part);
    }
    for (int i = 0; i < 3; i++) {
        longest = fabsf(way[i]) > fabsf(way[longest]) ? i : longest;
    }
    if (is_random || way[(longest + 1) % 3] != 0 || way[(longest + 2) % 3] != 0) {
        NOTE(of, "it turns about %c, the nearest to its own axis", "xyz"[longest]);
    }
    value_adjust(&angle, 0, way[longest] < 0 ? -1 : 1, 0);
    return value_part(&angle, along_axis[longest]);
}

static value read_rotation(const node *of, const xml *group) {
    const xml *moving = xml_find(group, "AxisPVA"), *eased = xml_find(group, "AxisEasing");
    switch (read_choice(group, "Type", FIXED)) {
    case ABOUT_AXIS:
        return read_about_axis(of, moving, read_moving(of, moving, "Rotation", 1, 0));
    case EASED_ABOUT_AXIS:
        return read_about_axis(of, eased, read_eased(of, xml_find(eased, "Easing"), 1, 0));
    case ROTATION_CURVES:
        return read_curves(of, xml_find(group, "RotationFCurve/FCurve"), "XYZ", 0);
    default:
        return read_vector(of, group, "Rotation", 0);
    }
}

static value read_scale(const node *of, const xml *group) {
    switch (read_choice(group, "Type", FIXED)) {
    case EVEN_BY_VELOCITY:
        return read_moving(of, xml_find(group, "SinglePVA"), "Scale", 1, 1);
    case EVEN_BY_EASING:
        return read_eased(of, xml_find(group, "SingleEasing"), 1, 1);
    case SCALE_CURVES:
        return read_curves(of, xml_find(group, "FCurve/FCurve"), "XYZ", 1);
    case EVEN_CURVE:
        return read_curves(of, xml_find(group, "SingleFCurve"), "S", 1);
    default:
        return read_vector(of, group, "Scale", 1);
    }
}

static bool is_random(const value *of) {
    return range_is_random(&of->from, 0) || range_is_random(&of->to, 0) || range_is_random(&of->velocity, 0) ||
           range_is_random(&of->acceleration, 0);
}

/* Whether an axis is at all times what x is. */
static bool goes_with_x(const value *scale, const char *axis) {
    value x = value_part(scale, "x"), other = value_part(scale, axis);
    return scale->width == 1 || (values_are_equal(&x, &other) && !is_random(&x));
}

void read_transform(node *into) {
    const xml *location = xml_find(into->xml, "LocationValues");
    into->location = read_choice(location, "Type", FIXED) == LOCATION_CURVES
                         ? read_curves(into, xml_find(location, "LocationFCurve/FCurve"), "XYZ", 0)
                         : read_vector(into, location, "Location", 0);
    into->rotation = read_rotation(into, xml_find(into->xml, "RotationValues"));
    into->scale = read_scale(into, xml_find(into->xml, "ScalingValues"));
    if (goes_with_x(&into->scale, "y") && goes_with_x(&into->scale, "z")) {
        into->scale = value_part(&into->scale, "x");
    }
}

/* ---- Births ---- */

static const xml *spawning_of(const node *of) {
    return xml_find(of->xml, "GenerationLocationValues");
}

static value point_of(const node *of) {
    return read_steady(of, xml_find(spawning_of(of), "Point/Location"), 3, 0, 1);
}

bool is_turned_at_birth(const node *of) {
    return read_choice(spawning_of(of), "EffectsRotation", 0) &&
           read_choice(spawning_of(of), "Type", AT_POINT) != AT_POINT;
}

bool has_plain_place(const node *of) {
    value point = point_of(of);
    return read_choice(spawning_of(of), "Type", AT_POINT) == AT_POINT && value_is_always(&point, 0) && !has_forces(of);
}

/* A place is an arm from the emitter, turned about it. Either part is a value, and an expression that is added. */
typedef struct birth_place {
    value arm, turn;
    buffer added_arm, added_turn;
} birth_place;

static void find_on_sphere(const node *of, const xml *sphere, birth_place *place) {
    value radius = read_steady(of, xml_find(sphere, "Radius"), 1, 0, 1);
    place->arm = value_part(&radius, "0x0");
    for (int i = 0; i < 2; i++) {
        value angle = read_steady(of, xml_find(sphere, i ? "RotationY" : "RotationX"), 1, 0, 1);
        place->turn.from.low[i] = angle.from.low[0];
        place->turn.from.high[i] = angle.from.high[0];
    }
}

/* Which of so many spots a birth takes: any, or each in turn, forwards or backwards. */
static void add_spot(element *of, int order, int count, buffer *out) {
    if (order == 0) {
        buffer_format(out, "floor(random(%d, 0, %d))", ++of->streams, count);
    } else {
        buffer_format(out, "mod(%s, %d)", order == 1 ? "index" : "-1 - index", count);
    }
}

/* The difference of two values, divided into `count` steps. */
static void add_step(element *of, value *first, value *last, int count, buffer *out) {
    if (value_is_fixed(first) && value_is_fixed(last)) {
        float step[3];
        for (int i = 0; i < first->width; i++) {
            step[i] = (last->from.low[i] - first->from.low[i]) / (float)count;
        }
        add_vector(out, first->width, step);
        return;
    }
    buffer_add(out, "(");
    add_expression(of, last, out);
    buffer_add(out, " - ");
    add_expression(of, first, out);
    buffer_format(out, ") / %d", count);
}

static void find_on_circle(const node *of, element *into, const xml *circle, birth_place *place) {
    static const char *const around[][2] = {{"vec3(", ", 0, 0)"}, {"vec3(0, ", ", 0)"}, {"vec3(0, 0, ", ")"}};
    int axis = (int)fminf(fmaxf(read_number(circle, "AxisDirection", 2), 0), 2);
    int count = (int)fmaxf(read_number(circle, "Division", 8), 1);
    value radius = read_steady(of, xml_find(circle, "Radius"), 1, 0, 1),
          noise = read_steady(of, xml_find(circle, "AngleNoize"), 1, 0, 1);
    value first = read_steady(of, xml_find(circle, "AngleStart"), 1, 0, 1),
          last = read_steady(of, xml_find(circle, "AngleEnd"), 1, 360, 1);
    place->arm = value_part(&radius, along_axis[(axis + 2) % 3]);
    place->turn = value_part(&noise, along_axis[axis]);
    buffer *angle = &place->added_turn;
    buffer_add(angle, around[axis][0]);
    if (!value_is_always(&first, 0)) {
        add_expression(into, &first, angle);
        buffer_add(angle, " + ");
    }
    add_step(into, &first, &last, count, angle);
    buffer_add(angle, " * ");
    add_spot(into, read_choice(circle, "Type", 0), count, angle);
    buffer_add(angle, around[axis][1]);
}

/* Its x points along the line, and its y stays level with the xy plane. */
static void turn_along(const value *first, const value *last, birth_place *place) {
    float way[3];
    for (int i = 0; i < 3; i++) {
        way[i] = value_at_first(last, i) - value_at_first(first, i);
    }
    float level = hypotf(way[0], way[1]);
    float angles[3] = {0, -atan2f(way[2], level) * 180 / (float)M_PI, atan2f(way[1], way[0]) * 180 / (float)M_PI};
    angles[0] = way[1] < -0.999f * hypotf(level, way[2]) ? 180 : 0;
    place->turn = value_between(3, angles, angles);
}

static void find_on_line(const node *of, element *into, const xml *line, birth_place *place) {
    value first = read_steady(of, xml_find(line, "PositionStart"), 3, 0, 1),
          last = read_steady(of, xml_find(line, "PositionEnd"), 3, 0, 1);
    value noise = read_steady(of, xml_find(line, "PositionNoize"), 1, 0, 1);
    int count = (int)fmaxf(read_number(line, "Division", 8), 1);
    buffer *arm = &place->added_arm;
    add_expression(into, &first, arm);
    if (count > 1) {
        buffer_add(arm, " + ");
        add_step(into, &first, &last, count - 1, arm);
        buffer_add(arm, " * ");
        add_spot(into, read_choice(line, "Type", 0), count, arm);
    }
    if (!value_is_always(&noise, 0)) {
        buffer_add(arm, " + normalize(");
        add_step(into, &first, &last, 1, arm);
        buffer_add(arm, ") * ");
        add_expression(into, &noise, arm);
    }
    if (!is_turned_at_birth(of)) {
        return;
    }
    turn_along(&first, &last, place);
    if (!value_is_fixed(&first) || !value_is_fixed(&last)) {
        NOTE(of, "all its items are turned as the middle one of its random lines is");
    }
    /* `turn` moves the place too, so that is first turned the other way. */
    for (int axis = 2; axis >= 0; axis--) {
        float back[3] = {0};
        back[axis] = -place->turn.from.low[axis];
        if (back[axis] != 0) {
            buffer_splice(arm, 0, 0, "rotate(", strlen("rotate("));
            buffer_add(arm, ", ");
            add_vector(arm, 3, back);
            buffer_add(arm, ")");
        }
    }
}

static void put_on_model(node *of, element *into, const xml *model) {
    const char *mesh = mesh_of(of, model, false);
    put_word(into, "shape", "mesh");
    put_word(into, "shape_mesh", mesh);
    if (read_choice(model, "Type", 0) != 0) {
        NOTE(of, "its items are born anywhere on the model, and not at its vertices or the middles of its faces");
    }
    if (is_turned_at_birth(of)) {
        value all = value_from(3, of->location.velocity), outward = value_part(&all, "z");
        put_value(into, "outward", &outward);
        of->location.velocity = value_part(&all, "xy0").from;
        NOTE(of, "of all that the model's surface turns, only the velocity along its normal is kept");
    }
}

/* Leaves the turn in the arm, for items that it only places. */
static void fold_turn(element *into, birth_place *place) {
    bool has_turn = place->added_turn.size > 0 || !value_is_always(&place->turn, 0);
    if (has_turn && !value_is_always(&place->arm, 0)) {
        buffer *arm = &place->added_arm;
        buffer_add(arm, "rotate(");
        add_expression(into, &place->arm, arm);
        buffer_add(arm, ", ");
        if (!value_is_always(&place->turn, 0)) {
            add_expression(into, &place->turn, arm);
            buffer_add(arm, place->added_turn.size > 0 ? " + " : "");
        }
        buffer_format(arm, "%s)", place->added_turn.data);
        place->arm = value_from(3, (range){0});
    }
    place->turn = value_from(3, (range){0});
    buffer_set(&place->added_turn, "", 0);
}

/* `start` is added to the arm. */
static void put_birth_place(node *of, element *into, value *start) {
    const xml *spawning = spawning_of(of);
    birth_place place = {.arm.width = 3, .turn.width = 3};
    buffer_add(&place.added_arm, "");
    buffer_add(&place.added_turn, "");
    int type = read_choice(spawning, "Type", AT_POINT);
    if (type == ON_SPHERE) {
        find_on_sphere(of, xml_find(spawning, "Sphere"), &place);
    } else if (type == ON_CIRCLE) {
        find_on_circle(of, into, xml_find(spawning, "Circle"), &place);
    } else if (type == ON_LINE) {
        find_on_line(of, into, xml_find(spawning, "Line"), &place);
    } else if (type == ON_MODEL) {
        put_on_model(of, into, xml_find(spawning, "Model"));
    } else {
        place.arm = point_of(of);
    }
    if (!is_turned_at_birth(of)) {
        fold_turn(into, &place);
    }
    if (value_is_always(&place.arm, 0)) {
        place.arm = *start;
    } else if (!value_is_always(start, 0)) {
        assert(place.added_arm.size == 0);
        add_expression(into, start, &place.added_arm);
    }
    put_sum(into, "birth_offset", &place.arm, place.added_arm.data);
    put_sum(into, "turn", &place.turn, place.added_turn.data);
    buffer_free(&place.added_arm);
    buffer_free(&place.added_turn);
}

/* ---- Keys ---- */

void put_place(node *of, element *into) {
    if (into->kind != AG_KIND_PARTICLES) {
        put_value(into, "offset", &of->location);
        return;
    }
    bool has_path = of->location.kind == EASED || of->location.kind == KEYED;
    value start = value_from(3, has_path ? (range){0} : of->location.from);
    /* A place that the game steers has to be read all through the life. */
    if (of->location.kind == STEADY && value_has_formula(&start)) {
        has_path = true;
        start.from = (range){0};
    }
    put_birth_place(of, into, &start);
    value velocity = value_from(3, of->location.velocity), acceleration = value_from(3, of->location.acceleration);
    put_value(into, "velocity", &velocity);
    put_value(into, "acceleration", &acceleration);
    if (has_path) {
        put_value(into, "path", &of->location);
    }
}

/* The rate has a key of its own. */
static void put_turning(element *into, value angle, const char *key, const char *rate_key) {
    value rate = value_from(angle.width, angle.velocity);
    angle.velocity = (range){0};
    put_value(into, key, &angle);
    put_value(into, rate_key, &rate);
}

/* Effekseer turns about z, then x, then y, as `rotation` and then `angles` do. */
void put_rotation(node *of, element *into, bool tilts) {
    put_turning(into, value_part(&of->rotation, "z"), "rotation", "spin");
    if (tilts) {
        put_turning(into, value_part(&of->rotation, "xy0"), "angles", "tumble");
    }
}

void put_scale(node *of, element *into, const char *key, bool needs_z) {
    value flat = value_part(&of->scale, goes_with_x(&of->scale, "y") ? "x" : "xy"), z = value_part(&of->scale, "z");
    put_value(into, key, &flat);
    if (needs_z && !goes_with_x(&of->scale, "z")) {
        put_value(into, "scale_z", &z);
    }
}
