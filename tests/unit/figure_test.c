/* Copies of figures, of redrawn pictures and of characters with many parts. */
#include "match.h"
#include "play.h"

#include "afterimages_manual.h"

#include <afterglow/tools.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define GHOSTS "'interval':'3f','lifetime':'9f'"

/* A 2D figure: one quad, 32 across, around (x, 0). */
typedef struct flat {
    ag_figure_vertex vertices[4];
    uint16_t indices[6];
    ag_figure_batch batch;
    ag_figure figure;
} flat;

static const ag_figure *make_flat(flat *made, float x, ag_asset texture) {
    *made = (flat){.indices = {0, 1, 2, 2, 1, 3}};
    for (int i = 0; i < 4; i++)
        made->vertices[i] = (ag_figure_vertex){{x + (i & 1 ? 16.0f : -16.0f), i & 2 ? -16.0f : 16.0f},
                                               {255, 255, 255, 255},
                                               {(float)(i & 1), (float)(i >> 1)}};
    made->batch = (ag_figure_batch){made->vertices, made->indices, 4, 6, texture};
    made->figure = (ag_figure){.batches = &made->batch, .batch_count = 1};
    return &made->figure;
}

/* The figure is spoilt after each update, so that a late look at it shows. */
static void step_flat(test_play *play, float x, double dt) {
    flat *lent = malloc(sizeof *lent);
    assert_true(ag_set_figure(play->world, play->instance, &play->pose, make_flat(lent, x, (ag_asset){0})));
    ag_update(play->world, dt);
    memset(lent, 0xff, sizeof *lent);
    free(lent);
}

static const ag_capture *capture_at(const ag_draw_list *list, int record) {
    assert_in_range(record, 0, list->sprite_count - 1);
    assert_in_range(list->details[record].capture, 0, list->capture_count - 1);
    return &list->captures[list->details[record].capture];
}

/* The `x` of the flat figure that a record shows. */
static float shown_x(const ag_draw_list *list, int record) {
    return capture_at(list, record)->figure.batches->vertices->position[0] + 16;
}

static int count_captures(test_play *play) {
    const ag_draw_list *list = test_draw(play);
    int count = 0;
    for (int i = 0; i < list->capture_count; i++)
        count += list->captures[i].serial != 0;
    return count;
}

static void each_copy_keeps_the_figure_of_its_update(void **state) {
    (void)state;
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        test_play play =
            test_start("{'version':1,'dimensions':%d,'elements':[" TEST_ELEMENT(
                           "a", "afterimage", GHOSTS) "," TEST_ELEMENT("b", "clones", "'count':2,'delay':'3f'") "]}",
                       dimensions);
        for (int frame = 0; frame <= 30; frame++)
            step_flat(&play, (float)frame, TEST_FRAME);
        const ag_draw_list *list = test_draw(&play);
        assert_true(list->run_count == 2 && list->sprite_count == 5);
        for (int i = 0; i < 2; i++)
            assert_true(list->runs[i].kind == AG_RUN_CAPTURES && list->runs[i].axes == AG_AXES_DETAIL &&
                        !list->runs[i].mesh.id);
        for (int i = 0; i < 5; i++)
            assert_near(shown_x(list, i), 24 + 3 * (i % 3), 0);
        assert_ptr_equal(capture_at(list, 0), capture_at(list, 3));
        assert_xyz(capture_at(list, 0)->least, 8, -16, 0, 0);
        assert_xyz(capture_at(list, 0)->most, 40, 16, 0, 0);
        /* Frames 22 to 30 for the clones, and 21 for the image that has just ended. */
        assert_int_equal(count_captures(&play), 10);
        ag_stop(play.world, play.instance);
        for (int frame = 0; frame < 12; frame++)
            step_flat(&play, 0, TEST_FRAME);
        assert_int_equal(test_draw(&play)->capture_count, 0);
        test_end(&play);
    }
}

/* ---- Places ---- */

static const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

static ag_asset make_texture(ag_world *world, bool redrawn) {
    return ag_texture_create(
        world,
        &(ag_texture_desc){
            .name = redrawn ? "canvas" : NULL, .width = 32, .height = 32, .native = 7, .redrawn = redrawn},
        NULL);
}

/* A triangle. With a skin, its corners follow bone 0, bone 1, and both by halves. */
static ag_asset make_mesh(ag_world *world, bool skinned) {
    const ag_mesh_vertex corners[] = {{.position = {0, 0, 0}}, {.position = {10, 0, 0}}, {.position = {0, 10, 5}}};
    const ag_mesh_skin skin[] = {{{0, 999}, {2}}, {{1}, {1}}, {{0, 1}, {3, 3}}};
    return ag_mesh_create(world,
                          &(ag_mesh_desc){.name = skinned ? "body" : NULL,
                                          .vertices = corners,
                                          .indices = (const uint32_t[]){0, 1, 2},
                                          .vertex_count = 3,
                                          .index_count = 3,
                                          .skin = skinned ? skin : NULL},
                          NULL);
}

