/* One time of an element, such as its `start`, in whichever way the text gives it: what it comes to, and how to move
 * it. */
#pragma once

#include "tuner/tuner.h"

/* One of the effect's own frames, which "5f" counts. */
float frame_seconds(const tuner *t);

/* A key that the element's kind lacks reads as 0. */
timing read_timing(tuner *t, const ag_json *element, int burst, const char *key);

/* Writes the time that is `by` seconds after `from`, or as near as its unit allows. Returns how far that is. */
float move_timing(tuner *t, const ag_json *element, const timing *from, float by);

void describe_timing(const tuner *t, const timing *time, buffer *out);
