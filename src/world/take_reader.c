/* Plays a take, a line at a time. A line is read whole before any of it reaches the instance. */
#include "assets/json_values.h"
#include "base/suggest.h"
#include "formula/expression.h"
#include "sim/shift.h"
#include "world/reports.h"
#include "world/shift.h"
#include "world/take_figure.h"
#include "world/take_pose.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const char *const call_names[] = {"stop", "clear", "restart", "teleport", NULL};
static bool (*const calls[])(ag_world *, ag_instance) = {ag_stop, ag_clear, ag_restart, ag_teleport};

/* One line on its way to an instance. */
typedef struct player {
    ag_world *world;
    ag_instance instance;
    ag_loaded *loaded;
    const ag_json *line;
    ag_error *error;
} player;

/* Returns how many values there are, or 0 on failure. */
static int read_values(const ag_json *json, float values[4], ag_error *error) {
    if (json->string && json->string[0] == '#')
        return ag_json_color(json, values, error) ? 4 : 0;
    if (json->type == AG_JSON_ARRAY)
        return ag_json_numbers(json, 1, 4, -FLT_MAX, FLT_MAX, values, error) ? json->count : 0;
    values[0] = json->number != 0 ? 1 : 0;
    return json->type == AG_JSON_BOOL || ag_json_number(json, -FLT_MAX, FLT_MAX, values, error);
}

static bool read_sets(const player *play, bool apply) {
    const ag_json *sets = ag_json_member(play->line, "set");
    if (!sets || !ag_json_expect(sets, AG_JSON_OBJECT, play->error))
        return !sets;
    const ag_effect_def *effect = play->loaded->def;
    AG_EACH_CHILD (json, sets) {
        if (ag_json_is_comment(json))
            continue;
        int first, count;
        if (!ag_parse_register(json->key, &first, &count) && !ag_named_constant(ag_constants_of(effect), json->key))
            return ag_json_fail_key(
                play->error, json, "\"%.100s\" is not a constant of the effect, or a register%s", json->key,
                ag_did_you_mean(ag_nearest_constant(ag_constants_of(effect), json->key, NULL)).text);
        float values[4];
        count = read_values(json, values, play->error);
        if (count == 0)
            return false;
        if (apply)
            ag_set_vector(play->world, play->instance,
                          ag_constant_find(play->world, play->loaded->state.handle, json->key), values, count);
    }
    return true;
}

/* Accepts a NULL `json`, for a key that was left out. */
static bool read_trait(const player *play, const ag_json *json, ag_constant constant, float least, float most,
                       bool apply) {
    bool is_color = constant.id == AG_STYLE_TINT.id;
    float values[4];
    if (!json)
        return true;
    if (is_color ? !ag_json_color(json, values, play->error) : !ag_json_number(json, least, most, values, play->error))
        return false;
    return !apply || ag_set_vector(play->world, play->instance, constant, values, is_color ? 4 : 1) ||
           ag_fail_memory(play->error, play->loaded->path);
}

static bool read_style(const player *play, bool apply) {
    static const char *const keys[] = {"scale", "tint", "hue", "density", NULL};
    const ag_json *style = ag_json_member(play->line, "style");
    return !style || (ag_json_expect_keys(style, keys, play->error) &&
                      read_trait(play, ag_json_member(style, "scale"), AG_STYLE_SCALE, 0, 1e6f, apply) &&
                      read_trait(play, ag_json_member(style, "tint"), AG_STYLE_TINT, 0, 1, apply) &&
                      read_trait(play, ag_json_member(style, "hue"), AG_STYLE_HUE, -FLT_MAX, FLT_MAX, apply) &&
                      read_trait(play, ag_json_member(style, "density"), AG_STYLE_DENSITY, 0, 1, apply));
}

static bool read_calls(const player *play, bool apply) {
    const ag_json *list = ag_json_member(play->line, "calls");
    if (!list || !ag_json_expect(list, AG_JSON_ARRAY, play->error))
        return !list;
    AG_EACH_CHILD (json, list) {
        int index;
        if (!ag_json_choice(json, "call", call_names, &index, play->error))
            return false;
        if (apply)
            calls[index](play->world, play->instance);
    }
    return true;
}