static ag_pose pose_at(int frame, float unit) {
    ag_pose pose = ag_default_pose();
    pose.position[0] = unit * (float)(7 * frame - 100);
    pose.position[1] = unit * (float)(frame % 5);
    pose.rotation = (float)(11 * frame);
    pose.scale[0] = frame % 8 < 4 ? 1.5f : -1;
    pose.size[0] = pose.size[1] = 32 * unit;
    pose.orientation[1] = 0.3f;
    return pose;
}

/* Sums over the corners of all triangles, so that it does not matter which of those are shared. */
static void sum_triangles(ag_world *world, const ag_camera *camera, float share, double sums[5]) {
    int count;
    ag_build_draw_list_between(world, camera, share);
    const ag_flat_batch *batches = ag_build_triangles(world, 800, 800, &count);
    memset(sums, 0, 5 * sizeof *sums);
    for (const ag_flat_batch *batch = batches; count > 0; count--, batch++) {
        for (int i = 0; i < batch->index_count; i++) {
            const ag_flat_vertex *at = &batch->vertices[batch->indices[i]];
            sums[0] += 1;
            sums[1] += at->position[0] * (1 + at->uv[0]);
            sums[2] += at->position[1] * (1 + at->uv[1]);
            sums[3] += at->position[0] * at->uv[1] - at->position[1] * at->uv[0];
            sums[4] += at->color[0] + at->color[3];
        }
    }
}

static void a_flat_figure_lies_as_the_same_sprite_does(void **state) {
    (void)state;
    static const char *const elements[] = {
        TEST_ELEMENT("e", "afterimage",
                     "'interval':0.04,'lifetime':0.2,'facing':'fixed','scale':[2,0.5],'offset':[5,9],'spin':200,'drift'"
                     ":[0,40],'opacity':{'keys':[[0,1],[1,0]]}"),
        TEST_ELEMENT("e", "clones", "'count':3,'delay':0.06,'facing':'fixed','rotation':30,'color':'#80ffff'"),
        TEST_ELEMENT("n", "node", "'spin':90,'offset':[20,0],'scale':2") "," TEST_ELEMENT(
            "e", "afterimage",
            "'parent':'n','facing':'fixed'," GHOSTS) "," TEST_ELEMENT("c", "clones",
                                                                      "'parent':'n','facing':'fixed','sample_rate':20"),
        TEST_ELEMENT("e", "afterimage", "'rotation':20," GHOSTS) /* only in 2D, where it has short records */};
    for (int trial = 0; trial < 14; trial++) {
        float unit = trial % 2 ? 0.25f : 1, down = trial % 2 ? -1 : 1;
        ag_camera camera = ag_camera_2d(-400 * unit, 400 * unit, -400 * unit * down, 400 * unit * down);
        test_play plays[2];
        for (int i = 0; i < 2; i++) {
            plays[i] =
                test_start_in(ag_world_create(&(ag_world_desc){.unit = unit, .y_down = trial % 2}),
                              "{'version':1,'dimensions':%d,'elements':[%s]}", 2 + trial / 8, elements[trial % 8 / 2]);
            ag_set_float(plays[i].world, plays[i].instance, AG_STYLE_HUE, 40);
        }
        ag_asset textures[] = {make_texture(plays[0].world, false), make_texture(plays[1].world, false)};
        flat quad;
        make_flat(&quad, 0, textures[1]);
        for (int i = 0; i < 4; i++) {
            quad.vertices[i].position[0] *= unit;
            quad.vertices[i].position[1] *= unit * down;
        }
        for (int frame = 0; frame < 30; frame++) {
            ag_pose pose = pose_at(frame, unit);
            pose.texture = textures[0];
            assert_true(ag_set_pose(plays[0].world, plays[0].instance, &pose));
            assert_true(ag_set_figure(plays[1].world, plays[1].instance, &pose, &quad.figure));
            double sums[2][5];
            for (int i = 0; i < 2; i++) {
                ag_update(plays[i].world, TEST_FRAME);
                if (frame == 20)
                    assert_true(ag_shift_world(plays[i].world, 30 * unit, 10 * unit, 0));
                sum_triangles(plays[i].world, &camera, frame % 2 ? 1 : 0.4f, sums[i]);
            }
            assert_true(frame < 15 || sums[0][0] >= 12);
            for (int i = 0; i < 5; i++)
                assert_near(sums[1][i], sums[0][i], 0.1);
        }
        test_end(&plays[0]);
        test_end(&plays[1]);
    }
}

static void a_figure_snaps_by_its_origin_and_leaves_sprites_alone(void **state) {
    (void)state;
    test_play play = test_start(TEST_ONE("afterimage", "'interval':'1f','lifetime':1,'snap':1"));
    play.pose.position[0] = 3.3f;
    test_step(&play, TEST_FRAME);
    ag_sprite before = test_sprite(&play, NULL, 0);
    step_flat(&play, 0, TEST_FRAME);
    const ag_draw_list *list = test_draw(&play);
    assert_true(list->run_count == 2 && list->runs[0].kind == AG_RUN_SPRITES && list->runs[0].axes == AG_AXES_WORLD);
    assert_memory_equal(&before, list->sprites, sizeof before);
    assert_xy(list->sprites[1].position, 3, 0, 0);
    test_end(&play);
}

