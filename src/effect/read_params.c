/* Reads one key of an element: a literal, a range, a curve, a binding or a setting. */
#include "base/suggest.h"
#include "base/text.h"
#include "effect/reading.h"
#include "formula/expression_functions.h"

#include <string.h>

/* ---- Literals ---- */

static bool read_frames(const char *text, double *frames) {
    bool negative = text[0] == '-';
    int length = ag_read_number(text + negative, frames);
    *frames = negative ? -*frames : *frames;
    return length > 0 && strcmp(text + negative + length, "f") == 0;
}

bool ag_read_time(ag_reader *reader, const ag_json *node, float min, float max, float *seconds) {
    ag_ticks frame = reader->effect->frame;
    double frames = 0;
    bool in_frames = node->string && read_frames(node->string, &frames);
    if (!in_frames && node->type != AG_JSON_NUMBER)
        return ag_json_fail(reader->error, node, "a time is a number of seconds, or frames as in \"5f\"");
    double value = in_frames ? frames * (double)frame / (double)AG_SECOND : node->number;
    if (!ag_json_check_range(node, value, min, max, reader->error))
        return false;
    *seconds = ag_seconds(ag_ticks_from_seconds(value, frame));
    return true;
}

static bool read_size(const ag_json *node, const ag_param_info *info, float value[4], ag_error *error) {
    if (node->type == AG_JSON_ARRAY)
        return ag_json_numbers(node, 2, 2, info->min, info->max, value, error);
    if (node->type != AG_JSON_NUMBER)
        return ag_json_fail(error, node, "expected a number or [x, y]");
    bool good = ag_json_number(node, info->min, info->max, value, error);
    value[1] = value[0];
    return good;
}

static bool looks_like_binding(const ag_effect_def *effect, const char *text) {
    return ag_named_constant(effect, text) || ag_is_reserved_name(text) || strchr(text, '*');
}

static bool read_literal(ag_reader *reader, const ag_json *node, const ag_param_info *info, float value[4]) {
    ag_error *error = reader->error;
    memset(value, 0, 4 * sizeof *value);
    if (node->string && looks_like_binding(reader->effect, node->string))
        return ag_json_fail(error, node, "expected a literal; to bind, write {\"bind\": \"%.100s\", \"mode\": ...}",
                            node->string);
    switch (info->type) {
    case AG_TYPE_COUNT:
        return ag_json_whole(node, info->min, info->max, value, error);
    case AG_TYPE_TIME:
        return ag_read_time(reader, node, info->min, info->max, value);
    case AG_TYPE_SWITCH:
        value[0] = node->number != 0 ? 1 : 0;
        if (node->type == AG_JSON_NUMBER)
            return ag_json_number(node, info->min, info->max, value, error);
        return ag_json_expect(node, AG_JSON_BOOL, error);
    case AG_TYPE_SIZE:
        return read_size(node, info, value, error);
    case AG_TYPE_VECTOR:
    case AG_TYPE_POINT:
        return ag_json_numbers(node, 2, 3, info->min, info->max, value, error);
    case AG_TYPE_COLOR:
        return ag_json_color(node, value, error);
    case AG_TYPE_VEC4:
        return ag_json_numbers(node, 1, 4, info->min, info->max, value, error);
    default:
        if (node->type == AG_JSON_ARRAY && node->count == 2)
            return ag_json_fail(error, node, "expected a number; a random range is {\"min\": ..., \"max\": ...}");
        return ag_json_number(node, info->min, info->max, value, error);
    }
}

void ag_default_param(const ag_effect_def *effect, const ag_param_info *info, ag_param *param) {
    *param = (ag_param){.info = info};
    memcpy(param->value, info->initial, sizeof param->value);
    if (info->type == AG_TYPE_TIME)
        param->value[0] = ag_seconds(ag_ticks_from_seconds((double)info->initial[0], effect->frame));
    if (info->type == AG_TYPE_FLAG || info->type == AG_TYPE_CHOICE)
        param->choice = (int)info->initial[0];
}

/* ---- Bases ---- */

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

static bool fail_schedule(ag_reader *reader, const ag_json *node, const ag_param *param) {
    return ag_json_fail(reader->error, node, "`%s` cannot depend on time, age or life", param->info->name);
}

