/* What a sprite or a model looks like: its place, paint, frame and facing. */
#include "art.h"
#include "play.h"

#include <math.h>

static ag_sprite first_sprite(test_play *p) {
    test_step(p, 0);
    return test_sprite(p, NULL, 0);
}

static void a_billboard_follows_the_pose_for_its_duration(void **state) {
    (void)state;
    test_play p = test_start(
        TEST_ONE("billboard", "'duration':2,'offset':[10,0],'size':[4,6],'scale':{'keys':[[0,1],[1,3]]},'order':2"));
    test_step(&p, 0);
    p.pose = (ag_pose){.rotation = 90, .scale = {-2, 1}, .order = 3};
    test_step_to(&p, 1, 100, 50);
    ag_sprite sprite = test_sprite(&p, NULL, 0);
    assert_xy(sprite.position, 100, 30, 1e-4);
    assert_xy(sprite.size, -16, 12, 1e-5);
    assert_near(sprite.rotation, 90, 0);
    const ag_run *run = test_draw(&p)->runs;
    assert_true(run->order == 5 && run->texture.id == 0 && run->axes == AG_AXES_WORLD && !run->depth_test);
    test_step(&p, 1);
    assert_false(ag_is_alive(p.world, p.instance));
    test_end(&p);
}

static void a_position_stands_in_for_the_poses(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("billboard", "'position':[7,8],'offset':[1,1]"));
    p.pose.position[0] = 100;
    assert_xy(first_sprite(&p).position, 8, 9, 0);
    test_end(&p);
}

static void a_sprite_turns_and_scales_about_its_pivot(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("billboard", "'size':[10,20],'pivot':[0,1],'scale':2,'rotation':90"));
    assert_xy(first_sprite(&p).position, -20, 10, 1e-4);
    test_end(&p);
}

static void an_upright_picture_takes_no_turn_but_its_own(void **state) {
    (void)state;
    const char *const kinds[] = {"'type':'billboard','offset':[0,-5]",
                                 "'type':'particles','bursts':[{'count':1}],'birth_offset':[5,0],'turn':[0,0,-90]",
                                 "'type':'particles','bursts':[{'count':1}],'offset':[0,-5],'space':'local'"};
    for (int i = 0; i < 6; i++) {
        test_play p = test_start("{'version':1,'dimensions':%d,'elements':[{'name':'n','type':'node','rotation':60},"
                                 "{'name':'e','parent':'n',%s,'upright':true,'rotation':10}]}",
                                 2 + i % 2, kinds[i / 2]);
        p.pose.rotation = 30;
        test_step(&p, 0);
        assert_xy(test_sprite(&p, NULL, 0).position, 5, 0, 1e-4);
        assert_near(test_sprite(&p, NULL, 0).rotation, 10, 1e-4);
        test_end(&p);
    }
}

static void scale_z_takes_the_place_of_the_x_of_scale(void **state) {
    (void)state;
    const char *const keys[] = {"", ",'scale_z':5", ",'scale_z':{'bind':'4','mode':'add'}"};
    const double depths[] = {6, 10, 14};
    for (int i = 0; i < 3; i++) {
        test_play p = test_start(TEST_ONE_3D("model", "'size':4,'depth':0.5,'scale':[3,1]%s"), keys[i]);
        test_step(&p, 0);
        assert_xy(test_sprite(&p, NULL, 0).size, 12, 4, 0);
        assert_near(test_draw(&p)->details->depth, depths[i], 0);
        test_end(&p);
    }
}

static void only_meshes_without_back_faces_are_front_only(void **state) {
    (void)state;
    const char *const elements[] = {"'type':'model','back_faces':false",
                                    "'type':'particles','rate':1,'mesh':'builtin:cube','back_faces':false",
                                    "'type':'particles','rate':1,'back_faces':false",
                                    "'type':'model'",
                                    "'type':'model','back_faces':true",
                                    "'type':'billboard'"};
    for (int i = 0; i < 6; i++) {
        test_play p = test_start(TEST_EFFECT_3D("{'name':'e',%s}"), elements[i]);
        test_step(&p, 0);
        assert_int_equal(test_draw(&p)->runs->front_only, i < 2);
        test_end(&p);
    }
}

