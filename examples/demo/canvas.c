#include "canvas.h"

#include <math.h>
#include <stb_easy_font.h>

static ag_sprite *add(canvas *c, ag_asset texture, uint32_t color) {
    if (c->count == CANVAS_SPRITES)
        canvas_flush(c);
    c->runs[c->count] = (ag_run){.first = c->count, .count = 1, .texture = texture};
    ag_sprite *sprite = &c->sprites[c->count++];
    *sprite = (ag_sprite){0};
    for (int i = 0; i < 4; i++)
        sprite->paint.color[i] = (uint8_t)(color >> (24 - 8 * i));
    return sprite;
}

void canvas_box(canvas *c, float x, float y, float width, float height, uint32_t color) {
    ag_sprite *sprite = add(c, (ag_asset){0}, color);
    sprite->position[0] = x + width / 2;
    sprite->position[1] = y + height / 2;
    sprite->size[0] = width;
    sprite->size[1] = height;
}

void canvas_pose(canvas *c, const ag_pose *pose, float flash) {
    ag_sprite *sprite = add(c, pose->texture, 0xffffffff);
    sprite->size[0] = pose->size[0] * pose->scale[0];
    sprite->size[1] = pose->size[1] * pose->scale[1];
    float x = (0.5f - pose->pivot[0]) * sprite->size[0], y = (pose->pivot[1] - 0.5f) * sprite->size[1];
    float angle = pose->rotation * 0.01745329f;
    sprite->position[0] = pose->position[0] + x * cosf(angle) - y * sinf(angle);
    sprite->position[1] = pose->position[1] + x * sinf(angle) + y * cosf(angle);
    sprite->rotation = pose->rotation;
    for (int i = 0; i < 4; i++)
        sprite->uv[i] = (uint16_t)lroundf(pose->uv[i] * 65535);
    sprite->paint.rotated = pose->rotated;
    sprite->paint.silhouette = (uint8_t)(flash * 255);
}

float canvas_text(canvas *c, float x, float y, uint32_t color, const char *text) {
    float width = 0;
    for (; *text; text++) {
        /* The font has ASCII alone. It gives a letter as quads: four corners of x, y, z and a colour. */
        char letter[2] = {*text >= ' ' && *text <= '~' ? *text : '?'};
        float quads[16][4][4];
        int count = stb_easy_font_print(0, 0, letter, NULL, quads, sizeof quads);
        for (int i = 0; i < count; i++) {
            const float *from = quads[i][0], *to = quads[i][2];
            canvas_box(c, x + width + from[0] / 2, y - to[1] / 2, (to[0] - from[0]) / 2, (to[1] - from[1]) / 2, color);
        }
        width += (float)stb_easy_font_width(letter) / 2;
    }
    return width;
}

void canvas_flush(canvas *c) {
    ag_draw_list list = {.camera = c->camera,
                         .runs = c->runs,
                         .sprites = c->sprites,
                         .run_count = c->count,
                         .sprite_count = c->count,
                         .serial = ++c->serial};
    ag_gl_draw(c->gl, &list);
    c->count = 0;
}
