#include "effects.h"

#include <math.h>

/* Hit-stop freezes this group, while sparks and the campfire go on. */
#define HERO_GROUP 1

static const char *const paths[EFFECT_COUNT] = {
    [DASH_TRAIL] = "effects/dash_trail.json",
    [RAINBOW_TRAIL] = "effects/rainbow_trail.json",
    [SHADOW_CLONES] = "effects/shadow_clones.json",
    [FLICKER_TRAIL] = "effects/flicker_trail.json",
    [FIVE_COPY_TRAIL] = "effects/five_copy_trail.json",
    [SWORD_SLASH] = "effects/sword_slash.json",
    [HIT_SPARK] = "effects/hit_spark.json",
    [LANDING_DUST] = "effects/landing_dust.json",
    [COIN_PICKUP] = "effects/coin_pickup.json",
    [CAMPFIRE] = "effects/campfire.json",
};

bool effects_load(effects *e, ag_world *world, ag_error *error) {
    e->world = world;
    e->hero = ag_sheet_load(world, "effects/art/hero.json", error);
    for (int i = 0; i < EFFECT_COUNT; i++) {
        e->of[i] = ag_effect_load(world, paths[i], error);
        if (!e->hero.id || !e->of[i].id)
            return false;
    }
    e->power = ag_constant_find(world, e->of[DASH_TRAIL], "power"); /* serves the hit spark too */
    e->impact = ag_constant_find(world, e->of[LANDING_DUST], "impact");
    e->worth = ag_constant_find(world, e->of[COIN_PICKUP], "worth");
    e->wind = ag_constant_find(world, e->of[CAMPFIRE], "wind");
    return true;
}

static ag_pose pose_at(float x, float y, float facing) {
    ag_pose pose = ag_default_pose();
    pose.position[0] = x;
    pose.position[1] = y;
    pose.scale[0] = facing;
    return pose;
}

ag_pose effects_hero_pose(const effects *e, const game *g) {
    ag_pose pose = pose_at(g->x, g->y, g->facing);
    int frame = ag_sheet_animate(e->world, e->hero, g->animation, g->animation_ticks / 60.0);
    ag_sheet_pose(e->world, e->hero, frame, NULL, &pose);
    return pose;
}

const char *effects_trail_path(const playing *p) {
    return paths[p->trail_kind];
}

static ag_instance spawn_trail(const effects *e, int kind, const ag_pose *hero) {
    return ag_spawn(e->world, e->of[kind], &(ag_spawn_desc){.pose = hero, .group = HERO_GROUP, .keep = true});
}

/* Plays once and frees itself. Its first burst sees the constant. */
static void fire(const effects *e, int effect, ag_pose pose, ag_constant constant, float value) {
    ag_constant_value setting = {constant, {value}};
    ag_spawn(e->world, e->of[effect], &(ag_spawn_desc){.pose = &pose, .constants = &setting, .constant_count = 1});
}

playing effects_start(const effects *e, const game *g) {
    ag_pose hero = effects_hero_pose(e, g), hearth = pose_at(CAMPFIRE_X, GROUND, 1);
    hearth.order = -10;
    playing p = {.trail = spawn_trail(e, DASH_TRAIL, &hero)};
    p.campfire = ag_spawn(e->world, e->of[CAMPFIRE], &(ag_spawn_desc){.pose = &hearth});
    return p;
}

static void drive_trail(const effects *e, playing *p, const game *g, const ag_pose *hero) {
    if (g->news.switched) {
        ag_destroy(e->world, p->trail);
        p->trail_kind = (p->trail_kind + 1) % TRAIL_COUNT;
        p->trail = spawn_trail(e, p->trail_kind, hero);
    }
    ag_set_pose(e->world, p->trail, hero);
    if (p->trail_kind == DASH_TRAIL) {
        p->trail_power = fmaxf(1.2f * hypotf(g->vx, g->vy) / DASH_SPEED, p->trail_power - 1.5f * TICK);
        ag_set_float(e->world, p->trail, e->power, p->trail_power);
    } else if (p->trail_kind == FLICKER_TRAIL && (g->news.swung || g->news.landing_speed > 400)) {
        ag_stop(e->world, p->trail);
        ag_clear(e->world, p->trail);
    } else if (p->trail_kind == FLICKER_TRAIL && (g->news.started_moving || g->news.dashed || g->news.jumped)) {
        ag_restart(e->world, p->trail);
    }
}

/* The hero drags the air along as she passes the fire. */
static void drive_campfire(const effects *e, playing *p, const game *g) {
    float draught = hypotf(g->x - CAMPFIRE_X, g->y - GROUND) < 40 ? g->vx / 2 : 0;
    p->gust += (draught - p->gust) * 0.08f;
    ag_set_float(e->world, p->campfire, e->wind, 10 * sinf((float)g->tick / 90) + p->gust);
}

void effects_follow(const effects *e, playing *p, const game *g) {
    ag_pose hero = effects_hero_pose(e, g);
    ag_set_group_time_scale(e->world, HERO_GROUP, g->hit_stop && !g->news.hit ? 0 : 1);
    drive_trail(e, p, g, &hero);
    drive_campfire(e, p, g);

    if (g->news.swung)
        p->slash = ag_spawn(e->world, e->of[SWORD_SLASH], &(ag_spawn_desc){.pose = &hero, .group = HERO_GROUP});
    else if (ag_is_alive(e->world, p->slash))
        ag_set_pose(e->world, p->slash, &hero);
    if (g->news.hit)
        fire(e, HIT_SPARK, pose_at(DUMMY_X, GROUND + 18, g->facing), e->power, g->combo % 3 ? 0.8f : 1.6f);
    if (g->news.landing_speed > 120)
        fire(e, LANDING_DUST, hero, e->impact, g->news.landing_speed / 335);
    for (int i = 0; i < COIN_COUNT; i++)
        if (g->news.coins >> i & 1)
            fire(e, COIN_PICKUP, pose_at(coin_places[i][0], coin_places[i][1], 1), e->worth, coin_places[i][1] / 60);
}
