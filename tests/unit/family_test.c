/* Random families of nodes, particles and nested effects, played in two ways that must agree. An argument sets how
 * many. */
#include "art.h"
#include "match.h"
#include "play.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int families = 150;

/* ---- Making one ---- */

typedef struct writer {
    uint32_t random;
    char text[6000];
} writer;

static void add(writer *w, const char *text) {
    snprintf(w->text + strlen(w->text), sizeof w->text - strlen(w->text), "%s", text);
}

#define ADD_ONE_OF(w, ...)                                                                                             \
    add_one_of(w, (const char *const[]){__VA_ARGS__}, sizeof((const char *const[]){__VA_ARGS__}) / sizeof(char *))

static void add_one_of(writer *w, const char *const *texts, size_t count) {
    add(w, texts[test_random(&w->random, (int)count)]);
}

static void add_turns(writer *w) {
    ADD_ONE_OF(w, "", ",'spin':400", ",'rotation':{'min':0,'max':360}", ",'spin':{'bind':'c0.x','mode':'replace'}");
    ADD_ONE_OF(w, "", "", ",'scale':{'keys':[[0,0.5],[0.3,1.5]],'over':'time','ease':'smooth'}", ",'scale':[-1,1]");
    ADD_ONE_OF(w, "", ",'opacity':{'keys':[[0,1],[1,0.3]],'over':'time'}", ",'color':'#80c0ff'");
}

static void add_particles(writer *w, bool is_child, bool under_particles) {
    add(w, ",'type':'particles','size':2,'spread':360");
    if (under_particles)
        ADD_ONE_OF(w, ",'bursts':[{'count':2}]", ",'on':'birth','bursts':[{'time':0.031,'count':2}]",
                   ",'on':'flight','rate':13");
    else
        ADD_ONE_OF(w, ",'rate':11", ",'bursts':[{'count':2,'every':0.171}]", ",'bursts':[{'count':3}]",
                   ",'rate':9,'prewarm':0.113");
    ADD_ONE_OF(w, ",'lifetime':0.2117", ",'lifetime':{'min':0.05,'max':0.3}");
    ADD_ONE_OF(w, ",'speed':40", ",'speed':30,'gravity':[0,-90],'align':true",
               ",'speed':20,'speed_scale':2,'path':{'keys':[[0,[0,0]],[1,[5,3]]]}");
    ADD_ONE_OF(w, "", "", ",'space':'local'");
    ADD_ONE_OF(w, "", "", ",'birth_offset':[2,1,3],'velocity':[9,-20,5]", ",'acceleration':[70,20,-30]");
    ADD_ONE_OF(w, "", "", ",'turn':{'min':[0,0,0],'max':[90,360,90]}");
    if (is_child)
        ADD_ONE_OF(w, "", ",'ends_with_parent':true");
}

/* Returns whether it can be a parent, and then whether it is particles. */
static bool add_kind(writer *w, bool is_child, bool under_particles, bool *is_particles) {
    int kind = test_random(&w->random, 10);
    *is_particles = kind < 3;
    if (*is_particles)
        add_particles(w, is_child, under_particles);
    else if (kind < 6)
        ADD_ONE_OF(w, ",'type':'node'", ",'type':'node','tumble':[50,300,0],'scale_z':1.5",
                   ",'type':'effect','file':'inner.json','set':{'c1.x':'c0.x'}");
    else
        ADD_ONE_OF(w, ",'type':'billboard'", ",'type':'model'",
                   ",'type':'afterimage','interval':0.0713,'lifetime':0.15");
    if (under_particles && !*is_particles)
        ADD_ONE_OF(w, "", "", ",'on':'death'", ",'on':'birth'");
    return kind < 6;
}

static void add_follow(writer *w) {
    const char *const keys[] = {",'follow':{'rotation':", ",'scale':", ",'color':"};
    if (test_random(&w->random, 2))
        return;
    for (int i = 0; i < 3; i++) {
        add(w, keys[i]);
        ADD_ONE_OF(w, "'always'", "'birth'", "'never'", "'none'");
    }
    add(w, "}");
}

static writer write_family(int seed) {
    writer w = {.random = (uint32_t)seed * 7919u + 1};
    int parents[6], parent_count = 0;
    bool is_particles[6];
    add(&w, seed % 2 ? "{'version':1,'dimensions':3,'elements':[" : "{'version':1,'elements':[");
    for (int i = 0; i < 6; i++) {
        char keys[64];
        int parent = parent_count && test_random(&w.random, 8)
                         ? parents[parent_count - 1 - test_random(&w.random, parent_count > 1 ? 2 : 1)]
                         : -1;
        snprintf(keys, sizeof keys, parent < 0 ? "%s{'name':'e%d'" : "%s{'name':'e%d','parent':'e%d'", i ? "," : "", i,
                 parent);
        add(&w, keys);
        if (add_kind(&w, parent >= 0, parent >= 0 && is_particles[parent], &is_particles[i]))
            parents[parent_count++] = i;
        if (parent >= 0)
            add_follow(&w);
        add_turns(&w);
        ADD_ONE_OF(&w, "", ",'offset':[9,2,3]");
        ADD_ONE_OF(&w, "", "", "", ",'start':0.0413", ",'duration':0.3071", ",'loop':0.2531,'duration':0.1913");
        add(&w, "}");
    }
    add(&w, "]}");
    return w;
}

static test_play start(int seed, ag_world_desc desc) {
    test_write_json("inner.json",
                    TEST_EFFECT(TEST_ELEMENT("n", "node", "'spin':{'bind':'c1.x','mode':'replace'}") "," TEST_ELEMENT(
                        "p", "particles", "'parent':'n','rate':7,'offset':[4,0],'lifetime':0.1731")));
    test_play p = test_start_in(scratch_world(desc), "%s", write_family(seed).text);
    test_set(&p, "c0", -250);
    return p;
}

