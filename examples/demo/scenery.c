#include "scenery.h"

#include <math.h>
#include <string.h>

#define PICTURE_SIDE 40

// clang-format off
static const char *const dummy_rows[] = {
    "          y y y           ",
    "          .yYy.           ",
    "        ..SSSSS..         ",
    "       .SSSSSSSss.        ",
    "       .S.S.S.S.s.        ",
    "       .SS.SSS.ss.        ",
    "       .S.S.S.S.s.        ",
    "       .SSSSSSSss.        ",
    "       .SS.....ss.        ",
    "        .sSSSSss.         ",
    "         .rrrrr.          ",
    "y  .....SSrrrrss.....  y  ",
    "Yy.WW.SSSSSSrSSSSs.WW.yY  ",
    " y.ww.SSSSRRRRRSss.ww.y   ",
    "y  ...SSSRROOORRss...  y  ",
    "     .SSRROORROORs.       ",
    "     .SSRRORRRRORs.       ",
    "     .SSRROORROORs.       ",
    "      .SSRROOORRs.        ",
    "      .SSSRRRRRss.        ",
    "      .SSSSSSSsss.        ",
    "       .wwwwwwww.         ",
    "       .SSSSSsss.         ",
    "       yYyYyYyyYy         ",
    "      y y .Ww.y  y        ",
    "          .Ww.            ",
    "          .Ww.            ",
    "          .Ww.            ",
    "          .Ww.            ",
    "          .Ww.            ",
    "          .Ww.            ",
    "       ....Ww....         ",
    "      .WWWWWWwwww.        ",
    NULL};

static const char *const coin_rows[] = {
    "   ....   ",
    " ..YYYY.. ",
    " .YOOYYy. ",
    ".YOYyyYYy.",
    ".YOYyOYYy.",
    ".YYYyOYYy.",
    ".YYYOOYyy.",
    " .yYYYyy. ",
    " ..yyyy.. ",
    "   ....   ",
    NULL};
// clang-format on

/* The pose stands on the middle of its foot. */
static ag_pose picture(ag_world *world, const char *const *rows) {
    static const char letters[] = ".SsWwRrOYy";
    static const uint8_t colors[][4] = {
        {36, 24, 42, 255},  {214, 178, 126, 255}, {166, 128, 94, 255},  {142, 92, 62, 255},  {96, 58, 48, 255},
        {214, 64, 62, 255}, {142, 42, 56, 255},   {255, 246, 216, 255}, {255, 206, 74, 255}, {208, 138, 44, 255}};
    uint8_t pixels[PICTURE_SIDE * PICTURE_SIDE][4] = {0};
    int width = (int)strlen(rows[0]), height = 0;
    for (; rows[height]; height++)
        for (int x = 0; x < width; x++)
            if (rows[height][x] != ' ')
                memcpy(pixels[height * width + x], colors[strchr(letters, rows[height][x]) - letters], 4);
    ag_pose pose = ag_default_pose();
    ag_texture_desc desc = {.width = width, .height = height, .pixels = (const uint8_t *)pixels};
    pose.texture = ag_texture_create(world, &desc, NULL);
    pose.size[0] = (float)width;
    pose.size[1] = (float)height;
    pose.pivot[1] = 1;
    return pose;
}

scenery scenery_create(ag_world *world) {
    return (scenery){picture(world, dummy_rows), picture(world, coin_rows)};
}

/* A whole number below `limit`, always the same for one `seed`. */
static float scatter(int seed, int limit) {
    uint32_t bits = (uint32_t)seed * 0x9e3779b1u;
    bits = (bits ^ bits >> 15) * 0x85ebca6bu;
    return (float)((bits ^ bits >> 13) % (uint32_t)limit);
}

static uint32_t blend(uint32_t from, uint32_t to, float share) {
    uint32_t color = 0;
    for (int shift = 0; shift < 32; shift += 8)
        color |= (uint32_t)lroundf((float)(from >> shift & 255) * (1 - share) + (float)(to >> shift & 255) * share)
                 << shift;
    return color;
}

static void draw_disc(canvas *c, float x, float y, int radius, uint32_t color) {
    for (int row = -radius; row < radius; row++) {
        float middle = (float)row + 0.5f, half = roundf(sqrtf((float)(radius * radius) - middle * middle));
        canvas_box(c, x - half, y + (float)row, 2 * half, 1, color);
    }
}

