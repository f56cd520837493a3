#include "scene.h"

#include "match.h"

uint64_t play_scene(ag_world *world, ag_instance instance, int frames) {
    uint64_t hash = 1;
    ag_pose pose = ag_default_pose();
    for (int frame = 0; frame < frames; frame++) {
        pose.position[0] += 3.3f;
        ag_set_pose(world, instance, &pose);
        ag_set_float(world, instance, ag_register(0), 1 + (float)frame / 7);
        ag_update(world, 0.04);
        hash = test_hash_list(hash, ag_build_draw_list(world, NULL));
    }
    return hash;
}
