#include "picture.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>

test_picture test_picture_create(int width, int height) {
    test_picture picture = {width, height, calloc((size_t)width * (size_t)height, 4)};
    assert_non_null(picture.pixels);
    return picture;
}

void test_picture_free(test_picture picture) {
    free(picture.pixels);
}

uint8_t *test_pixel(test_picture picture, int x, int y) {
    return picture.pixels + (y * picture.width + x) * 4;
}

static int pixel_difference(const uint8_t *a, const uint8_t *b) {
    int most = 0;
    for (int c = 0; c < 4; c++)
        most = abs(a[c] - b[c]) > most ? abs(a[c] - b[c]) : most;
    return most;
}

int test_picture_difference(test_picture a, test_picture b) {
    assert_true(a.width == b.width && a.height == b.height);
    int most = 0;
    for (int i = 0; i < a.width * a.height * 4; i += 4) {
        int difference = pixel_difference(a.pixels + i, b.pixels + i);
        most = difference > most ? difference : most;
    }
    return most;
}

void test_check_pixel(test_picture picture, int x, int y, uint32_t rrggbbaa, const char *file, int line) {
    const uint8_t *found = test_pixel(picture, x, y);
    uint8_t wanted[4];
    for (int c = 0; c < 4; c++)
        wanted[c] = (uint8_t)(rrggbbaa >> (24 - 8 * c));
    if (pixel_difference(found, wanted) > 2)
        fail_msg("%s:%d: the pixel at %d, %d is %02x%02x%02x%02x, not %08x", file, line, x, y, found[0], found[1],
                 found[2], found[3], rrggbbaa);
}

static bool matches(test_picture picture, const char *path) {
    int width, height, drawn = 0, wrong = 0;
    uint8_t *reference = stbi_load(path, &width, &height, NULL, 4);
    bool comparable = reference && width == picture.width && height == picture.height;
    for (int i = 0; comparable && i < width * height * 4; i += 4) {
        drawn += pixel_difference(reference + i, reference) > 0;
        wrong += pixel_difference(reference + i, picture.pixels + i) > 8;
    }
    stbi_image_free(reference);
    return drawn > 0 && wrong * 50 <= drawn;
}

void assert_picture(test_picture picture, const char *name) {
    char reference[256], failed[1024];
    snprintf(reference, sizeof reference, "tests/picture/reference/%s.png", name);
    snprintf(failed, sizeof failed, "%s/%s.png", TEST_FAILED_PICTURES, name);
    if (getenv("AFTERGLOW_UPDATE_PICTURES") && !test_context_is_es())
        stbi_write_png(reference, picture.width, picture.height, 4, picture.pixels, 0);
    if (!matches(picture, reference)) {
        stbi_write_png(failed, picture.width, picture.height, 4, picture.pixels, 0);
        fail_msg("%s differs from %s, or is blank", failed, reference);
    }
}
