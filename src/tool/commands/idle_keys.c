#include "commands/idle_keys.h"

#include "commands/written.h"
#include "effect_text.h"
#include "json_edit.h"
#include "kinds.h"

#include <math.h>
#include <string.h>

/* ---- What follows from an element's keys ---- */

static bool can_hit(const holder *h) {
    return uses(h, "planes attractor_radius collide_with_game");
}

/* With no length of its own, a child shares the life of its node or of the particle that it rides on. */
static bool is_endless(const holder *h) {
    holder parent;
    if (has(h, "duration") || uses(h, "loop")) {
        return false;
    }
    if (!find_parent(h, &parent)) {
        return true;
    }
    return facts_of(parent.kind).is_node ? is_endless(&parent) : !facts_of(h->kind).emits && !is(h, "on", "flight");
}

/* The latest time on an element's clock at which it may still run. */
static double latest_end(const holder *h) {
    span loop = span_of(h, "loop");
    return fmin(has(h, "duration") ? span_of(h, "duration").high : INFINITY, loop.low > 0 ? loop.high : INFINITY);
}

/* Where the table has one row for several cases, the case at hand. */
static ag_when when_read(const holder *h, const ag_param_info *row) {
    bool follows = (facts_of(h->kind).emits && is(h, "space", "local")) || is(h, "form", "beam chain");
    if (facts_of(h->kind).has_no_items && row->when == AG_WHEN_LIVE) {
        return AG_WHEN_INSTANCE;
    }
    return follows && is_among(row->name, "position offset tip") ? AG_WHEN_LIVE : row->when;
}

/* Whether `bind` stands in for all of the base. One that leaves out z or alpha keeps the base's. */
static bool replaces_all(const holder *h, const ag_param_info *row, const ag_json *param) {
    if (is_setter(param)) { /* only the nested file knows its type */
        return json_is(json_get(param, "value"), AG_JSON_NUMBER) && has_mode(param, "replace");
    }
    bool is_vector = row->type == AG_TYPE_VECTOR || row->type == AG_TYPE_POINT;
    bool whole = !is_vector && row->type != AG_TYPE_COLOR;
    for (int i = 0; i < h->effect->constant_count; i++) {
        const ag_constant_info *constant = &h->effect->constants[i];
        whole |= strcmp(constant->name, json_string(param, "bind", "")) == 0 && constant->count != (is_vector ? 2 : 3);
    }
    return whole && has_mode(param, "replace");
}

/* ---- The rules ---- */

typedef struct rule {
    bool holds;
    const char *keys, *why; /* `keys` is NULL for any */
} rule;

static const char *first_reason(const rule *rules, int count, const ag_json *key) {
    for (int i = 0; i < count; i++) {
        if (rules[i].holds && (!rules[i].keys || is_among(key->key, rules[i].keys))) {
            return rules[i].why;
        }
    }
    return NULL;
}

static void tell_if(const holder *h, const ag_json *key, const char *why) {
    if (why) {
        h->tell(h->user, key, why);
    }
}

static bool is_curve(const ag_json *base) {
    return json_at(json_get(base, "keys"), 1) != NULL;
}

