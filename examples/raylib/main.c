/* Afterimages of raylib's own model and sprite, under its own cameras. Run it from the folder that holds effects/. */
#include "glue.h"

#include <stdio.h>

/* A world with one effect in it. There are two, since raylib's y points up in 3D and down in 2D. */
typedef struct layer {
    ag_world *world;
    ag_gl *gl;
    ag_instance trail;
} layer;

static ag_error error;

static void check(bool succeeded) {
    if (!succeeded) {
        fprintf(stderr, "%s\n", error.text);
        exit(1);
    }
}

static layer open_layer(const char *path, bool y_down) {
    ag_world *world = ag_world_create(&(ag_world_desc){.y_down = y_down});
    ag_gl *gl = ag_gl_create(world, load_gl, &error);
    ag_effect effect = ag_effect_load(world, path, &error);
    check(gl && effect.id);
    return (layer){world, gl, ag_spawn(world, effect, NULL)};
}

static void close_layer(layer closed) {
    ag_gl_destroy(closed.gl);
    ag_world_destroy(closed.world);
}

/* A skinned model runs round a pillar, which hides the afterimages behind it. */
static void play_runner(layer scene, Model model, ModelAnimation run, const ag_figure_mesh *meshes, float seconds) {
    float angle = 1.6f * seconds;
    Vector3 place = {2.5f * sinf(angle), 0, 2.5f * cosf(angle)}, up = {0, 1, 0};
    Quaternion turn = QuaternionFromAxisAngle(up, angle + PI / 2);
    UpdateModelAnimation(model, run, fmodf(60 * seconds, (float)(run.keyframeCount - 1)));

    float16 bones[256];
    ag_figure figure = pose_figure(model, meshes, bones);
    ag_pose pose = {.position = {place.x, place.y, place.z}, .orientation = {turn.x, turn.y, turn.z, turn.w}};
    ag_set_figure(scene.world, scene.trail, &pose, &figure);
    ag_update(scene.world, GetFrameTime());

    BeginMode3D((Camera3D){.position = {0, 3, 8}, .target = {0, 0.1f, 0}, .up = up, .fovy = 40});
    DrawCube((Vector3){0, 1.25f, 0}, 1, 2.5f, 1, DARKGREEN);
    DrawModelEx(model, place, up, (angle + PI / 2) * RAD2DEG, Vector3One(), WHITE);
    draw_effects(scene.world, scene.gl); /* after all that is solid */
    EndMode3D();
}

/* A sprite dashes to and fro. Its sheet has 7 by 3 frames, of which 4 to 11 run. */
static void play_hero(layer scene, Texture2D texture, ag_asset sheet, float seconds) {
    int frame = 4 + (int)(12 * seconds) % 8, column = frame % 7, row = frame / 7;
    float x = 180 * sinf(2 * seconds), facing = cosf(2 * seconds) < 0 ? -1 : 1;

    ag_pose pose = {.position = {x, 0}, .scale = {facing, 1}};
    ag_sheet_pose(scene.world, sheet, frame, (const float[]){0.5f, 1}, &pose);
    ag_set_pose(scene.world, scene.trail, &pose);
    ag_update(scene.world, GetFrameTime());

    BeginMode2D((Camera2D){.offset = {480, 520}, .zoom = 2});
    DrawRectangle(-240, -20, 480, 30, DARKBROWN);
    draw_effects(scene.world, scene.gl); /* over the ground and under the hero */
    DrawTextureRec(texture, (Rectangle){32 * (float)column, 40 * (float)row, 32 * facing, 40}, (Vector2){x - 16, -40},
                   WHITE);
    EndMode2D();
}

int main(void) {
    SetTraceLogLevel(LOG_WARNING);
    InitWindow(960, 540, "Afterglow in raylib");
    SetTargetFPS(60);
    layer solid = open_layer("effects/phantom_run.json", false), flat = open_layer("effects/dash_trail.json", true);

    int clip_count;
    Model model = LoadModel("effects/art/runner.glb");
    ModelAnimation *clips = LoadModelAnimations("effects/art/runner.glb", &clip_count);
    ag_figure_mesh body = {.mesh = copy_mesh(solid.world, model.meshes[0], &error)}; /* this model has one mesh */
    Texture2D texture = LoadTexture("effects/art/hero.png");
    ag_asset sheet = ag_sheet_from_grid(flat.world, lend_texture(flat.world, texture, &error), 7, 3, &error);
    check(body.mesh.id && sheet.id);

    float seconds = 0;
    while (!WindowShouldClose()) {
        seconds += GetFrameTime();
        BeginDrawing();
        ClearBackground(BLACK);
        play_runner(solid, model, clips[0], &body, seconds);
        play_hero(flat, texture, sheet, seconds);
        EndDrawing();
    }
    close_layer(solid);
    close_layer(flat);
    UnloadTexture(texture);
    UnloadModelAnimations(clips, clip_count);
    UnloadModel(model);
    CloseWindow();
    return 0;
}
