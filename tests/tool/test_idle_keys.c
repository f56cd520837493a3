/* Holds the warnings against the engine: a key is named when changing it changes nothing that shows, and only then. */
#include "commands/idle_keys.h"
#include "json_edit.h"
#include "play.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BURST "'type':'particles','bursts':[{'count':6}],'lifetime':0.5"
#define FLYING BURST ",'speed':300,'spread':300"
#define FLOOR ",'planes':[{'point':[0,-9]}]"
#define CARDS ",'texture':'builtin:noise','grid':[4,4]"
#define NEXT "},{'name':'f',"
#define CHILD NEXT "'parent':'e',"
#define CARRYING "'type':'billboard','parent':'f','offset':[20,5,3],'facing':'fixed'" NEXT
#define NESTED "'type':'effect','file':'tests/tool/nested.json'"

/* Each other key is added in turn to the last of these elements, in 2D and in 3D. The first is called `e`. */
static const char *const elements[] = {
    "'type':'afterimage'",
    "'type':'afterimage','spacing':9,'blend':'screen','facing':'axis'",
    "'type':'clones','facing':'fixed'",
    BURST,
    BURST ",'shape':'line','outward':50",
    BURST ",'shape':'box','space':'local','gravity':[9,-200]",
    BURST ",'shape':'circle','tangential':900",
    BURST ",'shape':'sphere','turbulence':900,'blend':'additive'",
    BURST ",'shape':'ring','attraction':900" CARDS,
    BURST ",'shape':'cone','mesh':'builtin:cone','texture':'builtin:noise'",
    BURST ",'outward':90,'stretch':0.1,'gravity':[90,0]",
    BURST ",'face_outward':true",
    BURST ",'shape':'circle','spots':4,'face_outward':true",
    BURST ",'shape':'mesh','shape_mesh':'builtin:cone','extent':[30,40,50]",
    BURST ",'shape':'picture','outward':50",
    BURST ",'path':{'keys':[[0,[0,0]],[1,[90,40]]]}",
    BURST ",'birth_offset':[9,4],'outward':50,'turn':[0,0,30]",
    BURST ",'velocity':[90,20]",
    BURST ",'turbulence_speed':90",
    BURST ",'orbit':200",
    FLYING ",'homing':3",
    FLYING FLOOR ",'mesh':'builtin:cube'",
    FLYING FLOOR ",'collision':'die'",
    "'type':'particles','rate':40,'speed':90,'duration':0.4,'attractor_radius':30",
    "'type':'billboard','facing':'axis'",
    "'type':'billboard','duration':0.6,'play':'loop'" CARDS,
    "'type':'billboard','play':'hold','facing':'fixed'" CARDS,
    "'type':'billboard','blend':'distort','depth_test':false",
    "'type':'model'",
    "'type':'model','loop':0.3,'texture':'builtin:noise'",
    "'type':'ribbon'",
    "'type':'ribbon','form':'sword','texture':'builtin:noise'",
    "'type':'ribbon','form':'beam','noise':9,'texture':'builtin:noise'",
    "'type':'ribbon','form':'beam','to':[50,9]",
    "'type':'ribbon','facing':'fixed','tile':9,'texture':'builtin:noise'",
    "'type':'ribbon','space':'local','offset':{'bind':'90*vec2(time,time*time)','mode':'add'}",
    "'type':'particles','rate':40,'speed':90,'spread':90" CHILD
    "'type':'ribbon','form':'chain','texture':'builtin:noise'",
    "'type':'particles','rate':40,'speed':90,'spread':90" CHILD
    "'type':'ribbon','form':'chain','tip':[0,9],'texture':'builtin:noise'",
    "'type':'ribbon','facing':'axis'",
    "'type':'cue'",
    "'type':'ring'",
    "'type':'ring','duration':0.6,'angles':[40,0],'facing':'camera','texture':'builtin:noise'",
    CARRYING "'type':'node'",
    CARRYING "'type':'node','loop':0.3",
    NESTED,
    "'type':'node','duration':0.6,'spin':90" CHILD "'type':'ring'",
    "'type':'node','rotation':30" CHILD BURST,
    FLYING CHILD "'type':'billboard'",
};

typedef struct outcome {
    buffer shown, warned;
} outcome;

static void note(void *user, const ag_json *key, const char *why) {
    assert_true(strlen(why) > 0);
    json_add_path(key, user);
    buffer_add(user, " ");
}

