/* What a C fragment in the docs may take for granted. It may also declare any of these names again. */
#include <afterglow/afterglow.h>
#include <afterglow/gl.h>
#include <afterglow/meshes.h>
#include <afterglow/tools.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern ag_world *world;
extern ag_gl *gl;
extern ag_error error;
extern ag_effect effect, dash;
extern ag_instance instance, trail;
extern ag_constant power, tint;
extern ag_asset sheet, texture;
extern ag_pose pose;
extern ag_camera camera;
extern const ag_draw_list *list;
extern float dt;
extern int frame, width, height;

extern struct {
    ag_pose pose;
    float x, y, speed;
} hero;
