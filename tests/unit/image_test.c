#include "art.h"

/* Two pixels in one stored block. The decoder reads no checksums, so they are left 0. */
#define HEADER "\0\0\0\15IHDR\0\0\0\2\0\0\0\1\10\6\0\0\0\0\0\0\0"
#define BLOCK(pixels) "\1\11\0\366\377\0" pixels
#define END "\0\0\0\0\0\0\0\0IEND\0\0\0\0"

static void a_png_from_xcode_loads_as_its_original(void **state) {
    (void)state;
    static const char original[] =
        "\211PNG\r\n\32\n" HEADER "\0\0\0\24IDAT\170\1" BLOCK("\xff\x80\x10\xff\xff\x55\x00\x33") "\0\0\0\0" END;
    static const char compressed[] = "\211PNG\r\n\32\n\0\0\0\4CgBI\120\0\40\6\0\0\0\0" HEADER
                                     "\0\0\0\16IDAT" BLOCK("\x10\x80\xff\xff\x00\x11\x33\x33") END;
    test_write("original.png", original, sizeof original - 1);
    test_write("compressed.png", compressed, sizeof compressed - 1);
    ag_world *world = scratch_world((ag_world_desc){0});
    const char *names[] = {"compressed.png", "original.png"};
    for (int i = 0; i < 2; i++) {
        ag_texture_desc image = info_of(world, ag_texture_load(world, names[i], NULL)).texture;
        assert_false(image.premultiplied);
        assert_memory_equal(image.pixels, ((uint8_t[]){255, 128, 16, 255, 255, 85, 0, 51}), 8);
    }
    ag_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_png_from_xcode_loads_as_its_original)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
