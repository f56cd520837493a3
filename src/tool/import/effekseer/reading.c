#include "import/effekseer/reading.h"

#include "import/effekseer/equations.h"
#include "import/effekseer/spline.h"

#include <assert.h>
#include <math.h>

#define EASE_SAMPLES 65

value read_steady(const node *of, const xml *source, int width, float otherwise, float unit) {
    static const char *const axes[] = {"X", "Y", "Z"}, *const channels[] = {"R", "G", "B", "A"};
    assert(width >= 1 && width <= 4);
    float ends[2][4] = {{0}};
    for (int i = 0; i < width; i++) {
        const xml *part = width == 1 ? source : xml_find(source, width == 4 ? channels[i] : axes[i]);
        ends[0][i] = read_number(part, "Min", read_number(part, "", otherwise));
        ends[1][i] = read_number(part, "Max", read_number(part, "", otherwise));
    }
    value made = value_between(width, ends[0], ends[1]);
    for (int end = 0; end < 2; end++) {
        const xml *reference = xml_find(source, end ? "DynamicEquationMax" : "DynamicEquationMin");
        reference = reference ? reference : xml_find(source, "DynamicEquation");
        for (int i = 0; i < width && reference && of; i++) {
            made.from.formulas[end][i] = read_equation(of, reference, end ? made.from.high : made.from.low, i, unit);
        }
    }
    for (int i = 0; i < width; i++) {
        value_adjust(&made, i, unit, 0);
    }
    return made;
}

value read_moving(const node *of, const xml *source, const char *start, int width, float otherwise) {
    value made = read_steady(of, xml_find(source, start), width, otherwise, 1);
    made.kind = MOVING;
    made.velocity = read_steady(of, xml_find(source, "Velocity"), width, 0, FRAME_RATE).from;
    made.acceleration = read_steady(of, xml_find(source, "Acceleration"), width, 0, FRAME_RATE * FRAME_RATE).from;
    return made;
}

/* ---- Eases ---- */

/* An ease's Type is ten times its family, plus which of its ends is slow. */
enum {
    BY_SPEEDS,
    QUADRATIC,
    CUBIC,
    QUARTIC,
    QUINTIC,
    BACK,
    BOUNCE
};
enum {
    SLOW_START,
    SLOW_END,
    SLOW_ENDS
};
#define BACK_SLOPE 4.8f

/* A speed is the degrees by which the curve is steeper than the diagonal. */
void read_slopes(const xml *source, float slopes[2]) {
    for (int i = 0; i < 2; i++) {
        float degrees = fminf(fmaxf(read_number(source, i ? "EndSpeed" : "StartSpeed", 0), -40), 40) + 45;
        slopes[i] = roundf(100 * tanf(degrees * (float)M_PI / 180)) / 100;
    }
}

/* Returns false for an ease that is no cubic. */
static bool find_slopes(const xml *source, int type, float slopes[2]) {
    int family = type / 10, ends = type % 10;
    read_slopes(type == 0 ? source : NULL, slopes);
    if (family <= BY_SPEEDS || family > BOUNCE) {
        return true;
    }
    slopes[ends != SLOW_START] = 0;
    slopes[ends == SLOW_START] = family == BACK ? BACK_SLOPE : (float)family + 1;
    return ends != SLOW_ENDS && (family == QUADRATIC || family == CUBIC || family == BACK);
}

static float along_cubic(const float slopes[2], float t) {
    return t + t * (1 - t) * ((1 - t) * (slopes[0] - 1) - t * (slopes[1] - 1));
}

/* A fall, and three hops of 4, 2 and 1 elevenths of the time. */
static float bounced(float t) {
    float elevenths = 11 * t, half = elevenths < 8 ? 2 : elevenths < 10 ? 1 : 0.5f;
    float from_top = elevenths - (12 - 3 * half);
    return elevenths < 4 ? elevenths * elevenths / 16 : 1 + 8 * (from_top * from_top - half * half) / 121;
}

