/* The images that nodes name, and those that are made from them. */
#pragma once

#include "import/effekseer/node.h"
#include "import/picture.h"

#define LONGEST_SIDE 2048 /* of a part of an image that is made */

/* Each returns false, with a note, if there is no such image. */
bool load_texture(const node *of, const char *path, picture *image);
bool measure_texture(const node *of, const char *path, float size[2]);

/* Where to keep what comes of `key`. It starts as zero, and lasts until the next call. */
texture *recall_texture(project *all, const char *key);

/* A rectangle of an image that repeats, or with `holds` keeps the texels of its edges. */
typedef struct cutting {
    float corner[2], size[2]; /* in texels */
    int sides[2];             /* of the copy */
    bool holds;
    bool is_turned; /* a quarter clockwise */
} cutting;

decoded_image blank_image(int width, int height);

/* Copies the nearest texels to the left of `to`, from the row `top` down. */
void copy_texels(const decoded_image *from, const cutting *cut, decoded_image *to, int top);

/* Frees the image, and returns the name that it is kept under: `path` with `ending` in place of its extension. */
const char *keep_made_image(const node *of, const char *path, const char *ending, decoded_image *image);
