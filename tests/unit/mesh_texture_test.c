/* A mesh's own textures, from a game's own reader: who shows them, their reloads, and their mistakes. */
#include "art.h"
#include "play.h"

/* Each line of the file is a triangle, and names its image or is "-". A line "!" is a material too many. */
static bool read_mesh(const ag_mesh_request *request, ag_error *error) {
    (void)error;
    static const ag_mesh_vertex vertices[3] = {{.position = {1, 0}}, {.position = {0, 1}}};
    uint32_t indices[3 * 8];
    ag_mesh_material materials[8];
    char text[256] = "";
    size_t size;
    const char *bytes = request->read(request->context, request->path, &size);
    if (!bytes)
        return false;
    int count = 0, index_count = 0;
    for (char *line = strtok(memcpy(text, bytes, size), "\n"); line; line = strtok(NULL, "\n")) {
        materials[count++] = (ag_mesh_material){.index_count = 3, .path = *line == '-' ? NULL : line};
        for (uint32_t corner = 0; corner < 3 && *line != '!'; corner++)
            indices[index_count++] = corner;
    }
    if (!request->deliver(
            request->context,
            &(ag_mesh_desc){.vertices = vertices, .indices = indices, .vertex_count = 3, .index_count = index_count}))
        return false;
    request->paint(request->paint_context, materials, count);
    return true;
}

static reports heard;

static test_play start(const char *mesh, const char *keys) {
    heard = (reports){0};
    test_write_json("art/m.mesh", mesh);
    ag_world *world = scratch_world((ag_world_desc){.read_mesh = read_mesh, .log = hear_report, .user = &heard});
    test_play p = test_start_in(world, TEST_ONE_3D("model", "'mesh':'art/m.mesh'%s"), keys);
    test_step(&p, 0);
    return p;
}

static ag_texture_desc shown(test_play *p) {
    ag_asset texture = test_draw(p)->runs[0].texture;
    return texture.id ? info_of(p->world, texture).texture : (ag_texture_desc){0};
}

static ag_mesh_parts parts_of(test_play *p) {
    const ag_run *run = test_draw(p)->runs;
    return ag_get_mesh_parts(p->world, run->mesh, run->texture);
}

static void one_texture_over_all_of_it_is_the_run_s(void **state) {
    (void)state;
    write_image("art/a.tga", 3, 1, 255);
    test_play p = start("a.tga\na.tga", "");
    assert_int_equal(shown(&p).width, 3);
    assert_int_equal(parts_of(&p).count, 1);
    assert_int_equal(count_assets(p.world), 2);
    ag_effect_unload(p.world, p.effect);
    assert_int_equal(count_assets(p.world), 0);
    test_end(&p);
}

static void several_textures_make_parts_and_the_run_s_is_blank(void **state) {
    (void)state;
    write_image("art/a.tga", 3, 1, 255);
    write_image("art/b.tga", 5, 1, 255);
    test_play p = start("a.tga\n-\n-\nb.tga\na.tga", "");
    assert_null(shown(&p).pixels);
    ag_mesh_parts mesh = parts_of(&p);
    assert_int_equal(mesh.count, 4);
    assert_true(mesh.parts[1].first_index == 3 && mesh.parts[1].index_count == 6 && !mesh.parts[1].texture.id);
    assert_int_equal(info_of(p.world, mesh.parts[2].texture).texture.width, 5);
    assert_int_equal(mesh.parts[3].texture.id, mesh.parts[0].texture.id);
    assert_int_equal(ag_get_mesh_parts(NULL, test_draw(&p)->runs[0].mesh, mesh.parts[0].texture).count, 0);
    test_end(&p);
}

static void an_element_s_texture_replaces_them_and_their_mistakes(void **state) {
    (void)state;
    write_image("art/a.tga", 3, 1, 255);
    test_play p = start("a.tga\nlost.tga", ",'texture':'builtin:disc'");
    assert_int_equal(shown(&p).width, 128);
    assert_int_equal(parts_of(&p).count, 0);
    assert_int_equal(heard.errors, 0);
    test_end(&p);
}

static void a_ghost_shows_its_pose_s_texture_alone(void **state) {
    (void)state;
    write_image("art/a.tga", 3, 1, 255);
    test_play p = start("a.tga", "");
    test_reload(p.world, p.effect, TEST_ONE_3D("afterimage", "'interval':0"));
    p.pose.mesh = ag_mesh_load(p.world, "art/m.mesh", NULL);
    test_frames(&p, 2);
    assert_int_equal(test_draw(&p)->runs[0].kind, AG_RUN_MESHES);
    assert_int_equal(test_draw(&p)->runs[0].texture.id, 0);
    test_end(&p);
}

static void a_figure_s_ghost_follows_them(void **state) {
    (void)state;
    write_image("art/a.tga", 3, 1, 255);
    test_play p = start("a.tga", "");
    test_reload(p.world, p.effect, TEST_ONE_3D("afterimage", "'interval':0"));
    const ag_figure_mesh part = {ag_mesh_load(p.world, "art/m.mesh", NULL), {0}, -1};
    assert_true(ag_set_figure(p.world, p.instance, &p.pose, &(ag_figure){.meshes = &part, .mesh_count = 1}));
    ag_update(p.world, TEST_FRAME);
    assert_int_equal(info_of(p.world, test_draw(&p)->captures->figure.meshes->texture).texture.width, 3);
    write_image("art/a.tga", 4, 1, 255);
    assert_int_equal(ag_reload_changed(p.world), 1);
    assert_int_equal(info_of(p.world, test_draw(&p)->captures->figure.meshes->texture).texture.width, 4);
    test_end(&p);
}