/* The pose moves evenly, so that every frame rate sees the same way. A prewarm reaches back past what is known of that.
 */
static void play(test_play *p, int seed, int updates, double seconds, float facing) {
    double way = strstr(write_family(seed).text, "prewarm") ? 0 : 10;
    p->pose.scale[0] = facing;
    for (int i = 0; i <= updates; i++)
        test_step_to(p, i ? seconds / updates : 0, facing * 3 * way * i / updates, way * i / updates);
}

/* ---- Comparing ---- */

static void fail_with(int seed, const char *what, double gap) {
    puts(write_family(seed).text);
    fail_msg("seed %d: %s is %g off", seed, what, gap);
}

typedef struct sighting {
    const char *element;
    float numbers[6];
} sighting;

static sighting *sight_all(test_play *p, float facing, int *count) {
    const ag_draw_list *list = test_draw(p);
    sighting *all = calloc((size_t)list->sprite_count + 1, sizeof *all);
    for (const ag_run *run = list->runs; run && run < list->runs + list->run_count; run++)
        for (int i = run->first; i < run->first + run->count; i++) {
            const ag_sprite *s = &list->sprites[i];
            all[i] = (sighting){run->element,
                                {facing * s->position[0], s->position[1], s->position[2], fabsf(s->size[0]),
                                 fabsf(s->size[1]), s->paint.color[3] / 50.0f}};
        }
    *count = list->sprite_count;
    return all;
}

/* Inner instances draw in turn, so each sprite is matched with the nearest of its element. Returns how many there are.
 */
static int assert_alike(int seed, test_play *a, test_play *b, float facing, float tolerance) {
    int count, other_count;
    sighting *first = sight_all(a, 1, &count), *second = sight_all(b, facing, &other_count);
    if (count != other_count)
        fail_with(seed, "the count", count - other_count);
    for (const sighting *one = first; one < first + count; one++) {
        float nearest = INFINITY;
        for (const sighting *other = second; other < second + count; other++) {
            float gap = strcmp(one->element, other->element) == 0 ? 0 : INFINITY;
            for (int i = 0; i < 6; i++)
                gap = fmaxf(gap, fabsf(one->numbers[i] - other->numbers[i]));
            nearest = fminf(nearest, gap);
        }
        if (!(nearest <= tolerance))
            fail_with(seed, one->element, nearest);
    }
    free(first);
    free(second);
    test_end(a);
    test_end(b);
    return count;
}

static void any_frame_rate_shows_the_same(void **state) {
    (void)state;
    int sprites = 0;
    for (int seed = 0; seed < families; seed++) {
        test_play fine = start(seed, (ag_world_desc){0}), coarse = start(seed, (ag_world_desc){0});
        play(&fine, seed, 168, 0.7, 1);
        play(&coarse, seed, seed % 3 ? 21 : 2, 0.7, 1);
        sprites += assert_alike(seed, &fine, &coarse, 1, 0.05f);
    }
    assert_true(sprites > 8 * families);
}

static void a_mirrored_pose_shows_the_mirror_image(void **state) {
    (void)state;
    for (int seed = 0; seed < families; seed++) {
        if (strstr(write_family(seed).text, "'scale':'none'")) /* a mirror is a scale */
            continue;
        test_play right = start(seed, (ag_world_desc){0}), left = start(seed, (ag_world_desc){0});
        play(&right, seed, 30, 0.5, 1);
        play(&left, seed, 30, 0.5, -1);
        assert_alike(seed, &right, &left, -1, 0.01f);
    }
}

/* One world mispredicts a stop, a restart and a clear, and reloads the same text. It must then play as the other. */
static void a_restored_family_plays_on_and_ends(void **state) {
    (void)state;
    bool (*const calls[])(ag_world *, ag_instance) = {ag_stop, ag_restart, ag_clear};
    for (int seed = 0; seed < families; seed++) {
        test_play steady = start(seed, (ag_world_desc){.lanes = AG_LANES_PLAIN}),
                  wild = start(seed, (ag_world_desc){0});
        for (int frame = 0; frame < 40; frame++) {
            if (frame % 13 == 5) {
                size_t size = ag_snapshot_save(wild.world, NULL, 0);
                void *snapshot = malloc(size);
                ag_snapshot_save(wild.world, snapshot, size);
                calls[frame / 13](wild.world, wild.instance);
                test_step_to(&wild, 0.3, 99, 99);
                test_reload(wild.world, wild.effect, "%s", write_family(seed).text);
                assert_true(ag_snapshot_restore(wild.world, snapshot, size, NULL));
                free(snapshot);
            }
            for (test_play *p = &steady; p; p = p == &steady ? &wild : NULL) {
                test_set(p, "c0", (float)(frame * 37 % 300));
                test_step_to(p, 0.019, frame, frame % 5);
            }
            assert_int_equal(test_hash_list(0, test_draw(&wild)), test_hash_list(0, test_draw(&steady)));
        }
        ag_stop(wild.world, wild.instance);
        for (int i = 0; i < 12; i++)
            test_step(&wild, 0.25);
        if (ag_is_alive(wild.world, wild.instance))
            fail_with(seed, "what is left at the end", ag_get_stats(wild.world).items);
        test_end(&steady);
        test_end(&wild);
    }
}

int main(int count, char **arguments) {
    if (count > 1)
        families = (int)strtol(arguments[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_frame_rate_shows_the_same),
        cmocka_unit_test(a_mirrored_pose_shows_the_mirror_image),
        cmocka_unit_test(a_restored_family_plays_on_and_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
