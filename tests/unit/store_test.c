#include "art.h"

#include "assets/loader.h"
#include "assets/store.h"
#include "world/world.h"

#include <afterglow/tools.h>
#include <cglm/vec3.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

typedef struct encoded {
    uint8_t bytes[4096];
    size_t size;
} encoded;

static void append(void *context, void *bytes, int size) {
    encoded *file = context;
    memcpy(file->bytes + file->size, bytes, (size_t)size);
    file->size += (size_t)size;
}

/* Written out, because stb_image_write's JPEG encoder trips UBSan. */
static char jpeg[] = "\377\330\377\340\0\20\112\106\111\106\0\1\1\0\0\1\0\1\0\0\377\333\0\103\0\1\1\1\1\1\1\1"
                     "\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1"
                     "\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\377\333\0\103\1\1\1"
                     "\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1"
                     "\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\377\300"
                     "\0\21\10\0\10\0\10\3\1\21\0\2\21\1\3\21\1\377\304\0\24\0\1\0\0\0\0\0\0\0\0\0"
                     "\0\0\0\0\0\0\7\377\304\0\24\20\1\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\377\304\0"
                     "\25\1\1\1\0\0\0\0\0\0\0\0\0\0\0\0\0\0\11\12\377\304\0\24\21\1\0\0\0\0\0\0"
                     "\0\0\0\0\0\0\0\0\0\0\377\332\0\14\3\1\0\2\21\3\21\0\77\0\57\117\71\320\177\377\331";

/* 8 by 8 and orange, as PNG, BMP, TGA or JPEG. */
static encoded encode(int format) {
    uint8_t pixels[64 * 3];
    for (int i = 0; i < 64 * 3; i++)
        pixels[i] = (uint8_t)(200 - i % 3 * 100);
    encoded file = {0};
    if (format == 0)
        stbi_write_png_to_func(append, &file, 8, 8, 3, pixels, 0);
    else if (format == 1)
        stbi_write_bmp_to_func(append, &file, 8, 8, 3, pixels);
    else if (format == 2)
        stbi_write_tga_to_func(append, &file, 8, 8, 3, pixels);
    else
        append(&file, jpeg, sizeof jpeg - 1);
    return file;
}

static int64_t read_encoded(void *user, const char *path, void *buffer, size_t capacity) {
    (void)path;
    const encoded *file = user;
    if (buffer && capacity >= file->size)
        memcpy(buffer, file->bytes, file->size);
    return (int64_t)file->size;
}

static bool loads_orange(ag_world *world, ag_error *error) {
    ag_asset texture = ag_texture_load(world, "image", error);
    if (!texture.id)
        return false;
    ag_texture_desc image = info_of(world, texture).texture;
    assert_int_equal(image.width * image.height, 64);
    for (int i = 0; i < 64 * 4; i++)
        assert_near(image.pixels[i], i % 4 == 3 ? 255 : 200 - i % 4 * 100, 3);
    ag_asset_release(world, texture);
    return true;
}

static void an_image_cut_short_never_loads_wrong(void **state) {
    (void)state;
    for (int format = 0; format < 4; format++) {
        encoded file = encode(format);
        ag_world *world = ag_world_create(&(ag_world_desc){.files = {.read = read_encoded, .user = &file}});
        assert_true(loads_orange(world, NULL));
        while (file.size-- > 0) {
            ag_error error;
            assert_true(loads_orange(world, &error) || error.status == AG_ERROR_CONTENT);
        }
        ag_world_destroy(world);
    }
}

static void decoding_survives_each_failed_allocation(void **state) {
    (void)state;
    for (int format = 0; format < 4; format++) {
        encoded file = encode(format);
        test_allocator allocator = {.failed = true};
        for (int call = 1; allocator.failed; call++) {
            allocator = (test_allocator){0};
            ag_world *world = ag_world_create(&(ag_world_desc){.files = {.read = read_encoded, .user = &file},
                                                               .allocator = test_allocator_hook(&allocator)});
            allocator.fail_at = allocator.calls + call;
            ag_error error;
            assert_true(loads_orange(world, &error) || error.status == AG_ERROR_MEMORY);
            ag_world_destroy(world);
            assert_int_equal(allocator.live, 0);
        }
    }
}