static void snap_puts_the_corner_on_the_grid(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("billboard", "'size':[5,4],'snap':2,'offset':[10.3,-6.8]"));
    assert_xy(first_sprite(&p).position, 8 + 2.5, -8 + 2, 1e-5);
    test_end(&p);
}

static void paint_reaches_every_kind(void **state) {
    (void)state;
    const char *kinds[] = {"'afterimage'", "'clones','count':1,'delay':0", "'particles','rate':1", "'billboard'",
                           "'model'",      "'ribbon','form':'beam'"};
    for (int i = 0; i < 6; i++) {
        test_play p = test_start(TEST_EFFECT("{'name':'e','type':%s,'color':[0.2,0.4,0.6,0.8],'opacity':0.5,"
                                             "'add_color':[1,0.4,0,0.2],'silhouette':0.6,'additive':0.4}"),
                                 kinds[i]);
        test_step(&p, 0);
        const ag_draw_list *list = test_draw(&p);
        assert_int_equal(list->run_count, 1);
        const ag_paint expected = {{51, 102, 153, 102}, {51, 20, 0}, .additive = 102, .silhouette = 153};
        assert_memory_equal(list->sprite_count ? &list->sprites->paint : &list->vertices->paint, &expected,
                            sizeof expected);
        test_end(&p);
    }
}

static void a_run_is_plain_only_if_its_sprites_are(void **state) {
    (void)state;
    const struct {
        const char *type, *keys;
        bool plain;
    } cases[] = {{"particles", "'rate':60,'color':{'keys':[[0,'#ff0000'],[1,'#0000ff']]},'additive':0.5", true},
                 {"billboard", "'texture':'builtin:disc','opacity':{'bind':'c0.x','mode':'add'}", true},
                 {"billboard", "'add_color':'#000100'", false},
                 {"billboard", "'add_color':{'bind':'c0','mode':'add'}", false},
                 {"billboard", "'silhouette':{'bind':'c0.x','mode':'add'}", false},
                 {"billboard", "'texture':'builtin:disc','grid':[2,1]", false},
                 {"afterimage", "'opacity':1", false}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        test_play p = test_start(TEST_ONE("%s", "%s"), cases[i].type, cases[i].keys);
        test_frames(&p, 10);
        const ag_draw_list *list = test_draw(&p);
        assert_int_equal(list->run_count, 1);
        assert_int_equal(list->runs->plain, cases[i].plain);
        test_end(&p);
    }
}

static void each_blend_reaches_its_run(void **state) {
    (void)state;
    const char *names[] = {"normal", "additive", "multiply", "screen", "subtract"};
    const ag_blend blends[] = {AG_BLEND_NORMAL, AG_BLEND_ADDITIVE, AG_BLEND_MULTIPLY, AG_BLEND_SCREEN,
                               AG_BLEND_SUBTRACT};
    for (int i = 0; i < 5; i++) {
        test_play p = test_start(TEST_ONE("billboard", "'blend':'%s'"), names[i]);
        assert_int_equal(first_sprite(&p).paint.additive, blends[i] == AG_BLEND_ADDITIVE ? 255 : 0);
        assert_int_equal(test_draw(&p)->runs->blend, blends[i]);
        test_end(&p);
    }
}

/* Both flipbooks lie in cells of a grid of 3 by 2. */
static int cell_of(ag_sprite sprite) {
    return (int)(lround(sprite.uv[0] * 3 / 65535.0) + 3 * lround(sprite.uv[1] * 2 / 65535.0));
}

/* Each digit is the cell after another tenth of a second. */
static void assert_cells(test_play p, const char *expected) {
    char cells[32] = "";
    test_step(&p, 0);
    for (size_t i = 0; i < strlen(expected); i++) {
        cells[i] = (char)('0' + cell_of(test_sprite(&p, NULL, 0)));
        test_frames(&p, 6);
    }
    assert_string_equal(cells, expected);
    test_end(&p);
}