static void a_figure_is_culled_by_its_box(void **state) {
    (void)state;
    ag_camera camera = ag_camera_2d(900, 1000, -50, 50);
    const struct {
        float x, scale, rotation;
        int shown;
    } cases[] = {{885, 1, 0, 1},  {883, 1, 0, 0},   {1015, 1, 0, 1}, {1017, 1, 0, 0},
                 {950, -1, 0, 0}, {-475, -2, 0, 1}, {950, 1, 10, 0}, {-950, 1, 180, 1}};
    for (size_t i = 0; i < 2 * (sizeof cases / sizeof *cases); i++) {
        test_play play = test_start(i % 2 ? TEST_ONE("afterimage", GHOSTS) : TEST_ONE_3D("afterimage", GHOSTS));
        play.camera = &camera;
        play.pose.scale[0] = cases[i / 2].scale;
        play.pose.rotation = cases[i / 2].rotation;
        step_flat(&play, cases[i / 2].x, TEST_FRAME);
        assert_int_equal(test_draw(&play)->sprite_count, cases[i / 2].shown);
        assert_int_equal(count_captures(&play), 1);
        test_end(&play);
    }
}

static void bones_move_a_skin_and_what_hangs_from_them(void **state) {
    (void)state;
    test_play play = test_start(TEST_ONE_3D("afterimage", GHOSTS));
    ag_asset body = make_mesh(play.world, true), sword = make_mesh(play.world, false);
    const ag_mesh_skin *skin = ag_get_assets(play.world).assets[AG_ASSET_INDEX(body)].mesh.skin;
    assert_true(skin[0].weights[0] == 1 && skin[0].bones[1] == 0 && skin[2].weights[1] == 0.5f);
    float bones[3][16];
    for (int i = 0; i < 3; i++)
        memcpy(bones[i], identity, sizeof identity);
    bones[1][12] = 100;
    bones[2][13] = -50;
    lend_knight(play.world, play.instance, &play.pose, body, sword, *bones, 3, 2);
    ag_camera camera = ag_camera_2d(0, 200, -100, 100);
    const ag_capture *capture = capture_at(ag_build_draw_list(play.world, &camera), 0);
    assert_memory_equal(capture->figure.bones, bones, sizeof bones);
    assert_xyz(capture->least, 0, -50, 0, 0);
    assert_xyz(capture->most, 110, 10, 5, 0);
    int count;
    const ag_flat_batch *batch = ag_build_triangles(play.world, 200, 200, &count);
    const float expected[6][2] = {{0, 100}, {110, 100}, {50, 90}, {0, 150}, {10, 150}, {0, 140}};
    assert_true(count == 1 && batch->index_count == 6);
    for (int i = 0; i < 6; i++)
        assert_xy(batch->vertices[batch->indices[i]].position, expected[i][0], expected[i][1], 1e-3);
    test_end(&play);
}

static void a_ghost_takes_the_shape_of_a_mesh_that_replaces_its_own(void **state) {
    (void)state;
    static char snapshot[1 << 16];
    test_play play = test_start(TEST_ONE_3D("afterimage", GHOSTS));
    float bones[2][16];
    for (int i = 0; i < 2; i++)
        memcpy(bones[i], identity, sizeof identity);
    bones[1][13] = 20;
    const ag_figure_mesh part = {make_mesh(play.world, true), {0}, 0};
    assert_true(ag_set_figure(play.world, play.instance, &play.pose, &(ag_figure){&part, *bones, NULL, 1, 2, 0}));
    ag_update(play.world, TEST_FRAME);
    size_t size = ag_snapshot_save(play.world, snapshot, sizeof snapshot);
    ag_camera camera = ag_camera_2d(100, 300, -100, 100);
    assert_int_equal(ag_build_draw_list(play.world, &camera)->sprite_count, 0);

    /* Two of its corners follow bones that the capture lacks. */
    const ag_mesh_vertex corners[] = {{.position = {150, 0, 0}}, {.position = {160, 0, 0}}, {.position = {150, 10, 0}}};
    const ag_mesh_skin skin[] = {{{2}, {1}}, {{AG_MAX_BONES - 1}, {1}}, {{1}, {1}}};
    ag_mesh_create(play.world,
                   &(ag_mesh_desc){.name = "body",
                                   .vertices = corners,
                                   .indices = (const uint32_t[]){0, 1, 2},
                                   .vertex_count = 3,
                                   .index_count = 3,
                                   .skin = skin},
                   NULL);
    for (int restored = 0; restored < 2; restored++) {
        const ag_capture *capture = capture_at(ag_build_draw_list(play.world, &camera), 0);
        assert_xyz(capture->least, 150, 0, 0, 0);
        assert_xyz(capture->most, 160, 30, 0, 0);
        int count;
        const ag_flat_batch *batch = ag_build_triangles(play.world, 200, 200, &count);
        const float expected[3][2] = {{50, 100}, {60, 100}, {50, 70}};
        assert_true(count == 1 && batch->index_count == 3);
        for (int i = 0; i < 3; i++)
            assert_xy(batch->vertices[batch->indices[i]].position, expected[i][0], expected[i][1], 1e-3);
        test_frames(&play, 12);
        assert_true(count_captures(&play) == 0 && ag_snapshot_restore(play.world, snapshot, size, NULL));
    }
    test_end(&play);
}

