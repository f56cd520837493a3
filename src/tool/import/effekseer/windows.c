#include "import/effekseer/windows.h"

#include "import/effekseer/curves.h"
#include "import/effekseer/reading.h"

#include <math.h>

window read_window(const node *of, const xml *settings, const float image[2]) {
    static const char *const groups[] = {"UVDefault", "UVFixed", "UVAnimation", "UVScroll", "UVFCurve"};
    window made = {.type = read_choice(settings, "UV", WHOLE), .holds = read_choice(settings, "Wrap", 0)};
    made.type = made.type >= WHOLE && made.type <= PART_CURVES ? made.type : WHOLE;
    bool is_chain = of->figure == RIBBON || of->figure == TRACK;
    if (is_chain && made.type >= FLIPBOOK &&
        !read_choice(of->drawing, "TrailTimeSource", of->project->version >= 1.7)) {
        NOTE(of, "its texture moves by the ribbon's clock, and not by the age of its oldest item");
    }
    const xml *group = xml_find(settings, groups[made.type]);
    made.flipbook = group = xml_find(group, "AnimationParams") ? xml_find(group, "AnimationParams") : group;
    bool has_curves = made.type == PART_CURVES;
    made.corner = has_curves ? read_curves(of, xml_find(group, "Start"), "XY", 0)
                             : read_steady(NULL, xml_find(group, "Start"), 2, 0, 1);
    made.size = has_curves ? read_curves(of, xml_find(group, "Size"), "XY", 0)
                           : read_steady(NULL, xml_find(group, "Size"), 2, 0, 1);
    if (made.type == SCROLLING) {
        made.corner.velocity = read_steady(NULL, xml_find(group, "Speed"), 2, 0, FRAME_RATE).from;
    }
    for (int i = 0; i < 2; i++) {
        value_adjust(&made.corner, i, made.type == WHOLE ? 0 : 1 / image[i], 0);
        value_adjust(&made.size, i, made.type == WHOLE ? 0 : 1 / image[i], made.type == WHOLE);
    }
    return made;
}

flipbook read_flipbook(const node *of, const xml *source) {
    flipbook made = {{fmaxf(floorf(read_number(source, "FrameCountX", 1)), 1),
                      fmaxf(floorf(read_number(source, "FrameCountY", 1)), 1)},
                     FRAME_RATE / fmaxf(read_number(source, "FrameLength", 1), 1),
                     read_choice(source, "LoopType", ONCE),
                     read_steady(of, xml_find(source, "StartSheet"), 1, 0, 1)};
    /* Rounded down, it would show some frames one tick late. */
    float last_digit = powf(10, floorf(log10f(made.fps)) - 3);
    made.fps = read_choice(source, "FrameLength/Infinite", 0) ? 0 : ceilf(made.fps / last_digit - 0.01f) * last_digit;
    /* The runtime rounds down, so it never draws the last. */
    made.first.from.high[0] = fmaxf(made.first.from.high[0] - 1, made.first.from.low[0]);
    return made;
}

void add_frame(element *of, flipbook *book, buffer *out) {
    int count = (int)fminf(book->cells[0] * book->cells[1], 1e6f);
    value first = book->first;
    first.from.high[0] += range_is_random(&first.from, 0);
    buffer played = {0};
    buffer_add(&played, "floor(");
    add_expression(of, &first, &played);
    buffer_format(&played, ") + floor(%s * ", clock_of(of));
    add_rounded(&played, book->fps);
    buffer_add(&played, " + 0.001)");
    if (book->order == BACK_AND_FORTH) {
        buffer_format(out, "(%d.5 - abs(mod(%s, %d) - %d.5))", count - 1, played.data, 2 * count, count - 1);
    } else {
        buffer_format(out, book->order == LOOP ? "mod(%s, %d)" : "min(%s, %d)", played.data,
                      count - (book->order != LOOP));
    }
    buffer_free(&played);
}

void add_frame_offset(const node *of, element *into, const window *shown, buffer *out) {
    buffer_add(out, "");
    if (shown->type != FLIPBOOK) {
        return;
    }
    flipbook book = read_flipbook(of, shown->flipbook);
    buffer_add(out, "floor(mod(");
    add_frame(into, &book, out);
    buffer_format(out, " / vec2(1, %d), ", (int)book.cells[0]);
    add_vector(out, 2, book.cells);
    buffer_add(out, ") + 0.001) * ");
    add_vector(out, 2, shown->size.from.low);
}

static void add_middle(buffer *out, const range *of) {
    add_vector(out, 2, (float[]){(of->low[0] + of->high[0]) / 2, (of->low[1] + of->high[1]) / 2});
}

/* A steady scroll needs only the clock. `params` has room for one window that does more. */
static void add_corner(const node *of, element *into, window *shown, snippet *pixels, buffer *out) {
    value start = shown->corner, speed = value_from(2, shown->corner.velocity);
    start.velocity = (range){0};
    bool is_steady = shown->type != FLIPBOOK && value_is_fixed(&start) && value_is_fixed(&speed);
    bool is_one = into->kind != AG_KIND_RIBBON || shown->type == FLIPBOOK;
    if (!is_steady && is_one && !pixels->are_params_taken && pixels->corner.width == 0) {
        pixels->corner = shown->corner;
        add_frame_offset(of, into, shown, &pixels->corner_offset);
        buffer_add(out, " + params.xy");
        return;
    }
    bool scrolls = !value_is_always(&speed, 0);
    if (!is_steady || (scrolls && pixels->are_params_taken)) {
        NOTE(of, "a texture's flipbook, curves, or random or moving place stay as they are at first");
    }
    if (!range_is_zero(&start.from)) {
        buffer_add(out, " + ");
        add_middle(out, &start.from);
    }
    if (scrolls && !pixels->are_params_taken) {
        buffer_add(out, " + params.z * ");
        add_middle(out, &speed.from);
        pixels->has_clock = true;
    }
}

void add_place_in(const node *of, element *into, window *shown, const char *shift, snippet *pixels, buffer *out) {
    buffer_add(out, shown->holds ? "clamp(" : "fract(");
    buffer_add(out, into->kind == AG_KIND_RIBBON ? "vec2(coord.y, 1.0 - coord.x)" : "coord");
    if (!value_is_always(&shown->size, 1)) {
        buffer_add(out, " * ");
        add_middle(out, &shown->size.from);
    }
    if (!value_is_fixed(&shown->size)) {
        NOTE(of, "the part of its texture that shows keeps one size");
    }
    add_corner(of, into, shown, pixels, out);
    if (shift) {
        buffer_format(out, " + %s", shift);
    }
    buffer_add(out, shown->holds ? ", 0.0, 0.9999)" : ")");
}