/* Clears what a renderer does not look at. */
static void add_paint(buffer *out, const ag_run *run, ag_paint paint) {
    paint.silhouette = run->texture.id ? paint.silhouette : 0;
    paint.rim = run->kind == AG_RUN_MESHES ? paint.rim : 0;
    paint.shade = run->kind == AG_RUN_MESHES ? paint.shade : 0;
    buffer_add_bytes(out, &paint, sizeof paint);
}

static void add_floats(buffer *out, const float *values, int count) {
    float rounded[16];
    assert_in_range(count, 0, COUNT_OF(rounded));
    for (int i = 0; i < count; i++) {
        rounded[i] = roundf(values[i] * 64) + 0.0f;
    }
    buffer_add_bytes(out, rounded, (size_t)count * sizeof(float));
}

static void add_run(buffer *out, const ag_draw_list *list, const ag_run *run) {
    bool textured = run->texture.id != 0, mesh = run->kind == AG_RUN_MESHES;
    add_floats(out,
               (float[]){run->order, (float)run->blend, textured && run->smooth, run->depth_write, run->depth_test,
                         run->front_only},
               6);
    for (int i = run->first; i < run->first + run->count; i++) {
        ag_finish finish = run->has_finish ? *test_finish(list, run, i - run->first) : (ag_finish){.intensity = 1};
        finish.depth_bias *= run->depth_test;
        add_floats(out, (const void *)&finish, offsetof(ag_finish, next_uv) / sizeof(float));
        if (run->kind == AG_RUN_STRIPS) {
            const ag_vertex *vertex = &list->vertices[list->indices[i]];
            add_floats(out, vertex->position, 3);
            add_floats(out, vertex->uv, textured ? 2 : 0);
            add_paint(out, run, vertex->paint);
            continue;
        }
        const ag_sprite *sprite = &list->sprites[i];
        add_floats(out, sprite->position, 3);
        add_floats(out, &sprite->rotation, 1);
        add_floats(out, sprite->size, 2);
        buffer_add_bytes(out, sprite->uv, textured ? sizeof sprite->uv : 0);
        add_paint(out, run, sprite->paint);
        if (run->axes == AG_AXES_DETAIL) {
            add_floats(out, list->details[i].right, 3);
            add_floats(out, list->details[i].up, 3);
            add_floats(out, &list->details[i].depth, mesh);
            const float *tiles = list->details[i].tiles;
            add_floats(out, tiles, textured ? 2 : 0);
            add_floats(out, list->details[i].scroll, textured && (mesh || tiles[0] != 0 || tiles[1] != 0) ? 2 : 0);
        }
    }
}

/* False if the file is refused. The instance moves, turns, changes c0 and for a while is a mesh. */
static bool play(ag_world *world, int dimensions, const char *keys, bool draws, outcome *result) {
    char text[2048];
    snprintf(text, sizeof text, "{'version':1,'dimensions':%d,'elements':[{'name':'e',%s}]}", dimensions, keys);
    ag_effect effect = test_try_load(world, text, &(ag_error){0});
    if (!effect.id) {
        return false;
    }
    ag_effect_info info;
    ag_inspect_effect(world, effect, &info);
    char *json = test_json(text);
    const ag_json *root = ag_json_parse(world, json, strlen(json), "test", NULL);
    buffer_set(&result->warned, "", 0);
    buffer_set(&result->shown, "", 0);
    find_idle_keys(root, &info, note, &result->warned);
    ag_json_free(world, root);
    free(json);

    test_play playing = test_start_effect(world, effect);
    ag_camera camera = ag_camera_3d((float[]){300, 400, 2000}, (float[]){0, 0, 0}, 90, 1, 1, 1e4f);
    ag_asset cube = ag_mesh_load(world, "builtin:cube", NULL);
    playing.pose.texture = ag_texture_load(world, "builtin:noise", NULL);
    playing.pose.size[0] = playing.pose.size[1] = 8;
    for (int frame = 0; frame < 16 && draws; frame++) {
        playing.pose.rotation = 3 * (float)frame;
        playing.pose.mesh = frame / 4 == 1 ? cube : (ag_asset){0};
        test_set(&playing, "c0.x", 0.1f + 0.05f * (float)frame);
        test_step_to(&playing, 1.0 / 30, 5 * frame, 0.1 * frame * frame);
        const ag_draw_list *list = ag_build_draw_list(world, dimensions == 3 ? &camera : NULL);
        for (int i = 0; i < list->run_count; i++) {
            add_run(&result->shown, list, &list->runs[i]);
        }
        int count = 0;
        const ag_event *events = ag_get_events(world, &count);
        for (int i = 0; i < count; i++) {
            add_floats(&result->shown, events[i].position, 3);
            add_floats(&result->shown, &events[i].value, 1);
        }
    }
    ag_effect_unload(world, effect);
    return true;
}

