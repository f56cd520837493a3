/* Where rendered frames go: a picture, a contact sheet, an animation or a sprite sheet. */
#pragma once

#include "buffer.h"

#include <afterglow/types.h>

typedef enum film_kind {
    FILM_PICTURES, /* side by side, in rows */
    FILM_ANIMATION,
    FILM_SHEET
} film_kind;

typedef struct film_frame {
    int left, top, width, height; /* the part that is kept */
    int x, y;                     /* its place on the page */
    int milliseconds;
    uint8_t *pixels;
} film_frame;

/* Set the first fields, and zero the rest. */
typedef struct film {
    film_kind kind;
    const char *path;
    int width, height; /* of a frame */
    int quality;       /* 0 for lossless */
    float pivot[2];

    film_frame *frames;
    int count;
    size_t area;
    double time;
    struct WebPAnimEncoder *encoder;
} film;

/* The path of the image that goes with a sprite sheet. */
void film_page_path(const char *path, buffer *page);

/* Takes RGBA with straight alpha, top row first, to show for `seconds`. */
bool film_add(film *reel, const uint8_t *pixels, double seconds, ag_error *error);
bool film_save(film *reel, ag_error *error);
void film_free(film *reel);
