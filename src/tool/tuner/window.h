/* The window and its input. Events wait in a queue, so that a click or a key is seen however slow a frame is. */
#pragma once

#include "buffer.h"
#include "options.h"
#include "stage/context.h"
#include "tuner/ui.h"

typedef struct window {
    GLFWwindow *glfw;
    float fixed_scale; /* 0 follows the monitor */
    buffer events;
    double last_frame;
    int busy_frames; /* how many more to draw before resting */
    ui_input input;
    double seconds; /* since the frame before */
    int last_key;
    int pressed;    /* the key that went down in this frame, or 0 */
    buffer dropped; /* the paths of files that were dropped on it, each with its NUL; empty it after use */
    GLFWcursor *cursors[UI_CURSOR_COUNT];
    ui_cursor cursor;
} window;

/* Close it even after a failure. */
bool window_open(window *frame, const options *given, ag_error *error);
void window_close(window *frame);

/* Waits for the next frame's turn, longer if nothing is `moving`, and fills in `input`. */
void window_next_frame(window *frame, bool moving);

void window_set_cursor(window *frame, ui_cursor shape);

/* Whether all input so far has shown on the screen. */
bool window_is_settled(const window *frame);
