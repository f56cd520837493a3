#include "import/element.h"

#include <assert.h>
#include <math.h>

#define LARGEST 1e9f

/* ---- Numbers ---- */

static float rounded(float number) {
    double size = fmin(fabs((double)number), LARGEST);
    double step = size > 0 ? fmin(fmax(pow(10, floor(log10(size)) - 3), 1e-6), 1) : 1;
    return (float)copysign(round(size / step) * step, number);
}

void add_rounded(buffer *out, float number) {
    buffer_add_number(out, rounded(number));
}

static bool all_alike(int width, const float *numbers) {
    return width == 1 || (numbers[0] == numbers[1] && all_alike(width - 1, numbers + 1));
}

static void add_end(buffer *out, int width, const float *numbers, const char *const *formulas) {
    bool is_one = all_alike(width, numbers) && !(formulas && width > 1 && formulas[0]);
    if (width > 1) {
        buffer_format(out, "vec%d(", width);
    }
    for (int i = 0; i < (is_one ? 1 : width); i++) {
        buffer_add(out, i > 0 ? ", " : "");
        if (formulas && formulas[i]) {
            buffer_add(out, formulas[i]);
        } else {
            add_rounded(out, numbers[i]);
        }
    }
    buffer_add(out, width > 1 ? ")" : "");
}

void add_vector(buffer *out, int width, const float *numbers) {
    add_end(out, width, numbers, NULL);
}

/* ---- Expressions ---- */

static int count_random(const range *of, int width) {
    int count = 0;
    for (int i = 0; i < width; i++) {
        count += range_is_random(of, i);
    }
    return count;
}

static void add_range(element *of, int width, const range *given, int *stream, buffer *out) {
    bool is_random = count_random(given, width) > 0;
    if (is_random) {
        *stream = *stream ? *stream : ++of->streams;
        buffer_format(out, "random(%d, ", *stream);
    }
    add_end(out, width, given->low, given->formulas[0]);
    if (is_random) {
        buffer_add(out, ", ");
        add_end(out, width, given->high, given->formulas[1]);
        buffer_add(out, ")");
    }
}

static bool is_linear(const float slopes[2]) {
    return rounded(slopes[0]) == 1 && rounded(slopes[1]) == 1;
}

void add_eased(buffer *out, const char *from, const float slopes[2]) {
    buffer_format(out, is_linear(slopes) ? "saturate(%s" : "ease(%s", from);
    for (int i = 0; i < 2 && !is_linear(slopes); i++) {
        buffer_add(out, ", ");
        add_rounded(out, slopes[i]);
    }
    buffer_add(out, ")");
}

static void add_progress(const element *of, const float slopes[2], buffer *out) {
    buffer share = {0};
    buffer_add(&share, of->life_frames > 0 ? "age / " : "life");
    if (of->life_frames > 0) {
        add_rounded(&share, of->life_frames / FRAME_RATE);
    }
    if (of->life_frames > 0 || !is_linear(slopes)) {
        add_eased(out, share.data, slopes);
    } else {
        buffer_add(out, share.data);
    }
    buffer_free(&share);
}

/* What a MOVING value has gained since its start. */
static void add_gain(element *of, value *given, buffer *out) {
    size_t start = out->size;
    if (!range_is_zero(&given->velocity)) {
        add_range(of, given->width, &given->velocity, &given->streams[1], out);
        buffer_add(out, " * age");
    }
    if (!range_is_zero(&given->acceleration)) {
        buffer_add(out, out->size > start ? " + " : "");
        add_range(of, given->width, &given->acceleration, &given->streams[2], out);
        buffer_add(out, " * age * age / 2");
    }
}

static bool has_gain(const value *given) {
    return !range_is_zero(&given->velocity) || !range_is_zero(&given->acceleration);
}

void add_expression(element *of, value *given, buffer *out) {
    if (given->kind == KEYED) {
        job_note(of->job, of->where,
                 "a curve that is part of a longer formula runs straight from its start to its end");
        const value_key *last = &given->keys[given->key_count - 1];
        given->to = value_between(given->width, last->low, last->high).from;
        given->kind = EASED;
        given->slopes[0] = given->slopes[1] = 1;
    }
    bool is_eased = given->kind == EASED && !value_is_fixed(given);
    buffer_add(out, is_eased ? "mix(" : "");
    add_range(of, given->width, &given->from, &given->streams[0], out);
    if (is_eased) {
        buffer_add(out, ", ");
        add_range(of, given->width, &given->to, &given->streams[1], out);
        buffer_add(out, ", ");
        add_progress(of, given->slopes, out);
        buffer_add(out, ")");
    } else if (has_gain(given)) {
        buffer_add(out, " + ");
        add_gain(of, given, out);
    }
}

