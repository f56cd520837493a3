/* Reads one key of an element: a literal, a range, a curve, a binding or a setting. */
#include "base/suggest.h"
#include "base/text.h"
#include "effect/reading.h"

#include <string.h>

#define STEEPEST 1000 /* of an ease's slopes */

/* ---- Literals ---- */

static bool read_frames(const char *text, double *frames) {
    bool negative = text[0] == '-';
    int length = ag_read_number(text + negative, frames);
    *frames = negative ? -*frames : *frames;
    return length > 0 && strcmp(text + negative + length, "f") == 0;
}

bool ag_read_time(ag_reader *reader, const ag_json *json, float min, float max, float *seconds) {
    ag_ticks frame = reader->effect->frame;
    double frames = 0;
    bool in_frames = json->string && read_frames(json->string, &frames);
    if (!in_frames && json->type != AG_JSON_NUMBER)
        return ag_json_fail(reader->error, json, "a time is a number of seconds, or frames as in \"5f\"");
    double value = in_frames ? frames * (double)frame / (double)AG_SECOND : json->number;
    if (!ag_json_check_range(json, value, min, max, reader->error))
        return false;
    *seconds = ag_seconds(ag_ticks_from_seconds(value, frame));
    return true;
}

static bool read_size(const ag_json *json, const ag_param_info *info, float value[4], ag_error *error) {
    if (json->type == AG_JSON_ARRAY)
        return ag_json_numbers(json, 2, 2, info->min, info->max, value, error);
    if (json->type != AG_JSON_NUMBER)
        return ag_json_fail(error, json, "expected a number or [x, y]");
    bool good = ag_json_number(json, info->min, info->max, value, error);
    value[1] = value[0];
    return good;
}

static bool looks_like_binding(const ag_effect_def *effect, const char *text) {
    return ag_named_constant(ag_constants_of(effect), text) || ag_is_reserved_name(text) || strchr(text, '*');
}

static bool read_literal(ag_reader *reader, const ag_json *json, const ag_param_info *info, float value[4]) {
    ag_error *error = reader->error;
    memset(value, 0, 4 * sizeof *value);
    if (json->string && looks_like_binding(reader->effect, json->string))
        return ag_json_fail(error, json, "expected a literal; to bind, write {\"bind\": \"%.100s\", \"mode\": ...}",
                            json->string);
    switch (info->type) {
    case AG_TYPE_COUNT:
        return ag_json_whole(json, info->min, info->max, value, error);
    case AG_TYPE_TIME:
        return ag_read_time(reader, json, info->min, info->max, value);
    case AG_TYPE_SWITCH:
        value[0] = json->number != 0 ? 1 : 0;
        if (json->type == AG_JSON_NUMBER)
            return ag_json_number(json, info->min, info->max, value, error);
        return ag_json_expect(json, AG_JSON_BOOL, error);
    case AG_TYPE_SIZE:
        return read_size(json, info, value, error);
    case AG_TYPE_VECTOR:
    case AG_TYPE_POINT:
        return ag_json_numbers(json, 2, 3, info->min, info->max, value, error);
    case AG_TYPE_COLOR:
        return ag_json_color(json, value, error);
    case AG_TYPE_VEC4:
        return ag_json_numbers(json, 1, 4, info->min, info->max, value, error);
    default:
        if (json->type == AG_JSON_ARRAY && json->count == 2)
            return ag_json_fail(error, json, "expected a number; a random range is {\"min\": ..., \"max\": ...}");
        return ag_json_number(json, info->min, info->max, value, error);
    }
}

/* ---- Bases ---- */

static bool fail_schedule(ag_reader *reader, const ag_json *json, const ag_param *param) {
    return ag_json_fail(reader->error, json, "`%s` cannot depend on time, age, life or lifetime", param->info->name);
}

static bool read_over(ag_reader *reader, const ag_json *json, ag_param *param) {
    static const char *const clocks[] = {[AG_OVER_LIFE] = "life", [AG_OVER_TIME] = "time", [AG_OVER_AGE] = "age", NULL};
    if (!ag_json_expect(json, AG_JSON_STRING, reader->error))
        return false;
    int clock = ag_word_index(json->string, clocks), count;
    param->over = (uint8_t)(clock >= 0 ? clock : AG_OVER_REGISTER);
    const ag_constant_info *constant = ag_named_constant(ag_constants_of(reader->effect), json->string);
    if (constant)
        param->over_component = constant->first;
    if (clock >= 0 || constant || ag_parse_register(json->string, &param->over_component, &count))
        return true;
    const char *best =
        ag_nearest(json->string, clocks, ag_nearest_constant(ag_constants_of(reader->effect), json->string, NULL));
    return ag_json_fail(reader->error, json, "\"%.100s\" is not life, age, time, a constant or a register%s",
                        json->string, ag_did_you_mean(best).text);
}