static bool read_poses(const player *play, ag_take *take) {
    const ag_json *pose = ag_json_member(play->line, "pose"), *parts = ag_json_member(play->line, "parts");
    if (pose && parts)
        return ag_json_fail_key(play->error, parts, "a line has `pose` or `parts`, not both");
    if (pose) {
        if (!ag_take_read_pose(play->world, take, 0, pose, play->error))
            return false;
        take->part_count = AG_MAX(take->part_count, 1);
    }
    if (!parts)
        return true;
    if (parts->type != AG_JSON_ARRAY || parts->count < 1 || parts->count > AG_MAX_PARTS)
        return ag_json_fail(play->error, parts, "expected a list of 1 to %d poses", AG_MAX_PARTS);
    int count = 0;
    AG_EACH_CHILD (part, parts)
        if (!ag_take_read_pose(play->world, take, count++, part, play->error))
            return false;
    take->part_count = count;
    return true;
}

static const ag_json *poses_of(const player *play) {
    const ag_json *pose = ag_json_member(play->line, "pose");
    return pose ? pose : ag_json_member(play->line, "parts");
}

static bool read_figure(const player *play, const ag_take *take, ag_figure *figure) {
    const ag_json *json = ag_json_member(play->line, "figure");
    if (json && !poses_of(play))
        return ag_json_fail_key(play->error, json, "a line with a `figure` needs a `pose`, if only an empty one");
    return !json || ag_take_read_figure(play->world, take, json, figure, play->error);
}

/* Leaves them in the simulation's `parts`, which is idle between updates. */
static bool convert_poses(const player *play, ag_take *take) {
    ag_simulation *simulation = &play->world->simulation;
    for (int i = 0, count = poses_of(play) ? take->part_count : 0; i < count; i++) {
        ag_take_show_frame(play->world, take, i);
        simulation->parts[i] = take->parts[i];
        if (!ag_take_pose_to_game(simulation->game, &simulation->parts[i]))
            return ag_json_fail(play->error, poses_of(play), "the pose is past 1e12 in this world's units");
    }
    return true;
}

static bool apply_poses(const player *play, ag_take *take) {
    const ag_pose *parts = play->world->simulation.parts;
    if (!poses_of(play))
        return true;
    take->shows_figure = ag_json_member(play->line, "figure") != NULL;
    bool is_set = take->shows_figure ? ag_set_figure(play->world, play->instance, parts, &take->figure)
                                     : ag_set_pose_parts(play->world, play->instance, parts, take->part_count);
    return is_set || ag_fail_memory(play->error, take->name);
}

static bool read_times(const player *play, ag_take *take) {
    const ag_json *dt = ag_json_member(play->line, "dt"), *between = ag_json_member(play->line, "between");
    float unused;
    take->dt = dt ? dt->number : 1.0 / 60;
    take->between = 1;
    return (!dt || ag_json_number(dt, 0, FLT_MAX, &unused, play->error)) &&
           (!between || ag_json_number(between, 0, 1, &take->between, play->error));
}

/* In doubles, since a sum of shifts outgrows a float. Accepts a NULL `json`, and then leaves `vector`. */
static bool read_vector(const ag_json *json, float most, double vector[3], ag_error *error) {
    float unused[3];
    if (!json || !ag_json_numbers(json, 2, 3, -most, most, unused, error))
        return !json;
    vector[2] = 0;
    AG_EACH_CHILD (item, json)
        *vector++ = fmax(-most, fmin(item->number, most));
    return true;
}

/* Moves the take's poses, so it comes before those of the line are read. Gives the shift and the origin in the world's
 * coordinates. */
static bool read_shift(const player *play, ag_take *take, double origin[3]) {
    const ag_json *shift = ag_json_member(play->line, "shift");
    const ag_json *given_origin = ag_json_member(play->line, "origin");
    memcpy(origin, play->world->simulation.shifted, 3 * sizeof *origin);
    memset(take->shift, 0, sizeof take->shift);
    if (!read_vector(given_origin, (float)AG_FARTHEST_ORIGIN, origin, play->error) ||
        !read_vector(shift, AG_LARGEST_POSE, take->shift, play->error))
        return false;
    for (int axis = 0; (shift || given_origin) && axis < 3; axis++) {
        double unit = ag_to_game(play->world->simulation.game, AG_AS_PLACE, axis, 1), by = take->shift[axis];
        origin[axis] *= given_origin ? unit : 1;
        take->shift[axis] *= unit;
        if (fabs(take->shift[axis]) > AG_LARGEST_POSE || fabs(origin[axis] + take->shift[axis]) > AG_FARTHEST_ORIGIN)
            return ag_json_fail(play->error, shift ? shift : given_origin,
                                "a shift may be at most 1e12, and all shifts together at most 1e15");
        for (int i = 0; shift && i < AG_MAX(take->part_count, 1); i++) {
            ag_shift_number(&take->parts[i].position[axis], by);
            if (fabsf(take->parts[i].position[axis]) > AG_LARGEST_POSE)
                return ag_json_fail(play->error, shift, "it would move the pose past 1e12");
        }
    }
    return true;
}