/* Two values of a row that are far apart, or false for a row that names something. */
static bool values_of(const ag_param_info *row, char values[2][64]) {
    static const char *const by_type[AG_TYPE_CONSTANTS + 1][2] = {[AG_TYPE_COUNT] = {"1", "3"},
                                                                  [AG_TYPE_TIME] = {"0.1", "0.25"},
                                                                  [AG_TYPE_SWITCH] = {"1", "0"},
                                                                  [AG_TYPE_SIZE] = {"0.3", "0.8"},
                                                                  [AG_TYPE_VECTOR] = {"[9,20,5]", "[-30,7,-9]"},
                                                                  [AG_TYPE_POINT] = {"[9,20,5]", "[-30,7,-9]"},
                                                                  [AG_TYPE_COLOR] = {"'#123456'", "'#fedcba'"},
                                                                  [AG_TYPE_VEC4] = {"[0.25]", "[0.5]"},
                                                                  [AG_TYPE_FLAG] = {"true", "false"}};
    for (int i = 0; i < 2; i++) {
        if (row->type == AG_TYPE_NUMBER) {
            snprintf(values[i], 64, "%g",
                     row->max <= 1     ? 0.2 + 0.6 * i
                     : row->max <= 100 ? 0.2 + 2 * i
                                       : 7.0 + 190 * i);
        } else if (row->type == AG_TYPE_CHOICE) {
            snprintf(values[i], 64, "'%s'", row->choices[i]);
        } else if (by_type[row->type][i]) {
            snprintf(values[i], 64, "%s", by_type[row->type][i]);
        } else {
            return false;
        }
    }
    return true;
}

typedef struct walk {
    ag_world *world;
    int dimensions;
    const char *element;
    const ag_param_info *row;
    int idle, wrong;
} walk;

static const char *last_element(const char *text) {
    return strstr(text, NEXT) ? strstr(text, NEXT) : text;
}

/* Plays the element with each of two values. Returns whether the key, or that part of it, is named in the first. */
static bool compare(walk *w, const char *part, const char *one, const char *other, bool must_show) {
    outcome results[2] = {0};
    char keys[2][1024], path[128];
    snprintf(keys[0], sizeof keys[0], "%s,'%s':%s", w->element, w->row->name, one);
    snprintf(keys[1], sizeof keys[1], "%s,'%s':%s", w->element, w->row->name, other);
    snprintf(path, sizeof path, "elements[%d].%s%s ", last_element(w->element) != w->element, w->row->name, part);
    bool loads = play(w->world, w->dimensions, keys[0], must_show, &results[0]);
    bool named = loads && strstr(results[0].warned.data, path);
    if (loads && (must_show || (named && play(w->world, w->dimensions, keys[0], true, &results[0]))) &&
        play(w->world, w->dimensions, keys[1], true, &results[1]) &&
        named != buffer_equal(&results[0].shown, &results[1].shown)) {
        print_error("%s, in %dD: %s\n", named ? "a false alarm" : "no warning", w->dimensions, keys[0]);
        w->wrong++;
    }
    w->idle += named;
    for (int i = 0; i < 2; i++) {
        buffer_free(&results[i].shown);
        buffer_free(&results[i].warned);
    }
    return named;
}

/* These can matter, but need more than this play to show it, such as a restart, a mirror, parts, a density, a
 * sharp turn or the game's geometry. */
static bool may_hide(const ag_param_info *row) {
    char word[64];
    snprintf(word, sizeof word, " %s ", row->name);
    return strstr(" duration loop part position inherit align attractor_radius collide_with_game depth_sort essential "
                  "ends_with_parent turn rounded ",
                  word) != NULL;
}

/* A ring's triangles are cut where its picture would repeat and at its middle, so here test_commands.py compares pixels
 * instead. */
static bool only_recuts(const walk *w) {
    return strstr(w->element, "'type':'ring'") && !strstr(w->element, "'texture'") &&
           (strcmp(w->row->name, "uv_scroll") == 0 || strcmp(w->row->name, "uv_offset") == 0 ||
            strcmp(w->row->name, "middle") == 0);
}

