/* The editor's ways of writing a value. */
#pragma once

#include "import/effekseer/node.h"

/* A number, or with a `width` above 1 a vector, that may be a range or an equation. It is multiplied by `unit`. */
value read_steady(const node *of, const xml *source, int width, float otherwise, float unit);

/* Its `start` and its Velocity and Acceleration. */
value read_moving(const node *of, const xml *source, const char *start, int width, float otherwise);
value read_eased(const node *of, const xml *source, int width, float otherwise);
void read_slopes(const xml *source, float slopes[2]);

/* `name` itself chooses among NAME_Fixed, NAME_Random and NAME_Easing. */
value read_chosen(const node *of, const xml *parent, const char *name, float otherwise);
