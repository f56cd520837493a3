/* Reaches into each library, and prints what came back. It needs no window. */
#include <afterglow/afterglow.h>
#include <afterglow/gl.h>
#ifdef MESHES
#include <afterglow/meshes.h>
#endif

#include <stdio.h>

static const char burst[] = "{\"version\": 1, \"elements\": [{\"name\": \"sparks\", \"type\": \"particles\","
                            " \"bursts\": [{\"time\": 0, \"count\": 7}]}]}";

static ag_gl_function find_nothing(const char *name) {
    (void)name;
    return NULL;
}

int main(void) {
    ag_world_desc desc = {0};
#ifdef MESHES
    desc.read_mesh = ag_read_mesh;
#endif
    ag_world *world = ag_world_create(&desc);
    ag_spawn(world, ag_effect_load_text(world, burst, sizeof burst - 1, NULL, NULL), NULL);
    ag_update(world, 0.1);
    printf("%d sprites, %s\n", ag_build_draw_list(world, NULL)->sprite_count,
           ag_gl_create(world, find_nothing, NULL) ? "a renderer" : "no GL");
    ag_world_destroy(world);
    return 0;
}