/* ---- Bases ---- */

static const ag_param_info *find_key(const element *of, const char *key) {
    const ag_param_info *info = NULL;
    for (int i = 0; (info = ag_param_at(i)); i++) {
        if (info->kinds & 1u << of->kind && !info->list && strcmp(info->name, key) == 0) {
            break;
        }
    }
    assert(info);
    return info;
}

void add_frames(buffer *out, float frames) {
    buffer_add(out, frames > 0 ? "\"" : "");
    add_rounded(out, frames);
    buffer_add(out, frames > 0 ? "f\"" : "");
}

static bool is_in_frames(const element *of, const ag_param_info *info) {
    return info->type == AG_TYPE_TIME && !of->counts_seconds;
}

static void add_literal(const element *of, const ag_param_info *info, int width, const float *numbers, buffer *out) {
    float held[4] = {0}, unit = is_in_frames(of, info) ? FRAME_RATE : 1;
    for (int i = 0; i < width; i++) {
        held[i] = fminf(fmaxf(rounded(numbers[i]), info->min * unit), info->max * unit);
    }
    if (is_in_frames(of, info)) {
        add_frames(out, held[0]);
    } else if (info->type == AG_TYPE_COLOR) {
        buffer_add(out, "\"#");
        for (int i = 0; i < (width == 4 && held[3] < 1 ? 4 : 3); i++) {
            buffer_format(out, "%02x", (unsigned)lroundf(255 * held[i]));
        }
        buffer_add(out, "\"");
    } else if (info->type != AG_TYPE_VEC4 && (width == 1 || (info->type == AG_TYPE_SIZE && held[0] == held[1]))) {
        buffer_add_number(out, info->type == AG_TYPE_COUNT ? roundf(held[0]) : held[0]);
    } else {
        buffer_add_numbers(out, held, width);
    }
}

/* The members of a curve through the low or the high ends. */
static void add_curve(const element *of, const ag_param_info *info, const value *given, bool is_high, buffer *out) {
    value_key ends[2] = {{0}, {.at = 1}};
    const range *ranges[] = {&given->from, &given->to};
    for (int i = 0; i < 2; i++) {
        memcpy(ends[i].low, ranges[i]->low, sizeof ends[i].low);
        memcpy(ends[i].high, ranges[i]->high, sizeof ends[i].high);
    }
    const value_key *keys = given->kind == KEYED ? given->keys : ends;
    float frames = given->counts_frames ? 1 : of->life_frames;
    buffer_add(out, "\"keys\": [");
    for (int i = 0; i < (given->kind == KEYED ? given->key_count : 2); i++) {
        buffer_add(out, i > 0 ? ", [" : "[");
        (frames > 0 ? add_frames : add_rounded)(out, keys[i].at * (frames > 0 ? frames : 1));
        buffer_add(out, ", ");
        add_literal(of, info, given->width, is_high ? keys[i].high : keys[i].low, out);
        buffer_add(out, "]");
    }
    buffer_add(out, frames > 0 ? "], \"over\": \"age\"" : "]");
    if (given->kind == EASED && !is_linear(given->slopes)) {
        buffer_add_member(out, "ease", (float[]){rounded(given->slopes[0]), rounded(given->slopes[1])}, 2);
    }
}

/* A range draws a vector's components apart, but gives a size or a colour one share for all. */
static bool fits_range(const ag_param_info *info, const value *given, const range *part) {
    bool is_shared = info->type == AG_TYPE_SIZE || info->type == AG_TYPE_COLOR;
    return !range_has_formula(part) && (!is_shared || count_random(part, given->width) <= 1);
}

static bool is_random(const value *given) {
    bool any = count_random(&given->from, given->width) + count_random(&given->to, given->width) > 0;
    for (int k = 0; k < given->key_count; k++) {
        for (int i = 0; i < given->width; i++) {
            any |= given->keys[k].low[i] != given->keys[k].high[i];
        }
    }
    return any;
}

/* Between two curves an item keeps its share, so only one end of an EASED value may be random. */
static bool fits_base(const ag_param_info *info, const value *given) {
    bool has_two_draws = count_random(&given->from, given->width) > 0 && count_random(&given->to, given->width) > 0;
    bool is_drawn_already = given->streams[0] || given->streams[1];
    return given->kind == KEYED || (fits_range(info, given, &given->from) && fits_range(info, given, &given->to) &&
                                    !has_two_draws && !is_drawn_already);
}

