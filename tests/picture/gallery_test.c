/* Each of the gallery's effects against a reference picture. */
#include "picture.h"

#include <afterglow/meshes.h>

#include <stdio.h>
#include <string.h>

#ifndef _WIN32
#include <glob.h>
#endif

typedef struct shot {
    const char *name;
    int frames;
    float speed;      /* of the running hero, in units a frame */
    float distance;   /* of a 3D effect's camera */
    float centre[2];  /* of a 2D effect's view */
    float zoom_out;   /* 0 makes a unit a pixel, and 1 shows twice as far */
    const char *mesh; /* in place of the hero */
    bool is_grounded, reads_meshes;
} shot;

static void effect_matches_its_picture(void **state) {
    const shot *wanted = *state;
    const ag_world_desc desc = {.read_mesh = TEST_READ_MESH};
    if (wanted->reads_meshes && !desc.read_mesh)
        skip();
    test_stage *stage = test_stage_create(&desc, 128, 96);
    stage->background = 0x14161fff;
    float x = wanted->centre[0], y = wanted->centre[1], scale = 1 + wanted->zoom_out;
    stage->camera = ag_camera_2d(x - 64 * scale, x + 64 * scale, y - 48 * scale, y + 48 * scale);
    if (wanted->distance > 0)
        stage->camera = ag_camera_3d((float[]){0, 1, wanted->distance}, (float[]){-0.8f, 0, 0}, 40, 4.0f / 3, 1, 20);
    if (wanted->is_grounded)
        stage->camera = ag_camera_3d((float[]){0, 1 + wanted->distance / 3, wanted->distance}, (float[]){0, 1, 0}, 40,
                                     4.0f / 3, 1, 40);
    char text[64];
    ag_error error;
    snprintf(text, sizeof text, "effects/%s.json", wanted->name);
    ag_effect effect = ag_effect_load(stage->world, text, &error);
    ag_asset hero = ag_sheet_load(stage->world, "effects/art/hero.json", &error);
    if (!effect.id || !hero.id)
        fail_msg("%s", error.text);
    ag_instance instance = ag_spawn(stage->world, effect, &(ag_spawn_desc){.seed = 1});
    for (int frame = 0; frame <= wanted->frames; frame++) {
        ag_pose pose = ag_default_pose();
        assert_true(
            ag_sheet_pose(stage->world, hero, ag_sheet_animate(stage->world, hero, "run", frame / 60.0), NULL, &pose));
        if (wanted->mesh) {
            pose = ag_default_pose();
            pose.mesh = ag_mesh_load(stage->world, wanted->mesh, NULL);
        }
        pose.position[0] = wanted->speed * (float)(frame - wanted->frames);
        ag_set_pose(stage->world, instance, &pose);
        ag_update(stage->world, 1.0 / 60);
    }
    snprintf(text, sizeof text, "gallery_%s", wanted->name);
    test_picture picture = test_stage_draw(stage);
    if (stage->error_count > 0)
        fail_msg("%s", stage->last_error.text);
    assert_picture(picture, text);
    test_stage_destroy(stage);
}

static const shot shots[] = {
    {"bonfire_3d", .frames = 60, .distance = 4, .is_grounded = true, .reads_meshes = true},
    {"frost_nova", .frames = 70, .distance = 9, .is_grounded = true, .reads_meshes = true},
    {"ground_blast", .frames = 24, .distance = 9, .is_grounded = true, .reads_meshes = true},
    {"meteor_strike", .frames = 78, .distance = 11, .is_grounded = true, .reads_meshes = true},
    {"portal", .frames = 70, .distance = 5, .is_grounded = true},
    {"sword_combo", .frames = 47, .distance = 6, .is_grounded = true, .reads_meshes = true},
    {"campfire", .frames = 30, .centre = {-28, 20}},
    {"charge_aura", .frames = 50, .centre = {0, 24}},
    {"coin_pickup", .frames = 12, .centre = {0, 12}},
    {"cutout_trail", .frames = 45, .speed = 2, .centre = {-40, 20}},
    {"dash_trail", .frames = 30, .speed = 4, .centre = {-28, 20}},
    {"engine_exhaust", .frames = 60, .centre = {-28, 20}},
    {"explosion", .frames = 14, .centre = {0, 8}},
    {"fireworks", .frames = 114, .centre = {10, 110}, .zoom_out = 1},
    {"five_copy_trail", .frames = 34, .speed = 4, .centre = {-28, 20}},
    {"flicker_trail", .frames = 34, .speed = 12, .centre = {-28, 20}},
    {"heal", .frames = 30, .centre = {0, 28}},
    {"hit_spark", .frames = 4, .centre = {12, 0}},
    {"homing_missile", .frames = 72, .centre = {90, 20}, .zoom_out = 1},
    {"landing_dust", .frames = 12, .centre = {0, 16}},
    {"lightning_beam", .frames = 20, .centre = {0, 18}, .zoom_out = 0.25f},
    {"magic_circle", .frames = 105, .distance = 7},
    {"phantom_run", .frames = 45, .speed = 0.08f, .distance = 6, .mesh = "builtin:cone"},
    {"rain", .frames = 60, .centre = {0, 40}},
    {"rainbow_trail", .frames = 40, .speed = 4, .centre = {-28, 20}},
    {"shadow_clones", .frames = 30, .speed = 3, .centre = {-28, 20}},
    {"shield_3d", .frames = 30, .distance = 5},
    {"sword_slash", .frames = 9, .centre = {8, 20}},
    {"pixel_burst", .frames = 25, .centre = {0, 20}},
    {"teleport_dissolve", .frames = 18, .centre = {-28, 20}},
    {"thruster_3d", .frames = 30, .distance = 4},
};

#define SHOT_COUNT (sizeof shots / sizeof *shots)

/* A shot without its reference picture fails by itself. */
static void every_effect_has_a_shot(void **state) {
    (void)state;
#ifdef _WIN32
    skip();
#else
    glob_t files;
    assert_int_equal(glob("effects/*.json", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        bool is_known = strcmp(files.gl_pathv[i], "effects/effect.schema.json") == 0;
        for (size_t k = 0; k < SHOT_COUNT; k++) {
            char path[64];
            snprintf(path, sizeof path, "effects/%s.json", shots[k].name);
            is_known |= strcmp(path, files.gl_pathv[i]) == 0;
        }
        if (!is_known)
            fail_msg("%s has no reference picture; give it a row in `shots`", files.gl_pathv[i]);
    }
    globfree(&files);
#endif
}

int main(void) {
    struct CMUnitTest tests[1 + SHOT_COUNT] = {cmocka_unit_test(every_effect_has_a_shot)};
    for (size_t i = 0; i < SHOT_COUNT; i++)
        tests[1 + i] =
            (struct CMUnitTest){shots[i].name, effect_matches_its_picture, .initial_state = (void *)&shots[i]};
    return cmocka_run_group_tests(tests, test_context_start, test_context_stop);
}
