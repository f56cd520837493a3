/* A colour and a small picture for each kind of element. */
#include "tuner/tuner.h"

#include <math.h>

static void circle(float x, float y, float radius, uint32_t color) {
    const float step = (float)M_PI / 8;
    for (int i = 0; i < 16; i++) {
        float from = (float)i * step, to = from + step;
        ui_line(x + radius * cosf(from), y + radius * sinf(from), x + radius * cosf(to), y + radius * sinf(to), color,
                1.6f);
    }
}

uint32_t color_of_kind(ag_kind kind) {
    static const uint32_t colors[AG_KIND_COUNT + 1] = {
        [AG_KIND_AFTERIMAGE] = 0xc49bffff, [AG_KIND_CLONES] = 0xc49bffff, [AG_KIND_PARTICLES] = 0xffc46bff,
        [AG_KIND_BILLBOARD] = 0x7fb2ffff,  [AG_KIND_RIBBON] = 0xff8fb8ff, [AG_KIND_MODEL] = 0xa4e8b4ff,
        [AG_KIND_CUE] = 0xf0e078ff,        [AG_KIND_EFFECT] = 0xff9a76ff, [AG_KIND_RING] = 0x6fe0d0ff};
    return colors[kind] ? colors[kind] : 0xaab2c8ff;
}

void kind_mark(ag_kind kind, float x, float y) {
    uint32_t color = color_of_kind(kind);
    switch (kind) {
    case AG_KIND_AFTERIMAGE:
    case AG_KIND_CLONES:
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t alpha = kind == AG_KIND_CLONES ? 255 : 85 * (i + 1);
            ui_box((ui_rect){x - 5 + 4 * (float)i, y - 5, 3, 10}, (color & ~255u) | alpha, 1, 0);
        }
        break;
    case AG_KIND_PARTICLES:
        ui_dot(x - 3, y + 3, 2.4f, color);
        ui_dot(x + 3.5f, y + 1, 1.9f, color);
        ui_dot(x - 0.5f, y - 3.5f, 1.6f, color);
        break;
    case AG_KIND_BILLBOARD:
        ui_box((ui_rect){x - 4, y - 4, 9, 9}, color, 2, 0);
        break;
    case AG_KIND_RIBBON:
        ui_polygon((float[]){x - 6, y + 5, x + 2, y - 5, x + 6, y - 1}, 3, color);
        break;
    case AG_KIND_MODEL:
        ui_polygon((float[]){x, y - 6, x + 5, y - 3, x + 5, y + 3, x, y + 6, x - 5, y + 3, x - 5, y - 3}, 6,
                   0x5fa874ff);
        ui_polygon((float[]){x, y - 6, x + 5, y - 3, x, y, x - 5, y - 3}, 4, color);
        break;
    case AG_KIND_CUE:
        ui_line(x - 4, y - 5, x - 4, y + 5, color, 1);
        ui_polygon((float[]){x - 3, y - 5, x + 5, y - 2, x - 3, y + 1}, 3, color);
        break;
    case AG_KIND_EFFECT:
        ui_box((ui_rect){x - 5, y - 5, 11, 11}, color, 2, 1);
        ui_dot(x + 0.5f, y + 0.5f, 2.4f, color);
        break;
    case AG_KIND_RING:
        circle(x, y, 4.5f, color);
        break;
    default:
        ui_line(x - 5, y, x + 5, y, color, 1);
        ui_line(x, y - 5, x, y + 5, color, 1);
        ui_dot(x + 0.5f, y + 0.5f, 2, color);
    }
}
