/* Walks every parameter of every kind: with bindings, with ranges, and with a constant that eases after an hour. A row
 * whose value makes no difference in its set-up fails too: give it an entry in `setups`. */
#include "art.h"
#include "play.h"

#include <afterglow/tools.h>

#include <math.h>
#include <stdio.h>

/* What a parameter needs to show, and values that suit it: `base` is written, and `bound` is in the register. */
typedef struct setup {
    const char *names; /* each between spaces */
    const char *keys;
    float base, bound;
} setup;

#define PLANE "'direction':[1,1],'planes':[{'point':[0,2],'normal':[0,-1]}]"

static const setup setups[] = {
    {" start duration loop prewarm interval lifetime flicker delay history stretch time every ", "", 0.125f, 0.25f},
    {" enabled ", "", 1, -1},
    {" count repeat limit segments part ", "", 2, 3},
    {" min_speed ", "", 20, 60},
    {" sample_rate rate noise_rate max_speed ", "", 3, 5},
    {" tip ", "'form':'sword'", 3, 5},
    {" to noise ", "'form':'beam'", 3, 5},
    {" extent ", "'shape':'box'", 3, 5},
    {" radius inner_radius arc ", "'shape':'ring'", 3, 5},
    {" length ", "'shape':'cone'", 3, 5},
    {" spots ", "'shape':'circle'", 2, 3},
    {" height ", "", 3, 5},
    {" attractor_radius ", "'attractor':[0,8]", 2, 3},
    {" attractor ", "'attraction':50", 3, 5},
    {" homing ", "'attractor':[50,0]", 3, 5},
    {" turbulence_size turbulence_rate ", "'turbulence':200", 3, 5},
    {" bounce friction ", PLANE, 0.125f, 0.25f},
    {" frame fps ", "'texture':'builtin:disc','grid':[4,4],'play':'loop'", 2, 5},
    {" shader_params ", "'shader':'tint.glsl'", 3, 5},
    {" distortion ", "'blend':'distort'", 3, 5},
    {" axis ", "'facing':'axis'", 3, 5},
    {" radial tangential orbit attraction turbulence spread angles tumble ", "", 16, 8},
};

static bool is_among(const ag_param_info *param, const char *names) {
    char word[64];
    snprintf(word, sizeof word, " %s ", param->name);
    return strstr(names, word) != NULL;
}

static bool is_node(ag_kind kind) {
    return kind == AG_KIND_NODE || kind == AG_KIND_EFFECT;
}

/* A node shows only in its children. */
#define CHILD "'name':'child','type':'model','offset':[3,4,5]"

static setup setup_for(const ag_param_info *param, ag_kind kind) {
    char word[64];
    snprintf(word, sizeof word, " %s ", param->name);
    setup found = {"", "", 0.25f, 0.5f};
    for (size_t i = 0; i < sizeof setups / sizeof *setups; i++)
        if (strstr(setups[i].names, word))
            found = setups[i];
    if (strcmp(param->name, "loop") == 0)
        found.keys = "'duration':0.02";
    if (strstr(" segments noise_rate position ", word) && kind == AG_KIND_RIBBON)
        found.keys = "'form':'beam','noise':5";
    if (strstr(" angles tumble depth scale_z uv_scroll ", word) && kind == AG_KIND_PARTICLES)
        found.keys = "'mesh':'builtin:cube'";
    else if (strstr(" angles tumble uv_scroll ", word) && kind != AG_KIND_MODEL)
        found.keys = "'facing':'fixed'";
    if (kind == AG_KIND_RIBBON && strcmp(param->name, "axis") == 0)
        found.keys = "'facing':'fixed'";
    if (kind == AG_KIND_RING && strcmp(param->name, "segments") == 0)
        found = (setup){"", "", 4, 5};
    if (is_node(kind) && strstr(" rotation spin ", word))
        found = (setup){"", "", 16, 8};
    if (kind == AG_KIND_RING || is_node(kind))
        found.keys = strstr(" loop distortion ", word) ? found.keys : "";
    if (kind == AG_KIND_RING && strcmp(param->name, "scale_z") == 0)
        found.keys = "'height':8";
    return found;
}

static int width_of(const ag_param_info *param) {
    return param->type < AG_TYPE_SIZE ? 1 : param->type == AG_TYPE_SIZE ? 2 : param->type < AG_TYPE_COLOR ? 3 : 4;
}

