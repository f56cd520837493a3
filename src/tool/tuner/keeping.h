/* What the tuner keeps of an effect in the user's own folder, to outlast the process: unsaved text, and its motion. */
#pragma once

#include "options.h"
#include "tuner/document.h"

/* Brings the document's backup up to date, or removes it if there is nothing unsaved. */
bool keep_backup(document *file, ag_error *error);
void drop_backup(document *file);

/* Unsaved text that another run left behind. */
typedef struct leftover {
    buffer path, text; /* empty if there is none */
    bool is_stale;     /* the file has changed since */
    char when[32];
} leftover;

/* Finds the newest, and removes those that say no more than the file does. */
void find_leftover(const document *file, leftover *found);
void free_leftover(leftover *found);

/* MOTION_AUTO if none was kept. */
motion recall_motion(const document *file);
void keep_motion(const document *file, motion kind);