static void a_huge_image_is_refused_by_its_header(void **state) {
    (void)state;
    encoded file = encode(2);
    file.bytes[13] = file.bytes[15] = 0x30;
    ag_world *world = ag_world_create(&(ag_world_desc){.files = {.read = read_encoded, .user = &file}});
    ag_error error;
    assert_false(loads_orange(world, &error));
    assert_int_equal(error.status, AG_ERROR_LIMIT);
    assert_contains(error.text, "12296 by 12296");
    ag_world_destroy(world);
}

static void a_jpeg_with_an_overfull_table_is_refused(void **state) {
    (void)state;
    encoded file = encode(3);
    size_t at = 0;
    while (file.bytes[at] != 0xff || file.bytes[at + 1] != 0xc4)
        at++;
    memset(file.bytes + at + 5, 0xff, 16);
    ag_world *world = ag_world_create(&(ag_world_desc){.files = {.read = read_encoded, .user = &file}});
    assert_false(loads_orange(world, NULL));
    ag_world_destroy(world);
}

static void assets_are_shared_and_counted(void **state) {
    (void)state;
    ag_world *world = scratch_world((ag_world_desc){0});
    write_image("art/a.tga", 2, 2, 10);
    ag_asset first = ag_texture_load(world, "art/a.tga", NULL);
    ag_asset held = ag_store_acquire(world->store, AG_ASSET_TEXTURE, "..\\art\\a.tga", "fx/fire.json", NULL);
    assert_int_equal(held.id, first.id);
    ag_asset_release(world, first);
    ag_asset_release(world, first);
    assert_int_equal(count_assets(world), 1);
    ag_store_release(world->store, held);
    assert_int_equal(count_assets(world), 0);

    ag_asset second = ag_texture_load(world, "art/a.tga", NULL);
    assert_int_equal(AG_ASSET_INDEX(second), AG_ASSET_INDEX(first));
    ag_asset_release(world, first);
    assert_int_equal(info_of(world, second).texture.width, 2);
    ag_world_destroy(world);
}

static void a_broken_save_keeps_the_last_good_image(void **state) {
    (void)state;
    ag_world *world = scratch_world((ag_world_desc){0});
    write_image("live.tga", 2, 2, 10);
    ag_asset texture = ag_texture_load(world, "live.tga", NULL);
    reports heard = {0};
    ag_watch(world, hear_report, &heard);
    uint32_t version = info_of(world, texture).version;
    assert_int_equal(ag_reload_changed(world), 0);
    test_write("live.tga", encode(0).bytes, 50);
    assert_int_equal(ag_reload_changed(world) + ag_reload_changed(world), 0);
    assert_int_equal(heard.errors, 1);
    assert_int_equal(info_of(world, texture).version, version);
    assert_int_equal(info_of(world, texture).texture.pixels[0], 10);
    write_image("live.tga", 4, 2, 20);
    assert_int_equal(ag_reload_changed(world), 1);
    assert_int_not_equal(info_of(world, texture).version, version);
    assert_int_equal(info_of(world, texture).texture.pixels[31], 20);
    ag_world_destroy(world);
}

static void the_game_lends_before_or_after_an_effect_asks(void **state) {
    (void)state;
    ag_world *world = ag_world_create(NULL);
    ag_asset asked = ag_store_acquire(world->store, AG_ASSET_TEXTURE, "game:face", NULL, NULL);
    assert_int_equal(info_of(world, asked).texture.native, 0);
    ag_texture_desc desc = {.name = "face", .width = 4, .height = 4, .native = 7};
    assert_int_equal(ag_texture_create(world, &desc, NULL).id, asked.id);
    assert_int_equal(info_of(world, asked).texture.native, 7);
    desc.width = 0;
    assert_int_equal(ag_texture_create(world, &desc, NULL).id, 0);
    assert_int_equal(info_of(world, asked).texture.width, 4);

    ag_mesh_vertex vertices[3] = {0};
    uint32_t indices[] = {0, 1, 2};
    ag_mesh_desc triangle = {
        .name = "face", .vertices = vertices, .indices = indices, .vertex_count = 3, .index_count = 3};
    ag_asset mesh = ag_mesh_create(world, &triangle, NULL);
    assert_int_equal(ag_store_acquire(world->store, AG_ASSET_MESH, "game:face", NULL, NULL).id, mesh.id);
    indices[2] = 3;
    assert_int_equal(ag_mesh_create(world, &triangle, NULL).id, 0);
    assert_int_equal(info_of(world, mesh).mesh.indices[2], 2);
    ag_world_destroy(world);
}

