/* Each shape is a function of a point, with x and y from -1 to 1 and y up. They use only arithmetic and square roots,
 * so that every platform makes the same texels. */
#include "assets/builtin.h"

#include "base/hash.h"

#include <math.h>

enum {
    SIDE = 128
};

static float saturate(float value) {
    return AG_MIN(AG_MAX(value, 0.0f), 1.0f);
}

/* Eases from 0 at `from` to 1 at `to`. */
static float ramp(float from, float to, float value) {
    float t = saturate((value - from) / (to - from));
    return t * t * (3 - 2 * t);
}

/* 1 at 0, and close to a Gaussian on its way to 0 at 1. */
static float bell(float distance) {
    float t = saturate(1 - distance * distance);
    return t * t * t;
}

static float length(float x, float y) {
    return sqrtf(x * x + y * y);
}

static float corner_slope(int column, int row, int cells, float x, float y) {
    uint32_t hash = ag_hash_pair(ag_hash_pair((uint32_t)cells, (uint32_t)(column % cells)), (uint32_t)(row % cells));
    return (ag_unit_from_hash(hash) * 2 - 1) * x + (ag_unit_from_hash(ag_mix(hash)) * 2 - 1) * y;
}

/* Gradient noise of about -0.6 to 0.6, which repeats across the picture. */
static float noise_layer(float x, float y, int cells) {
    float u = (x + 3.13f) / 2 * (float)cells, v = (y + 3.29f) / 2 * (float)cells, sum = 0;
    for (int row = (int)v; row <= (int)v + 1; row++)
        for (int column = (int)u; column <= (int)u + 1; column++) {
            float dx = u - (float)column, dy = v - (float)row;
            sum += ramp(1, 0, fabsf(dx)) * ramp(1, 0, fabsf(dy)) * corner_slope(column, row, cells, dx, dy);
        }
    return sum;
}

static float clouds(float x, float y) {
    return noise_layer(x, y, 4) + 0.55f * noise_layer(x, y, 9) + 0.3f * noise_layer(x, y, 19);
}

static float disc(float x, float y) {
    return ramp(0.98f, 0.72f, length(x, y));
}

static float glow(float x, float y) {
    float distance = length(x, y);
    return saturate(1.05f * bell(distance) / (1 + 7 * distance * distance));
}

/* A glow in greys, whose faint steps are finer than alpha's, so that it stays smooth at a high `intensity`. */
static float flare(float x, float y) {
    float distance = length(x, y);
    return saturate(1.05f * (1 - distance) / (1 + 5 * distance * distance));
}

/* A crisp rim that fades inwards, as a shock wave does. */
static float ring(float x, float y) {
    float distance = length(x, y), wake = ramp(0.5f, 0.92f, distance);
    return ramp(0.98f, 0.92f, distance) * (0.35f * wake * wake + 0.65f * ramp(0.8f, 0.88f, distance));
}

/* A round head towards +x and a long thin tail. */
static float spark(float x, float y) {
    float head = saturate((x - 0.45f) / 0.54f), tail = saturate((x + 0.99f) / 1.44f);
    return saturate(1.35f * bell(length(head, y / (0.06f + 0.44f * tail))) * ramp(0, 0.7f, tail));
}

static float ray(float along, float across) {
    float left = saturate(1 - fabsf(along) / 0.98f);
    return bell(across / (0.025f + 0.2f * left * left)) * ramp(0, 0.6f, left);
}

static float star(float x, float y) {
    return saturate(1 - (1 - ray(x, y)) * (1 - ray(y, x)) * (1 - 0.9f * glow(x / 0.7f, y / 0.7f)));
}

