/* The only place where the game's coordinates and the effect's are converted. Files and the simulation have y up and
 * the file's units. Poses, bound points, the camera and the answers to sweeps come in; the draw list, events and sweeps
 * go out. */
#pragma once

#include "formula/vector.h"

#include <math.h>

typedef struct ag_coordinates {
    float y_unit; /* game units in one of the effect's; negative where the game's y points down */
} ag_coordinates;

/* What a number is, which decides how it converts. */
typedef enum ag_measure {
    AG_AS_PLACE,
    AG_AS_DIRECTION,
    AG_AS_DISTANCE,
    AG_AS_TURN /* about an axis, as an angle or in a quaternion */
} ag_measure;

enum {
    AG_X,
    AG_Y,
    AG_Z
};

static inline ag_coordinates ag_coordinates_of(float unit, bool y_down) {
    return (ag_coordinates){y_down ? -unit : unit};
}

static inline float ag_to_game(ag_coordinates game, ag_measure measure, int axis, float value) {
    bool is_mirrored = measure == AG_AS_TURN ? axis != AG_Y : measure != AG_AS_DISTANCE && axis == AG_Y;
    float size = measure == AG_AS_PLACE || measure == AG_AS_DISTANCE ? fabsf(game.y_unit) : 1;
    return value * (is_mirrored ? copysignf(size, game.y_unit) : size);
}

static inline float ag_from_game(ag_coordinates game, ag_measure measure, int axis, float value) {
    return value / ag_to_game(game, measure, axis, 1);
}

/* What a place is multiplied by on its way out, where the coordinates are known only while playing. */
static inline ag_vec ag_place_factors(ag_graph *graph, ag_term y_unit) {
    return ag_vec3(ag_op1(graph, AG_OP_ABS, y_unit), y_unit, ag_op1(graph, AG_OP_ABS, y_unit));
}
