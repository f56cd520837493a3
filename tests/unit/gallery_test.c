/* The numbers of the gallery's first five effects. The character moves one unit a frame, so an image's x is the frame
 * of its birth. */
#include "support.h"

#include <math.h>
#include <string.h>

typedef struct scene {
    ag_world *world;
    ag_effect effect;
    ag_instance instance;
    int frame; /* the last that was played */
} scene;

typedef struct shown {
    const ag_sprite *sprites[256];
    float orders[256];
    int count;
} shown;

static scene open_scene(const char *path) {
    ag_error error;
    scene made = {.world = ag_world_create(NULL), .frame = -1};
    made.effect = ag_effect_load(made.world, path, &error);
    if (!made.effect.id)
        fail_msg("%s", error.text);
    made.instance = ag_spawn(made.world, made.effect, &(ag_spawn_desc){.keep = true, .seed = 1});
    return made;
}

static void set(scene *play, const char *name, float x, float y, float z) {
    ag_constant constant = ag_constant_find(play->world, play->effect, name);
    assert_true(ag_set_vector(play->world, play->instance, constant, (float[]){x, y, z}, 3));
}

/* Her picture, facing and order change at frame 30. */
static void play_to(scene *play, int frame) {
    while (play->frame < frame) {
        ag_pose pose = ag_default_pose();
        pose.position[0] = (float)++play->frame;
        if (play->frame >= 30) {
            pose.scale[0] = -1;
            pose.uv[2] = 0.5f;
            pose.order = 10;
        }
        ag_set_pose(play->world, play->instance, &pose);
        ag_update(play->world, 1.0 / 60);
    }
}

static shown look(scene *play, const char *element) {
    const ag_draw_list *list = ag_build_draw_list(play->world, NULL);
    shown found = {0};
    for (const ag_run *run = list->runs; run && run < list->runs + list->run_count; run++)
        for (int i = 0; i < run->count && strcmp(run->element, element) == 0; i++) {
            assert_in_range(found.count, 0, 255);
            found.orders[found.count] = run->order;
            found.sprites[found.count++] = &list->sprites[run->first + i];
        }
    return found;
}

static shown expect(scene *play, const char *element, int count, int first_x, int step) {
    shown found = look(play, element);
    assert_int_equal(found.count, count);
    for (int i = 0; i < found.count; i++)
        assert_near(found.sprites[i]->position[0], first_x + i * step, 1e-3);
    return found;
}

static void dash_trail_fades_and_follows_its_constants(void **state) {
    (void)state;
    scene play = open_scene("effects/dash_trail.json");
    set(&play, "tint", 0, 1, 0);
    play_to(&play, 27);
    shown ghosts = expect(&play, "ghosts", 7, 9, 3);
    ag_paint newest = ghosts.sprites[6]->paint;
    assert_memory_equal(newest.color, ((uint8_t[]){0, 255, 0}), 3);
    for (int i = 0; i < 6; i++) {
        assert_true(ghosts.sprites[i]->paint.color[3] < ghosts.sprites[i + 1]->paint.color[3]);
        assert_true(ghosts.sprites[i]->paint.color[1] < ghosts.sprites[i + 1]->paint.color[1]);
    }
    set(&play, "power", 0.5f, 0, 0);
    play_to(&play, 30);
    assert_near(look(&play, "ghosts").sprites[6]->paint.color[3], newest.color[3] / 2.0, 1);
    ag_world_destroy(play.world);
}

static void shadow_clones_replay_the_pose(void **state) {
    (void)state;
    scene play = open_scene("effects/shadow_clones.json");
    play_to(&play, 13);
    expect(&play, "clones", 2, 0, 6);
    play_to(&play, 42);
    expect(&play, "clones", 4, 18, 6);
    play_to(&play, 43);
    shown clones = expect(&play, "clones", 4, 18, 6);
    for (int i = 0; i < 4; i++) {
        assert_near(clones.sprites[i]->size[0], i < 2 ? 32 : -32, 0);
        assert_near(clones.sprites[i]->uv[2], i < 2 ? 65535 : 32768, 1);
        assert_near(clones.orders[i], i < 2 ? -1 : 9, 0);
    }
    ag_world_destroy(play.world);
}

