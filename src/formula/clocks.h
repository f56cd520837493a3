/* An element's clocks as formulas. Each is a sum of whole epochs, which are exact, and a small rest. Whatever repeats,
 * such as a sine, drops the laps that the epochs make, and so stays smooth however long the clock has run. */
#pragma once

#include "formula/graph.h"

/* Seconds a second of each clock after the first. */
typedef AG_ARRAY(ag_term) ag_paces;

ag_term ag_clock(ag_graph *graph, int clock);

/* `pace` summed over the element's clock up to `time`, which is that clock or a moment near it. A pace that can change
 * gets a clock of its own, and must be the same for all of an instance's items. `paces` is NULL where nothing runs. */
ag_term ag_integral(ag_graph *graph, ag_paces *paces, ag_term pace, ag_term time);

/* `value`, give or take some whole periods. */
ag_term ag_repeating(ag_graph *graph, ag_term value, ag_term period);

/* What is left of `value` after whole periods, from 0 up to one period. */
ag_term ag_wrap(ag_graph *graph, ag_term value, ag_term period);

ag_term ag_noise(ag_graph *graph, ag_term x, ag_term y, ag_term z);
