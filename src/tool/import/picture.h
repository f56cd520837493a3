/* An image whose pixels an importer needs to measure or to change. */
#pragma once

#include "import/job.h"

/* Start from zero. */
typedef struct picture {
    buffer file; /* in a form that the library reads */
    decoded_image pixels;
} picture;

/* If `content` is no image, it notes why for the whole file and returns false. */
bool picture_decode(picture *image, import_job *job, const char *name, const buffer *content);

/* Multiplies each pixel's colour by its alpha, or divides it. */
void picture_weigh_by_alpha(picture *image, bool divides);

/* job_keep_image. */
const char *picture_keep(const picture *image, import_job *job, const char *name);

void picture_free(picture *image);

/* Adds the name of an image that is called as the input is, with `ending` in place of its extension. Adds nothing and
 * returns false if there is none beside it. */
bool find_namesake(const import_job *job, const char *ending, buffer *name);