static float smoke(float x, float y) {
    static const float lumps[][3] = {{0, 0, 0.9f},          {0.42f, 0.3f, 0.56f},   {-0.05f, 0.5f, 0.52f},
                                     {-0.46f, 0.24f, 0.5f}, {-0.42f, -0.3f, 0.52f}, {0.06f, -0.52f, 0.46f},
                                     {0.48f, -0.2f, 0.5f}};
    float depth = 0;
    for (int i = 0; i < AG_COUNT_OF(lumps); i++)
        depth += bell(length(x - lumps[i][0], y - lumps[i][1]) / lumps[i][2]);
    float grain = noise_layer(x, y, 6) + 0.5f * noise_layer(x, y, 13);
    return ramp(-0.04f, 1.15f, depth * (1 + 0.9f * grain)) * saturate(0.92f + 0.25f * grain) * ramp(0, 0.06f, depth) *
           ramp(0.99f, 0.9f, length(x, y));
}

static float flame(float x, float y) {
    float up = saturate((y + 0.45f) / 1.43f), below = saturate((-0.45f - y) / 0.53f);
    float width = 0.72f * (0.35f * (1 - up * up) + 0.65f * ramp(1, 0, up)) + 0.01f;
    float sway = 2.2f * up * (up - 0.4f) * (up - 0.9f) + 0.3f * up * noise_layer(x, y * 0.5f, 5);
    return ramp(1, 0.3f, length((x - sway) / width, below)) * ramp(1, 0.55f, up);
}

static float beam(float x, float y) {
    (void)x;
    return saturate(0.55f * bell(y) + 0.5f * bell(y / 0.45f));
}

static float noise(float x, float y) {
    return saturate(0.5f + 0.85f * clouds(x, y));
}

/* These two are for `distort`. They say where there is any, and `push_of` which way. */
static float ripple(float x, float y) {
    return ramp(0.5f, 0.62f, length(x, y)) * ramp(0.99f, 0.9f, length(x, y));
}

static float haze(float x, float y) {
    (void)x;
    (void)y;
    return 1;
}

/* From -1 to 1. A ripple is one wave, which pulls from outside and then from inside. Haze repeats. */
static float push_of(float (*shape)(float, float), float x, float y, int axis) {
    if (shape == haze)
        return 2.2f * (axis ? noise_layer(x, y, 4) + 0.4f * noise_layer(y, x, 7)
                            : noise_layer(y, x, 3) + 0.4f * noise_layer(x, y, 8));
    float distance = length(x, y), across = (distance - 0.76f) / 0.22f;
    return 4.2f * across * bell(across) * (axis ? y : x) / distance;
}

#define SHAPES(EACH)                                                                                                   \
    EACH(disc)                                                                                                         \
    EACH(glow)                                                                                                         \
    EACH(ring) EACH(spark) EACH(star) EACH(smoke) EACH(flame) EACH(beam) EACH(noise) EACH(ripple) EACH(haze) EACH(flare)

const char *const ag_builtin_texture_names[] = {SHAPES(AG_BUILTIN_NAME) NULL};

bool ag_builtin_texture(ag_memory *memory, int number, ag_texture_desc *image) {
    static float (*const shapes[])(float, float) = {SHAPES(AG_BUILTIN_FUNCTION)};
    AG_ASSERT(number >= 0 && number < AG_COUNT_OF(shapes));
    uint8_t *texel = ag_alloc(memory, (size_t)SIDE * SIDE * 4);
    *image = (ag_texture_desc){.width = SIDE, .height = SIDE, .pixels = texel};
    if (!texel)
        return false;
    bool is_flare = shapes[number] == flare, grey = shapes[number] == noise || is_flare;
    bool pushes = shapes[number] == ripple || shapes[number] == haze;
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++, texel += 4) {
            float x = (float)(2 * column + 1) / (float)SIDE - 1, y = 1 - (float)(2 * row + 1) / (float)SIDE;
            uint8_t value = (uint8_t)lroundf(shapes[number](x, y) * 255);
            memset(texel, grey ? value : 255, 3);
            texel[3] = is_flare && value == 0 ? 0 : grey ? 255 : value;
            for (int axis = 0; axis < 2 && pushes; axis++)
                texel[axis] = (uint8_t)lroundf(saturate(0.5f + push_of(shapes[number], x, y, axis) / 2) * 255);
        }
    return true;
}
