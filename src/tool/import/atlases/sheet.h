/* Writes a sheet, as TexturePacker's JSON with a list of pages. */
#pragma once

#include "import/job.h"

typedef struct sheet_frame {
    const char *name;
    float x, y;      /* of what is stored, in the page */
    float size[2];   /* of what is stored, once it is upright */
    int turns;       /* quarters clockwise by which it lies turned in the page, from 0 to 3 */
    float corner[2]; /* of what is stored, from the whole frame's top left */
    float whole[2];
    bool has_pivot;
    float pivot[2]; /* as shares of the whole frame, from its top left */
} sheet_frame;

/* Start from zero, but for `job`. */
typedef struct sheet {
    import_job *job;
    buffer pages, animations;
    int page_count, frame_count, frames_in_page;
    const char *image; /* of the present page; NULL if it cannot be had, and its frames are then left out */
    int width, height;
    const char *loss; /* the note that says why the first page or frame was left out */
    bool has_failed;
} sheet;

/* With `may_be_namesake`, an image that is called as the atlas is stands in for one that is missing. */
void sheet_add_page(sheet *made, const char *name, bool is_premultiplied, bool may_be_namesake);

bool sheet_holds(const sheet *made, const sheet_frame *frame);

/* Returns false if the frame is left out. */
bool sheet_add_frame(sheet *made, const sheet_frame *frame);

/* Only the first reason counts. */
void sheet_fail(sheet *made, const char *format, ...) PRINTF_LIKE(2, 3);

/* Fills the job's `json`, or its `error`, and frees the rest. */
bool sheet_finish(sheet *made);

/* A number as a frame may have it. */
float sheet_number(double value);
