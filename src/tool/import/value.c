#include "import/value.h"

#include "buffer.h"

#include <assert.h>
#include <math.h>

#define RANGES(of)                                                                                                     \
    { &(of)->from, &(of)->to, &(of)->velocity, &(of)->acceleration }
#define RANGE_COUNT 4

value value_from(int width, range steady) {
    assert(width >= 1 && width <= 4);
    return (value){.width = width, .from = steady};
}

value value_between(int width, const float *low, const float *high) {
    range steady = {0};
    for (int i = 0; i < width; i++) {
        steady.low[i] = fminf(low[i], high[i]);
        steady.high[i] = fmaxf(low[i], high[i]);
    }
    return value_from(width, steady);
}

value value_of(float number) {
    return value_between(1, &number, &number);
}

value value_part(const value *whole, const char *which) {
    value part = {(int)strlen(which), whole->kind, .slopes = {whole->slopes[0], whole->slopes[1]},
                  .counts_frames = whole->counts_frames};
    const range *sources[] = RANGES(whole);
    range *ranges[] = RANGES(&part);
    value_key keys[MOST_KEYS] = {{0}};
    for (int i = 0; i < part.width; i++) {
        const char *const letters = "xyzw", *letter = strchr(letters, which[i]);
        int source = letter && whole->width > 1 ? (int)(letter - letters) : 0;
        for (int k = 0; k < RANGE_COUNT && letter; k++) {
            ranges[k]->low[i] = sources[k]->low[source];
            ranges[k]->high[i] = sources[k]->high[source];
            ranges[k]->formulas[0][i] = sources[k]->formulas[0][source];
            ranges[k]->formulas[1][i] = sources[k]->formulas[1][source];
        }
        for (int k = 0; k < whole->key_count; k++) {
            keys[k].at = whole->keys[k].at;
            keys[k].low[i] = letter ? whole->keys[k].low[source] : 0;
            keys[k].high[i] = letter ? whole->keys[k].high[source] : 0;
        }
    }
    if (part.kind == KEYED) {
        value_set_keys(&part, keys, whole->key_count);
    }
    return part;
}

static void adjust_ends(float *low, float *high, float factor, float added) {
    float first = *low * factor + added, second = *high * factor + added;
    *low = fminf(first, second);
    *high = fmaxf(first, second);
}

void value_adjust(value *changed, int component, float factor, float added) {
    range *ranges[] = RANGES(changed);
    for (int k = 0; k < RANGE_COUNT; k++) {
        bool is_place = k == 0 || (k == 1 && changed->kind == EASED);
        adjust_ends(&ranges[k]->low[component], &ranges[k]->high[component], factor, is_place ? added : 0);
    }
    for (value_key *key = changed->keys; key < changed->keys + changed->key_count; key++) {
        adjust_ends(&key->low[component], &key->high[component], factor, added);
    }
}

bool range_is_random(const range *of, int component) {
    return of->low[component] != of->high[component] || of->formulas[0][component] != of->formulas[1][component];
}

bool range_has_formula(const range *of) {
    bool has = false;
    for (int i = 0; i < 4; i++) {
        has |= of->formulas[0][i] || of->formulas[1][i];
    }
    return has;
}

static bool ranges_are_equal(const range *a, const range *b) {
    bool equal = true;
    for (int i = 0; i < 4; i++) {
        equal &= a->low[i] == b->low[i] && a->high[i] == b->high[i] && a->formulas[0][i] == b->formulas[0][i] &&
                 a->formulas[1][i] == b->formulas[1][i];
    }
    return equal;
}

bool range_is_zero(const range *of) {
    return ranges_are_equal(of, &(range){0});
}

bool value_has_formula(const value *of) {
    return range_has_formula(&of->from) || range_has_formula(&of->to) || range_has_formula(&of->velocity) ||
           range_has_formula(&of->acceleration);
}

bool value_is_fixed(const value *of) {
    bool is_fixed = of->kind != KEYED && !value_has_formula(of) && range_is_zero(&of->velocity) &&
                    range_is_zero(&of->acceleration) && (of->kind != EASED || ranges_are_equal(&of->from, &of->to));
    for (int i = 0; i < of->width; i++) {
        is_fixed &= !range_is_random(&of->from, i);
    }
    return is_fixed;
}

bool value_is_always(const value *of, float number) {
    bool is_always = value_is_fixed(of);
    for (int i = 0; i < of->width; i++) {
        is_always &= of->from.low[i] == number;
    }
    return is_always;
}

bool values_are_equal(const value *a, const value *b) {
    const range *first[] = RANGES(a), *second[] = RANGES(b);
    bool equal = a->kind == b->kind && a->width == b->width && a->key_count == b->key_count &&
                 a->slopes[0] == b->slopes[0] && a->slopes[1] == b->slopes[1] && a->counts_frames == b->counts_frames;
    for (int k = 0; k < RANGE_COUNT; k++) {
        equal &= ranges_are_equal(first[k], second[k]);
    }
    for (int k = 0; k < a->key_count && equal; k++) {
        for (int i = 0; i < a->width; i++) {
            equal &= a->keys[k].at == b->keys[k].at && a->keys[k].low[i] == b->keys[k].low[i] &&
                     a->keys[k].high[i] == b->keys[k].high[i];
        }
    }
    return equal;
}

float value_at_first(const value *of, int component) {
    return (of->from.low[component] + of->from.high[component]) / 2;
}

/* A key's numbers, the low ones first. */
static float number_of(const value_key *key, int index) {
    return (index < 4 ? key->low : key->high)[index % 4];
}

/* The farthest sample that a straight line from `first` reaches, while it stays within `leeways` of all between. */
static int farthest_reach(const value_key *samples, int first, int count, const float leeways[8]) {
    float least[8], most[8]; /* slopes */
    for (int next = first + 1; next < count; next++) {
        float run = fmaxf(samples[next].at - samples[first].at, 1e-6f);
        for (int i = 0; i < 8; i++) {
            float slope = (number_of(&samples[next], i) - number_of(&samples[first], i)) / run;
            bool is_bound = next > first + 1;
            if (is_bound && (slope < least[i] || slope > most[i])) {
                return next - 1;
            }
            least[i] = fmaxf(slope - leeways[i] / run, is_bound ? least[i] : -INFINITY);
            most[i] = fminf(slope + leeways[i] / run, is_bound ? most[i] : INFINITY);
        }
    }
    return count - 1;
}

void value_set_keys(value *changed, const value_key *samples, int count) {
    assert(count > 0);
    float leeways[8];
    bool moves = false;
    for (int i = 0; i < 8; i++) {
        float least = INFINITY, most = -INFINITY;
        for (int k = 0; k < count; k++) {
            least = fminf(least, number_of(&samples[k], i));
            most = fmaxf(most, number_of(&samples[k], i));
        }
        leeways[i] = (most - least) / 200 + 1e-6f;
        moves |= most > least;
    }
    bool counts_frames = changed->counts_frames;
    *changed = value_between(changed->width, samples->low, samples->high);
    changed->counts_frames = counts_frames && moves;
    for (int last = 0; moves && last < count - 1;) {
        changed->kind = KEYED;
        changed->keys[0] = samples[last = 0];
        for (changed->key_count = 1; last < count - 1 && changed->key_count < MOST_KEYS; changed->key_count++) {
            last = farthest_reach(samples, last, count, leeways);
            changed->keys[changed->key_count] = samples[last];
        }
        for (int i = 0; i < 8; i++) { /* for another try, if they did not fit */
            leeways[i] *= 2;
        }
    }
}
