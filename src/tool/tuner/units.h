/* Carries an effect's text between pixels and metres, and between frame rates. */
#pragma once

#include "json_edit.h"

/* Where its `units` are unknown, a 3D effect is, unless most of its sizes and speeds are too large for that. */
bool is_in_metres(const json_text *json);

/* Converts lengths, speeds and forces. In metres it also writes those whose defaults would be of a pixel's scale. */
void convert_lengths(json_text *json, bool from_metres, bool to_metres);

/* Writes, in metres, the lengths that an edit of one element has brought into use, such as a new shape's radius. */
void fit_new_lengths(json_text *draft, const json_text *shown, int element);

double frame_rate_of(const json_text *json);

/* Rewrites the times that are in frames, so that they last as long at the new rate. */
void convert_frames(json_text *json, double from_rate, double to_rate);
