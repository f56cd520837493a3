#include "import/effekseer/forces.h"

#include "import/effekseer/reading.h"

#include <math.h>

#define FIELDS 4
#define SQUARE_RATE (FRAME_RATE * FRAME_RATE)

/* How many units a second the two kinds of noise carry an item, for each of Power. Fitted to the runtime's spread. */
#define SIMPLE_CURRENT 5.0f
#define COMPLICATED_CURRENT 3.0f

enum {
    NO_FIELD,
    TURBULENCE,
    PUSH,
    WIND,
    VORTEX,
    DRAG = 7,
    GRAVITY,
    ATTRACTION
};

#define KILLS_PAST_PLANE 2

/* The sum of a node's fields, in units and seconds. */
typedef struct forces {
    float gravity[3], wind[3], axis[3];
    float drag, radial, orbit, attraction, homing, current, swirl_size;
} forces;

static const xml *field_of(const node *of, int number) {
    char path[] = "LocationAbsValues/LocalForceField1";
    path[sizeof path - 2] = (char)('1' + number);
    return xml_find(of->xml, path);
}

/* Before 1.6, gravity and attraction stood beside the fields. */
static int older_type(const node *of) {
    int type = read_choice(of->xml, "LocationAbsValues/Type", 0);
    return type == 1 ? GRAVITY : type == 2 ? ATTRACTION : NO_FIELD;
}

/* The switch had a shorter name while the ground was all that an item could hit. */
static bool has_ground(const node *of) {
    return read_choice(of->xml, "CollisionsValues/IsGroundCollisionEnabled", 0) ||
           read_choice(of->xml, "CollisionsValues/IsEnabled", 0);
}

bool has_forces(const node *of) {
    bool has = older_type(of) != NO_FIELD || has_ground(of) || read_choice(of->xml, "KillRulesValues/Type", 0);
    for (int i = 0; i < FIELDS; i++) {
        has |= read_choice(field_of(of, i), "Type", NO_FIELD) != NO_FIELD;
    }
    return has;
}

/* Where the field's Rotation takes +y. */
static void find_axis(const xml *field, float axis[3]) {
    value angles = read_steady(NULL, xml_find(field, "Rotation"), 3, 0, (float)M_PI / 180);
    float x = angles.from.low[0], y = angles.from.low[1], z = angles.from.low[2];
    axis[0] = cosf(z) * sinf(x) * sinf(y) - sinf(z) * cosf(y);
    axis[1] = cosf(z) * cosf(x);
    axis[2] = cosf(z) * sinf(x) * cosf(y) + sinf(z) * sinf(y);
}

static void add_turbulence(const node *of, const xml *field, float power, forces *sum) {
    const xml *noise = xml_find(field, "Turbulence");
    bool is_old = of->project->version < 1.59;
    power = is_old ? 10 * read_number(noise, "Strength", 0.1f) : power;
    bool is_simple = !is_old && read_choice(noise, "TurbulenceType", 0) == 0;
    float current = fabsf(power) * (is_simple ? SIMPLE_CURRENT : COMPLICATED_CURRENT);
    if (current > sum->current) {
        sum->swirl_size = read_number(noise, "FieldScale", 4);
    }
    sum->current = hypotf(sum->current, current);
    NOTE(of, "its turbulence has other swirls, of about the same size and speed");
}

/* There only the speed that the pull has given is steered, so an item first flies on until that matches its own. */
static void add_attraction(const node *of, const xml *field, float power, forces *sum) {
    float pull = read_number(field, "AttractiveForce/Force", power) * SQUARE_RATE, speed = 0;
    for (int i = 0; i < 3; i++) {
        speed = hypotf(speed, (fabsf(of->location.velocity.low[i]) + fabsf(of->location.velocity.high[i])) / 2);
    }
    sum->attraction += pull;
    sum->homing += fminf(read_number(field, "AttractiveForce/Control", 1) * FRAME_RATE, pull / fmaxf(speed, 1e-6f));
    NOTE(of, "it is pulled to the constant `target` from any distance, and on a somewhat different curve");
}

static void add_field(const node *of, const xml *field, int type, forces *sum) {
    float power = read_number(field, "Power", 1), axis[3];
    find_axis(field, axis);
    value gravity = read_steady(NULL, xml_find(field, "Gravity/Gravity"), 3, 0, SQUARE_RATE);
    for (int i = 0; i < 3; i++) {
        sum->gravity[i] += type == GRAVITY ? gravity.from.low[i] : 0;
        sum->wind[i] += type == WIND ? axis[i] * power * FRAME_RATE : 0;
        sum->axis[i] = type == VORTEX ? axis[i] : sum->axis[i];
    }
    if (type == TURBULENCE) {
        add_turbulence(of, field, power, sum);
    } else if (type == PUSH) {
        sum->radial += power * FRAME_RATE;
    } else if (type == DRAG) {
        sum->drag += power;
    } else if (type == VORTEX) {
        sum->orbit += power / 12 * FRAME_RATE * 180 / (float)M_PI;
        if (read_choice(field, "Vortex/VortexType", 0)) {
            NOTE(of, "its vortex turns as a whole, as fast as it did 1 unit from its axis");
        }
    } else if (type == ATTRACTION) {
        add_attraction(of, field, power, sum);
    } else if (type != NO_FIELD && type != GRAVITY && type != WIND) {
        NOTE(of, "its kind of force field (number %d) is left out", type);
    }
    value centre = read_steady(NULL, xml_find(field, "Position"), 3, 0, 1);
    bool fades = read_choice(field, "Falloff/Type", 0) || (type == PUSH && read_choice(field, "Force/Gravitation", 0));
    if (type != NO_FIELD && (fades || ((type == PUSH || type == VORTEX) && !value_is_always(&centre, 0)))) {
        NOTE(of, "a force field is centred on the emitter, and as strong everywhere");
    }
}