/* The parts of a parameter that is itself of use. An end of its range comes through here too, as a curve alone. */
static void judge_parts(const holder *h, const ag_param_info *row, const ag_json *param) {
    const holder *element = h->element ? h->element : h;
    ag_when when = when_read(h, row);
    bool over_life = is_curve(param) && strcmp(json_string(param, "over", "life"), "life") == 0;
    bool over_age = is_curve(param) && strcmp(json_string(param, "over", ""), "age") == 0;
    bool replaced = replaces_all(h, row, param);
    const char *bind = is_text_setter(param) ? param->string : json_string(param, "bind", "");
    /* Forces around the emitter follow its place through the element's life. */
    bool at_birth =
        when == AG_WHEN_BIRTH && !(is_among(row->name, "position offset") && uses(h, "radial tangential orbit"));
    bool has_element_s_life = when == AG_WHEN_INSTANCE || facts_of(h->kind).lives_as_a_whole;
    bool lifeless = has_element_s_life && is_endless(element);

    // clang-format off
    const rule whole[] = {
        {at_birth && over_life && !replaced, NULL, "it is read at birth, when life is 0, so the curve never moves; for the element's clock, add \"over\": \"time\""},
        {at_birth && over_age && !replaced, NULL, "it is read at birth, when age is 0, so the curve never moves; for the element's clock, use \"over\": \"time\""},
        {at_birth && mentions(bind, "age life"), NULL, "it is read at birth, when `age` and `life` are 0; the element's clock is `time`"},
        {lifeless && over_life && !replaced, NULL, "with no `duration` or `loop`, life stays 0, so the curve never moves; add one, or \"over\": \"time\""},
        {lifeless && mentions(bind, "life lifetime"), NULL, "with no `duration` or `loop`, `life` and `lifetime` stay 0"},
    };
    const rule parts[] = {
        {replaced, "value min keys", "the mode `replace` leaves nothing of the base"},
        {has_mode(param, "multiply") && is_zero(base_span(h, row, ALL_AXES)), "bind", "it multiplies a base of 0; give a `value`, or use the mode `replace`"},
        {when == AG_WHEN_BIRTH, "latch", "the parameter is read only at birth already"},
        {facts_of(h->kind).is_node, "latch", "a node or an effect has no items to keep it"},
        {when == AG_WHEN_SCHEDULE || when == AG_WHEN_INSTANCE, "latch", "the parameter belongs to the instance, so no item can keep it"},
        {!is_curve(param), "over ease loop", "a curve of one key is flat"},
    };
    // clang-format on
    tell_if(h, param, first_reason(whole, COUNT_OF(whole), param));
    for (const ag_json *part = json_is(param, AG_JSON_OBJECT) ? param->child : NULL; part; part = part->next) {
        tell_if(h, part, first_reason(parts, COUNT_OF(parts), part));
        if (!replaced && is_among(part->key, "min max")) {
            judge_parts(h, row, part);
        }
    }
    const ag_json *keys = json_get(param, "keys");
    if (keys && !replaced) {
        const ag_json *last_ease = json_at(json_at(keys, keys->count - 1), 2);
        tell_if(h, last_ease, last_ease ? "an ease is the way to the next key, and this is the last" : NULL);
    }
}

static void judge_setters(const holder *h, const ag_json *set) {
    holder setters = *h;
    setters.object = set;
    setters.element = h;
    for (const ag_json *member = set->child; member; member = member->next) {
        /* The nested file's default may be anything, so it is not taken for 0. */
        ag_param_info row = {.name = member->key, .type = AG_TYPE_NUMBER, .when = AG_WHEN_INSTANCE, .initial = {1}};
        if (is_setter(member)) {
            judge_parts(&setters, &row, member);
        }
    }
}

static void judge_entry(const holder *h);

static void judge_keys(const holder *h, const rule *rules, int count) {
    for (const ag_json *key = h->object->child; key; key = key->next) {
        const ag_param_info *row = row_of(h, key->key);
        const char *why = first_reason(rules, count, key);
        if (why) {
            h->tell(h->user, key, why);
        } else if (row && row->type == AG_TYPE_LIST) {
            holder entry = *h;
            entry.element = h;
            for (entry.object = key->child; entry.object; entry.object = entry.object->next) {
                judge_entry(&entry);
            }
        } else if (row && row->type == AG_TYPE_CONSTANTS) {
            judge_setters(h, key);
        } else if (row && row->when != AG_WHEN_LOAD) {
            judge_parts(h, row, key);
        }
    }
}

static bool is_along_z(const holder *h, const char *key) {
    return !uses_axes(h, key, AXES_XY) && uses_axes(h, key, AXIS_Z);
}

