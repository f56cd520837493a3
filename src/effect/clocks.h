/* An element's clocks as formulas. Each is a sum of whole epochs, which are exact, and a small rest. Whatever repeats,
 * such as a sine, drops the laps that the epochs make, and so stays smooth however long the clock has run. */
#ifndef AG_EFFECT_CLOCKS_H
#define AG_EFFECT_CLOCKS_H

#include "effect/graph.h"

/* Seconds a second of each clock after the first. */
typedef AG_ARRAY(ag_node) ag_paces;

ag_node ag_clock(ag_graph *graph, int clock);

/* `pace` summed over the element's clock up to `time`, which is that clock or a moment near it. A pace that can change
 * gets a clock of its own, and must be the same for all of an instance's items. `paces` is NULL where nothing runs. */
ag_node ag_integral(ag_graph *graph, ag_paces *paces, ag_node pace, ag_node time);

/* `value`, give or take some whole periods. */
ag_node ag_repeating(ag_graph *graph, ag_node value, ag_node period);

/* What is left of `value` after whole periods, from 0 up to one period. */
ag_node ag_wrap(ag_graph *graph, ag_node value, ag_node period);

ag_node ag_noise(ag_graph *graph, ag_node x, ag_node y, ag_node z);

#endif
