/* The file being edited: its text, the history of edits, and how it stands to what is on disk. */
#pragma once

#include "json_edit.h"

#define MAX_UNDO_STEPS 1000

typedef struct history {
    buffer texts[MAX_UNDO_STEPS];
    int count;
    size_t bytes;
} history;

typedef struct document {
    buffer path, real_path;
    buffer source;   /* what it was imported from, while it lies in a folder of its own, which goes when it does */
    json_text shown; /* read this; its values last until the next call below */
    json_text draft; /* edit this, then commit */
    buffer saved;    /* the file, when it was last read or written */
    buffer opened;   /* and when it was opened */
    buffer theirs;   /* in a conflict, the file as it is now */
    history undo, redo;
    uint32_t gesture;
    int revision; /* grows whenever `shown` changes */
    bool conflict, missing;
    buffer backup_path; /* empty while there is none */
    int backup_revision;
} document;

/* Zero a document before its first opening. On failure it stays as it was. */
bool document_open(document *file, ag_world *world, const char *path, ag_error *error);
void document_close(document *file);

/* Its backups and copies then go by that file. */
void document_set_source(document *file, const char *source);

/* The path that the user knows it by. */
const char *document_known_path(const document *file);

/* From now on it is the file at `path`, which holds `text`. The history stays, unless that is another text. */
void document_move(document *file, const char *path, const buffer *text);

/* Shows the draft. Commits with the same nonzero `gesture` make one step of undo. */
void document_commit(document *file, uint32_t gesture);
void document_replace(document *file, const buffer *text); /* as one step of undo */
void document_undo(document *file);
void document_redo(document *file);
bool document_is_edited(const document *file);

/* Takes in an outside edit, and returns true; or, if that would lose unsaved edits, sets `conflict`. */
bool document_poll(document *file);

bool document_save(document *file, ag_error *error);

/* Writes unsaved text to a new file beside the document's, and gives its path. */
bool document_keep_copy(const document *file, const buffer *text, buffer *copy, ag_error *error);

/* Ends a conflict. The side that loses goes to a new file, whose path is given. */
bool document_resolve(document *file, bool keep_mine, buffer *copy, ag_error *error);
