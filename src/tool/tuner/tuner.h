/* The tuner's state, and its panels. */
#pragma once

#include "platform.h"
#include "stage/stage.h"
#include "tuner/browser_state.h"
#include "tuner/document.h"
#include "tuner/draft.h"
#include "tuner/handles_state.h"
#include "tuner/keeping.h"
#include "tuner/outline_state.h"
#include "tuner/timeline_state.h"
#include "tuner/transport.h"
#include "tuner/window.h"

#include <afterglow/gl.h>

#define LABEL_WIDTH 116.0f
#define ROW_INDENT 12.0f
#define ROW_BUTTON (UI_ROW + UI_GAP) /* the room for one at a row's end */
#define MAX_EASES 32
#define EASE_SAMPLES 129

typedef enum selection {
    SELECTED_EFFECT,
    SELECTED_ELEMENT,
    SELECTED_CONSTANT
} selection;

/* The tabs under the view. */
typedef enum dock_tab {
    DOCK_TIMELINE,
    DOCK_CURVE,
    DOCK_BROWSER
} dock_tab;

/* A parameter that registers drive. */
typedef struct use {
    uint64_t reads;
    char element[64];
    const char *param;
} use;

typedef struct nested_files {
    buffer *neighbours; /* the effects beside the open one, when a menu last asked */
    int neighbour_count;
    buffer name;         /* of the file whose constants were last asked for */
    ag_effect constants; /* that file, without its elements */
} nested_files;

/* A file whose nested effect is open in its place. It keeps its edits. */
typedef struct outer_file {
    document file;
    int selected_index;
    view view;
} outer_file;

typedef struct tuner {
    window window;
    scene scene;
    transport clock;
    document file;
    outer_file *outer; /* from the first that was opened */
    int outer_count;
    leftover leftover;                /* on offer */
    double next_write;                /* the soonest that a drag is written again */
    motion asked_motion, kept_motion; /* by the command line; and for this file */
    ag_gl *gl;

    int played_revision; /* of the document; 0 asks for a reload */
    ag_error mistake;    /* why the text does not play */
    ag_error asset_mistake;
    buffer notice;                /* the latest news, in the top bar */
    bool notice_is_bad, has_news; /* of this frame; older news goes with the next edit */
    buffer import_notes;          /* over the view, until they are closed */
    bool told_of_texture, told_of_mesh;
    use *uses;
    int use_count;
    nested_files nested;

    buffer *listed; /* the folder's effects */
    int listed_count;
    bool leaving, save_wanted, replay_wanted, done;
    int next_depth;     /* where to go when `leaving`: to this `outer` file, or with -1, */
    buffer next_path;   /* to this one; empty to quit */
    buffer nested_path; /* to go into */

    selection selected;
    int selected_index;
    buffer solo, search;
    const char *open_section; /* the one that shows its unwritten parameters too */
    buffer curve_path;        /* of the curve that was last clicked, in the text */
    int curve_component;
    int curve_key;         /* the chosen key of that curve */
    float curve_window[4]; /* left, right, low and high; fixed during a drag */
    bool curve_dragging;
    const char *new_binding; /* the parameter whose expression field takes the keys when it shows */
    float eases[MAX_EASES][EASE_SAMPLES];

    float panel_sizes[3]; /* the outline's and the inspector's widths, and the dock's height; 0 for the usual */
    dock_tab dock;
    outline_state outline;
    timeline_state timeline;
    handles_state handles;
    browser_state browser;

    stage stage;
    view view;
    ui_rect viewport;
    bool fit_wanted, hide_grid;
    float background[4];
    unsigned backdrop;
    float backdrop_size[2];
    buffer backdrop_path, character_path, clip;
} tuner;

/* A value in the text, or where one would go. */
typedef struct slot {
    const ag_json *written; /* NULL if it is not written */
    const ag_json *holder;  /* then it goes in this object, under this key */
    const char *key;
} slot;

/* notice.c */
void tell(tuner *t, bool bad, const char *format, ...) PRINTF_LIKE(3, 4);

