/* Runs that share a draw call look as they do with a call each. */
#include "picture.h"

#include <afterglow/tools.h>

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 128
#define MOST_TEXTURES 128
#define MOST_RUNS 160
#define MOST_EACH 3 /* sprites or quads of a run */
#define SEEDS 48

/* A list of the game's own, of all that a run can be but meshes and snippets. */
typedef struct jumble {
    uint32_t random;
    test_stage *stage;
    ag_asset textures[MOST_TEXTURES];
    int texture_count;
    ag_run runs[MOST_RUNS];
    ag_sprite sprites[MOST_RUNS * MOST_EACH];
    ag_detail details[MOST_RUNS * MOST_EACH];
    ag_vertex vertices[MOST_RUNS * (MOST_EACH + 1) * 2];
    ag_finish finishes[MOST_RUNS * (MOST_EACH + 1) * 2];
    uint32_t indices[MOST_RUNS * MOST_EACH * 6];
    ag_draw_list list;
} jumble;

static int pick(jumble *j, int count) {
    j->random = j->random * 1664525u + 1013904223u;
    return (int)((j->random >> 8) % (uint32_t)count);
}

static float between(jumble *j, float low, float high) {
    return low + (high - low) * (float)pick(j, 9973) / 9973;
}

/* Noise round a colour of its own, so that a wrong texel, mipmap or neighbour shows. */
static uint8_t *make_pixels(jumble *j, int width, int height, bool premultiplied) {
    uint8_t *pixels = malloc((size_t)width * (size_t)height * 4);
    int tint[3] = {pick(j, 128), pick(j, 128), pick(j, 128)};
    assert_non_null(pixels);
    for (int i = 0; i < width * height; i++) {
        int alpha = pick(j, 4) ? 255 : pick(j, 256), patch = (i % width / 5 + i / width / 7) % 2 * 64;
        for (int c = 0; c < 3; c++)
            pixels[4 * i + c] = (uint8_t)((tint[c] + patch + pick(j, 64)) * (premultiplied ? alpha : 255) / 255);
        pixels[4 * i + 3] = (uint8_t)alpha;
    }
    return pixels;
}

static ag_asset make_texture(jumble *j, const char *name, int width, int height, bool is_lent) {
    ag_texture_desc desc = {name, width, height, .premultiplied = pick(j, 2), .bottom_up = pick(j, 2)};
    uint8_t *pixels = make_pixels(j, width, height, desc.premultiplied);
    if (is_lent)
        desc.native = test_gl_texture(pick(j, 4) ? GL_RGBA8 : GL_SRGB8_ALPHA8, width, height, pixels);
    else
        desc.pixels = pixels;
    ag_asset texture = ag_texture_create(j->stage->world, &desc, NULL);
    assert_true(texture.id);
    free(pixels);
    return texture;
}

static void add_texture(jumble *j, int width, int height, bool is_lent) {
    j->textures[j->texture_count++] = make_texture(j, NULL, width, height, is_lent);
}

static void add_small_textures(jumble *j, int count) {
    static const int sides[] = {1, 3, 8, 16, 23, 32, 48, 64, 101, 128};
    while (count-- > 0) {
        int width = sides[pick(j, 10)];
        add_texture(j, width, sides[pick(j, 10)], false);
    }
}

static jumble *jumble_create(void) {
    jumble *j = calloc(1, sizeof *j);
    assert_non_null(j);
    j->stage = test_stage_create(NULL, SIDE, SIDE);
    j->texture_count = 1; /* none */
    return j;
}

static void jumble_destroy(jumble *j) {
    assert_int_equal(j->stage->error_count, 0);
    test_stage_destroy(j->stage);
    free(j);
}

static ag_paint make_paint(jumble *j, const ag_run *run) {
    ag_paint paint = {.additive = run->blend == AG_BLEND_ADDITIVE ? 255 : 0};
    for (int c = 0; c < 4; c++)
        paint.color[c] = (uint8_t)(128 + pick(j, 128));
    if (!run->plain && pick(j, 3) == 0) {
        paint.add[pick(j, 3)] = 64;
        paint.silhouette = (uint8_t)pick(j, 128);
    }
    return paint;
}