static void they_follow_the_image_and_the_mesh(void **state) {
    (void)state;
    write_image("art/a.tga", 3, 1, 255);
    write_image("art/b.tga", 5, 1, 255);
    test_play p = start("a.tga", "");
    write_image("art/a.tga", 4, 1, 255);
    assert_int_equal(ag_reload_changed(p.world), 1);
    assert_int_equal(shown(&p).width, 4);
    const char *meshes[] = {"b.tga", "-", "a.tga"};
    const int widths[] = {5, 0, 4};
    for (int i = 0; i < 3; i++) {
        test_write_json("art/m.mesh", meshes[i]);
        assert_int_equal(ag_reload_changed(p.world), 1);
        assert_int_equal(shown(&p).width, widths[i]);
        assert_int_equal(count_assets(p.world), widths[i] ? 2 : 1);
    }
    assert_int_equal(heard.errors, 0);
    test_end(&p);
}

static void a_missing_image_is_told_once_and_shows_when_it_comes(void **state) {
    (void)state;
    test_play p = start("late.tga", "");
    assert_int_equal(shown(&p).width, 0);
    assert_contains(heard.last.text, "art/m.mesh: error: its image art/late.tga: no such file");
    test_load(p.world, TEST_ONE_3D("particles", "'mesh':'art/m.mesh'"));
    test_write_json("art/m.mesh", "late.tga\n-");
    assert_int_equal(ag_reload_changed(p.world), 1);
    assert_int_equal(heard.errors, 1);
    write_image("art/late.tga", 7, 1, 255);
    assert_int_equal(ag_reload_changed(p.world), 1);
    assert_int_equal(info_of(p.world, parts_of(&p).parts[0].texture).texture.width, 7);
    test_end(&p);
}

static void a_broken_save_keeps_the_last_good_image(void **state) {
    (void)state;
    write_image("art/a.tga", 3, 1, 255);
    test_play p = start("a.tga", "");
    test_write("art/a.tga", "half", 4);
    assert_int_equal(ag_reload_changed(p.world) + ag_reload_changed(p.world), 0);
    assert_int_equal(heard.errors, 1);
    assert_int_equal(shown(&p).width, 3);
    write_image("art/a.tga", 6, 1, 255);
    assert_int_equal(ag_reload_changed(p.world), 1);
    assert_int_equal(shown(&p).width, 6);
    test_end(&p);
}

static void an_artist_s_own_folder_is_dropped(void **state) {
    (void)state;
    write_image("art/a.tga", 3, 1, 255);
    test_play p = start("C:\\work\\a.tga", "");
    assert_int_equal(shown(&p).width, 3);
    test_end(&p);
}

static void images_stay_under_the_root(void **state) {
    (void)state;
    write_image("outside.tga", 3, 1, 255);
    test_write_json("mod/m.mesh", "../outside.tga");
    test_path root = test_scratch("mod");
    ag_world_desc desc = {.root = root.text, .read_mesh = read_mesh, .log = hear_report, .user = &heard};
    test_play p = test_start_in(ag_world_create(&desc), TEST_ONE_3D("model", "'mesh':'m.mesh'"));
    test_step(&p, 0);
    assert_int_equal(shown(&p).width, 0);
    assert_contains(heard.last.text, "outside the root");
    test_end(&p);
}

static void materials_that_do_not_fit_the_mesh_are_refused(void **state) {
    (void)state;
    write_image("art/a.tga", 3, 1, 255);
    test_play p = start("a.tga\n!", "");
    assert_int_equal(test_draw(&p)->runs[0].texture.id, 0);
    test_end(&p);
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    write_image("art/a.tga", 3, 1, 255);
    write_image("art/b.tga", 5, 1, 255);
    test_write_json("art/m.mesh", "a.tga\n-\nlost.tga\nelsewhere/b.tga");
    test_allocator allocator = {.failed = true};
    for (long n = 1; allocator.failed; n++) {
        allocator = (test_allocator){0};
        ag_world *world =
            scratch_world((ag_world_desc){.read_mesh = read_mesh, .allocator = test_allocator_hook(&allocator)});
        allocator.fail_at = allocator.calls + n;
        ag_error error;
        bool loaded = ag_mesh_load(world, "art/m.mesh", &error).id;
        assert_true(loaded || error.status == AG_ERROR_MEMORY);
        assert_int_equal(count_assets(world), loaded ? 4 : 0);
        ag_world_destroy(world);
        assert_int_equal(allocator.live, 0);
    }
    assert_true(allocator.fail_at > 15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_texture_over_all_of_it_is_the_run_s),
        cmocka_unit_test(several_textures_make_parts_and_the_run_s_is_blank),
        cmocka_unit_test(an_element_s_texture_replaces_them_and_their_mistakes),
        cmocka_unit_test(a_ghost_shows_its_pose_s_texture_alone),
        cmocka_unit_test(a_figure_s_ghost_follows_them),
        cmocka_unit_test(they_follow_the_image_and_the_mesh),
        cmocka_unit_test(a_missing_image_is_told_once_and_shows_when_it_comes),
        cmocka_unit_test(a_broken_save_keeps_the_last_good_image),
        cmocka_unit_test(an_artist_s_own_folder_is_dropped),
        cmocka_unit_test(images_stay_under_the_root),
        cmocka_unit_test(materials_that_do_not_fit_the_mesh_are_refused),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