typedef struct text {
    char chars[512];
} text;

static text literal(const ag_param_info *param, const float *v) {
    text out;
    const char *formats[] = {"%.9g", "[%.9g,%.9g]", "[%.9g,%.9g,%.9g]", "[%.9g,%.9g,%.9g,%.9g]"};
    snprintf(out.chars, sizeof out.chars, formats[width_of(param) - 1], v[0], v[1], v[2], v[3]);
    return out;
}

/* The parameter's key with that value, and what its kind needs to show anything. */
static text element_keys(const ag_param_info *param, ag_kind kind, const char *value) {
    text out;
    const char *format = "%s%s'%s':%s";
    if (param->list && strcmp(param->list, "planes") == 0)
        format = strcmp(param->name, "point") == 0 ? "%s%s'planes':[{'%s':%s,'normal':[0,-1]}]"
                                                   : "%s%s'planes':[{'%s':%s,'point':[20,2]}]";
    else if (param->list)
        format =
            strcmp(param->name, "repeat") == 0 ? "%s%s'bursts':[{'%s':%s,'every':0.05}]" : "%s%s'bursts':[{'%s':%s}]";
    bool is_particles = kind == AG_KIND_PARTICLES;
    snprintf(out.chars, sizeof out.chars, format, is_particles && strcmp(param->name, "rate") != 0 ? "'rate':20," : "",
             is_particles && strcmp(param->name, "speed") != 0 ? "'speed':30," : "", param->name, value);
    return out;
}

/* `more` is keys that end with a comma. */
static test_play start_with(const ag_param_info *param, ag_kind kind, const char *value, const float bound[4],
                            const char *more, uint32_t seed) {
    const char *keys = setup_for(param, kind).keys;
    /* Pieces of a strip at nearly one depth may change places. */
    if (kind == AG_KIND_RING || kind == AG_KIND_RIBBON)
        more = "'depth_sort':false,";
    bool needs_3d = strcmp(param->section, "3D") == 0 || width_of(param) == 3 ||
                    is_among(param, " height inner_height scale_z soft near_fade depth_bias ");
    test_play p = test_start_in(scratch_world((ag_world_desc){0}),
                                "{'version':1,'dimensions':%d,'elements':[{'name':'e','type':'%s',%s%s%s%s%s}]}",
                                needs_3d ? 3 : 2, ag_get_vocabulary()->kinds[kind], more, keys, keys[0] ? "," : "",
                                element_keys(param, kind, value).chars,
                                kind == AG_KIND_NODE     ? "},{'parent':'e'," CHILD
                                : kind == AG_KIND_EFFECT ? ",'file':'nested.json'"
                                                         : "");
    ag_destroy(p.world, p.instance);
    p.instance = ag_spawn(p.world, p.effect, &(ag_spawn_desc){.seed = seed, .keep = true});
    test_set_values(&p, "c7", bound, 4);
    /* An unseen neighbour with another value shares the element's columns. */
    ag_constant_value other = {ag_register(7), {2 * bound[0], 2 * bound[1], 2 * bound[2], 2 * bound[3]}};
    if (strstr(value, "bind"))
        ag_spawn(p.world, p.effect, &(ag_spawn_desc){.constants = &other, .constant_count = 1, .group = 1});
    return p;
}

static test_play start(const ag_param_info *param, ag_kind kind, const char *value, const float bound[4]) {
    return start_with(param, kind, value, bound, "", 1);
}

static double sum_of_events(const test_play *p) {
    int count;
    const ag_event *events = ag_get_events(p->world, &count);
    double sum = 0;
    for (int i = 0; i < count; i++)
        if (events[i].instance.id == p->instance.id)
            sum += 1 + events[i].value + events[i].ago + events[i].position[0];
    return sum;
}

static int part_count;  /* of the poses, for the row that is being tried */
static bool needs_mesh; /* likewise */

static void step_along(test_play *p, double dt, int frame) {
    ag_pose parts[AG_MAX_PARTS];
    for (int i = 0; i < part_count; i++) {
        parts[i] = p->pose;
        parts[i].mesh = needs_mesh ? ag_mesh_load(p->world, "builtin:sphere", NULL) : parts[i].mesh;
        parts[i].position[0] = (float)(frame * frame / 8.0 + i);
        parts[i].position[1] = (float)(-frame / 4.0);
    }
    assert_true(ag_set_pose_parts(p->world, p->instance, parts, part_count));
    ag_update(p->world, dt);
}

