#include "import/designer/values.h"

#include <assert.h>
#include <math.h>

#define MOST_PARTS 3

float middle_of(span value) {
    return (value.low + value.high) / 2;
}

float width_of(span value) {
    return value.high - value.low;
}

span negated(span value) {
    return (span){-value.high, -value.low};
}

span shifted(span value, float by) {
    return (span){value.low + by, value.high + by};
}

float rounded(float value) {
    double size = fabsf(value), steps = size < 1 ? 1000 : size < 10 ? 100 : size < 100 ? 10 : 1;
    return (float)(round(value * steps) / steps);
}

bool is_always(span value, float number) {
    return rounded(value.low) == rounded(number) && rounded(value.high) == rounded(number);
}

static bool varies(span value) {
    return !is_always(value, value.low);
}

/* ---- Limits ---- */

static bool passes_limits(const change *part, span end) {
    return end.low < part->least || end.high > part->most;
}

/* An end that is nearly all inside its limits, or all outside, needs no expression to hold it. */
static span settled_end(const change *part, span end) {
    span held = {fminf(fmaxf(end.low, part->least), part->most), fminf(fmaxf(end.high, part->least), part->most)};
    return width_of(held) == 0 || width_of(held) > 0.97f * width_of(end) ? held : end;
}

static void settle(const change *parts, int count, change *settled) {
    assert(count == 1 || count == MOST_PARTS);
    for (int i = 0; i < count; i++) {
        settled[i] = parts[i];
        settled[i].from = settled_end(&parts[i], parts[i].from);
        settled[i].to = settled_end(&parts[i], parts[i].to);
    }
}

static bool stays(const change *part) {
    return part->is_steady || (!varies(part->from) && is_always(part->to, part->from.low));
}

/* ---- Expressions ---- */

void add_draw(element_text *text, span value, buffer *out) {
    buffer_add(out, varies(value) ? "mix(" : "");
    buffer_add_number(out, rounded(value.low));
    if (varies(value)) {
        buffer_add(out, ", ");
        buffer_add_number(out, rounded(value.high));
        buffer_format(out, ", random(%d))", ++text->draws);
    }
}

static void add_end(element_text *text, const change *parts, int count, bool is_last, buffer *out) {
    bool is_held = false;
    for (int i = 0; i < count; i++) {
        is_held = is_held || (parts->holds_ends && passes_limits(&parts[i], is_last ? parts[i].to : parts[i].from));
    }
    assert(!is_held || (parts->least == 0 && parts->most >= 1));
    buffer_add(out, !is_held ? "" : parts->most == 1 ? "saturate(" : "max(0, ");
    buffer_add(out, count > 1 ? "vec3(" : "");
    for (int i = 0; i < count; i++) {
        buffer_add(out, i > 0 ? ", " : "");
        add_draw(text, is_last ? parts[i].to : parts[i].from, out);
    }
    buffer_format(out, "%s%s", count > 1 ? ")" : "", is_held ? ")" : "");
}

void add_change(element_text *text, const change *parts, int count, buffer *out) {
    change settled[MOST_PARTS];
    settle(parts, count, settled);
    bool moves = false;
    for (int i = 0; i < count; i++) {
        moves = moves || !stays(&settled[i]);
    }
    buffer_add(out, moves ? "mix(" : "");
    add_end(text, settled, count, false, out);
    if (moves) {
        buffer_add(out, ", ");
        add_end(text, settled, count, true, out);
        buffer_add(out, ", life)");
    }
}

/* ---- Literals, ranges and curves ---- */

static void add_corner(const change *parts, int count, bool is_last, bool is_high, buffer *out) {
    buffer_add(out, count > 1 ? "\"#" : "");
    for (int i = 0; i < count; i++) {
        span end = is_last ? parts[i].to : parts[i].from;
        float value = is_high ? end.high : end.low;
        if (count > 1) {
            buffer_format(out, "%02x", (unsigned)lroundf(255 * value));
        } else {
            buffer_add_number(out, rounded(value));
        }
    }
    buffer_add(out, count > 1 ? "\"" : "");
}

static void add_curve(const change *parts, int count, bool is_high, buffer *out) {
    buffer first = {0}, last = {0};
    add_corner(parts, count, false, is_high, &first);
    add_corner(parts, count, true, is_high, &last);
    if (buffer_equal(&first, &last)) {
        buffer_add(out, first.data);
    } else {
        buffer_format(out, "{\"keys\": [[0, %s], [1, %s]]}", first.data, last.data);
    }
    buffer_free(&first);
    buffer_free(&last);
}

/* ---- Keys ---- */

void write_numbers(element_text *text, const char *key, const float *values, int count) {
    assert(count == 1 || count == 2);
    buffer_add_member(text->out, key, (const float[]){rounded(values[0]), rounded(values[count - 1])}, count);
}

void write_word(element_text *text, const char *key, const char *word) {
    buffer_format(text->out, ", \"%s\": ", key);
    buffer_add_string(text->out, word);
}

void write_binding(element_text *text, const char *key, const char *expression) {
    buffer_format(text->out, ", \"%s\": {\"bind\": \"%s\", \"mode\": \"replace\"}", key, expression);
}

void write_span(element_text *text, const char *key, span value, float usual) {
    write_change(text, key, &(change){value, value, .is_steady = true, .least = -INFINITY, .most = INFINITY}, 1, usual);
}

/* A range has one draw, and its ends must lie within the limits. Anything more takes an expression. */
void write_change(element_text *text, const char *key, const change *parts, int count, float usual) {
    change settled[MOST_PARTS];
    settle(parts, count, settled);
    int draws = 0;
    bool is_usual = true, is_within = true;
    for (const change *part = settled; part < settled + count; part++) {
        draws += varies(part->from) + (varies(part->to) && !part->is_steady);
        is_usual = is_usual && is_always(part->from, usual) && is_always(part->to, usual);
        is_within = is_within && !passes_limits(part, part->from) && !passes_limits(part, part->to);
    }
    if (draws > 1 || !is_within) {
        buffer expression = {0};
        add_change(text, parts, count, &expression);
        write_binding(text, key, expression.data);
        buffer_free(&expression);
    } else if (!is_usual) {
        buffer_format(text->out, ", \"%s\": %s", key, draws ? "{\"min\": " : "");
        add_curve(settled, count, false, text->out);
        if (draws) {
            buffer_add(text->out, ", \"max\": ");
            add_curve(settled, count, true, text->out);
            buffer_add(text->out, "}");
        }
    }
}