#define GRID(keys) TEST_ONE("particles", "'texture':'builtin:disc','grid':[3,2],'lifetime':1.2," keys)
#define ONE "'bursts':[{'count':1}],"

static void a_grid_plays_in_reading_order(void **state) {
    (void)state;
    assert_cells(test_start(GRID(ONE "'play':'life'")), "001122334455");
    assert_cells(test_start(GRID(ONE "'play':'loop'")), "012345012345");
    assert_cells(test_start(GRID(ONE "'play':'loop','fps':20,'frame':1")), "135135");
    assert_cells(test_start(GRID(ONE "'play':'once','frame':2")), "23455555");
    assert_cells(test_start(GRID(ONE "'play':'hold','frame':4")), "4444");
    test_play p = test_start(GRID(ONE "'frame':4"));
    const double edges[] = {1 / 3.0, 0.5, 2 / 3.0, 1};
    for (int i = 0; i < 4; i++)
        assert_near(first_sprite(&p).uv[i], 65535 * edges[i], 1);
    test_end(&p);
}

static void a_random_start_reaches_every_frame(void **state) {
    (void)state;
    test_play p = test_start(GRID("'bursts':[{'count':1200}],'play':'loop','frame':{'min':0,'max':5}"));
    test_step(&p, 0);
    const ag_sprite *sprites = test_draw(&p)->sprites;
    int counts[6] = {0};
    for (int i = 0; i < 1200; i++)
        counts[cell_of(sprites[i])]++;
    for (int i = 0; i < 6; i++)
        assert_in_range(counts[i], 80, 300);
    test_end(&p);
}

static test_play play_sheet(const char *keys) {
    write_image("page.tga", 24, 16, 255);
    test_write_json("sheet.json",
                    "{'frames':[{'filename':'a','frame':{'x':0,'y':0,'w':8,'h':8},'duration':100},"
                    "{'filename':'b','frame':{'x':8,'y':0,'w':8,'h':8},'duration':300},"
                    "{'filename':'c','frame':{'x':16,'y':0,'w':4,'h':6},'duration':200,'trimmed':true,"
                    "'spriteSourceSize':{'x':1,'y':2,'w':4,'h':6},'sourceSize':{'w':8,'h':8}}],"
                    "'meta':{'image':'page.tga','frameTags':[{'name':'back','from':1,'to':2,'direction':'reverse'}]}}");
    return test_start_in(scratch_world((ag_world_desc){0}),
                         TEST_ONE("billboard", "'sheet':'sheet.json','duration':1.2,%s"), keys);
}

static void a_sheet_plays_with_its_own_durations_tags_and_trim(void **state) {
    (void)state;
    assert_cells(play_sheet("'play':'loop'"), "011122011122");
    assert_cells(play_sheet("'play':'life'"), "001111112222");
    assert_cells(play_sheet("'play':'loop','fps':10"), "012012");
    assert_cells(play_sheet("'play':'once','animation':'back'"), "22111111");
    test_play p = play_sheet("'play':'hold','frame':2,'scale':2");
    assert_xy(first_sprite(&p).size, 8, 12, 1e-5);
    assert_xy(first_sprite(&p).position, -2, -2, 1e-5);
    assert_int_equal(info_of(p.world, test_draw(&p)->runs->texture).texture.width, 24);
    test_end(&p);
}

static ag_camera camera_at(float x, float y, float z) {
    return ag_camera_3d((const float[]){x, y, z}, (const float[]){0, 0, 0}, 60, 1, 1, 1000);
}