static void put_plane(element *into, const float normal[3], float distance) {
    buffer json = {0};
    buffer_add(&json, "[{\"point\": {\"bind\": \"");
    add_vector(&json, 3, (float[]){normal[0] * distance, normal[1] * distance, normal[2] * distance});
    buffer_add(&json, "\", \"mode\": \"add\"}");
    buffer_add_member(&json, "normal", normal, 3);
    buffer_add(&json, "}]");
    put_json(into, "planes", json.data);
    buffer_free(&json);
}

static void put_planes(const node *of, element *into) {
    const xml *rules = xml_find(of->xml, "KillRulesValues"), *collisions = xml_find(of->xml, "CollisionsValues");
    int rule = read_choice(rules, "Type", 0);
    bool kills = rule == KILLS_PAST_PLANE && !has_ground(of);
    if (kills) {
        int side = (int)fminf(fmaxf(read_number(rules, "PlaneAxis", 2), 0), 5);
        float normal[3] = {0};
        normal[side / 2] = side % 2 ? 1 : -1;
        put_plane(into, normal, -read_number(rules, "PlaneOffset", 1));
        put_word(into, "collision", "die");
    } else if (rule) {
        NOTE(of, "its kill rule is left out");
    }
    if (has_ground(of)) {
        value bounce = read_steady(of, xml_find(collisions, "Bounce"), 1, 1, 1),
              friction = read_steady(of, xml_find(collisions, "Friction"), 1, 0, 1);
        put_plane(into, (float[]){0, 1, 0}, read_number(collisions, "Height", 0));
        put_value(into, "bounce", &bounce);
        put_value(into, "friction", &friction);
    }
    if ((kills || has_ground(of)) && of->above.name) {
        NOTE(of, "its plane lies where its parent is");
    }
    if ((kills || has_ground(of)) && (of->location.kind == EASED || of->location.kind == KEYED)) {
        NOTE(of, "its plane does not stop a path of easing or F-curves");
    }
}

/* In local space `gravity` turns and scales with the parent, so the fall may have to move the emitter instead. */
static void put_gravity(const node *of, element *into, const forces *sum, bool may_use_position) {
    bool is_bent = (of->is_local && (of->above.turns || of->above.scales)), falls = false;
    float gravity[3], halves[3];
    for (int i = 0; i < 3; i++) {
        falls |= sum->gravity[i] != 0;
        halves[i] = sum->gravity[i] / 2;
        gravity[i] = sum->wind[i] + (is_bent && may_use_position ? 0 : sum->gravity[i]);
    }
    put_numbers(into, "gravity", 3, gravity);
    bool blows = sum->wind[0] != 0 || sum->wind[1] != 0 || sum->wind[2] != 0;
    if (blows && !of->is_local && (of->above.turns || of->above.scales)) {
        NOTE(of, "its wind does not turn and scale with its parent");
    }
    if (falls && is_bent && !may_use_position) {
        NOTE(of, "its gravity turns and scales with its parent");
    }
    if (!falls || !is_bent || !may_use_position) {
        return;
    }
    buffer json = {0};
    buffer_add(&json, "{\"bind\": \"");
    add_vector(&json, 3, halves);
    buffer_add(&json, " * age * age\", \"mode\": \"add\"}");
    put_json(into, "position", json.data);
    buffer_free(&json);
}

void put_forces(const node *of, element *into, bool may_use_position) {
    forces sum = {.axis = {0, 1, 0}};
    for (int i = 0; i < FIELDS; i++) {
        add_field(of, field_of(of, i), read_choice(field_of(of, i), "Type", NO_FIELD), &sum);
    }
    add_field(of, xml_find(of->xml, "LocationAbsValues"), older_type(of), &sum);
    put_gravity(of, into, &sum, may_use_position);
    put_number(into, "drag", sum.drag);
    put_number(into, "radial", sum.radial);
    put_number(into, "orbit", sum.orbit);
    if (sum.orbit != 0 && billboard_of(of) != TURNS_ABOUT_Y) {
        put_numbers(into, "axis", 3, sum.axis);
    }
    if (sum.attraction != 0) {
        put_number(into, "attraction", sum.attraction);
        put_number(into, "homing", sum.homing);
        put_binding(into, "attractor", "target");
        of->project->uses_target = true;
    }
    if (sum.current > 0) {
        put_number(into, "turbulence_speed", sum.current);
        put_number(into, "turbulence_size", sum.swirl_size);
        put_number(into, "turbulence_rate", 0);
    }
    put_planes(of, into);
}