static void try_row(walk *w) {
    char values[2][64], one[256], other[256];
    snprintf(one, sizeof one, "'%s':", w->row->name);
    if (w->row->list || only_recuts(w) || strstr(last_element(w->element), one) || !values_of(w->row, values) ||
        compare(w, "", values[0], values[1], !may_hide(w->row)) || w->row->when == AG_WHEN_LOAD) {
        return;
    }
    snprintf(one, sizeof one, "{'keys':[[0,%s],[1,%s]]}", values[0], values[1]);
    snprintf(other, sizeof other, "{'keys':[[0,%s],[1,%s]]}", values[0], values[0]);
    compare(w, "", one, other, false);
    snprintf(one, sizeof one, "{'value':%s,'bind':'c0.x','mode':'multiply','latch':true}", values[1]);
    snprintf(other, sizeof other, "{'value':%s,'bind':'c0.x','mode':'multiply'}", values[1]);
    compare(w, ".latch", one, other, false);
}

static void a_key_is_named_exactly_when_it_changes_nothing(void **state) {
    (void)state;
    walk w = {.world = ag_world_create(NULL)};
    for (int e = 0; e < COUNT_OF(elements); e++) {
        w.element = elements[e];
        for (w.dimensions = 2; w.dimensions <= 3; w.dimensions++) {
            for (int i = 0; (w.row = ag_param_at(i)) != NULL; i++) {
                try_row(&w);
            }
        }
    }
    ag_world_destroy(w.world);
    assert_int_equal(w.wrong, 0);
    assert_true(w.idle > 1000);
}

#define E "elements[0]."
#define F "elements[1]."

static void parts_lists_and_parents_are_judged(void **state) {
    (void)state;
#define SPARKS CHILD "'type':'particles',"
    static const char *const cases[][2] = {
        {"'type':'particles'", E "type "},
        {"'type':'particles','rate':{'bind':'c0.x','mode':'multiply'}", E "type " E "rate.bind "},
        {BURST ",'speed':{'bind':'9*(1-life)','mode':'add'},'size':{'bind':'life','mode':'add'}", E "speed "},
        {BURST ",'speed':{'keys':[[0,1],[1,9]],'over':'time'}", ""},
        {BURST ",'speed':{'keys':[[0,1],[1,9]]},'spread':9", E "speed "},
        {BURST ",'speed':{'bind':'c0.x','mode':'add'},'spread':9,'drag':1", ""},
        {BURST ",'speed':0,'spread':9,'gravity':[0,0,-9]", E "spread " E "gravity "},
        {BURST ",'size':{'min':1,'max':2,'bind':'c0','mode':'replace'}", E "size.min "},
        {BURST ",'color':{'value':'#ffffff80','bind':'c0.xyz','mode':'replace'}", ""},
        {BURST ",'size':{'keys':[[0,1]],'ease':'step'}", E "size.ease "},
        {"'type':'billboard','opacity':{'bind':'life','mode':'add'},'size':{'bind':'age','mode':'add'}", E "opacity "},
        {BURST ",'speed':{'keys':[[0,1],[1,9]],'over':'age'},'size':{'keys':[[0,1],[1,9]],'over':'age'}", E "speed "},
        {"'type':'billboard','size':{'bind':'lifetime','mode':'add'}", E "size "},
        {BURST ",'velocity':[0,0,9],'acceleration':[0,0,9],'birth_offset':[0,0,9],'turn':[9,9,0]",
         E "velocity " E "acceleration " E "birth_offset " E "turn "},
        {BURST SPARKS "'bursts':[{}],'ends_with_parent':true", F "ends_with_parent "},
        {BURST SPARKS "'bursts':[{}],'ends_with_parent':true,'on':'birth'", ""},
        {"'type':'ring','middle':0.2", E "middle "},
        {"'type':'ring','middle':0.2,'middle_color':'#ff0000'", ""},
        {"'type':'afterimage','spacing':{'keys':[[0,1,[3,0]],[1,9]],'over':'time'},'interval':1", E "interval "},
        {"'type':'afterimage','spacing':{'keys':[[0,1],[1,9]],'over':'time','ease':[-5,1]},'interval':1", ""},
        {"'type':'billboard','loop':1,'duration':2", E "duration "},
        {"'type':'particles','duration':'30f','bursts':[{'time':0.4},{'time':0.5},{'time':{'min':0,'max':9}}]",
         E "bursts[1].time "},
        {"'type':'particles','loop':1,'bursts':[{'every':1},{'every':0.5,'repeat':1},{'every':0.5,'repeat':2}]",
         E "bursts[0].every " E "bursts[1].every "},
        {"'type':'particles','loop':{'bind':'c0.x','mode':'add'},'bursts':[{'time':9}]", ""},
        {BURST SPARKS "'on':'collision','bursts':[{}]", "elements[1].on "},
        {BURST FLOOR SPARKS "'on':'collision','duration':1,'bursts':[{'time':2}]", ""},
        {BURST SPARKS "'on':'flight','rate':1,'bursts':[{'time':2}]", "elements[1].bursts[0].time "},
    };
    ag_world *world = ag_world_create(NULL);
    outcome result = {0};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_true(play(world, 2, cases[i][0], false, &result));
        assert_string_equal(result.warned.data, cases[i][1]);
    }
    buffer_free(&result.shown);
    buffer_free(&result.warned);
    ag_world_destroy(world);
}