static bool read_key_place(ag_reader *reader, const ag_json *json, ag_over over, float *at) {
    if (over == AG_OVER_TIME || over == AG_OVER_AGE)
        return ag_read_time(reader, json, 0, AG_FOREVER, at);
    if (over == AG_OVER_LIFE && (json->string || json->number > 1))
        return ag_json_fail(reader->error, json,
                            "life runs from 0 to 1; for seconds or frames, add \"over\": \"time\"");
    return ag_json_number(json, over == AG_OVER_LIFE ? 0 : -1e30f, 1e30f, at, reader->error);
}

static bool read_ease(ag_reader *reader, const ag_json *json, ag_ease *ease) {
    if (json->type == AG_JSON_ARRAY) {
        *ease = (ag_ease){.shape = AG_EASE_SLOPES};
        return ag_json_numbers(json, 2, 2, -STEEPEST, STEEPEST, ease->slopes, reader->error);
    }
    int index;
    if (!ag_json_choice(json, "ease", ag_ease_names, &index, reader->error))
        return false;
    *ease = ag_eases[index];
    return true;
}

/* `ease` is for the keys that name none. */
static bool read_keys(ag_reader *reader, const ag_json *list, ag_ease ease, ag_param *param) {
    if (list->type != AG_JSON_ARRAY || list->count == 0)
        return ag_json_fail(reader->error, list, "expected a list of at least one key, as in [[0, 1], [1, 0]]");
    if (!ag_reader_limit(reader, list, (size_t)list->count, AG_MAX_KEYS, "keys"))
        return false;
    ag_key *key = ag_reader_alloc(reader, list->count, sizeof *key);
    if (!key)
        return false;
    param->curve = (ag_curve){.keys = key, .key_count = list->count, .width = ag_type_width(param->info->type)};
    AG_EACH_CHILD (pair, list) {
        if (pair->type != AG_JSON_ARRAY || pair->count < 2 || pair->count > 3 ||
            (pair->count == 3 && pair->child->next->next->type == AG_JSON_NUMBER))
            return ag_json_fail(reader->error, pair, "a key is [at, value], or [at, value, \"ease\"]");
        key->ease = ease;
        if (!read_key_place(reader, pair->child, param->over, &key->at) ||
            !read_literal(reader, pair->child->next, param->info, key->value) ||
            (pair->count == 3 && !read_ease(reader, pair->child->next->next, &key->ease)))
            return false;
        if (key > param->curve.keys && key->at < key[-1].at)
            return ag_json_fail(reader->error, pair->child, "keys must be in rising order");
        key++;
    }
    return true;
}

static bool read_curve(ag_reader *reader, const ag_json *object, const ag_json *keys, ag_param *param) {
    const ag_json *over = ag_json_member(object, "over"), *ease = ag_json_member(object, "ease");
    const ag_json *loop = ag_json_member(object, "loop");
    ag_ease usual = {0};
    param->base = AG_BASE_CURVE;
    if ((over && !read_over(reader, over, param)) || (ease && !read_ease(reader, ease, &usual)) ||
        !read_keys(reader, keys, usual, param) || (loop && !ag_json_expect(loop, AG_JSON_BOOL, reader->error)))
        return false;

    if (param->info->when == AG_WHEN_SCHEDULE && param->over != AG_OVER_REGISTER)
        return fail_schedule(reader, over ? over : keys, param);
    if (!loop || loop->number == 0)
        return true;
    param->loop = true;
    if (param->over == AG_OVER_LIFE)
        return ag_json_fail(reader->error, loop, "a curve over life cannot loop; add \"over\": \"time\"");
    return param->curve.keys[keys->count - 1].at > 0 ||
           ag_json_fail(reader->error, loop, "a curve that loops needs its last key after 0");
}

static bool read_end(ag_reader *reader, const ag_json *json, ag_param *end) {
    static const char *const keys[] = {"keys", "over", "ease", "loop", NULL};
    if (json->type != AG_JSON_OBJECT)
        return read_literal(reader, json, end->info, end->value);
    const ag_json *list = ag_json_member(json, "keys");
    if (!list)
        return ag_json_fail(reader->error, json, "the end of a range is a value, or a curve with `keys`");
    return ag_json_expect_keys(json, keys, reader->error) && read_curve(reader, json, list, end);
}