static void draw_sky(canvas *c, int tick) {
    for (int y = 0; y < HEIGHT; y += 6) {
        float height = fmaxf((float)(y - 90) / (HEIGHT - 90), 0);
        canvas_box(c, 0, (float)y, WIDTH, 6, blend(0x6a3a5eff, 0x0e1028ff, sqrtf(height)));
    }
    for (int i = 0; i < 90; i++) {
        float glimmer = 0.45f + 0.3f * sinf((float)tick / 40 + (float)i);
        canvas_box(c, scatter(i, WIDTH), 140 + scatter(i + 500, 105), 1, 1, blend(0xdde4ff00, 0xdde4ffff, glimmer));
    }
    for (int ring = 0; ring < 3; ring++)
        draw_disc(c, 410, 212, 18 + 6 * ring, 0xb8b0ff0b);
    draw_disc(c, 410, 212, 13, 0xe6e0d2ff);
    draw_disc(c, 414, 216, 3, 0xc8c0c0ff);
    draw_disc(c, 405, 208, 4, 0xc8c0c0ff);
    draw_disc(c, 414, 205, 2, 0xc8c0c0ff);
}

static void draw_ridge(canvas *c, float base, float height, float phase, uint32_t color) {
    for (int x = 0; x < WIDTH; x += 2) {
        float along = (float)x / 61 + phase;
        float peak = 1 - fabsf(sinf(along)) + 0.35f * (1 - fabsf(sinf(along * 2.7f))) + 0.4f * sinf(along * 0.6f);
        canvas_box(c, (float)x, 0, 2, roundf(base + height * peak), color);
    }
}

static void draw_pines(canvas *c, int count, int tallest, uint32_t color) {
    for (int i = 0; i < count; i++) {
        float x = roundf((float)i * WIDTH / (float)count) + scatter(i + count * 9, 16);
        int height = tallest - (int)scatter(i + count * 7, tallest / 2);
        for (int down = 0; down < height - 6; down += 2) {
            int half = 1 + down / 7 + down % 10 / 3;
            canvas_box(c, x - (float)half, (float)(GROUND + height - down), (float)(2 * half), 2, color);
        }
        canvas_box(c, x - 2, GROUND, 4, 10, color);
    }
}

static void draw_turf(canvas *c, int left, int right, int top, int depth) {
    for (int x = left; x < right; x += 4) {
        int taper = depth < top ? (x - left < right - 4 - x ? x - left : right - 4 - x) / 2 + 5 : depth;
        float deep = fminf((float)taper + scatter(x, 4), (float)depth), at = (float)x, y = (float)top;
        canvas_box(c, at, y - deep, 4, deep, 0x2c2238ff);
        canvas_box(c, at, y - 6 - scatter(x + 1, (int)deep - 4) / 1.5f, 3, 1, 0x3e3048ff);
        canvas_box(c, at, y - 3 - scatter(x + 2, 3), 4, 3, 0x24504eff);
        canvas_box(c, at, y - 2, 4, 2, 0x448466ff);
        canvas_box(c, at + scatter(x + 3, 4), y, 1, scatter(x + top, 4), 0x448466ff);
    }
}

static void draw_at(canvas *c, ag_pose pose, float x, float y, float flash) {
    pose.position[0] = x;
    pose.position[1] = y;
    canvas_pose(c, &pose, flash);
}

void scenery_draw(const scenery *s, canvas *c, const game *g) {
    draw_sky(c, g->tick);
    draw_ridge(c, 98, 44, 0.8f, 0x35284eff);
    draw_ridge(c, 74, 26, 4.1f, 0x272042ff);
    draw_pines(c, 34, 48, 0x1d1a36ff);
    draw_pines(c, 13, 72, 0x14152aff);
    draw_turf(c, 0, WIDTH, GROUND, GROUND);
    for (const platform *p = platforms; p < platforms + PLATFORM_COUNT; p++)
        draw_turf(c, (int)p->left, (int)p->right, (int)p->top, 18);

    ag_pose dummy = s->dummy, coin = s->coin;
    dummy.rotation = fabsf(g->dummy_lean) < 0.5f ? 0 : g->dummy_lean;
    draw_at(c, dummy, DUMMY_X, GROUND, g->hit_stop ? 0.7f : 0);
    for (int i = 0; i < COIN_COUNT; i++) {
        float turn = (float)g->tick / 14 + (float)i;
        coin.scale[0] = ceilf(fabsf(cosf(turn)) * 5) / 5;
        if (!g->coin_waits[i])
            draw_at(c, coin, coin_places[i][0], coin_places[i][1] - 5 + roundf(1.5f * sinf(turn / 2)), 0);
    }
}
