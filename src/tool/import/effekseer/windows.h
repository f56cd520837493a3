/* The part of an image that shows, and how that moves. The editor counts it in pixels. */
#pragma once

#include "import/effekseer/snippet.h"

enum {
    WHOLE,
    FIXED_PART,
    FLIPBOOK,
    SCROLLING,
    PART_CURVES
};
enum {
    ONCE,
    LOOP,
    BACK_AND_FORTH
};

/* In shares of the image. */
typedef struct window {
    value corner, size;
    int type;
    const xml *flipbook;
    bool holds; /* the image keeps the texels of its edges, and does not repeat */
} window;

typedef struct flipbook {
    float cells[2], fps;
    int order;
    value first;
} flipbook;

/* `image` is its width and height. */
window read_window(const node *of, const xml *settings, const float image[2]);
flipbook read_flipbook(const node *of, const xml *source);

/* Expressions: a flipbook's present frame, and how far that lies from its first. Another window has no such offset. */
void add_frame(element *of, flipbook *book, buffer *out);
void add_frame_offset(const node *of, element *into, const window *shown, buffer *out);

/* GLSL for the pixel's place in the image, moved by the variable `shift` unless that is NULL. */
void add_place_in(const node *of, element *into, window *shown, const char *shift, snippet *pixels, buffer *out);
