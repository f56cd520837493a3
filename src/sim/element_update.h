/* The order of things in one element's update. */
#pragma once

#include "sim/simulation.h"

/* Clocks, motion, deaths and births. */
void ag_element_update(ag_context *context);

/* Applies clear and destroy, and makes up for instances whose time differs from the world's. */
void ag_apply_calls_and_time_scales(ag_context *context, ag_ticks world_dt);