/* The largest difference while both instances speed up along a curve. Ends them. If `eased` is not NULL, the first
 * one's register grows from there by a hundred-thousandth in each update. */
static double compare_easing(test_play a, test_play b, double dt, const float *eased) {
    ag_camera camera = ag_camera_2d(-999, 999, -999, 999);
    camera.hidden_groups = 2;
    a.camera = b.camera = &camera;
    double largest = 0;
    for (int frame = 0; frame < 16; frame++) {
        float grown = 1 + 1e-5f * (float)frame;
        if (eased)
            test_set(&a, "c7", eased[0] * grown, eased[1] * grown, eased[2] * grown, eased[3] * grown);
        step_along(&a, dt, frame);
        step_along(&b, dt, frame);
        largest =
            fmax(largest, test_difference(test_draw(&a), test_draw(&b)) + fabs(sum_of_events(&a) - sum_of_events(&b)));
    }
    test_end(&a);
    test_end(&b);
    return largest;
}

static double compare(test_play a, test_play b) {
    return compare_easing(a, b, 1 / 24.0, NULL);
}

static void spread_values(float first, float step, float values[4]) {
    for (int i = 0; i < 4; i++)
        values[i] = first * (1 + (float)i * step);
}

/* Each check returns how many failed. */
static int check_mode(const ag_param_info *param, ag_kind kind, const char *mode) {
    setup values = setup_for(param, kind);
    float base[4], bound[4], resolved[4];
    spread_values(values.base, 1 / 4.0f, base);
    spread_values(values.bound, -1 / 8.0f, bound);
    for (int i = 0; i < 4; i++) {
        resolved[i] = mode[0] == 'a' ? base[i] + bound[i] : mode[0] == 'm' ? base[i] * bound[i] : bound[i];
        resolved[i] = fminf(fmaxf(resolved[i], param->min), param->max);
    }
    char binding[640];
    snprintf(binding, sizeof binding, "{'value':%s,'bind':'c7','mode':'%s'}", literal(param, base).chars, mode);
    double to_written =
        compare(start(param, kind, binding, bound), start(param, kind, literal(param, resolved).chars, bound));
    double to_unbound =
        compare(start(param, kind, binding, bound), start(param, kind, literal(param, base).chars, bound));
    /* A cue is a moment, so all that its duration decides is whether it comes. */
    bool can_differ = kind != AG_KIND_CUE || strcmp(param->name, "duration") != 0;
    if (to_written < 1e-4 && (to_unbound > 1e-2 || !can_differ))
        return 0;
    print_error("%s %s %s: %g from the written value, %g from its base\n", ag_get_vocabulary()->kinds[kind],
                param->name, mode, to_written, to_unbound);
    return 1;
}

static int check_bindings(const ag_param_info *param, ag_kind kind) {
    int failures = 0;
    for (const char *const *mode = ag_get_vocabulary()->modes; *mode; mode++)
        failures += check_mode(param, kind, *mode);
    return failures;
}

/* If anything is a rate times an hour, the slightest change of it is a jump. */
static int check_easing(const ag_param_info *param, ag_kind kind) {
    bool ages = kind == AG_KIND_PARTICLES || kind == AG_KIND_AFTERIMAGE;
    const char *more =
        ages && is_among(param, " drift spin tumble uv_scroll fps ") ? "'duration':0.1,'lifetime':1e4," : "";
    float value[4];
    spread_values(setup_for(param, kind).base * 1.07f, 1 / 4.0f, value);
    test_play twins[2];
    for (int i = 0; i < 2; i++) {
        twins[i] = start_with(param, kind, "{'bind':'c7','mode':'replace'}", value, more, 1);
        test_step(&twins[i], 0);
        test_step(&twins[i], 3600.013);
    }
    double jump = compare_easing(twins[0], twins[1], 0.0419, value);
    if (jump < (is_among(param, " snap ") ? 1.1 * value[0] : 0.02)) /* a grid moves things by whole steps */
        return 0;
    print_error("%s %s: jumps by %g\n", ag_get_vocabulary()->kinds[kind], param->name, jump);
    return 1;
}