static void null_and_stale_arguments_are_harmless(void **state) {
    (void)state;
    ag_world *world = ag_world_create(NULL);
    ag_asset stale = {0x50003};
    ag_pose pose;
    ag_error error;
    assert_false(ag_texture_load(NULL, "a", NULL).id || ag_sheet_load(world, NULL, NULL).id ||
                 ag_texture_create(world, NULL, NULL).id || ag_mesh_create(world, NULL, NULL).id ||
                 ag_sheet_from_grid(world, stale, 1, 1, NULL).id || ag_sheet_pose(world, stale, 0, NULL, &pose));
    assert_int_equal(ag_sheet_find(NULL, stale, "a") + ag_sheet_animate(world, stale, NULL, 0), -2);
    assert_int_equal(ag_get_assets(NULL).count, 0);
    assert_int_equal(ag_mesh_load(world, "a.obj", &error).id, 0);
    assert_contains(error.text, "read_mesh");
    ag_world_destroy(world);
}

static void assert_border(ag_world *world, ag_asset texture, const uint16_t uv[4], const uint8_t expected[4]) {
    for (int pass = 0; pass < 2; pass++) {
        ag_word border = {texture.id}, corners[2];
        memcpy(corners, uv, sizeof corners);
        ag_store_borders(world->store, &border, corners, corners + 1, &border, 1);
        assert_memory_equal(&border, expected, 4);
    }
}

static void borders_leave_a_texel_spare(void **state) {
    (void)state;
    /* Two frames of 10 by 10; the second has texels at x 4 and 5, y 2. */
    uint8_t pixels[10][20][4] = {0};
    pixels[2][14][3] = pixels[2][15][3] = pixels[0][9][3] = 1;
    ag_world *world = ag_world_create(NULL);
    ag_texture_desc desc = {.name = "t", .width = 20, .height = 10, .pixels = &pixels[0][0][0]};
    ag_asset texture = ag_texture_create(world, &desc, NULL);
    const uint16_t frame[] = {32767, 0, 65535, 65535};
    assert_border(world, texture, frame, (uint8_t[]){76, 25, 76, 153});
    assert_border(world, texture, (uint16_t[]){32767, 65535, 65535, 0}, (uint8_t[]){76, 153, 76, 25});
    assert_border(world, texture, (uint16_t[]){0, 40000, 65535, 65535}, (uint8_t[]){127, 127, 128, 128});
    desc.bottom_up = true;
    assert_border(world, ag_texture_create(world, &desc, NULL), frame, (uint8_t[]){76, 153, 76, 25});
    desc = (ag_texture_desc){.name = "t", .width = 20, .height = 10, .native = 1};
    assert_border(world, ag_texture_create(world, &desc, NULL), frame, (uint8_t[4]){0});
    ag_world_destroy(world);
}

static void snippets_lose_their_byte_order_mark(void **state) {
    (void)state;
    ag_world *world = scratch_world((ag_world_desc){0});
    test_write_json("a.glsl", "\xef\xbb\xbfvec4");
    test_write("wide.glsl", "\xff\xfev\0", 4);
    ag_error error;
    assert_string_equal(info_of(world, ag_store_acquire(world->store, AG_ASSET_SHADER, "a.glsl", NULL, NULL)).source,
                        "vec4");
    assert_int_equal(ag_store_acquire(world->store, AG_ASSET_SHADER, "wide.glsl", NULL, &error).id, 0);
    assert_contains(error.text, "UTF-16");
    ag_world_destroy(world);
}