/* Whether the low or the high end of an EASED value stays where it starts. */
static bool is_level(const value *given, bool is_high) {
    bool level = given->kind == EASED;
    for (int i = 0; i < given->width; i++) {
        level &= is_high ? given->from.high[i] == given->to.high[i] : given->from.low[i] == given->to.low[i];
    }
    return level;
}

static void add_base(const element *of, const ag_param_info *info, const value *given, buffer *out) {
    bool is_curve = (given->kind == EASED || given->kind == KEYED) && !value_is_fixed(given);
    bool has_ends = is_random(given);
    for (int end = 0; end <= has_ends; end++) {
        buffer_add(out, has_ends ? (end ? ", \"max\": " : "\"min\": ") : is_curve ? "" : "\"value\": ");
        if (is_curve && !is_level(given, end)) {
            buffer_add(out, has_ends ? "{" : "");
            add_curve(of, info, given, end, out);
            buffer_add(out, has_ends ? "}" : "");
        } else {
            add_literal(of, info, given->width, end ? given->from.high : given->from.low, out);
        }
    }
}

/* ---- Keys ---- */

void put_json(element *into, const char *key, const char *json) {
    buffer_format(&into->text, ", \"%s\": %s", key, json);
}

void put_word(element *into, const char *key, const char *word) {
    put_json(into, key, "");
    buffer_add_string(&into->text, word);
}

static void add_binding(buffer *out, const char *expression, const char *mode) {
    buffer_add(out, "\"bind\": ");
    buffer_add_string(out, expression);
    buffer_format(out, ", \"mode\": \"%s\"", mode);
}

void put_binding(element *into, const char *key, const char *expression) {
    put_json(into, key, "{");
    add_binding(&into->text, expression, "replace");
    buffer_add(&into->text, "}");
}

static bool is_default(const element *of, const ag_param_info *info, const value *given) {
    bool is_same = !info->initial_text;
    for (int i = 0; i < (info->type == AG_TYPE_SIZE ? 2 : given->width); i++) {
        float number = given->from.low[given->width > 1 ? i : 0];
        is_same &= number == info->initial[i] * (is_in_frames(of, info) ? FRAME_RATE : 1);
    }
    return is_same;
}

static void put_whole_expression(element *into, const ag_param_info *info, value *given, const char *added) {
    buffer whole = {0};
    add_expression(into, given, &whole);
    buffer_format(&whole, *added ? " + %s" : "%s", added);
    if (is_in_frames(into, info)) {
        buffer_splice(&whole, 0, 0, "(", 1);
        buffer_add(&whole, ") / 60");
    }
    put_binding(into, info->name, whole.data);
    buffer_free(&whole);
}

void put_sum(element *into, const char *key, value *given, const char *expression) {
    const ag_param_info *info = find_key(into, key);
    if (!fits_base(info, given)) {
        put_whole_expression(into, info, given, expression);
        return;
    }
    buffer added = {0};
    add_gain(into, given, &added);
    buffer_format(&added, added.size > 0 && *expression ? " + %s" : "%s", expression);
    value start = *given;
    start.velocity = start.acceleration = (range){0};
    if (added.size > 0 && value_is_always(&start, 0)) {
        put_binding(into, key, added.data);
    } else if (added.size > 0 || !value_is_fixed(given)) {
        put_json(into, key, "{");
        add_base(into, info, given, &into->text);
        if (added.size > 0) {
            buffer_add(&into->text, ", ");
            add_binding(&into->text, added.data, "add");
        }
        buffer_add(&into->text, "}");
    } else if (!is_default(into, info, given)) {
        put_json(into, key, "");
        add_literal(into, info, given->width, given->from.low, &into->text);
    }
    buffer_free(&added);
}

void put_value(element *into, const char *key, value *given) {
    put_sum(into, key, given, "");
}

void put_numbers(element *into, const char *key, int count, const float *numbers) {
    value fixed = value_between(count, numbers, numbers);
    put_value(into, key, &fixed);
}

void put_number(element *into, const char *key, float number) {
    put_numbers(into, key, 1, &number);
}

void element_open(element *opened, ag_kind kind, const char *name, const char *parent) {
    assert(opened->job && opened->text.size == 0);
    opened->kind = kind;
    buffer_add(&opened->text, "{\"name\": ");
    buffer_add_string(&opened->text, name);
    put_word(opened, "type", ag_get_vocabulary()->kinds[kind]);
    if (parent) {
        put_word(opened, "parent", parent);
    }
}

void element_close(element *closed, buffer *list) {
    job_add_comment(closed->job, closed->where, &closed->text);
    buffer_format(list, "%s%s}", list->size > 0 ? ", " : "", closed->text.data);
    buffer_free(&closed->text);
}