static bool apply_shift(const player *play, const ag_take *take, const double origin[3]) {
    ag_world *world = play->world;
    if (memcmp(origin, world->simulation.shifted, 3 * sizeof *origin) != 0) {
        if (!ag_allow_shifts(world))
            return ag_fail_memory(play->error, take->name);
        ag_set_shifted(&world->simulation, origin);
    }
    return !ag_json_member(play->line, "shift") || ag_shift_by(world, take->shift, "ag_take_apply") ||
           ag_fail_memory(play->error, take->name);
}

static bool check_seed(const ag_json *seed, ag_error *error) {
    bool whole = seed->type == AG_JSON_NUMBER && seed->number == floor(seed->number);
    return (whole && seed->number >= 0 && seed->number <= UINT32_MAX) ||
           ag_json_fail(error, seed, "must be a whole number from 0 to 4294967295");
}

/* The registers hold what the game set, so points that are bound to them are read in that game's coordinates. */
static bool read_coordinates(const player *play, ag_coordinates *points) {
    const ag_json *y_down = ag_json_member(play->line, "y_down"), *unit = ag_json_member(play->line, "unit");
    float scale = 1;
    if ((y_down && !ag_json_expect(y_down, AG_JSON_BOOL, play->error)) ||
        (unit && !ag_json_number(unit, 1e-9f, 1e9f, &scale, play->error)))
        return false;
    if (y_down || unit)
        *points = ag_coordinates_of(scale, y_down && y_down->number != 0);
    return true;
}

/* `next` is a copy of `take`, which replaces it if the line is good. */
static bool play_line(const player *play, ag_take *take, ag_take *next) {
    static const char *const keys[] = {"dt",      "set",  "style",  "pose",   "parts", "calls",  "shift",
                                       "between", "seed", "origin", "y_down", "unit",  "figure", NULL};
    const ag_json *seed = ag_json_member(play->line, "seed");
    ag_instance_state *state = ag_find_instance(play->world, play->instance);
    ag_coordinates points = take->has_begun ? state->points : ag_coordinates_of(1, false);
    double origin[3];
    next->figure = (ag_figure){0};
    next->has_begun = true;
    if (!ag_json_expect_keys(play->line, keys, play->error) || !read_times(play, next) ||
        (seed && !check_seed(seed, play->error)) || !read_sets(play, false) || !read_style(play, false) ||
        !read_calls(play, false) || !read_shift(play, next, origin) || !read_poses(play, next) ||
        !read_figure(play, next, &next->figure) || !read_coordinates(play, &points) || !convert_poses(play, next))
        return false;
    if (!apply_shift(play, next, origin) || !apply_poses(play, next))
        return false;
    *take = *next;
    state->points = points;
    if (seed && !take->keep_seed)
        state->seed = (uint32_t)seed->number;
    return read_sets(play, true) && read_style(play, true) && read_calls(play, true);
}

static bool apply_line(ag_world *world, ag_instance instance, ag_take *take, const char *line, size_t size,
                       ag_error *error) {
    if (!world || !take || !line || take->part_count < 0 || take->part_count > AG_MAX_PARTS)
        return ag_fail(error, AG_ERROR_ARGUMENT, NULL, "ag_take_apply needs a world, a zeroed take and a line");
    const ag_slot *slot = ag_find_slot(world, instance);
    take->line += take->line < INT32_MAX / 2;
    if (!slot)
        return ag_fail(error, AG_ERROR_HANDLE, take->name, "the take's instance has finished, or never was");
    const char *name = take->name ? take->name : "take";
    if (size > 0 && (line[0] == '[' || (size == 1 && line[0] == '{')))
        return ag_fail_at(error, AG_ERROR_CONTENT, name, take->line, 1,
                          "a take has one whole JSON object on each line");
    const ag_json *root = ag_json_read_line(&world->memory, line, size, name, take->line, error);
    if (!root)
        return false;
    ag_take *next = ag_copy(&world->memory, take, sizeof *take);
    player play = {world, instance, &world->effects.data[slot->effect], root, error};
    bool good = next ? play_line(&play, take, next) : ag_fail_memory(error, name);
    ag_free(&world->memory, next);
    ag_json_release(&world->memory, root);
    return good;
}

bool ag_take_apply(ag_world *world, ag_instance instance, ag_take *take, const char *line, size_t size,
                   ag_error *error) {
    ag_error cause;
    ag_float_mode mode = ag_enter_floats();
    bool applied = apply_line(world, instance, take, line, size, &cause);
    ag_leave_floats(&mode);
    return applied || ag_pass_on(world, &cause, error);
}