/* ---- When a figure is read ---- */

static void a_figure_is_read_only_for_a_copy(void **state) {
    (void)state;
    test_play play = test_start(TEST_ONE("afterimage", GHOSTS));
    const ag_figure bad = {.batch_count = -1};
    flat quad;
    make_flat(&quad, 5, (ag_asset){0});
    for (int frame = 0; frame < 7; frame++) {
        if (frame % 3) {
            assert_true(ag_set_figure(play.world, play.instance, &play.pose, &bad));
            ag_update(play.world, TEST_FRAME);
        } else {
            lend_dancer(play.world, play.instance, &play.pose, (ag_asset){0}, quad.vertices, 4, quad.indices, 6);
        }
    }
    assert_int_equal(ag_get_stats(play.world).refused, 0);
    assert_int_equal(test_count(&play, NULL), 3);
    assert_int_equal(count_captures(&play), 1); /* it never changed */
    test_end(&play);
}

static void without_a_call_copies_show_the_last_capture(void **state) {
    (void)state;
    test_play play = test_start(TEST_ONE("afterimage", "'interval':'4f','lifetime':'2f'"));
    step_flat(&play, 5, TEST_FRAME);
    for (int frame = 1; frame <= 8; frame++)
        ag_update(play.world, TEST_FRAME);
    assert_near(shown_x(test_draw(&play), 0), 5, 0);
    for (int frame = 9; frame <= 11; frame++)
        step_flat(&play, 6, TEST_FRAME);
    ag_update(play.world, TEST_FRAME);
    assert_true(test_count(&play, NULL) == 0 && count_captures(&play) == 0);
    test_end(&play);
}

typedef struct reports {
    const char *expected;
    int count;
} reports;

static void count_report(void *user, const ag_error *report) {
    reports *told = user;
    assert_contains(report->text, "ag_set_figure");
    assert_contains(report->text, told->expected);
    told->count++;
}

static void a_bad_figure_is_refused_and_told_once(void **state) {
    (void)state;
    static const char *const messages[] = {"batch 1 has an index",
                                           "batch 1 has a number",
                                           "batch 1 has a number",
                                           "batch 1 needs",
                                           "batch 1 takes the figure past",
                                           "batch 1 has a texture",
                                           "batch 1 needs",
                                           "is empty",
                                           "bone 1 has a number",
                                           "mesh 1 has a skin",
                                           "AG_MAX_BONES",
                                           "without its array",
                                           "mesh 1 has a texture",
                                           "mesh 1 has been released",
                                           "mesh 1 hangs from a bone",
                                           "mesh 1 has not been lent"};
    for (int mistake = 0; mistake < 16; mistake++) {
        reports told = {messages[mistake], 0};
        test_play play = test_start_in(ag_world_create(&(ag_world_desc){.log = count_report, .user = &told}),
                                       TEST_EFFECT_3D(TEST_ELEMENT("a", "afterimage", "'interval':0") "," TEST_ELEMENT(
                                           "b", "clones", "'delay':0")));
        float bones[32] = {0};
        flat quad;
        ag_figure_mesh part = {make_mesh(play.world, true), {0}, 0};
        ag_figure skinned = {NULL, bones, NULL, 2, 2, 0};
        make_flat(&quad, 0, (ag_asset){0});
        quad.indices[5] = mistake == 0 ? 4 : 3;
        quad.vertices[3].position[1] = mistake == 1 ? NAN : 0;
        quad.vertices[0].uv[0] = mistake == 2 ? INFINITY : 0;
        quad.batch.index_count -= mistake == 3;
        quad.batch.vertex_count = mistake == 4 ? AG_MAX_FIGURE_VERTICES + 1 : 4;
        quad.batch.texture.id = mistake == 5 ? part.mesh.id : 0;
        quad.batch.indices = mistake == 6 ? NULL : quad.indices;
        quad.figure.batch_count = mistake == 7 ? 0 : 2;
        bones[31] = mistake == 8 ? -2e12f : 0;
        skinned.bone_count = mistake == 9 ? 1 : mistake == 10 ? AG_MAX_BONES + 1 : 2;
        skinned.bones = mistake == 11 ? NULL : bones;
        part.texture.id = mistake == 12 ? 0xffff0000 : 0;
        if (mistake == 13)
            ag_asset_release(play.world, part.mesh);
        if (mistake == 14)
            part = (ag_figure_mesh){make_mesh(play.world, false), {0}, 2};
        if (mistake == 15)
            part.mesh = ag_mesh_load(play.world, "game:nobody", NULL);
        const ag_figure_batch batches[] = {{0}, quad.batch};
        const ag_figure_mesh meshes[] = {{make_mesh(play.world, false), {0}, -1}, part};
        quad.figure.batches = batches;
        skinned.meshes = meshes;
        for (int frame = 0; frame < 3; frame++) {
            assert_true(ag_set_figure(play.world, play.instance, &play.pose, mistake < 8 ? &quad.figure : &skinned));
            ag_update(play.world, TEST_FRAME);
        }
        assert_true(told.count == 1 && ag_get_stats(play.world).refused == 3 && test_count(&play, NULL) == 0);
        test_end(&play);
    }
}