static bool read_over(ag_reader *reader, const ag_json *node, ag_param *param) {
    static const char *const clocks[] = {"life", "time", NULL};
    if (!ag_json_expect(node, AG_JSON_STRING, reader->error))
        return false;
    int clock = ag_word_index(node->string, clocks), count;
    param->over = clock >= 0 ? (ag_over)clock : AG_OVER_REGISTER;
    const ag_constant_info *constant = ag_named_constant(reader->effect, node->string);
    if (constant)
        param->over_component = constant->first;
    if (clock >= 0 || constant || ag_parse_register(node->string, &param->over_component, &count))
        return true;
    const char *best = ag_nearest(node->string, clocks, ag_nearest_constant(reader->effect, node->string, NULL));
    return ag_json_fail(reader->error, node, "\"%.100s\" is not life, time, a constant or a register%s", node->string,
                        ag_did_you_mean(best).text);
}

static bool read_key_place(ag_reader *reader, const ag_json *node, ag_over over, float *at) {
    if (over == AG_OVER_TIME)
        return ag_read_time(reader, node, 0, AG_FOREVER, at);
    if (over == AG_OVER_LIFE && (node->string || node->number > 1))
        return ag_json_fail(reader->error, node,
                            "life runs from 0 to 1; for seconds or frames, add \"over\": \"time\"");
    return ag_json_number(node, over == AG_OVER_LIFE ? 0 : -1e30f, 1e30f, at, reader->error);
}

static bool read_keys(ag_reader *reader, const ag_json *list, ag_param *param) {
    if (list->type != AG_JSON_ARRAY || list->count == 0)
        return ag_json_fail(reader->error, list, "expected a list of at least one key, as in [[0, 1], [1, 0]]");
    if (!ag_reader_limit(reader, list, (size_t)list->count, AG_MAX_KEYS, "keys"))
        return false;
    ag_key *key = ag_reader_alloc(reader, list->count, sizeof *key);
    if (!key)
        return false;
    param->keys = key;
    param->key_count = list->count;
    AG_EACH_CHILD (pair, list) {
        if (pair->type != AG_JSON_ARRAY || pair->count != 2)
            return ag_json_fail(reader->error, pair, "a key is [at, value]");
        if (!read_key_place(reader, pair->child, param->over, &key->at) ||
            !read_literal(reader, pair->child->next, param->info, key->value))
            return false;
        if (key > param->keys && key->at < key[-1].at)
            return ag_json_fail(reader->error, pair->child, "keys must be in rising order");
        key++;
    }
    return true;
}

static bool read_curve(ag_reader *reader, const ag_json *object, const ag_json *keys, ag_param *param) {
    const ag_json *over = ag_json_member(object, "over"), *ease = ag_json_member(object, "ease");
    const ag_json *loop = ag_json_member(object, "loop");
    param->base = AG_BASE_CURVE;
    if ((over && !read_over(reader, over, param)) || !read_keys(reader, keys, param) ||
        (ease && !ag_json_choice(ease, "ease", ag_get_vocabulary()->eases, &param->ease, reader->error)) ||
        (loop && !ag_json_expect(loop, AG_JSON_BOOL, reader->error)))
        return false;
    if (param->info->when == AG_WHEN_SCHEDULE && param->over != AG_OVER_REGISTER)
        return fail_schedule(reader, over ? over : keys, param);
    if (!loop || loop->number == 0)
        return true;
    param->loop = true;
    if (param->over == AG_OVER_LIFE)
        return ag_json_fail(reader->error, loop, "a curve over life cannot loop; add \"over\": \"time\"");
    return param->keys[param->key_count - 1].at > 0 ||
           ag_json_fail(reader->error, loop, "a curve that loops needs its last key after 0");
}

static bool read_base(ag_reader *reader, const ag_json *object, ag_param *param) {
    const ag_json *value = ag_json_member(object, "value"), *keys = ag_json_member(object, "keys");
    const ag_json *min = ag_json_member(object, "min"), *max = ag_json_member(object, "max");
    if ((value != NULL) + (min != NULL) + (keys != NULL) > 1)
        return ag_json_fail(reader->error, object, "a parameter has one base: `value`, `min` with `max`, or `keys`");
    if (min && max)
        return read_range(reader, min, max, param);
    if (keys)
        return read_curve(reader, object, keys, param);
    param->base = value ? AG_BASE_VALUE : AG_BASE_DEFAULT;
    return !value || read_literal(reader, value, param->info, param->value);
}

/* ---- Bindings ---- */