static bool read_curved_range(ag_reader *reader, const ag_json *min, const ag_json *max, ag_param *param) {
    ag_param *ends = ag_reader_alloc(reader, 2, sizeof *ends);
    if (!ends)
        return false;
    const ag_json *latch = ag_json_member(min->parent, "latch");
    ends[0] = ends[1] = (ag_param){
        .info = param->info, .entry = param->entry, .base = AG_BASE_VALUE, .latch = latch && latch->number != 0};
    ends[1].entry = ~param->entry; /* so that each has a latch of its own */
    param->base = AG_BASE_RANGE;
    param->ends = ends;
    return read_end(reader, min, &ends[0]) && read_end(reader, max, &ends[1]);
}

static bool read_range(ag_reader *reader, const ag_json *min, const ag_json *max, ag_param *param) {
    if (!read_literal(reader, min, param->info, param->value) || !read_literal(reader, max, param->info, param->max))
        return false;
    param->base = AG_BASE_VALUE;
    for (int i = 0; i < 4; i++)
        if (param->value[i] != param->max[i])
            param->base = AG_BASE_RANGE;
    /* A vector or a colour may run either way. */
    return ag_type_width(param->info->type) > 1 || param->value[0] <= param->max[0] ||
           ag_json_fail(reader->error, max, "must be at least `min`");
}

static bool read_base(ag_reader *reader, const ag_json *object, ag_param *param) {
    const ag_json *value = ag_json_member(object, "value"), *keys = ag_json_member(object, "keys");
    const ag_json *min = ag_json_member(object, "min"), *max = ag_json_member(object, "max");
    if ((value != NULL) + (min != NULL) + (keys != NULL) > 1)
        return ag_json_fail(reader->error, object, "a parameter has one base: `value`, `min` with `max`, or `keys`");
    if (min && max && (min->type == AG_JSON_OBJECT || max->type == AG_JSON_OBJECT))
        return read_curved_range(reader, min, max, param);
    if (min && max)
        return read_range(reader, min, max, param);
    if (keys)
        return read_curve(reader, object, keys, param);
    param->base = value ? AG_BASE_VALUE : AG_BASE_DEFAULT;
    return !value || read_literal(reader, value, param->info, param->value);
}

/* ---- Bindings ---- */

static bool try_expression(ag_reader *reader, const ag_json *json, ag_expression *expression) {
    ag_graph *graph = &reader->graph;
    ag_graph_reset(graph);
    /* Any terms will do that are neither constant nor equal. */
    ag_variables variables = {.constants = ag_constants_of(reader->effect)};
    ag_term *numbers[] = {&variables.time,  &variables.age,    &variables.life,  &variables.lifetime, &variables.key,
                          &variables.speed, &variables.facing, &variables.index, &variables.count};
    for (int i = 0; i < AG_COUNT_OF(numbers); i++)
        *numbers[i] = ag_leaf(graph, AG_OP_COLUMN, (uint32_t)i);
    variables.velocity = ag_vec_leaves(graph, AG_OP_COLUMN, AG_COUNT_OF(numbers), 3);
    variables.position = ag_vec_leaves(graph, AG_OP_COLUMN, AG_COUNT_OF(numbers) + 3, 3);
    int before = graph->terms.count;
    ag_error mistake;
    if (!ag_expression_build(graph, &variables, json->string, expression, &mistake))
        return ag_json_fail_at(reader->error, mistake.status, json, ag_json_string_offset(json, mistake.column - 1),
                               "%s", ag_error_message(&mistake));
    if (graph->failed)
        return ag_fail_memory(reader->error, reader->path);
    reader->totals->operations += graph->terms.count - before;
    return ag_reader_limit(reader, json, (size_t)reader->totals->operations, AG_MAX_OPERATIONS,
                           "operations in the effect's expressions");
}

/* A position may leave out z, and a colour its alpha. */
static int least_width(ag_type type) {
    return ag_type_width(type) - (type == AG_TYPE_VECTOR || type == AG_TYPE_POINT || type == AG_TYPE_COLOR);
}

bool ag_read_expression(ag_reader *reader, const ag_json *bind, ag_param *param) {
    ag_expression expression;
    if (!ag_json_expect(bind, AG_JSON_STRING, reader->error) || !try_expression(reader, bind, &expression))
        return false;
    if (expression.uses_clock && param->info->when == AG_WHEN_SCHEDULE)
        return fail_schedule(reader, bind, param);
    int least = least_width(param->info->type);
    if (expression.width > 1 && expression.width < least)
        return ag_json_fail(reader->error, bind, "this is %s, but `%s` needs a number or at least %s",
                            ag_width_name(expression.width), param->info->name, ag_width_name(least));
    reader->uses_index |= expression.uses_index;
    if (param->info->type == AG_TYPE_POINT)
        reader->effect->points |= ag_all_reads(&expression) & expression.places;
    param->bind = ag_reader_text(reader, bind->string);
    return param->bind != NULL;
}

