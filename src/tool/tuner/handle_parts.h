/* What the files behind the view's handles share. All of it is about the chosen element, and needs one. */
#pragma once

#include "tuner/tuner.h"

#define HANDLE_REACH 76.0f /* an arrow's length and a ring's radius, in points */
#define MAX_HANDLES (MAX_LANDMARKS + 3)

/* landmarks.c */
param_ref param_named(const tuner *t, const char *name); /* with no `info` if the kind lacks it */
slot slot_of(const tuner *t, param_ref param);
bool is_param(param_ref param, const char *name);
bool is_set_to(const tuner *t, const char *name, const char *choice);

/* Lists the parameter's value, or the ends and keys that it has. Returns how many there are, even beyond `room`. */
int list_values(const tuner *t, param_ref param, slot *values, int room);
int read_value(const tuner *t, param_ref param, slot value, float numbers[4]); /* returns how many it has */

/* As it plays. A range would flicker, so it gives the value at this share of the way between its ends. */
vec3 playing_value(const tuner *t, param_ref param, float share);

void find_landmarks(tuner *t);

/* guides.c */
void draw_guides(const tuner *t, const sight *seen);

/* handle_sets.c */
int list_handles(const tuner *t, const sight *seen, handle handles[MAX_HANDLES]);

/* handle_drags.c */
const char *why_fixed(const tuner *t, const handle *grip); /* NULL if it can be dragged */
void begin_handle_drag(tuner *t, const sight *seen, const handle *grip, const float mouse[2]);
void follow_handle_drag(tuner *t, const sight *seen, const ui_area *area);