static void bad_skins_and_made_up_handles_are_harmless(void **state) {
    (void)state;
    test_play play = test_start(TEST_ONE_3D("afterimage", "'interval':0"));
    const ag_mesh_skin bad[] = {{{0}, {0}}, {{0}, {2, -1}}, {{0}, {NAN}}, {{0}, {INFINITY}}, {{AG_MAX_BONES}, {1}}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        ag_error error;
        ag_mesh_desc dot = {.vertices = &(ag_mesh_vertex){.uv = {0}},
                            .indices = (const uint32_t[]){0, 0, 0},
                            .vertex_count = 1,
                            .index_count = 3,
                            .skin = &bad[i]};
        assert_int_equal(ag_mesh_create(play.world, &dot, &error).id, 0);
        assert_contains(error.text, "weights");
    }
    step_flat(&play, 0, TEST_FRAME);
    play.pose.texture.id = 0xffff0005;
    play.pose.mesh.id = UINT32_MAX;
    test_step(&play, TEST_FRAME);
    assert_int_equal(test_draw(&play)->runs[1].kind, AG_RUN_MESHES);
    test_end(&play);
}

/* ---- How long a capture lasts ---- */

static void clones_keep_only_the_captures_that_they_can_show(void **state) {
    (void)state;
    const struct {
        const char *keys;
        int farthest, least, most;
    } cases[] = {{"'delay':0.1", 176, 25, 27},
                 {"'delay':0.1,'sample_rate':10", 174, 5, 9},
                 {"'delay':0.1,'sample_rate':25", 175, 11, 15},
                 {"'delay':{'value':0.1,'bind':'c0.x','mode':'add'},'history':1", 176, 61, 63}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        test_play play = test_start(TEST_ONE("clones", "'count':4,%s"), cases[i].keys);
        test_play sprites = test_start(TEST_ONE("clones", "'count':4,%s"), cases[i].keys);
        for (int frame = 0; frame <= 200; frame++) {
            sprites.pose.rotation = (float)frame;
            test_step(&sprites, TEST_FRAME);
            step_flat(&play, (float)frame, TEST_FRAME);
            const ag_draw_list *list = ag_build_draw_list_between(play.world, NULL, frame % 2 ? 0 : 1);
            const ag_draw_list *expected = ag_build_draw_list_between(sprites.world, NULL, frame % 2 ? 0 : 1);
            assert_int_equal(list->sprite_count, expected->sprite_count);
            for (int clone = 0; clone < list->sprite_count; clone++)
                assert_near(shown_x(list, clone), expected->sprites[clone].rotation, 0);
        }
        assert_near(shown_x(test_draw(&play), 0), cases[i].farthest, 3);
        assert_in_range(count_captures(&play), cases[i].least, cases[i].most);
        test_end(&play);
        test_end(&sprites);
    }
}

static void a_list_outlasts_the_captures_that_it_shows(void **state) {
    (void)state;
    test_play play = test_start(TEST_ONE("afterimage", GHOSTS));
    step_flat(&play, 5, TEST_FRAME);
    const ag_draw_list *list = test_draw(&play);
    for (int frame = 0; frame < 600; frame++)
        step_flat(&play, (float)(frame + 10), TEST_FRAME);
    assert_near(shown_x(list, 0), 5, 0);
    test_end(&play);
}

static void a_crowd_allocates_nothing_once_warm_and_gives_it_back(void **state) {
    (void)state;
    test_play play = test_start(TEST_EFFECT_3D(
        TEST_ELEMENT("a", "afterimage", GHOSTS) "," TEST_ELEMENT("b", "clones", "'count':2,'delay':'3f'")));
    static float bones[AG_MAX_BONES][16];
    const ag_figure figure = {&(ag_figure_mesh){make_mesh(play.world, true), {0}, 0}, *bones, NULL, 1, AG_MAX_BONES, 0};
    ag_instance crowd[20];
    for (int i = 0; i < 20; i++)
        crowd[i] = ag_spawn(play.world, play.effect, NULL);
    ag_stats warm = {0};
    for (int frame = 0; frame < 400; frame++) {
        bones[0][0] = (float)frame;
        for (int i = 0; i < 20; i++)
            assert_true(ag_set_figure(play.world, crowd[i], &play.pose, &figure));
        ag_update(play.world, TEST_FRAME);
        test_draw(&play);
        warm = frame == 150 ? ag_get_stats(play.world) : warm;
    }
    assert_int_equal(ag_get_stats(play.world).allocations, warm.allocations);
    assert_true(warm.memory > 20 << 20);
    for (int i = 0; i < 20; i++)
        ag_stop(play.world, crowd[i]);
    for (int second = 0; second < 16; second++) {
        ag_update(play.world, 1);
        test_draw(&play);
    }
    assert_true(ag_get_stats(play.world).memory < 4 << 20);
    test_end(&play);
}

static bool is_listed(const ag_world *world, ag_asset asset) {
    return ag_get_assets(world).assets[AG_ASSET_INDEX(asset)].asset.id == asset.id;
}