static ag_finish make_finish(jumble *j, const ag_run *run) {
    ag_finish finish = {.intensity = between(j, 0.2f, 2)};
    finish.near_fade = pick(j, 3) ? 0 : 200;
    finish.lit = pick(j, 2) ? 0 : between(j, 0, 1);
    finish.next_share = run->kind == AG_RUN_STRIPS || pick(j, 2) ? 0 : between(j, 0, 1);
    return finish;
}

static void add_sprites(jumble *j, ag_run *run, int count) {
    run->first = j->list.sprite_count;
    run->count = count;
    j->list.sprite_count += count;
    for (int i = run->first; i < run->first + count; i++) {
        ag_sprite *sprite = &j->sprites[i];
        *sprite = (ag_sprite){.uv = {0, 0, 65535, 65535}, .paint = make_paint(j, run)};
        sprite->rotation = pick(j, 2) ? between(j, -400, 400) : 0;
        for (int axis = 0; axis < 3; axis++)
            sprite->position[axis] = between(j, -60, 60) / (axis == 2 ? 100.0f : 1);
        for (int axis = 0; axis < 2; axis++) {
            sprite->size[axis] = between(j, -30, 30);
            if (!run->plain && pick(j, 2)) {
                sprite->uv[axis] = (uint16_t)(pick(j, 3) * 16384);
                sprite->uv[axis + 2] = (uint16_t)(sprite->uv[axis] + 32767);
            }
        }
        sprite->paint.rotated = !run->plain && pick(j, 4) == 0;
        j->details[i] = (ag_detail){.right = {1, between(j, -1, 1)}, .up = {0, 1}, .tiles = {pick(j, 20) ? 0 : 2.5f}};
        j->details[i].finish = make_finish(j, run);
    }
}

/* Some quads are cut otherwise than the library's are, and some lack their second triangle. */
static void add_strip(jumble *j, ag_run *run, int quads) {
    static const uint32_t cuts[2][6] = {{0, 1, 2, 2, 1, 3}, {0, 1, 3, 0, 3, 2}};
    uint32_t first = (uint32_t)j->list.vertex_count;
    float x = between(j, -64, 40), y = between(j, -64, 56), width = between(j, 2, 16);
    for (int i = 0; i < 2 * (quads + 1); i++) {
        int row = i / 2;
        ag_vertex vertex = {.position = {x + 9.7f * (float)row, y + width * (float)(i % 2) + between(j, 0, 2)},
                            .uv = {0.61f * (float)row - 0.3f, (float)(i % 2)}};
        vertex.paint = make_paint(j, run);
        j->finishes[j->list.vertex_count] = make_finish(j, run);
        j->vertices[j->list.vertex_count++] = vertex;
    }
    run->first = j->list.index_count;
    for (uint32_t quad = 0; quad < (uint32_t)quads; quad++)
        for (int i = 0, cut = pick(j, 4) == 0, count = pick(j, 6) ? 6 : 3; i < count; i++)
            j->indices[j->list.index_count++] = first + 2 * quad + cuts[cut][i];
    run->count = j->list.index_count - run->first;
}

/* What a list has beside sprites without details. */
enum {
    SHAPES = 1, /* strips and details */
    MODES = 2,  /* the rarer blends, and depth */
    FINISHES = 4
};

static void fill(jumble *j, int run_count, int extras) {
    static uint64_t serial = 1u << 20;
    j->list = (ag_draw_list){
        j->stage->camera,       j->runs, j->sprites, j->details, j->vertices, j->indices, run_count, .serial = ++serial,
        .finishes = j->finishes};
    ag_run mode = {0};
    for (int i = 0; i < run_count; i++) {
        if (extras & MODES && pick(j, 12) == 0) {
            mode.blend = (ag_blend)pick(j, 5);
            mode.depth_test = pick(j, 2);
            mode.depth_write = pick(j, 4) == 0;
        }
        ag_run *run = &j->runs[i];
        *run = mode;
        run->order = (float)i;
        run->blend = mode.blend > AG_BLEND_ADDITIVE ? mode.blend : (ag_blend)pick(j, 2);
        run->texture = j->textures[pick(j, j->texture_count)];
        run->smooth = pick(j, 3);
        run->kind = extras & SHAPES && pick(j, 4) == 0 ? AG_RUN_STRIPS : AG_RUN_SPRITES;
        run->axes = (ag_axes)pick(j, extras & SHAPES ? 3 : 2);
        run->plain = run->kind == AG_RUN_SPRITES && pick(j, 3) == 0;
        run->has_finish = extras & FINISHES && pick(j, 2);
        run->plain &= !run->has_finish;
        run->axes = run->has_finish ? AG_AXES_DETAIL : run->axes;
        run->normal_map = run->has_finish && pick(j, 2) ? j->textures[pick(j, j->texture_count)] : (ag_asset){0};
        (run->kind == AG_RUN_SPRITES ? add_sprites : add_strip)(j, run, 1 + pick(j, MOST_EACH));
    }
}

