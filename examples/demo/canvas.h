/* The game's own drawing. A draw list is plain data, so the demo fills one itself and needs no shaders. */
#ifndef CANVAS_H
#define CANVAS_H

#include <afterglow/afterglow.h>
#include <afterglow/gl.h>

#define CANVAS_SPRITES 8192

typedef struct canvas {
    ag_gl *gl; /* not the renderer of the effects, which keeps their list uploaded between orders */
    ag_camera camera;
    ag_sprite sprites[CANVAS_SPRITES];
    ag_run runs[CANVAS_SPRITES];
    int count;
    uint64_t serial;
} canvas;

/* Colours are 0xRRGGBBAA. x and y are the bottom left. */
void canvas_box(canvas *c, float x, float y, float width, float height, uint32_t color);

/* `flash` is from 0 to 1 and whitens the picture. */
void canvas_pose(canvas *c, const ag_pose *pose, float flash);

/* x and y are the top left. A letter is about 3 units wide and a line 6 high. Returns the width. */
float canvas_text(canvas *c, float x, float y, uint32_t color, const char *text);

/* Draws what has been added, and empties the canvas. */
void canvas_flush(canvas *c);

#endif