static void an_asset_outlives_its_release_while_a_ghost_shows_it(void **state) {
    (void)state;
    for (int trial = 0; trial < 10; trial++) {
        test_play play = test_start(trial % 2 ? TEST_ONE_3D("afterimage", GHOSTS)
                                              : TEST_ONE_3D("clones", "'count':1,'delay':'8f','history':'8f'"));
        int form = trial / 2;
        ag_asset unused = make_texture(play.world, false),
                 held = form < 2 ? make_mesh(play.world, false) : make_texture(play.world, form == 2), shown = held;
        if (form == 3) {
            held = ag_sheet_from_grid(play.world, shown, 1, 1, NULL);
            ag_asset_release(play.world, shown);
        }
        ag_pose pose = play.pose;
        *(form < 2 ? &pose.mesh : &pose.texture) = shown;
        ag_figure_mesh part = {shown, {0}, -1};
        if (form == 0)
            assert_true(
                ag_set_figure(play.world, play.instance, &pose, &(ag_figure){.meshes = &part, .mesh_count = 1}));
        else
            assert_true(ag_set_pose(play.world, play.instance, &pose));
        ag_update(play.world, TEST_FRAME);
        ag_asset_release(play.world, held);
        ag_asset_release(play.world, unused);
        assert_false(is_listed(play.world, unused));
        test_frames(&play, 8);
        assert_true(is_listed(play.world, shown));
        test_frames(&play, 4);
        assert_false(is_listed(play.world, shown));
        test_end(&play);
    }
}

/* ---- Pictures and parts ---- */

static void each_update_captures_a_redrawn_picture_once(void **state) {
    (void)state;
    test_play play = test_start(TEST_EFFECT(TEST_ELEMENT("a", "afterimage", GHOSTS) "," TEST_ELEMENT(
        "b", "afterimage", GHOSTS) "," TEST_ELEMENT("c", "afterimage", "'texture':'builtin:glow'," GHOSTS)));
    play.pose = lend_canvas(play.world, 7, 40, 20);
    play.pose.uv[2] = 0.5f;
    test_step(&play, TEST_FRAME);
    for (int frame = 0; frame < 3; frame++)
        ag_update(play.world, TEST_FRAME);
    const ag_draw_list *list = test_draw(&play);
    assert_true(list->run_count == 3 && list->runs[1].kind == AG_RUN_CAPTURES && list->runs[2].kind == AG_RUN_SPRITES);
    assert_true(list->capture_count == 2 && capture_at(list, 0)->serial != capture_at(list, 1)->serial);
    assert_ptr_equal(capture_at(list, 1), capture_at(list, 3));
    assert_true(capture_at(list, 1)->texture.id == play.pose.texture.id && capture_at(list, 1)->uv[2] == 0.5f);
    assert_xy(list->sprites[1].size, 40, 20, 0);
    int count;
    assert_int_equal(ag_build_triangles(play.world, 100, 100, &count)->texture.id, play.pose.texture.id);
    test_end(&play);
}

static void the_parts_of_a_copy_bear_its_number(void **state) {
    (void)state;
    static ag_pose parts[AG_MAX_PARTS];
    for (int kind = 0; kind < 2; kind++) {
        test_play play = test_start(kind ? TEST_ONE("afterimage", "'interval':'1f','count':2,'rim':1")
                                         : TEST_ONE("clones", "'count':2,'delay':'1f'"));
        ag_instance twin = ag_spawn(play.world, play.effect, &(ag_spawn_desc){.seed = 1});
        for (int frame = 0; frame < 6; frame++) {
            for (int i = 0; i < AG_MAX_PARTS; i++)
                parts[i] = pose_at(i, 1);
            assert_true(ag_set_pose_parts(play.world, play.instance, parts, frame < 2 ? 3 : AG_MAX_PARTS));
            assert_true(ag_set_pose_parts(play.world, twin, parts, AG_MAX_PARTS));
            ag_update(play.world, TEST_FRAME);
        }
        const ag_draw_list *list = test_draw(&play);
        assert_true(list->run_count == 1 && list->runs->has_parts && list->sprite_count == 4 * AG_MAX_PARTS);
        for (int i = 0; i < list->sprite_count; i++) {
            assert_int_equal(list->sprites[i].paint.rim, 1 + i / AG_MAX_PARTS);
            assert_near(list->sprites[i].position[0], parts[i % AG_MAX_PARTS].position[0], 0);
        }
        ag_destroy(play.world, twin);
        test_frames(&play, 4);
        assert_false(test_draw(&play)->runs->has_parts);
        test_end(&play);
    }
}

/* ---- A match, in which characters change their form ---- */

#define MATCH                                                                                                          \
    TEST_ELEMENT("a", "afterimage", "'interval':0.03,'lifetime':0.2")                                                  \
    "," TEST_ELEMENT("n", "node", "'spin':50") "," TEST_ELEMENT(                                                       \
        "b", "clones", "'parent':'n','count':3,'delay':0.07,'sample_rate':25")

typedef struct match {
    ag_world *world;
    ag_effect effect;
    ag_instance fighters[3];
    int count; /* of those that play */
    ag_asset mesh, canvas;
} match;

