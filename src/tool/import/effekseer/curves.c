#include "import/effekseer/curves.h"

#include <math.h>
#include <stdlib.h>

#define MOST_FRAMES 3600 /* of a curve that are looked at */
#define MOST_POINTS 1024 /* likewise */
#define PERCENT 100
#define MOST_MARKERS 32

/* What a curve does before its first point and after its last. */
enum {
    HOLDS,
    REPEATS,
    RUNS_BACK
};

typedef struct point {
    float at[2], left[2], right[2]; /* each a frame and a value; the last two are the handles of a Bezier curve */
    bool is_straight;
} point;

typedef struct curve {
    point points[MOST_POINTS];
    int count, before, after;
    float step; /* the runtime has only samples, this many frames apart */
} curve;

static int compare_points(const void *a, const void *b) {
    float first = ((const point *)a)->at[0], second = ((const point *)b)->at[0];
    return (first > second) - (first < second);
}

static void read_curve(const node *of, const xml *source, curve *made) {
    made->count = 0;
    made->before = read_choice(source, "StartType", HOLDS);
    made->after = read_choice(source, "EndType", HOLDS);
    made->step = fmaxf(read_number(source, "Sampling", of->project->version < 1.5 ? 5 : 10), 1);
    EACH_XML(key, source) {
        if (strncmp(key->name, "Key", 3) != 0) {
            continue;
        }
        if (made->count == MOST_POINTS) {
            NOTE(of, "an F-curve's keys past the first %d are left out", MOST_POINTS);
            break;
        }
        made->points[made->count++] = (point){{read_number(key, "Frame", 0), read_number(key, "Value", 0)},
                                              {read_number(key, "LeftX", 0), read_number(key, "LeftY", 0)},
                                              {read_number(key, "RightX", 0), read_number(key, "RightY", 0)},
                                              read_choice(key, "InterpolationType", 0) == 1};
    }
    qsort(made->points, (size_t)made->count, sizeof *made->points, compare_points);
}

/* Handles are shortened by `reach`. */
static float on_bezier(const point *from, int axis, float reach, float t) {
    const point *to = from + 1;
    float s = 1 - t, out = reach * (from->right[axis] - from->at[axis]), in = reach * (to->left[axis] - to->at[axis]);
    return from->at[axis] + (to->at[axis] - from->at[axis]) * t * t * (3 - 2 * t) + 3 * s * t * (s * out + t * in);
}

static float drawn_at(const curve *of, float frame) {
    int first = 0;
    for (int last = of->count - 1; last - first > 1;) {
        int middle = (first + last) / 2;
        *(of->points[middle].at[0] <= frame ? &first : &last) = middle;
    }
    const point *from = &of->points[first], *to = from + 1;
    float length = fmaxf(to->at[0] - from->at[0], 1e-6f), low = 0, high = 1;
    if (from->is_straight) {
        return from->at[1] + (to->at[1] - from->at[1]) * (frame - from->at[0]) / length;
    }
    /* Handles that overlap would make it turn back. */
    float reach = length / fmaxf(fabsf(from->right[0] - from->at[0]) + fabsf(to->left[0] - to->at[0]), length);
    while (high - low > 1e-6f) {
        float t = (low + high) / 2;
        *(on_bezier(from, 0, reach, t) < frame ? &low : &high) = t;
    }
    return on_bezier(from, 1, reach, frame < to->at[0] ? low : 1);
}

static float played_at(const curve *of, float frame, float otherwise) {
    if (of->count == 0) {
        return otherwise;
    }
    float start = of->points[0].at[0], length = of->points[of->count - 1].at[0] - start, into = frame - start;
    if (length <= 0) {
        return of->points[0].at[1];
    }
    if (into < 0) {
        into = of->before == HOLDS ? 0 : of->before == REPEATS ? length - fmodf(-into, length) : fmodf(-into, length);
    } else if (into > length) {
        into = of->after == HOLDS ? length : of->after == REPEATS ? fmodf(into, length) : length - fmodf(into, length);
    }
    float earlier = floorf(into / of->step) * of->step, first = drawn_at(of, start + earlier);
    return into < length
               ? first + (drawn_at(of, start + fminf(earlier + of->step, length)) - first) * (into - earlier) / of->step
               : of->points[of->count - 1].at[1];
}

value read_curves(const node *of, const xml *source, const char *channels, float otherwise) {
    const xml *keys = xml_find(source, "Keys");
    value made = {.width = (int)strlen(channels),
                  .counts_frames = of->project->version < 1.5 || !read_choice(keys, "Timeline", 1)};
    int count = 1 + (made.counts_frames ? (int)fminf(of->lifetime.from.high[0], MOST_FRAMES) : PERCENT);
    value_key *samples = zeroed((size_t)count, sizeof *samples);
    curve *one = zeroed(1, sizeof *one);
    for (int i = 0; i < made.width; i++) {
        const xml *channel = xml_find(keys, (char[]){channels[i], '\0'});
        read_curve(of, channel, one);
        float least = read_number(channel, "OffsetMin", 0), most = read_number(channel, "OffsetMax", 0);
        for (int k = 0; k < count; k++) {
            float number = played_at(one, (float)k, otherwise);
            samples[k].at = (float)k / (made.counts_frames ? 1 : PERCENT);
            samples[k].low[i] = number + fminf(least, most);
            samples[k].high[i] = number + fmaxf(least, most);
        }
        if (count > MOST_FRAMES && one->count > 1 &&
            (one->after != HOLDS || one->points[one->count - 1].at[0] > MOST_FRAMES)) {
            NOTE(of, "an F-curve stops after %d frames", MOST_FRAMES);
        }
    }
    value_set_keys(&made, samples, count);
    if (made.key_count > MOST_KEYS / 2) {
        NOTE(of, "an F-curve of many turns may be smoothed, to at most %d keys", MOST_KEYS);
    }
    free(samples);
    free(one);
    return made;
}

value read_gradient(const xml *source) {
    static const char *const channels[] = {"ColorR", "ColorG", "ColorB", "Alpha"};
    value_key samples[PERCENT + 1] = {{0}};
    curve *one = zeroed(1, sizeof *one);
    for (int i = 0; i < 4; i++) {
        const xml *markers = xml_find(source, i < 3 ? "ColorMarkers" : "AlphaMarkers");
        one->count = 0;
        one->step = 1;
        for (const xml *key = markers ? markers->first : NULL; key && one->count < MOST_MARKERS; key = key->next) {
            float number = 255 * read_number(key, channels[i], 1) * read_number(key, "Intensity", 1);
            one->points[one->count++] =
                (point){{PERCENT * read_number(key, "Position", 0), number}, .is_straight = true};
        }
        qsort(one->points, (size_t)one->count, sizeof *one->points, compare_points);
        for (int k = 0; k <= PERCENT; k++) {
            samples[k].at = (float)k / PERCENT;
            samples[k].low[i] = samples[k].high[i] = fminf(played_at(one, (float)k, 255), 255);
        }
    }
    free(one);
    value made = {.width = 4};
    value_set_keys(&made, samples, COUNT_OF(samples));
    return made;
}