static bool read_binding(ag_reader *reader, const ag_json *bind, const ag_json *mode, ag_param *param) {
    uint64_t points = reader->effect->points;
    if (!ag_read_expression(reader, bind, param))
        return false;
    if (!mode)
        return ag_json_fail_key(reader->error, bind, "`bind` needs a `mode`: add, multiply or replace");
    int index;
    if (!ag_json_choice(mode, "mode", ag_get_vocabulary()->modes, &index, reader->error))
        return false;
    param->mode = (uint8_t)index;
    if (param->mode == AG_MODE_MULTIPLY) /* a factor is no place */
        reader->effect->points = points;
    return true;
}

static bool read_latch(ag_reader *reader, const ag_json *json, ag_param *param) {
    if (!ag_json_expect(json, AG_JSON_BOOL, reader->error))
        return false;
    param->latch = json->number != 0;
    bool ends_follow_constant =
        param->ends && (param->ends[0].over == AG_OVER_REGISTER || param->ends[1].over == AG_OVER_REGISTER);
    return !param->latch || param->bind || param->over == AG_OVER_REGISTER || ends_follow_constant ||
           ag_json_fail_key(reader->error, json, "`latch` needs `bind`, or a curve over a constant");
}

static bool read_object(ag_reader *reader, const ag_json *object, ag_param *param) {
    static const char *const keys[] = {"value", "min",  "max",  "keys",  "over", "ease",
                                       "loop",  "bind", "mode", "latch", NULL};
    static const char *const needs[][2] = {{"min", "max"},   {"max", "min"},   {"over", "keys"},
                                           {"ease", "keys"}, {"loop", "keys"}, {"mode", "bind"}};
    if (!ag_json_expect_keys(object, keys, reader->error))
        return false;
    for (int i = 0; i < AG_COUNT_OF(needs); i++) {
        const ag_json *member = ag_json_member(object, needs[i][0]);
        if (member && !ag_json_member(object, needs[i][1]))
            return ag_json_fail_key(reader->error, member, "`%s` needs `%s`", needs[i][0], needs[i][1]);
    }
    const ag_json *bind = ag_json_member(object, "bind"), *latch = ag_json_member(object, "latch");
    return read_base(reader, object, param) &&
           (!bind || read_binding(reader, bind, ag_json_member(object, "mode"), param)) &&
           (!latch || read_latch(reader, latch, param));
}

/* ---- Settings ---- */

static bool read_grid(const ag_json *json, ag_param *param, ag_error *error) {
    if (json->type != AG_JSON_ARRAY || json->count != 2)
        return ag_json_fail(error, json, "expected [columns, rows]");
    return ag_json_whole(json->child, param->info->min, param->info->max, &param->value[0], error) &&
           ag_json_whole(json->child->next, param->info->min, param->info->max, &param->value[1], error);
}

static bool read_setting(ag_reader *reader, const ag_json *json, ag_param *param) {
    const ag_param_info *info = param->info;
    if (json->type == AG_JSON_OBJECT)
        return ag_json_fail(reader->error, json, "`%s` is a setting: it takes a plain value and cannot be bound",
                            info->name);
    if (info->type == AG_TYPE_GRID)
        return read_grid(json, param, reader->error);
    if (info->type == AG_TYPE_FLAG) {
        param->choice = json->number != 0;
        return ag_json_expect(json, AG_JSON_BOOL, reader->error);
    }
    if (info->type == AG_TYPE_CHOICE)
        return ag_json_choice(json, "choice", info->choices, &param->choice, reader->error);
    if (!ag_json_expect(json, AG_JSON_STRING, reader->error))
        return false;
    if (!json->string[0])
        return ag_json_fail(reader->error, json, "the name is empty; leave the key out for none");
    param->text = ag_reader_text(reader, json->string);
    return param->text != NULL;
}

bool ag_read_param(ag_reader *reader, const ag_json *json, ag_param *param) {
    param->base = AG_BASE_VALUE;
    if (param->info->when == AG_WHEN_LOAD)
        return read_setting(reader, json, param);
    if (json->type == AG_JSON_OBJECT)
        return read_object(reader, json, param);
    return read_literal(reader, json, param->info, param->value);
}