static void five_copy_trail_keeps_time_and_resets(void **state) {
    (void)state;
    scene play = open_scene("effects/five_copy_trail.json");
    play_to(&play, 19);
    assert_near(expect(&play, "copies", 4, 0, 5).sprites[0]->paint.color[3], 127.5, 0.5);
    play_to(&play, 20);
    assert_near(expect(&play, "copies", 4, 5, 5).orders[0], -1, 0);
    ag_clear(play.world, play.instance);
    ag_restart(play.world, play.instance);
    play_to(&play, 27);
    expect(&play, "copies", 2, 21, 5);
    ag_world_destroy(play.world);
}

static void flicker_trail_steps_through_its_table(void **state) {
    (void)state;
    static const int lengths[] = {10, 8, 8, 6, 6, 4, 4, 4, 4, 4}, losses[] = {4, 4, 4, 4, 6, 6, 6, 6, 8, 8};
    scene play = open_scene("effects/flicker_trail.json");
    int lost[59] = {0}, red = 256, alpha = 256, odd = -1;
    for (int step = 0, frame = 0; step < 10; step++)
        for (int i = 0; i < lengths[step]; i++, frame++) {
            lost[frame + 1] = lost[frame] + losses[step];
            play_to(&play, frame);
            if (frame < 6)
                continue;
            int first = (int)lroundf(look(&play, "images").sprites[0]->position[0]);
            ag_paint paint = expect(&play, "images", 3, first, 2).sprites[0]->paint;
            assert_in_range(first, frame - 5, frame - 4);
            assert_int_not_equal(first % 2, odd);
            assert_near(paint.color[2], 255 * (1 - (lost[frame] - lost[first]) / 128.0), 1);
            assert_true(i == 0 ? paint.color[0] < red && paint.color[3] < alpha : paint.color[3] == alpha || !step);
            odd = first % 2;
            red = paint.color[0];
            alpha = paint.color[3];
        }
    play_to(&play, 58);
    assert_false(ag_is_alive(play.world, play.instance));

    set(&play, "spacing", 3.0f / 60, 0, 0);
    ag_restart(play.world, play.instance);
    play_to(&play, 80);
    shown images = look(&play, "images");
    assert_int_equal(images.count, 3);
    assert_near(images.sprites[1]->position[0] - images.sprites[0]->position[0], 6, 1e-3);
    ag_stop(play.world, play.instance);
    ag_clear(play.world, play.instance);
    play_to(&play, 81);
    assert_false(ag_is_alive(play.world, play.instance));
    ag_world_destroy(play.world);
}

typedef struct exhaust {
    float white_count, black_count, black_size, glow_size, glow_alpha;
} exhaust;

static exhaust measure_exhaust(float power) {
    scene play = open_scene("effects/engine_exhaust.json");
    set(&play, "power", power, 0, 0);
    set(&play, "nozzle", 0, 500, 0);
    play_to(&play, 240);
    shown black = look(&play, "black_smoke"), glow = look(&play, "glow");
    assert_near(glow.sprites[0]->position[1], 500, 0);
    exhaust found = {(float)look(&play, "white_smoke").count, (float)black.count, 0, glow.sprites[0]->size[1],
                     glow.sprites[0]->paint.color[3]};
    for (int i = 0; i < black.count; i++)
        found.black_size += black.sprites[i]->size[1] / found.black_count;
    ag_world_destroy(play.world);
    return found;
}

static void engine_exhaust_follows_one_constant(void **state) {
    (void)state;
    exhaust half = measure_exhaust(1), full = measure_exhaust(2);
    assert_near(full.white_count / half.white_count, 2, 0.25);
    assert_near(full.black_count / half.black_count, 2, 0.25);
    assert_near(full.black_size / half.black_size, 2, 0.25);
    assert_near(full.glow_size / half.glow_size, 2, 1e-5);
    assert_near(full.glow_alpha / half.glow_alpha, 2, 0.02);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dash_trail_fades_and_follows_its_constants),
        cmocka_unit_test(shadow_clones_replay_the_pose),
        cmocka_unit_test(five_copy_trail_keeps_time_and_resets),
        cmocka_unit_test(flicker_trail_steps_through_its_table),
        cmocka_unit_test(engine_exhaust_follows_one_constant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
