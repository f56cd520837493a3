#include "stage/hero.h"

#include "buffer.h"
#include "files.h"
#include "hero_files.h"

#include <math.h>
#include <string.h>

#define RATE 720 /* steps a second: a multiple of 30, 60 and 144, so that the path is the same at each */
#define RUN_SPEED 110.0f
#define DASH_SPEED 380.0f
#define JUMP_SPEED 290.0f
#define GRAVITY 960.0f
#define DASH_SECONDS 0.25
#define ATTACK_SECONDS 0.35
#define START_X (-120.0f)

enum {
    IDLE,
    RUN,
    JUMP,
    FALL,
    DASH,
    ATTACK
};

static const char *const animations[] = {"idle", "run", "jump", "fall", "dash", "attack"};

static int64_t read_embedded(void *user, const char *path, void *bytes, size_t capacity) {
    (void)user;
    bool sheet = has_extension(path, ".json");
    size_t size = (sheet ? sizeof hero_json : sizeof hero_png) - 1;
    if (bytes && size <= capacity) {
        memcpy(bytes, sheet ? hero_json : hero_png, size);
    }
    return (int64_t)size;
}

bool hero_art_load(hero_art *art, ag_world *world, ag_error *error) {
    art->home = ag_world_create(&(ag_world_desc){.files.read = read_embedded});
    art->sheet = ag_sheet_load(art->home, "hero.json", error);
    ag_pose pose = ag_default_pose();
    if (!art->sheet.id || !ag_sheet_pose(art->home, art->sheet, 0, NULL, &pose)) {
        return false;
    }
    ag_texture_desc picture = ag_get_assets(art->home).assets[AG_ASSET_INDEX(pose.texture)].texture;
    picture.name = NULL;
    art->texture = ag_texture_create(world, &picture, error);
    return art->texture.id != 0;
}

void hero_art_free(hero_art *art) {
    ag_world_destroy(art->home);
}

/* Out to the right and back the same way, so that it ends where it began. */
static int routine_keys(int64_t step) {
    static const struct {
        double until;
        bool forward;
        int keys;
    } script[] = {{0.1, false, 0},         {0.45, true, 0}, {0.7, true, HERO_DASH},    {0.85, true, 0},
                  {1.45, true, HERO_JUMP}, {1.7, true, 0},  {2.05, false, HERO_ATTACK}};
    const int64_t half = (int64_t)(HERO_ROUTINE_SECONDS * RATE / 2);
    int forward = step / half % 2 ? HERO_LEFT : HERO_RIGHT;
    for (int i = 0; i < COUNT_OF(script); i++) {
        if (step % half < llround(script[i].until * RATE)) {
            return script[i].keys | (script[i].forward ? forward : 0);
        }
    }
    return 0;
}

static double seconds_in_move(const hero *who) {
    return (double)(who->step - who->move_began) / RATE;
}

static int next_move(const hero *who, int pressed, bool walking) {
    if ((who->move == DASH && seconds_in_move(who) < DASH_SECONDS) ||
        (who->move == ATTACK && seconds_in_move(who) < ATTACK_SECONDS)) {
        return who->move;
    }
    if (pressed & (HERO_DASH | HERO_ATTACK)) {
        return pressed & HERO_DASH ? DASH : ATTACK;
    }
    if (who->y > 0 || who->rise > 0) {
        return who->rise > 0 ? JUMP : FALL;
    }
    return walking ? RUN : IDLE;
}

static bool take_step(hero *who, int keys) {
    int pressed = keys & ~who->keys;
    bool walking = !(keys & HERO_LEFT) != !(keys & HERO_RIGHT);
    who->keys = keys;
    if (pressed & HERO_JUMP && who->y <= 0) {
        who->rise = JUMP_SPEED;
    }
    int move = next_move(who, pressed, walking);
    bool began = move != who->move;
    who->move = move;
    who->move_began = began ? who->step : who->move_began;
    if (walking && (began || move < DASH)) {
        who->faces_left = keys & HERO_LEFT;
    }
    float speed = walking && move != ATTACK ? RUN_SPEED : 0;
    speed = move == DASH ? DASH_SPEED : speed;
    who->x += (who->faces_left ? -speed : speed) / RATE;
    who->rise = move == DASH ? 0 : who->rise - GRAVITY / RATE;
    who->y = fmaxf(0, who->y + who->rise / RATE);
    who->rise = who->y > 0 ? who->rise : 0;
    who->step++;
    return began && (move == RUN || move == JUMP || move == DASH);
}

bool hero_advance(hero *who, int keys, double dt) {
    bool began = false;
    who->time += dt;
    while (who->step < llround(who->time * RATE)) {
        began |= take_step(who, keys == HERO_ROUTINE ? routine_keys(who->step) : keys);
    }
    return began;
}

ag_pose hero_pose(const hero *who, const hero_art *art) {
    ag_pose pose = ag_default_pose();
    int frame = ag_sheet_animate(art->home, art->sheet, animations[who->move], seconds_in_move(who));
    ag_sheet_pose(art->home, art->sheet, frame, NULL, &pose);
    pose.texture = art->texture;
    pose.position[0] = START_X + who->x;
    pose.position[1] = who->y;
    pose.scale[0] = who->faces_left ? -1 : 1;
    return pose;
}