/* session.c */
void hear(void *user, const ag_error *report);
void start_afresh(tuner *t); /* with another file in `file` */
bool open_path(tuner *t, const char *path, ag_error *error);
void follow_move(tuner *t);                 /* after document_move */
void set_units(tuner *t, text_units units); /* if unknown, they are guessed */
void follow_text(tuner *t);
void follow_disk(tuner *t);
bool text_loads(const tuner *t, const buffer *text, ag_error *error);
bool keep_if_it_loads(tuner *t); /* otherwise it takes back the draft's edits, and says why */
bool save(tuner *t);
void write_edits(tuner *t); /* to the file if that is live, and else to its backup */

/* importing.c */
void show_notes(tuner *t, const import_job *job);
bool open_imported(tuner *t, const char *source, ag_error *error);
bool save_imported(tuner *t, ag_error *error);
void notes_panel(tuner *t);

/* going.c: these take effect once the frame is done */
void open_nested(tuner *t, const ag_json *element);
void go_back(tuner *t, int depth);
void leave(tuner *t, const char *next_path);
void go_on(tuner *t);          /* as far as no unsaved edits are in the way */
void finish_leaving(tuner *t); /* whatever is unsaved */

/* inspector.c */
const ag_json *chosen_element(const tuner *t); /* NULL unless an element is chosen */
void choose_element(tuner *t, int index);

/* values.c */
slot slot_in(const ag_json *holder, const char *key);
float number_of(const tuner *t, const ag_json *written);
int components_of(const tuner *t, const ag_param_info *info, const ag_json *written, float value[4]);
void write_number(tuner *t, slot place, float value, bool in_frames);
void write_value(tuner *t, slot place, const ag_param_info *info, const float value[4], int count);
bool color_widget(const char *id, float value[4], float width);
bool numbers_widget(const tuner *t, const char *id, const ag_param_info *info, float value[4], int count, float width);
bool number_widget(const tuner *t, const char *id, float *value, const ag_param_info *info, const char *unit,
                   float width);
void value_widget(tuner *t, const char *id, const ag_param_info *info, slot place, float width);
void choice_widget(tuner *t, slot place, const char *const *choices, const char *otherwise, float width);
void flag_widget(tuner *t, slot place, bool otherwise);
void text_widget(tuner *t, slot place, const char *hint, float width);
const char *expression_field(const tuner *t, const char *id, const char *text, float width); /* as ui_text_field */
void field_label(const char *text, const char *tip);
bool reset_button(bool possible);
void switch_time_unit(tuner *t, const ag_json *written);

/* curves.c */
void sample_eases(tuner *t);
void curve_panel(tuner *t, ui_rect rect);
void choose_curve(tuner *t, const ag_json *param);
bool is_chosen_curve(const tuner *t, const ag_json *param);
void curve_widget(tuner *t, const ag_param_info *info, const ag_json *param, float large_height); /* or 0 */

/* param_rows.c: `entry` is the index in a list, for a list's keys */
void param_row(tuner *t, const ag_json *holder, const ag_param_info *info, int entry);

/* parent_rows.c */
bool lacks_parent_for(const tuner *t, const ag_json *element, const ag_param_info *info);
void parent_widget(tuner *t, const ag_json *element, float width);
void follow_rows(tuner *t, const ag_json *element, const ag_param_info *follow);

/* nested_rows.c */
void open_file_menu(tuner *t);
bool file_menu(tuner *t, const char *current, buffer *chosen);
void nested_file_widget(tuner *t, const ag_json *element);
void add_setter_widget(tuner *t, const ag_json *element, float width);
void setter_rows(tuner *t, const ag_json *element);
void forget_nested(tuner *t);
void free_nested(tuner *t);

/* constants.c */
void find_uses(tuner *t);
void style_rows(tuner *t);
void constants_panel(tuner *t);
void constant_inspector(tuner *t, const ag_json *constant);

/* viewport.c */
bool load_backdrop(tuner *t, const char *path, ag_error *error);
void fit_view(tuner *t, float zoom); /* with a zoom above 0, around the origin */
void look_from(tuner *t, int side);  /* from 0, as the view's buttons go; any other does nothing */
void viewport_panel(tuner *t, ui_rect rect);

void inspector_panel(tuner *t, ui_rect rect);
void draw_panels(tuner *t);
void stage_menu(tuner *t);
void top_bar(tuner *t, ui_rect rect);
void dialogs(tuner *t);
