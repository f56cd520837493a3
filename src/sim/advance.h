/* Moves items through an update, and lets the old ones die. */
#pragma once

#include "sim/simulation.h"

/* Takes the pool's rows from `first` on. The newborn move from their births, and others by their instance's dt. */
void ag_advance(ag_context *context, int first, bool newborn);