/* Filtering by hand rounds a little differently, and a pixel on a texel's edge may fall either way. Returns how many
 * draw calls the whole list took. */
static int compare_with_single_runs(test_stage *stage, const ag_draw_list *list, const char *name, int number) {
    test_stage_clear(stage);
    ag_gl_draw(stage->gl, list);
    int calls = ag_gl_get_stats(stage->gl).draw_calls, differing = 0, painted = 0;
    test_stage_read(stage);
    test_picture batched = test_stage_keep(stage);

    test_stage_clear(stage);
    ag_draw_list single = *list;
    single.run_count = 1;
    for (; single.runs < list->runs + list->run_count; single.runs++)
        ag_gl_draw(stage->gl, &single);
    test_picture wanted = test_stage_read(stage);
    for (int i = 0; i < SIDE * SIDE * 4; i += 4) {
        differing += test_picture_difference((test_picture){1, 1, batched.pixels + i},
                                             (test_picture){1, 1, wanted.pixels + i}) > 4;
        painted += wanted.pixels[i] != stage->background >> 24;
    }
    test_picture_free(batched);
    if (differing > 3 || painted < 500)
        fail_msg("%s %d: of %d pixels, %d differ", name, number, painted, differing);
    return calls;
}

static void any_runs_look_as_they_do_alone(void **state) {
    (void)state;
    jumble *j = jumble_create();
    add_small_textures(j, 12);
    add_texture(j, 520, 36, false);
    for (int i = 0; i < 4; i++)
        add_texture(j, 16 << i % 2, 32, true);
    ag_camera flat = j->stage->camera;
    ag_camera slanted = ag_camera_3d((float[]){40, -60, 130}, (float[]){0, 0, 0}, 50, 1, 20, 400);
    int calls = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        j->random = (uint32_t)seed;
        j->stage->camera = pick(j, 3) ? flat : slanted;
        /* The atlas alone, then one more slot, then many, since each has its programs. */
        j->texture_count = (int[]){13, 14, 18}[seed % 3];
        ag_gl_set_scene(j->stage->gl, &(ag_gl_scene){.colors = seed % 5 ? AG_GL_ASK : AG_GL_LINEAR,
                                                     .to_light = {1, 2, 1},
                                                     .light = {1, 1, 1},
                                                     .ambient = {0.2f}});
        fill(j, 40, seed % 8);
        calls += compare_with_single_runs(j->stage, &j->list, "seed", seed);
    }
    assert_in_range(calls, SEEDS, SEEDS * 3);
    jumble_destroy(j);
}

static void a_list_may_first_be_drawn_in_part(void **state) {
    (void)state;
    jumble *j = jumble_create();
    add_small_textures(j, 3);
    fill(j, 40, SHAPES);
    ag_draw_list part = j->list;
    part.run_count = 1;
    ag_gl_draw(j->stage->gl, &part);
    test_stage_clear(j->stage);
    ag_gl_draw(j->stage->gl, &j->list);
    test_stage_read(j->stage);
    test_picture after_part = test_stage_keep(j->stage);

    j->list.serial = 1;
    test_stage_clear(j->stage);
    ag_gl_draw(j->stage->gl, &j->list);
    assert_int_equal(test_picture_difference(test_stage_read(j->stage), after_part), 0);
    test_picture_free(after_part);
    jumble_destroy(j);
}

