#include "scene.h"

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3u;
    return hash;
}

uint64_t play_scene(ag_world *world, ag_instance instance, int frames) {
    uint64_t hash = 1;
    ag_pose pose = ag_default_pose();
    for (int frame = 0; frame < frames; frame++) {
        pose.position[0] += 3.3f;
        ag_set_pose(world, instance, &pose);
        ag_set_float(world, instance, ag_register(0), 1 + (float)frame / 7);
        ag_update(world, 0.04);
        const ag_draw_list *list = ag_build_draw_list(world, NULL);
        hash = hash_bytes(hash, list->sprites, (size_t)list->sprite_count * sizeof *list->sprites);
        hash = hash_bytes(hash, list->vertices, (size_t)list->vertex_count * sizeof *list->vertices);
    }
    return hash;
}