static float with_slow_start(int family, float t) {
    return family == BOUNCE ? 1 - bounced(1 - t)
           : family == BACK ? along_cubic((float[]){0, BACK_SLOPE}, t)
                            : powf(t, (float)family + 1);
}

static float eased(const xml *source, int type, float t) {
    float slopes[2];
    if (find_slopes(source, type, slopes)) {
        return along_cubic(slopes, t);
    }
    int family = type / 10, ends = type % 10;
    float parts = ends == SLOW_ENDS ? 2 : 1;
    bool is_first = ends == SLOW_START || (ends == SLOW_ENDS && t < 0.5f);
    return is_first ? with_slow_start(family, t * parts) / parts : 1 - with_slow_start(family, (1 - t) * parts) / parts;
}

static void sample_ease(const node *of, const xml *source, const int types[3], float otherwise, value *made) {
    bool has_middle = read_choice(source, "IsMiddleEnabled", 0), draws_twice = false;
    range middle = read_steady(of, xml_find(source, "Middle"), made->width, otherwise, 1).from;
    value_key samples[EASE_SAMPLES] = {{0}};
    for (int i = 0; i < made->width; i++) {
        draws_twice |= range_is_random(&made->from, i) + range_is_random(&made->to, i) +
                           (has_middle && range_is_random(&middle, i)) >
                       1;
        for (int k = 0; k < 2 * EASE_SAMPLES; k++) {
            value_key *sample = &samples[k / 2];
            const float *const lows[] = {made->from.low, middle.low, made->to.low};
            const float *const highs[] = {made->from.high, middle.high, made->to.high}, *const *points =
                                                                                            k % 2 ? highs : lows;
            sample->at = (float)(sample - samples) / (EASE_SAMPLES - 1);
            float t = eased(source, types[i], sample->at);
            (k % 2 ? sample->high : sample->low)[i] = has_middle ? along_spline(points, 3, made->width, i, t)
                                                                 : points[0][i] + (points[2][i] - points[0][i]) * t;
        }
    }
    if (draws_twice) {
        NOTE(of, "the random start and end of an ease are drawn together");
    }
    if (value_has_formula(made)) {
        NOTE(of, "the equations of an ease of this kind are left out");
    }
    value_set_keys(made, samples, EASE_SAMPLES);
}

value read_eased(const node *of, const xml *source, int width, float otherwise) {
    static const char *const own_types[] = {"TypeX", "TypeY", "TypeZ"};
    value made = read_steady(of, xml_find(source, "Start"), width, otherwise, 1);
    made.kind = EASED;
    made.to = read_steady(of, xml_find(source, "End"), width, otherwise, 1).from;
    int types[3] = {read_choice(source, "Type", 0)};
    bool is_one_cubic = !read_choice(source, "IsMiddleEnabled", 0);
    for (int i = 0; i < 3; i++) {
        bool has_own = read_choice(source, "IsIndividualTypeEnabled", 0);
        types[i] = has_own && i < width ? read_choice(source, width == 1 ? "Type_A" : own_types[i], 1) : types[0];
        is_one_cubic &= types[i] == types[0];
    }
    if (width == 3 && read_choice(source, "IsRandomGroupEnabled", 0)) {
        NOTE(of, "axes that share a random number each draw their own");
    }
    if (!(find_slopes(source, types[0], made.slopes) && is_one_cubic) && width < 4) {
        sample_ease(of, source, types, otherwise, &made);
    }
    return made;
}

value read_chosen(const node *of, const xml *parent, const char *name, float otherwise) {
    int choice = read_choice(parent, name, 0);
    buffer path = {0};
    buffer_format(&path, "%s_%s", name, choice == 1 ? "Random" : choice == 2 ? "Easing" : "Fixed");
    const xml *source = xml_find(parent, path.data);
    buffer_free(&path);
    return choice == 2 ? read_eased(of, source, 1, otherwise) : read_steady(of, source, 1, otherwise, 1);
}