static void a_batch_ends_when_its_materials_or_slots_run_out(void **state) {
    (void)state;
    jumble *j = jumble_create();
    add_small_textures(j, 100);
    fill(j, MOST_RUNS, SHAPES);
    assert_int_equal(compare_with_single_runs(j->stage, &j->list, "materials", 0), 3);

    j->texture_count = 0;
    for (int i = 0; i < 14; i++)
        add_texture(j, 16, 16, true);
    fill(j, 14, 0);
    for (int i = 0; i < 14; i++)
        j->runs[i].texture = j->textures[i];
    assert_int_equal(compare_with_single_runs(j->stage, &j->list, "slots", 0), 2);
    jumble_destroy(j);
}

static void textures_that_the_atlas_has_no_room_for_still_show(void **state) {
    (void)state;
    jumble *j = jumble_create();
    for (int i = 0; i < 10; i++)
        add_texture(j, 512, 512, false);
    fill(j, 60, SHAPES);
    assert_in_range(compare_with_single_runs(j->stage, &j->list, "crowded", 0), 1, 5);
    jumble_destroy(j);
}

static void replaced_and_released_textures_take_effect(void **state) {
    (void)state;
    jumble *j = jumble_create();
    add_small_textures(j, 3);
    j->texture_count++;
    for (int version = 0; version < 6; version++) {
        j->textures[4] = make_texture(j, "changing", version == 4 ? 600 : 8 << version % 3, 16, version == 2);
        if (version == 3)
            ag_asset_release(j->stage->world, j->textures[1]);
        fill(j, 40, SHAPES);
        compare_with_single_runs(j->stage, &j->list, "version", version);
    }
    jumble_destroy(j);
}

static void the_gallery_sorted_by_y_looks_as_it_does_run_by_run(void **state) {
    (void)state;
    test_stage *stage = test_stage_create(&(ag_world_desc){.read_mesh = test_read_any_mesh}, SIDE, SIDE);
    stage->camera = ag_camera_2d(-200, 200, -200, 200);
    ag_pose pose = ag_default_pose();
    assert_true(
        ag_sheet_pose(stage->world, ag_sheet_load(stage->world, "effects/art/hero.json", NULL), 0, NULL, &pose));
    glob_t files;
    ag_instance instances[64];
    int count = 0;
    assert_int_equal(glob("effects/*.json", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc && count < 64; i++) {
        ag_effect effect = strstr(files.gl_pathv[i], "schema") ? (ag_effect){0}
                                                               : ag_effect_load(stage->world, files.gl_pathv[i], NULL);
        ag_effect_info info;
        if (effect.id && ag_inspect_effect(stage->world, effect, &info) && info.dimensions == 2)
            instances[count++] = ag_spawn(stage->world, effect, NULL);
    }
    globfree(&files);
    for (int frame = 1; frame <= 45; frame++) {
        for (int i = 0; i < count; i++) {
            pose.position[0] = (float)(i % 5) * 70.3f - 190 + 2.1f * (float)frame;
            pose.position[1] = (float)(i * 7 % count) * 300 / (float)count - 170.2f;
            pose.order = -pose.position[1];
            if (ag_is_alive(stage->world, instances[i]))
                ag_set_pose(stage->world, instances[i], &pose);
        }
        ag_update(stage->world, 1.0 / 60);
        if (frame % 15 == 0) {
            const ag_draw_list *list = ag_build_draw_list(stage->world, &stage->camera);
            assert_in_range(compare_with_single_runs(stage, list, "frame", frame), 1, list->run_count / 4);
        }
    }
    test_stage_destroy(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_runs_look_as_they_do_alone),
        cmocka_unit_test(a_list_may_first_be_drawn_in_part),
        cmocka_unit_test(a_batch_ends_when_its_materials_or_slots_run_out),
        cmocka_unit_test(textures_that_the_atlas_has_no_room_for_still_show),
        cmocka_unit_test(replaced_and_released_textures_take_effect),
        cmocka_unit_test(the_gallery_sorted_by_y_looks_as_it_does_run_by_run),
    };
    return cmocka_run_group_tests(tests, test_context_start, test_context_stop);
}