static bool try_expression(ag_reader *reader, const ag_json *node, ag_expression *expression) {
    ag_graph *graph = &reader->graph;
    ag_graph_reset(graph);
    ag_term in[12];
    for (int i = 0; i < AG_COUNT_OF(in); i++)
        in[i] = ag_leaf(graph, AG_OP_COLUMN, (uint32_t)i);
    ag_variables variables = {in[0],  in[1], in[2], in[3], {in[4], in[5], in[6]}, in[7], {in[8], in[9], in[10]},
                              in[11], NULL,  NULL};
    int before = graph->terms.count;
    ag_error mistake;
    if (!ag_expression_build(graph, reader->effect, &variables, node->string, expression, &mistake))
        return ag_json_fail_at(reader->error, mistake.status, node, ag_json_string_offset(node, mistake.column - 1),
                               "%s", ag_error_message(&mistake));
    if (graph->failed)
        return ag_fail_memory(reader->error, reader->path);
    reader->operations += graph->terms.count - before;
    return ag_reader_limit(reader, node, (size_t)reader->operations, AG_MAX_OPERATIONS,
                           "operations in the effect's expressions");
}

/* A position may leave out z, and a colour its alpha. */
static int least_width(ag_type type) {
    return ag_type_width(type) - (type == AG_TYPE_VECTOR || type == AG_TYPE_POINT || type == AG_TYPE_COLOR);
}

static bool read_binding(ag_reader *reader, const ag_json *bind, const ag_json *mode, ag_param *param) {
    ag_expression expression;
    if (!ag_json_expect(bind, AG_JSON_STRING, reader->error) || !try_expression(reader, bind, &expression))
        return false;
    if (expression.uses_clock && param->info->when == AG_WHEN_SCHEDULE)
        return fail_schedule(reader, bind, param);
    int least = least_width(param->info->type);
    if (expression.width > 1 && expression.width < least)
        return ag_json_fail(reader->error, bind, "this is %s, but `%s` needs a number or at least %s",
                            ag_width_name(expression.width), param->info->name, ag_width_name(least));
    if (!mode)
        return ag_json_fail_key(reader->error, bind, "`bind` needs a `mode`: add, multiply or replace");
    int index;
    if (!ag_json_choice(mode, "mode", ag_get_vocabulary()->modes, &index, reader->error))
        return false;
    param->mode = (ag_mode)index;
    param->bind = ag_reader_text(reader, bind->string);
    return param->bind != NULL;
}

static bool read_latch(ag_reader *reader, const ag_json *node, ag_param *param) {
    if (!ag_json_expect(node, AG_JSON_BOOL, reader->error))
        return false;
    param->latch = node->number != 0;
    return !param->latch || param->bind || param->over == AG_OVER_REGISTER ||
           ag_json_fail_key(reader->error, node, "`latch` needs `bind`, or a curve over a constant");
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

static bool read_grid(const ag_json *node, ag_param *param, ag_error *error) {
    if (node->type != AG_JSON_ARRAY || node->count != 2)
        return ag_json_fail(error, node, "expected [columns, rows]");
    return ag_json_whole(node->child, param->info->min, param->info->max, &param->value[0], error) &&
           ag_json_whole(node->child->next, param->info->min, param->info->max, &param->value[1], error);
}

static bool read_setting(ag_reader *reader, const ag_json *node, ag_param *param) {
    const ag_param_info *info = param->info;
    if (node->type == AG_JSON_OBJECT)
        return ag_json_fail(reader->error, node, "`%s` is a setting: it takes a plain value and cannot be bound",
                            info->name);
    if (info->type == AG_TYPE_GRID)
        return read_grid(node, param, reader->error);
    if (info->type == AG_TYPE_FLAG) {
        param->choice = node->number != 0;
        return ag_json_expect(node, AG_JSON_BOOL, reader->error);
    }
    if (info->type == AG_TYPE_CHOICE)
        return ag_json_choice(node, "choice", info->choices, &param->choice, reader->error);
    if (!ag_json_expect(node, AG_JSON_STRING, reader->error))
        return false;
    if (!node->string[0])
        return ag_json_fail(reader->error, node, "the name is empty; leave the key out for none");
    param->text = ag_reader_text(reader, node->string);
    return param->text != NULL;
}

bool ag_read_param(ag_reader *reader, const ag_json *node, ag_param *param) {
    param->written = true;
    param->base = AG_BASE_VALUE;
    if (param->info->when == AG_WHEN_LOAD)
        return read_setting(reader, node, param);
    if (node->type == AG_JSON_OBJECT)
        return read_object(reader, node, param);
    return read_literal(reader, node, param->info, param->value);
}