static void ignore(void *user, const ag_error *report) {
    (void)user;
    (void)report;
}

static match start_match(ag_world_desc desc) {
    desc.log = ignore;
    match m = {.count = 3, .world = ag_world_create(&desc)};
    m.effect = test_load(m.world, TEST_EFFECT_3D(MATCH));
    m.mesh = make_mesh(m.world, true);
    m.canvas = make_texture(m.world, true);
    for (int i = 0; i < 3; i++)
        m.fighters[i] = ag_spawn(m.world, m.effect, &(ag_spawn_desc){.keep = true});
    return m;
}

static uint64_t hash_capture(const ag_capture *capture) {
    uint64_t hash = test_hash_bytes(capture->texture.id, capture->least, sizeof capture->least);
    hash = test_hash_bytes(hash, capture->figure.bones, (size_t)capture->figure.bone_count * sizeof identity);
    for (int i = 0; i < capture->figure.batch_count; i++)
        hash = test_hash_bytes(hash, capture->figure.batches[i].vertices, 4 * sizeof(ag_figure_vertex));
    return hash;
}

static uint64_t hash_match(const match *m, float share) {
    const ag_draw_list *list = ag_build_draw_list_between(m->world, NULL, share);
    uint64_t hash = test_hash_list(1, list);
    for (int i = 0; i < list->capture_count; i++)
        hash = hash * 31 + hash_capture(&list->captures[i]);
    return hash;
}

/* What the fighters do follows from the frame and the `input`. */
static uint64_t step_match(const match *m, int frame, int input) {
    flat quads[3];
    float bones[3][32];
    const ag_figure_mesh part = {m->mesh, {0}, 0};
    for (int i = 0; i < m->count; i++) {
        uint32_t random = (uint32_t)(frame * 977 + i * 31 + input * 7919 + 1);
        int form = (frame / 17 + i + input) % 4, call = test_random(&random, 40);
        ag_pose poses[20] = {pose_at(frame + input, 1), pose_at(i, 1)};
        poses[0].texture = poses[1].texture = form == 2 ? m->canvas : (ag_asset){0};
        for (int k = 0; k < 32; k++)
            bones[i][k] = (float)(frame * k + input);
        if (call < 4)
            (call == 0   ? ag_stop
             : call == 1 ? ag_clear
             : call == 2 ? ag_teleport
                         : ag_restart)(m->world, m->fighters[i]);
        if (call > 35)
            continue;
        if (form < 2)
            ag_set_figure(m->world, m->fighters[i], poses,
                          form ? make_flat(&quads[i], (float)(frame + input), (ag_asset){0})
                               : &(ag_figure){&part, bones[i], NULL, 1, 2, 0});
        else
            ag_set_pose_parts(m->world, m->fighters[i], poses, 1 + frame % 20);
    }
    ag_update(m->world, frame % 11 == 0 ? 0 : frame % 13 == 0 ? 0.1 : TEST_FRAME);
    return hash_match(m, 0.5f) ^ hash_match(m, 1) << 1;
}

/* Fails if a serial has had another content. Returns the newest. */
static uint64_t check_serials(const match *m, uint64_t *contents, uint64_t most) {
    const ag_draw_list *list = ag_build_draw_list(m->world, NULL);
    uint64_t newest = 0;
    for (int i = 0; i < list->capture_count; i++) {
        uint64_t serial = list->captures[i].serial, hash = hash_capture(&list->captures[i]);
        assert_true(serial < most && (contents[serial] == 0 || contents[serial] == hash));
        contents[serial] = hash;
        newest = serial > newest ? serial : newest;
    }
    return newest;
}

static void rollbacks_restores_and_reloads_change_nothing(void **state) {
    (void)state;
    static char snapshot[1 << 20];
    static uint64_t contents[1 << 14];
    match straight = start_match((ag_world_desc){0}), rolled = start_match((ag_world_desc){0});
    for (int frame = 0; frame < 200; frame++) {
        size_t size = ag_snapshot_save(rolled.world, snapshot, sizeof snapshot);
        assert_true(size <= sizeof snapshot);
        uint64_t newest = check_serials(&rolled, contents, 1 << 14), saved = hash_match(&rolled, 1);
        assert_true(ag_snapshot_restore(rolled.world, snapshot, size, NULL));
        assert_int_equal(check_serials(&rolled, contents, 1 << 14), newest);
        for (int ahead = 0; ahead < frame % 9; ahead++) {
            step_match(&rolled, frame + ahead, 1);
            check_serials(&rolled, contents, 1 << 14);
        }
        if (frame % 50 == 49)
            test_reload(rolled.world, rolled.effect, TEST_EFFECT_3D(MATCH));
        assert_true(ag_snapshot_restore(rolled.world, snapshot, size, NULL));
        assert_int_equal(hash_match(&rolled, 1), saved);
        uint64_t expected = step_match(&straight, frame, 0);
        assert_int_equal(step_match(&rolled, frame, 0), expected);
        if (frame % 10)
            continue;
        match fresh = start_match((ag_world_desc){0});
        assert_true(ag_snapshot_restore(fresh.world, snapshot, size, NULL));
        assert_int_equal(step_match(&fresh, frame, 0), expected);
        ag_world_destroy(fresh.world);
        if (frame == 100)
            test_reload(rolled.world, rolled.effect, TEST_EFFECT_3D(MATCH) " ");
    }
    assert_true(check_serials(&rolled, contents, 1 << 14) > 500);
    ag_world_destroy(straight.world);
    ag_world_destroy(rolled.world);
}