static void judge_entry(const holder *h) {
    holder parent;
    bool is_child = find_parent(h->element, &parent) && facts_of(parent.kind).emits;
    double time = span_of(h, "time").low, end = is_child ? INFINITY : latest_end(h->element);
    bool in_flight = is_child && is(h->element, "on", "flight");
    // clang-format off
    const rule rules[] = {
        {time >= end, "time", "the element's `duration` or `loop` is over by then, so the burst never fires"},
        {in_flight && time > span_of(&parent, "lifetime").high, "time", "the parent's particles are dead by then, so the burst never fires"},
        {!uses(h, "every"), "repeat", "a burst repeats only with `every`"},
        {uses(h, "every") && span_of(h, "repeat").high <= 1, "every", "`repeat` lets the burst fire only once"},
        {time < end && time + span_of(h, "every").low >= end, "every", "the element's `duration` or `loop` is over before the burst repeats"},
        {h->effect->dimensions == 2 && is_along_z(h, "normal"), "normal", "particles in 2D have no z; set \"dimensions\": 3"},
    };
    // clang-format on
    judge_keys(h, rules, facts_of(h->kind).is_listed ? COUNT_OF(rules) : 0);
}

static void judge_element(const holder *h) {
    holder parent;
    bool is_child = find_parent(h, &parent), is_parent = has_child(h);
    kind_facts facts = facts_of(h->kind);
    bool flat = h->effect->dimensions == 2, ghost = facts.shows_pose, ribbon = row_of(h, "form") != NULL;
    bool mesh = facts.is_mesh || has(h, "mesh"), may_be_mesh = mesh || (ghost && !flat);
    const char *mesh_name = json_string(h->object, "mesh", "builtin:");
    bool is_mesh_file = strncmp(mesh_name, "builtin:", 8) != 0 && strncmp(mesh_name, "game:", 5) != 0;
    bool pictured = ghost || is_mesh_file || has(h, "texture sheet shader");
    bool local = is(h, "space", "local"), beam = is(h, "form", "beam"), chain = is(h, "form", "chain");
    bool spans = chain && has(h, "tip"), round = is(h, "shape", "circle sphere ring cone");
    /* One born at the very centre has its heading for outward. */
    bool centred =
        is(h, "shape", "point") || (uses(h, "spots") && is(h, "shape", "line box")) ||
        (round ? span_of(h, "radius").low <= 0 : span_of(h, "extent").high <= 0 && !is(h, "shape", "picture"));
    centred = centred && !uses(h, "birth_offset");
    bool launched = uses(h, "speed") || (centred && uses(h, "outward"));
    bool aligned = uses(h, "face_outward") ? centred : uses(h, "align") || has(h, "stretch");
    bool moves = uses(h, "speed outward velocity acceleration gravity radial tangential attraction turbulence") ||
                 (!local && uses(h, "inherit"));
    const ag_json *to = json_get(h->object, "to");
    bool to_builds_on_tip = json_is(to, AG_JSON_OBJECT) && !json_get(to, "value") && !json_get(to, "min") &&
                            !json_get(to, "keys") && (!has_mode(to, "replace") || !flat);
    span loop = span_of(h, "loop");

    // clang-format off
    const rule rules[] = {
        {loop.low > 0 && span_of(h, "duration").low > loop.high, "duration", "`loop` starts the element again before it is over"},
        {span_of(h, "spacing").low > 0, "interval", "`spacing` takes its place"},
        {facts.emits && !uses(h, "rate distance_rate bursts"), "type", "with no `rate`, `distance_rate` or `bursts`, no particle is born"},

        {is_child && is(h, "on", "collision") && !can_hit(&parent), "on", "the parent's particles have nothing to hit"},
        {is_child && facts_of(parent.kind).is_node && span_of(h, "start").low > latest_end(&parent), "start", "the parent's `duration` or `loop` is over by then, so the element never begins"},
        {is_child && facts_of(parent.kind).emits && is(h, "on", "death collision"), "ends_with_parent", "they stay with the parent's particle only with \"on\": \"birth\" or \"flight\""},
        {facts.is_node && !plays_a_file(h->kind) && !is_parent, "type", "a node draws nothing, and no element has this one as its `parent`"},
        {facts.is_node && flat && !uses_axes(h, "angles", AXIS_Z), "angles", "in 2D a node turns only about z; use `rotation`, or set \"dimensions\": 3"},
        {facts.is_node && flat && !uses_axes(h, "tumble", AXIS_Z), "tumble", "in 2D a node turns only about z; use `spin`, or set \"dimensions\": 3"},

        {facts.is_ring && flat && !uses_axes(h, "angles tumble", AXES_XY), "height inner_height scale_z", "in 2D the ring's axis points at the viewer; tilt it with `angles`"},
        {facts.is_ring && !uses(h, "height inner_height"), "scale_z", "the ring has no `height`"},
        {facts.is_ring && !pictured && !has(h, "inner_color middle_color outer_color"), "middle", "there is no `texture` or `middle_color`"},

        {is(h, "form", "sword"), "width scale", "a sword spans from `offset` to `tip`"},
        {is(h, "form", "sword"), "facing axis", "a sword lies in its sweep"},
        {spans, "width scale facing axis", "a chain with a `tip` spans from `offset` to there"},
        {is(h, "form", "trail"), "tip", "only a sword, a beam or a chain has it; set `form`"},
        {beam && to && !to_builds_on_tip, "tip", "`to` takes its place"},
        {ribbon && !beam, "to segments noise noise_rate", "only a beam has it; set `form`"},
        {beam || chain, "space tile_from", "only a trail or a sword has it; set `form`"},
        {beam, "rounded", "a beam's pieces are always straight"},
        {beam, "lifetime limit", "a beam is made anew in each update; `duration` ends it"},
        {chain, "lifetime limit", "a chain is made anew in each update, from its parent's live particles"},
        {!uses(h, "noise"), "noise_rate", "the beam has no `noise`"},
        {!uses(h, "tile"), "tile_from", "with no `tile`, the texture does not repeat"},
        {ribbon && !flat && is(h, "facing", "camera"), "axis", "it serves only a ribbon whose `facing` is `fixed` or `axis`"},

        {is(h, "shape", "point"), "emit_from", "a point has no edge; set `shape`"},
        {is(h, "shape", "picture"), "emit_from spots", "particles are born anywhere on the character's picture"},
        {is(h, "shape", "mesh"), "emit_from", "particles are always born on a mesh's surface"},
        {is(h, "shape", "point") && (!uses(h, "spread") || (!launched && !aligned)), "spots", "a point's spots are directions, which need `spread` and `speed`"},
        {!is(h, "shape", "mesh"), "shape_mesh", "it serves only \"shape\": \"mesh\""},
        {!is(h, "shape", "line box mesh"), "extent", "only a line, a box or a mesh has it; set `shape`"},
        {facts.emits && !round, "radius", "only a circle, sphere, ring or cone has it; set `shape`"},
        {facts.emits && !is(h, "shape", "ring"), "inner_radius", "only a ring has it; set `shape`"},
        {!is(h, "shape", "cone"), "length", "only a cone has it; set `shape`"},
        {facts.emits && !is(h, "shape", flat ? "circle sphere ring" : "circle ring"), "arc", "only a circle or a ring has it; set `shape`"},

        {!launched && !aligned, "spread", "the particles have no `speed`"},
        {!launched && !aligned && !round, "direction", "the particles have no `speed`, and no shape that it turns"},
        {local, "inherit", "particles in local space move with the instance already"},
        {!moves, "drag homing max_speed speed_scale", "nothing moves the particles"},
        {!moves && !uses(h, "path"), "stretch", "nothing moves the particles"},
        {!moves && is(h, "shape", "point") && !uses(h, "path offset birth_offset turbulence_speed orbit") && !has(h, "position"), "order_slope", "the particles stay at the pose"},
        {uses(h, "face_outward"), "align", "`face_outward` takes its place"},
        {has(h, "stretch"), "align", "`stretch` aligns the particles already"},
        {!uses(h, "attraction homing attractor_radius"), "attractor", "there is no `attraction`, `homing` or `attractor_radius`"},
        {!uses(h, "turbulence turbulence_speed"), "turbulence_size turbulence_rate", "there is no `turbulence` or `turbulence_speed`"},
        {!can_hit(h), "collision bounce friction collision_events", "there is nothing to hit; add `planes`, `attractor_radius` or `collide_with_game`"},
        {is(h, "collision", "die") && !is_parent, "bounce friction", "the particles die when they hit"},

        {!is(h, "blend", "normal"), "additive", "only the normal `blend` moves towards additive"},
        {!is(h, "blend", "distort"), "distortion", "it serves only \"blend\": \"distort\""},
        {is(h, "blend", "distort"), "intensity lit normal_map", "the blend `distort` paints nothing"},
        {has(h, "lit") && !uses(h, "lit"), "normal_map", "`lit` is 0"},
        {!pictured, "silhouette tile scroll uv tiles uv_scroll uv_offset filter", "there is no `texture`"},
        {!has(h, "sheet grid"), "play frame fps blend_frames", "there is no flipbook; add `sheet`, or `texture` and `grid`"},
        {is(h, "play", "hold"), "blend_frames", "a held frame has no next one"},
        {is(h, "play", "life hold"), "fps", "it sets the pace only when `play` is `loop` or `once`"},
        {facts.lives_as_a_whole && !facts.is_mesh && is(h, "play", "life") && is_endless(h), "play", "with no `duration` or `loop`, life stays 0, so the first frame stays"},
        {!has(h, "shader"), "shader_params shader_texture", "there is no `shader`"},

        {flat, "axis depth_sort depth_write depth_test depth_bias soft near_fade", "it is for 3D; set \"dimensions\": 3"},
        {flat && (is(h, "facing", "axis") || ribbon || facts.is_ring), "facing", "it is for 3D; set \"dimensions\": 3"},
        {flat && is_along_z(h, "gravity"), "gravity", "particles in 2D have no z; set \"dimensions\": 3"},
        {flat && is_along_z(h, "direction"), "direction", "particles in 2D have no z; set \"dimensions\": 3"},
        {flat && is_along_z(h, "birth_offset"), "birth_offset", "particles in 2D have no z; set \"dimensions\": 3"},
        {flat && is_along_z(h, "velocity"), "velocity", "particles in 2D have no z; set \"dimensions\": 3"},
        {flat && is_along_z(h, "acceleration"), "acceleration", "particles in 2D have no z; set \"dimensions\": 3"},
        {flat && !uses_axes(h, "turn", AXIS_Z), "turn", "in 2D particles turn only about z; set \"dimensions\": 3"},
        {ghost && flat, "uv_scroll", "it moves only a ghost that is a mesh, in 3D"},
        {!may_be_mesh, "depth rim shade back_faces", ghost ? "only a ghost in 3D can be a mesh" : "there is no `mesh`"},
        {facts.emits && !mesh && !is_parent, "scale_z", "there is no `mesh`, and no child"},
        {mesh || (!is(h, "facing", "camera") && (!flat || (!facts.is_ring && is(h, "facing", "fixed")))), "upright", "it serves only a picture that faces the camera"},
        {uses(h, "align face_outward") || has(h, "stretch"), "upright", "aligned particles take their turn from their heading"},
        {facts.emits && !local && !is_child && !has(h, "turn"), "upright", "particles in world space take no turn from the pose"},
        {mesh, "facing", "a mesh is always fixed at its `angles`"},
        {!ribbon && (mesh || !is(h, "facing", "axis")) && !uses(h, "tangential orbit"), "axis", "it serves only a picture with \"facing\": \"axis\", `tangential` and `orbit`"},
        {!may_be_mesh && !facts.is_node && !facts.is_ring && !is(h, "facing", "fixed"), "angles tumble", "it turns only a mesh, or a picture with \"facing\": \"fixed\"; others have `rotation` and `spin`"},
        {uses(h, "depth_write"), "depth_sort", "what writes depth is not sorted"},
        {has(h, "depth_test") && !uses(h, "depth_test"), "depth_sort depth_bias", "with no `depth_test`, it is drawn over the rest, unsorted"},
    };
    // clang-format on
    judge_keys(h, rules, facts.is_listed ? COUNT_OF(rules) : 0);
}

void find_idle_keys(const ag_json *root, const ag_effect_info *effect, idle_key_fn *tell, void *user) {
    for (const ag_json *element = json_at(json_get(root, "elements"), 0); element; element = element->next) {
        judge_element(&(holder){element, effect, tell, user, kind_of(element), NULL});
    }
}