static text range_of(const ag_param_info *param, ag_kind kind) {
    float low[4], high[4];
    setup values = setup_for(param, kind);
    bool is_whole = param->type == AG_TYPE_COUNT, is_switch = param->type == AG_TYPE_SWITCH;
    spread_values(is_switch ? 0 : values.base, 1 / 4.0f, low);
    spread_values(is_switch ? 1 : values.base * (is_whole ? 4 : 3), 1 / 4.0f, high);
    for (int i = 0; i < 4; i++)
        high[i] = fminf(high[i], param->max);
    text out;
    snprintf(out.chars, sizeof out.chars, "{'min':%.200s,'max':%.200s}", literal(param, low).chars,
             literal(param, high).chars);
    return out;
}

/* What a range gives an instance that has had its first update. */
static ag_param_state draw_of(test_play p, const ag_param_info *param, int entry) {
    ag_param_state state;
    test_step(&p, 0);
    assert_true(ag_inspect_param(p.world, p.instance, 0, param, entry, &state));
    test_end(&p);
    return state;
}

/* A range follows the seed. One that is drawn for the whole instance plays as its draw would if it were written. */
static int check_range(const ag_param_info *param, ag_kind kind) {
    const float unused[4] = {0};
    text range = range_of(param, kind);
    bool for_each_birth = is_among(param, " interval value ") || (param->list && is_among(param, " count "));
    bool is_whole_instance = param->when <= AG_WHEN_INSTANCE && !for_each_birth && kind != AG_KIND_CUE;
    float first = draw_of(start(param, kind, range.chars, unused), param, 0).value[0];
    bool follows_seed = false;
    double to_written = 0;
    for (uint32_t seed = 2; seed <= 9 && (!follows_seed || (is_whole_instance && seed <= 4)); seed++) {
        ag_param_state drawn = draw_of(start_with(param, kind, range.chars, unused, "", seed), param, 0);
        follows_seed |= drawn.value[0] != first;
        if (is_whole_instance)
            to_written =
                fmax(to_written, compare(start_with(param, kind, range.chars, unused, "", seed),
                                         start_with(param, kind, literal(param, drawn.value).chars, unused, "", seed)));
    }
    bool has_own_entries = true;
    for (int entry = 1; param->list && entry < 6; entry++) {
        char list[4096] = "";
        for (int i = 0; i < 6; i++)
            snprintf(list + strlen(list), sizeof list - strlen(list), "%s{'%s':%s}", i ? "," : "", param->name,
                     range.chars);
        const char *format = TEST_ONE("particles", "'%s':[%s]");
        has_own_entries = draw_of(test_start(format, param->list, list), param, entry).value[0] !=
                          draw_of(test_start(format, param->list, list), param, 0).value[0];
        if (has_own_entries)
            break;
    }
    if (follows_seed && has_own_entries && to_written < 1e-3)
        return 0;
    print_error("%s %s: follows the seed %d, entries differ %d, %g from the written value\n",
                ag_get_vocabulary()->kinds[kind], param->name, follows_seed, has_own_entries, to_written);
    return 1;
}

static void walk_the_table(int (*check)(const ag_param_info *param, ag_kind kind)) {
    test_write_json("tint.glsl", "/* The core reads a snippet, and never compiles it. */");
    test_write_json("nested.json", TEST_EFFECT_3D("{" CHILD "}"));
    int checks = 0, failures = 0;
    for (int row = 0; ag_param_at(row); row++) {
        const ag_param_info *param = ag_param_at(row);
        part_count = is_among(param, " part ") ? 9 : 1;
        needs_mesh = is_among(param, " rim shade ");
        for (int kind = 0; kind < AG_KIND_COUNT && param->when != AG_WHEN_LOAD; kind++) {
            if (param->kinds >> kind & 1) {
                failures += check(param, (ag_kind)kind);
                checks++;
            }
        }
    }
    assert_true(checks > 230);
    assert_int_equal(failures, 0);
}

static void binding_equals_writing_the_resolved_value(void **state) {
    (void)state;
    walk_the_table(check_bindings);
}

static void nothing_jumps_when_a_constant_eases_after_an_hour(void **state) {
    (void)state;
    walk_the_table(check_easing);
}

static void every_range_has_a_draw_of_its_own_from_the_seed(void **state) {
    (void)state;
    walk_the_table(check_range);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binding_equals_writing_the_resolved_value),
        cmocka_unit_test(nothing_jumps_when_a_constant_eases_after_an_hour),
        cmocka_unit_test(every_range_has_a_draw_of_its_own_from_the_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
