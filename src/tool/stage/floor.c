#include "stage/floor.h"

#include "stage/opengl.h"
#include "stage_shaders.h"

#include <math.h>

#define TILES_HIGH 5    /* about how many tiles would fill the picture's height */
#define POOL_REACH 1.7f /* in heights of the picture */

const ag_gl_scene stage_light = {
    .to_light = {-0.48f, 0.8f, 0.36f}, .light = {0.9f, 0.82f, 0.7f}, .ambient = {0.2f, 0.23f, 0.3f}};

float floor_tile(const view *eye, int height) {
    return exp2f(roundf(log2f((float)height / eye->zoom / TILES_HIGH)));
}

unsigned floor_compile(ag_error *error) {
    return pass_compile(floor_glsl, error);
}

/* In tiles, and from a corner near the view's centre, so that floats suffice at any scale and place. */
static void set_camera(unsigned program, const view *eye, int width, int height) {
    float tile = floor_tile(eye, height);
    view near = *eye;
    near.zoom *= tile;
    near.centre[0] = fmodf(eye->centre[0] / tile, 256);
    near.centre[1] = (eye->centre[1] - eye->floor) / tile;
    near.centre[2] = fmodf(eye->centre[2] / tile, 256);
    ag_camera camera = view_camera(&near, width, height);
    const float *lens = camera.projection;
    float place[3], right[3], up[3], ahead[3];
    for (size_t i = 0; i < 3; i++) {
        const float *axis = camera.view + 4 * i;
        place[i] = -(axis[0] * camera.view[12] + axis[1] * camera.view[13] + axis[2] * camera.view[14]);
        right[i] = axis[0] / lens[0];
        up[i] = axis[1] / lens[5];
        ahead[i] = -axis[2];
    }
    pass_set(program, "eye", place, 3);
    pass_set(program, "right", right, 3);
    pass_set(program, "up", up, 3);
    pass_set(program, "ahead", ahead, 3);
    pass_set(program, "depth_line", (float[2]){(1 - lens[10]) / 2, lens[14] / 2}, 2);
    pass_set(program, "pool", (float[3]){near.centre[0], near.centre[2], POOL_REACH * (float)height / near.zoom}, 3);
}

void floor_draw(unsigned program, const canvas *behind, bool shown, const view *eye, int width, int height) {
    glUseProgram(program);
    pass_set(program, "has_floor", &(float){shown}, 1);
    if (shown) {
        set_camera(program, eye, width, height);
        pass_set(program, "to_light", stage_light.to_light, 3);
        pass_set(program, "light", stage_light.light, 3);
        pass_set(program, "ambient", stage_light.ambient, 3);
    }
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
    pass_run(behind);
    glDepthFunc(GL_LESS);
    glDisable(GL_DEPTH_TEST);
}