static match start_duel(ag_world_desc desc) {
    match m = start_match(desc);
    while (m.count > 1)
        ag_destroy(m.world, m.fighters[--m.count]);
    return m;
}

static void check_replay(ag_world_desc desc) {
    match game = start_duel(desc), replay = start_duel(desc);
    uint64_t hashes[140];
    assert_true(ag_record_start(game.world, game.fighters[0], test_scratch("forms.jsonl").text, NULL));
    for (int frame = 0; frame < 140; frame++)
        hashes[frame] = step_match(&game, frame, 0);
    assert_true(ag_record_stop(game.world, NULL));
    char *text = test_read(test_scratch("forms.jsonl").text, NULL), *line = text;
    static ag_take take;
    take = (ag_take){0};
    for (int frame = 0; frame < 140; frame++, line = strchr(line, '\n') + 1) {
        assert_true(ag_take_apply(replay.world, replay.fighters[0], &take, line, strcspn(line, "\n"), NULL));
        ag_update(replay.world, take.dt);
        assert_int_equal(hash_match(&replay, 0.5f) ^ hash_match(&replay, 1) << 1, hashes[frame]);
    }
    static const char *const mistakes[][2] = {
        {"{'figure':{}}", "needs a `pose`"},
        {"{'pose':{},'figure':{'bones':[[1]]}}", "16"},
        {"{'pose':{},'figure':{'meshes':3}}", "at most 256"},
        {"{'pose':{},'figure':{'meshes':[{'bone':-2}]}}", "-1"},
        {"{'pose':{},'figure':{'batches':[{'indices':[65536]}]}}", "65535"},
        {"{'pose':{},'figure':{'batches':[{'vertices':[[0,0,0,0,256]]}]}}", "255"}};
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        ag_error error;
        line = test_json(mistakes[i][0]);
        assert_false(ag_take_apply(replay.world, replay.fighters[0], &take, line, strlen(line), &error));
        assert_contains(error.text, mistakes[i][1]);
        free(line);
    }
    free(text);
    ag_world_destroy(game.world);
    ag_world_destroy(replay.world);
}

static void a_take_replays_every_form_exactly(void **state) {
    (void)state;
    check_replay((ag_world_desc){0});
    check_replay((ag_world_desc){.y_down = true, .unit = 0.25f});
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    static char snapshot[1 << 20];
    for (long which = 1;; which++) {
        test_allocator allocator = {0};
        match m = start_match((ag_world_desc){.allocator = test_allocator_hook(&allocator)});
        allocator.fail_at = allocator.calls + which;
        ag_asset_release(m.world, make_mesh(m.world, true));
        size_t size = 0;
        for (int frame = 0; frame < 24; frame++) {
            step_match(&m, frame, 0);
            size = frame == 6 ? ag_snapshot_save(m.world, snapshot, sizeof snapshot) : size;
        }
        uint64_t before = hash_match(&m, 1);
        if (!ag_snapshot_restore(m.world, snapshot, size, NULL))
            assert_int_equal(hash_match(&m, 1), before);
        step_match(&m, 7, 0);
        ag_world_destroy(m.world);
        assert_int_equal(allocator.live, 0);
        if (!allocator.failed) {
            assert_true(which > 50);
            return;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_copy_keeps_the_figure_of_its_update),
        cmocka_unit_test(a_flat_figure_lies_as_the_same_sprite_does),
        cmocka_unit_test(a_figure_snaps_by_its_origin_and_leaves_sprites_alone),
        cmocka_unit_test(a_figure_is_culled_by_its_box),
        cmocka_unit_test(bones_move_a_skin_and_what_hangs_from_them),
        cmocka_unit_test(a_ghost_takes_the_shape_of_a_mesh_that_replaces_its_own),
        cmocka_unit_test(a_figure_is_read_only_for_a_copy),
        cmocka_unit_test(without_a_call_copies_show_the_last_capture),
        cmocka_unit_test(a_bad_figure_is_refused_and_told_once),
        cmocka_unit_test(bad_skins_and_made_up_handles_are_harmless),
        cmocka_unit_test(clones_keep_only_the_captures_that_they_can_show),
        cmocka_unit_test(a_list_outlasts_the_captures_that_it_shows),
        cmocka_unit_test(a_crowd_allocates_nothing_once_warm_and_gives_it_back),
        cmocka_unit_test(an_asset_outlives_its_release_while_a_ghost_shows_it),
        cmocka_unit_test(each_update_captures_a_redrawn_picture_once),
        cmocka_unit_test(the_parts_of_a_copy_bear_its_number),
        cmocka_unit_test(rollbacks_restores_and_reloads_change_nothing),
        cmocka_unit_test(a_take_replays_every_form_exactly),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
