/* Images for the tests of assets. */
#pragma once

#include "support.h"

#include <stdlib.h>
#include <string.h>

/* A TGA, top row first, whose every byte is `shade`. */
static inline test_path write_image(const char *name, int width, int height, uint8_t shade) {
    const uint8_t header[18] = {
        [2] = 2, [12] = (uint8_t)width, (uint8_t)(width >> 8), (uint8_t)height, (uint8_t)(height >> 8), 32, 0x28};
    size_t size = sizeof header + (size_t)width * (size_t)height * 4;
    uint8_t *bytes = memset(malloc(size), shade, size);
    test_path path = test_write(name, memcpy(bytes, header, sizeof header), size);
    free(bytes);
    return path;
}

static inline ag_asset_info info_of(const ag_world *world, ag_asset asset) {
    ag_asset_info info = ag_get_assets(world).assets[AG_ASSET_INDEX(asset)];
    assert_int_not_equal(asset.id, 0);
    assert_int_equal(info.asset.id, asset.id);
    return info;
}

static inline int count_assets(const ag_world *world) {
    ag_asset_list list = ag_get_assets(world);
    int count = 0;
    for (int i = 0; i < list.count; i++)
        count += list.assets[i].kind != AG_ASSET_NONE;
    return count;
}

typedef struct reports {
    int reloads, errors;
    ag_error last;
} reports;

static inline void hear_report(void *user, const ag_error *report) {
    reports *heard = user;
    heard->reloads += report->status == AG_OK;
    heard->errors += report->status != AG_OK;
    heard->last = *report;
}

/* Its paths are names in the scratch folder. */
static inline ag_world *scratch_world(ag_world_desc desc) {
    test_path root = test_scratch("");
    desc.root = root.text;
    return ag_world_create(&desc);
}
