/* The gallery's first five effects, and those with shader snippets, against reference pictures. */
#include "picture.h"

#include <stdio.h>

typedef struct shot {
    const char *name;
    int frames;
    float speed;    /* of the running hero, in units a frame */
    float distance; /* of a 3D effect's camera */
} shot;

static void effect_matches_its_picture(void **state) {
    const shot *wanted = *state;
    test_stage *stage = test_stage_create(NULL, 128, 96);
    stage->background = 0x14161fff;
    stage->camera = ag_camera_2d(-92, 36, -28, 68);
    if (wanted->distance > 0)
        stage->camera = ag_camera_3d((float[]){0, 1, wanted->distance}, (float[]){-0.8f, 0, 0}, 40, 4.0f / 3, 1, 20);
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

#define SHOT(effect, ...)                                                                                              \
    {                                                                                                                  \
#effect, effect_matches_its_picture, NULL, NULL, &(shot) {                                                     \
#effect, __VA_ARGS__                                                                                       \
        }                                                                                                              \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        SHOT(dash_trail, 30, 4, 0),     SHOT(shadow_clones, 30, 3, 0),  SHOT(five_copy_trail, 34, 4, 0),
        SHOT(flicker_trail, 34, 12, 0), SHOT(engine_exhaust, 60, 0, 0), SHOT(teleport_dissolve, 18, 0, 0),
        SHOT(campfire, 30, 0, 0),       SHOT(thruster_3d, 30, 0, 4),    SHOT(shield_3d, 30, 0, 5),
    };
    return cmocka_run_group_tests(tests, test_context_start, test_context_stop);
}