static void built_in_shapes_fade_out_before_their_edges(void **state) {
    (void)state;
    ag_world *world = ag_world_create(NULL);
    for (const char *const *name = ag_get_vocabulary()->textures; *name; name++) {
        ag_texture_desc image = info_of(world, ag_texture_load(world, *name, NULL)).texture;
        int side = image.width, edge = 0, most = 0;
        for (int i = 0; i < side * side; i++) {
            int alpha = image.pixels[i * 4 + 3], x = i % side, y = i / side;
            most = AG_MAX(most, alpha);
            if (y == 0 || y == side - 1 || ((x == 0 || x == side - 1) && strcmp(*name, "builtin:beam") != 0))
                edge = AG_MAX(edge, alpha);
        }
        assert_in_range(most, 240, 255);
        assert_int_equal(edge, strstr("builtin:noise builtin:haze", *name) ? 255 : 0);
    }
    ag_error error;
    assert_int_equal(ag_texture_load(world, "builtin:cylinder", &error).id, 0);
    assert_contains(error.text, "builtin:disc");
    ag_world_destroy(world);
}

static void built_in_meshes_are_one_across_and_face_out(void **state) {
    (void)state;
    const float volumes[] = {1, 0.5236f, 0.7854f, 0.2618f, 0};
    ag_world *world = ag_world_create(NULL);
    for (int number = 0; ag_get_vocabulary()->meshes[number]; number++) {
        ag_mesh_desc mesh = info_of(world, ag_mesh_load(world, ag_get_vocabulary()->meshes[number], NULL)).mesh;
        float volume = 0, reach = 0;
        for (int i = 0; i < mesh.index_count; i += 3) {
            ag_mesh_vertex a = mesh.vertices[mesh.indices[i]], b = mesh.vertices[mesh.indices[i + 1]],
                           c = mesh.vertices[mesh.indices[i + 2]];
            vec3 face;
            glm_vec3_sub(b.position, a.position, b.position);
            glm_vec3_sub(c.position, a.position, c.position);
            glm_vec3_cross(b.position, c.position, face);
            assert_true(glm_vec3_dot(face, a.normal) > 0);
            assert_near(glm_vec3_norm(a.normal), 1, 1e-5);
            volume += glm_vec3_dot(face, a.position) / 6;
            reach = fmaxf(reach, fmaxf(a.position[0], a.position[0] + b.position[0]));
        }
        assert_near(volume, volumes[number], 0.01);
        assert_near(reach, 0.5, 1e-5);
    }
    ag_world_destroy(world);
}

static void the_store_fills_to_its_limit(void **state) {
    (void)state;
    ag_world *world = ag_world_create(NULL);
    char name[32];
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < AG_MAX_ASSETS; i++) {
            snprintf(name, sizeof name, "game:%d", i);
            assert_int_equal(ag_texture_load(world, name, NULL).id, 0x10000 + i);
        }
    ag_error error;
    assert_int_equal(ag_texture_load(world, "game:more", &error).id, 0);
    assert_int_equal(error.status, AG_ERROR_LIMIT);
    ag_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_cut_short_never_loads_wrong),
        cmocka_unit_test(decoding_survives_each_failed_allocation),
        cmocka_unit_test(a_huge_image_is_refused_by_its_header),
        cmocka_unit_test(a_jpeg_with_an_overfull_table_is_refused),
        cmocka_unit_test(assets_are_shared_and_counted),
        cmocka_unit_test(a_broken_save_keeps_the_last_good_image),
        cmocka_unit_test(the_game_lends_before_or_after_an_effect_asks),
        cmocka_unit_test(null_and_stale_arguments_are_harmless),
        cmocka_unit_test(borders_leave_a_texel_spare),
        cmocka_unit_test(snippets_lose_their_byte_order_mark),
        cmocka_unit_test(built_in_shapes_fade_out_before_their_edges),
        cmocka_unit_test(built_in_meshes_are_one_across_and_face_out),
        cmocka_unit_test(the_store_fills_to_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
