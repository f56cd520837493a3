/* What the browser keeps from frame to frame, and its calls. */
#pragma once

#include "json_edit.h"
#include "tuner/art_files.h"
#include "tuner/thumbnails.h"
#include "tuner/ui.h"

#define REVEAL_FRAMES 2 /* a list takes one to learn its new length */

struct tuner;

typedef struct browser_state {
    art_list list;
    buffer listed_for; /* the effect's path */
    double next_listing;
    thumbnails pictures;

    int filter; /* 0 shows all */
    buffer search;
    const ag_param_info *aim; /* the key that the inspector opened it for, or NULL */
    int aimed_element;
    int reveal_frames;  /* for so many, the grid scrolls to the tile in use */
    int click_revision; /* that the latest click made of the document */
    art_file menu_file;
    buffer animations; /* strings, while their list is open */
    bool lists_animations;

    double drop_time;  /* of the frame with the latest drop */
    buffer companions; /* strings: the files that the dropped sheets and meshes need */
    buffer take_path;  /* of one that was dropped */
} browser_state;

/* browser.c */
void browser_panel(struct tuner *t, ui_rect rect);
void aim_browser(struct tuner *t, const ag_param_info *info); /* opens it for a key of the chosen element */
const ag_param_info *browser_aim(const struct tuner *t);
thumbnail *thumbnail_of(struct tuner *t, ag_type type, const char *name); /* NULL until its turn comes */
void free_browser(struct tuner *t);

/* art_edits.c: each edit says why if it fails */
const ag_param_info *key_for_art(const struct tuner *t, ag_type type); /* of the chosen element; NULL if it has none */
const char *art_in_use(const ag_json *element, const ag_param_info *key);
bool give_art(struct tuner *t, ag_type type, const char *name);
bool give_art_as(struct tuner *t, const ag_param_info *key, const char *name);
bool add_art_element(struct tuner *t, ag_type type, const char *name);
void add_art_title(const char *name, buffer *out); /* with no folder and no extension */

/* asset_rows.c: the inspector's rows for a texture, a sheet or a mesh, and for a sheet's animation */
void asset_widget(struct tuner *t, const ag_json *element, const ag_param_info *info);
void animation_widget(struct tuner *t, const ag_json *element, const ag_param_info *info);

/* dropping.c */
void take_dropped_file(struct tuner *t, const char *path);
