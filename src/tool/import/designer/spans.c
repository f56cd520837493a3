#include "import/designer/spans.h"

#include <assert.h>
#include <math.h>

float middle_of(span given) {
    return (given.low + given.high) / 2;
}

float width_of(span given) {
    return given.high - given.low;
}

span negated(span given) {
    return (span){-given.high, -given.low};
}

span shifted(span given, float by) {
    return (span){given.low + by, given.high + by};
}

float rounded(float number) {
    double size = fabsf(number), steps = size < 1 ? 1000 : size < 10 ? 100 : size < 100 ? 10 : 1;
    return (float)(round(number * steps) / steps);
}

bool is_always(span given, float number) {
    return rounded(given.low) == rounded(number) && rounded(given.high) == rounded(number);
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

/* Sets `passes` to whether each of its two ends still passes the limits. */
static value settled_value(const change *parts, int count, bool passes[2]) {
    assert(count == 1 || count == 3);
    value made = {count, parts->is_steady ? STEADY : EASED, .slopes = {1, 1}};
    range *ranges[] = {&made.from, &made.to};
    for (int k = 0; k < 2; k++) {
        passes[k] = false;
        for (int i = 0; i < count && (k == 0 || made.kind == EASED); i++) {
            span end = settled_end(&parts[i], k ? parts[i].to : parts[i].from);
            passes[k] |= passes_limits(&parts[i], end);
            ranges[k]->low[i] = rounded(end.low);
            ranges[k]->high[i] = rounded(end.high);
        }
    }
    return made;
}

/* ---- Expressions ---- */

static value value_of_span(span given) {
    return value_between(1, &(float){rounded(given.low)}, &(float){rounded(given.high)});
}

void add_span(element *of, span given, buffer *out) {
    value drawn = value_of_span(given);
    add_expression(of, &drawn, out);
}

static void add_end(element *of, const change *limits, value end, bool is_held, buffer *out) {
    assert(!is_held || (limits->least == 0 && limits->most >= 1));
    buffer_add(out, !is_held ? "" : limits->most == 1 ? "saturate(" : "max(0, ");
    add_expression(of, &end, out);
    buffer_add(out, is_held ? ")" : "");
}

void add_change(element *of, const change *parts, int count, buffer *out) {
    bool passes[2];
    value whole = settled_value(parts, count, passes);
    if (!parts->holds_ends || !(passes[0] || passes[1])) {
        add_expression(of, &whole, out);
        return;
    }
    buffer_add(out, whole.kind == EASED ? "mix(" : "");
    add_end(of, parts, value_from(count, whole.from), passes[0], out);
    if (whole.kind == EASED) {
        buffer_add(out, ", ");
        add_end(of, parts, value_from(count, whole.to), passes[1], out);
        buffer_add(out, ", life)");
    }
}

/* ---- Keys ---- */

void put_rounded(element *into, const char *key, int count, const float *numbers) {
    assert(count == 1 || count == 2);
    put_numbers(into, key, count, (const float[]){rounded(numbers[0]), rounded(numbers[count - 1])});
}

void put_span(element *into, const char *key, span given) {
    value drawn = value_of_span(given);
    put_value(into, key, &drawn);
}

/* A range whose ends were held to the limits would not heap its draws up there, so that takes an expression. */
void put_change(element *into, const char *key, const change *parts, int count) {
    bool passes[2];
    value whole = settled_value(parts, count, passes);
    if (passes[0] || passes[1]) {
        buffer expression = {0};
        add_change(into, parts, count, &expression);
        put_binding(into, key, expression.data);
        buffer_free(&expression);
    } else {
        put_value(into, key, &whole);
    }
}