/* Each case is played with one ending and then with the other. They show the same if, and only if, the first is warned
 * of. */
static void composed_effects_are_judged_by_what_they_show(void **state) {
    (void)state;
#define FADING "'opacity':{'keys':[[0,1],[1,0]]}"
#define RISING "{'keys':[[0,1],[1,9]]}"
    static const char *const cases[][4] = {
        {"'type':'ring'", NEXT "'type':'node'", "", F "type "},
        {"'type':'node'" CHILD "'type':'ring',", FADING, "'opacity':1", F "opacity "},
        {"'type':'node','loop':0.3" CHILD "'type':'ring',", FADING, "'opacity':1", ""},
        {BURST CHILD "'type':'ring',", FADING, "'opacity':1", ""},
        {BURST CHILD "'type':'ring','on':'birth',", FADING, "'opacity':1", F "opacity "},
        {"'type':'node','duration':0.2" CHILD "'type':'ring',", "'start':0.3", "'enabled':false", F "start "},
        {"'type':'node','duration':0.2" CHILD "'type':'ring',", "'start':0.1", "'enabled':false", ""},
        {"'type':'node'" SPARKS "'duration':0.1,'bursts':[{}", ",{'time':0.2}]", "]", F "bursts[1].time "},
        {CARRYING "'type':'node'", ",'angles':[30,40],'tumble':[0,90,0]", "", F "angles " F "tumble "},
        {CARRYING "'type':'node'", ",'angles':{'keys':[[0,[0,0]],[1,[0,0,90]]],'over':'time'}", "", ""},
        {"'type':'ring','angles':[0,0,30]", ",'height':9", "", E "height "},
        {"'type':'ring','tumble':[90,0]", ",'height':9", "", ""},
        {"'type':'billboard'", ",'facing':'axis'", "", E "facing "},
        {BURST, ",'shape_mesh':'builtin:cube'", "", E "shape_mesh "},

        {NESTED ",'set':{'size':", "{'bind':'c0.x','mode':'add','latch':true}}", "{'bind':'c0.x','mode':'add'}}",
         E "set.size.latch "},
        {NESTED ",'set':{'size':", "{'bind':'c0.x','mode':'multiply'}}", "1}", ""},
        {NESTED ",'set':{'comment':'life','size':", "'1+life'}", "1}", E "set.size "},
        {NESTED ",'set':{'size':", RISING "}", "1}", E "set.size "},
        {NESTED ",'duration':1,'set':{'size':", RISING "}", "1}", ""},

        {BURST ",'speed':{'min':0,'max':", RISING "}", "1}", E "speed.max "},
        {BURST ",'size':{'min':0,'max':", RISING "}", "1}", ""},
        {BURST ",'speed':{'min':0,'max':{'keys':[[0,90],[1,0]],'over':'time'}}", ",'spread':90", "", ""},
        {BURST ",'size':{'keys':[[0,1", ",'in_quad'],[1,9]]}", "],[1,9]]}", ""},
        {BURST ",'size':{'keys':[[0,1],[1,9", ",'in_quad']]}", "]]}", E "size.keys[1][2] "},
        {"'type':'afterimage','spacing':{'keys':[[0,1,'in_back'],[1,900]],'over':'time'}", ",'interval':0", "", ""},
    };
    ag_world *world = ag_world_create(NULL);
    outcome results[2] = {0};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char keys[1024];
        for (int ending = 1; ending >= 0; ending--) {
            snprintf(keys, sizeof keys, "%s%s", cases[i][0], cases[i][1 + ending]);
            assert_true(play(world, 2, keys, true, &results[ending]));
        }
        bool same = buffer_equal(&results[0].shown, &results[1].shown);
        if (strcmp(results[0].warned.data, cases[i][3]) != 0 || same != (*cases[i][3] != '\0')) {
            fail_msg("%s: it shows %s, and warns of \"%s\"", keys, same ? "nothing" : "something",
                     results[0].warned.data);
        }
    }
    for (int i = 0; i < 2; i++) {
        buffer_free(&results[i].shown);
        buffer_free(&results[i].warned);
    }
    ag_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_key_is_named_exactly_when_it_changes_nothing),
        cmocka_unit_test(parts_lists_and_parents_are_judged),
        cmocka_unit_test(composed_effects_are_judged_by_what_they_show),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
