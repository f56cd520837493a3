/* For every parameter, kind and mode, binding gives the same output as writing the resolved value. A row whose
 * value makes no difference in its set-up fails too: give it an entry in `setups`. */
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
    {" count repeat limit segments ", "", 2, 3},
    {" min_speed ", "", 20, 60},
    {" sample_rate rate noise_rate max_speed ", "", 3, 5},
    {" tip ", "'form':'sword'", 3, 5},
    {" to noise ", "'form':'beam'", 3, 5},
    {" extent ", "'shape':'box'", 3, 5},
    {" radius inner_radius arc ", "'shape':'ring'", 3, 5},
    {" length ", "'shape':'cone'", 3, 5},
    {" attractor_radius ", "'attractor':[0,8]", 2, 3},
    {" attractor ", "'attraction':50", 3, 5},
    {" turbulence_size turbulence_rate ", "'turbulence':200", 3, 5},
    {" bounce friction ", PLANE, 0.125f, 0.25f},
    {" frame fps ", "'texture':'builtin:disc','grid':[4,4],'play':'loop'", 2, 5},
    {" shader_params ", "'shader':'tint.glsl'", 3, 5},
    {" axis ", "'facing':'axis'", 3, 5},
    {" radial tangential attraction turbulence spread angles tumble ", "", 16, 8},
};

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
    if (strstr(" angles tumble depth uv_scroll ", word) && kind == AG_KIND_PARTICLES)
        found.keys = "'mesh':'builtin:cube'";
    else if (strstr(" angles tumble uv_scroll ", word) && kind != AG_KIND_MODEL)
        found.keys = "'facing':'fixed'";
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

static test_play start(const ag_param_info *param, ag_kind kind, const char *value, const float bound[4]) {
    const char *keys = setup_for(param, kind).keys;
    bool needs_3d = strcmp(param->section, "3D") == 0 || width_of(param) == 3;
    test_play p = test_start_in(scratch_world((ag_world_desc){0}),
                                "{'version':1,'dimensions':%d,'elements':[{'name':'e','type':'%s',%s%s%s}]}",
                                needs_3d ? 3 : 2, ag_get_vocabulary()->kinds[kind], keys, keys[0] ? "," : "",
                                element_keys(param, kind, value).chars);
    test_set_values(&p, "c7", bound, 4);
    /* An unseen neighbour with another value shares the element's columns. */
    ag_constant_value other = {ag_register(7), {2 * bound[0], 2 * bound[1], 2 * bound[2], 2 * bound[3]}};
    if (strstr(value, "bind"))
        ag_spawn(p.world, p.effect, &(ag_spawn_desc){.constants = &other, .constant_count = 1, .group = 1});
    return p;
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

/* The largest difference while both instances speed up along a curve. Ends them. */
static double compare(test_play a, test_play b) {
    ag_camera camera = ag_camera_2d(-999, 999, -999, 999);
    camera.hidden_groups = 2;
    a.camera = b.camera = &camera;
    double largest = 0;
    for (int frame = 0; frame < 16; frame++) {
        test_step_to(&a, 1 / 24.0, frame * frame / 8.0, -frame / 4.0);
        test_step_to(&b, 1 / 24.0, frame * frame / 8.0, -frame / 4.0);
        largest =
            fmax(largest, test_difference(test_draw(&a), test_draw(&b)) + fabs(sum_of_events(&a) - sum_of_events(&b)));
    }
    test_end(&a);
    test_end(&b);
    return largest;
}

/* Returns how many checks failed. */
static int check(const ag_param_info *param, ag_kind kind, const char *mode) {
    setup values = setup_for(param, kind);
    float base[4], bound[4], resolved[4];
    for (int i = 0; i < 4; i++) {
        base[i] = values.base * (1 + (float)i / 4);
        bound[i] = values.bound * (1 - (float)i / 8);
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

static void binding_equals_writing_the_resolved_value(void **state) {
    (void)state;
    test_write_json("tint.glsl", "/* The core reads a snippet, and never compiles it. */");
    int checks = 0, failures = 0;
    for (int row = 0; ag_param_at(row); row++) {
        const ag_param_info *param = ag_param_at(row);
        for (int kind = 0; kind < AG_KIND_COUNT && param->when != AG_WHEN_LOAD; kind++) {
            for (const char *const *mode = ag_get_vocabulary()->modes; *mode && param->kinds >> kind & 1; mode++) {
                failures += check(param, (ag_kind)kind, *mode);
                checks++;
            }
        }
    }
    assert_true(checks > 500);
    assert_int_equal(failures, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binding_equals_writing_the_resolved_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