static void a_picture_faces_the_camera_turns_about_an_axis_or_stays_fixed(void **state) {
    (void)state;
    ag_camera camera = camera_at(100, 100, 0);
    test_play p =
        test_start(TEST_EFFECT_3D("{'name':'a','type':'billboard','pivot':[0,0.5],'size':10},"
                                  "{'name':'b','type':'billboard','facing':'axis','axis':[0,3,0],'order':1},"
                                  "{'name':'c','type':'billboard','facing':'fixed','angles':[90,0,90],'order':2}"));
    p.camera = &camera;
    test_step(&p, 0);
    const ag_draw_list *list = test_draw(&p);
    assert_true(list->runs[0].axes == AG_AXES_CAMERA && list->runs[0].depth_test && !list->runs[0].depth_write);
    assert_xyz(list->sprites[0].position, 0, 0, -5, 1e-5);
    assert_true(list->runs[1].axes == AG_AXES_DETAIL && list->runs[2].axes == AG_AXES_DETAIL);
    assert_xyz(list->details[1].right, 0, 0, -1, 1e-5);
    assert_xyz(list->details[1].up, 0, 1, 0, 1e-5);
    assert_xyz(list->details[2].right, 0, 1, 0, 1e-5);
    assert_xyz(list->details[2].up, 0, 0, 1, 1e-5);
    test_end(&p);
}

static void stretch_in_3d_is_what_the_camera_sees_of_the_velocity(void **state) {
    (void)state;
    ag_camera camera = camera_at(100, 0, 0);
    test_play p = test_start(TEST_ONE_3D("particles", ONE "'direction':[1,2,-2],'speed':30,'stretch':0.5,'size':1"));
    p.camera = &camera;
    assert_near(first_sprite(&p).rotation, 45, 1e-2);
    assert_xy(first_sprite(&p).size, 1 + 0.5 * hypot(20, 20), 1, 1e-3);
    test_end(&p);
}

static void models_and_mesh_particles_tumble_and_scroll(void **state) {
    (void)state;
    const char *kinds[] = {"'model'", "'particles','bursts':[{'count':1}]"};
    for (int i = 0; i < 2; i++) {
        test_play p = test_start(
            TEST_EFFECT_3D("{'name':'e','type':%s,'mesh':'builtin:cone','size':[2,3],'depth':2.5,'tumble':[0,180,0],"
                           "'uv_scroll':[2.5,-0.5],'rim':0.2,'shade':0.4,'depth_write':true}"),
            kinds[i]);
        test_step(&p, 0);
        test_step(&p, 0.5);
        const ag_draw_list *list = test_draw(&p);
        assert_true(list->runs->kind == AG_RUN_MESHES && list->runs->depth_write);
        assert_true(info_of(p.world, list->runs->mesh).mesh.index_count > 0);
        assert_xy(list->sprites->size, 2, 3, 0);
        assert_near(list->details->depth, 5, 0);
        assert_xyz(list->details->right, 0, 0, -1, 1e-5);
        assert_xy(list->details->scroll, 0.25, 0.75, 1e-5);
        assert_true(list->sprites->paint.rim == 51 && list->sprites->paint.shade == 102);
        test_end(&p);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_billboard_follows_the_pose_for_its_duration),
        cmocka_unit_test(a_position_stands_in_for_the_poses),
        cmocka_unit_test(a_sprite_turns_and_scales_about_its_pivot),
        cmocka_unit_test(an_upright_picture_takes_no_turn_but_its_own),
        cmocka_unit_test(scale_z_takes_the_place_of_the_x_of_scale),
        cmocka_unit_test(only_meshes_without_back_faces_are_front_only),
        cmocka_unit_test(snap_puts_the_corner_on_the_grid),
        cmocka_unit_test(paint_reaches_every_kind),
        cmocka_unit_test(a_run_is_plain_only_if_its_sprites_are),
        cmocka_unit_test(each_blend_reaches_its_run),
        cmocka_unit_test(a_grid_plays_in_reading_order),
        cmocka_unit_test(a_random_start_reaches_every_frame),
        cmocka_unit_test(a_sheet_plays_with_its_own_durations_tags_and_trim),
        cmocka_unit_test(a_picture_faces_the_camera_turns_about_an_axis_or_stays_fixed),
        cmocka_unit_test(stretch_in_3d_is_what_the_camera_sees_of_the_velocity),
        cmocka_unit_test(models_and_mesh_particles_tumble_and_scroll),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
