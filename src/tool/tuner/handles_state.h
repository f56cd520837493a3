/* What the view's handles keep from frame to frame, and their calls. */
#pragma once

#include "json_edit.h"
#include "tuner/sight.h"

#define MAX_LANDMARKS 18 /* the element, its attractor and its planes */
#define MAX_HANDLE_PARAMS 3
#define MAX_DRAGGED_VALUES 512

struct tuner;

typedef enum handle_mode {
    HANDLES_HIDDEN,
    HANDLES_MOVE,
    HANDLES_TURN,
    HANDLES_SIZE
} handle_mode;

/* One of the chosen element's parameters; with `entry`, of one of its planes. */
typedef struct param_ref {
    const ag_param_info *info;
    int entry;
} param_ref;

/* Where a parameter that is a place lies in the view's world, and how far a unit of it reaches. */
typedef struct landmark {
    param_ref param;
    vec3 at;
    axes3 axes;
} landmark;

typedef enum handle_kind {
    HANDLE_POINT,  /* a landmark that does not have the arrows */
    HANDLE_CENTRE, /* the one that does */
    HANDLE_ARROW,
    HANDLE_RING,
    HANDLE_BOX,
    HANDLE_UNIFORM
} handle_kind;

typedef struct handle {
    handle_kind kind;
    char name[16];
    int landmark;
    int axis;      /* for its colour; a ring turns about it */
    int component; /* of the parameters; -1 for all */
    vec3 at;
    vec3 u, v; /* the unit way of an arrow or a box; a ring leads from u to v */
    param_ref params[MAX_HANDLE_PARAMS];
} handle;

/* All is as it was when the drag began, so that rounding does not add up. */
typedef struct handle_drag {
    bool active, holds_clock;
    handle held;
    landmark mark;
    float values[MAX_DRAGGED_VALUES][4]; /* each value, end and key of the parameters */
    int value_count;
    float gain;          /* what a binding multiplies the parameter by */
    float first_angle;   /* where a ring was taken */
    float angle, factor; /* so far */
} handle_drag;

typedef struct handles_state {
    handle_mode mode;
    char element[64];                  /* whose landmarks these are */
    landmark landmarks[MAX_LANDMARKS]; /* the element's own is the first */
    int landmark_count;
    int moved;        /* the landmark that has the arrows */
    bool is_live;     /* otherwise they are where it last played */
    bool is_stand_in; /* as in ag_frame_info */
    handle_drag drag;
} handles_state;

void handles_shortcut(struct tuner *t, int key); /* when nothing is being typed */

/* Draws the outlines and the handles, works them, and adds what there is to say of them to `hint`. */
void handles_overlay(struct tuner *t, const sight *seen, const ui_area *area, buffer *hint);
