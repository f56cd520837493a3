/* A figure's texture, and the part of it that shows. The editor counts that in pixels. */
#include "import/effekseer/node.h"
#include "import/image.h"
#include "import/names.h"
#include "import/picture.h"

#include <math.h>
#include <stdlib.h>

#define STAND_IN "builtin:glow"
#define LONGEST_SIDE 2048 /* of a picture that is cut for a ribbon */
#define MOST_CELLS 256

enum {
    WHOLE,
    FIXED_PART,
    FLIPBOOK,
    SCROLLING,
    PART_CURVES
};
enum {
    ONCE,
    LOOP,
    BACK_AND_FORTH
};

/* ---- Images ---- */

static const char *path_of(const node *of) {
    const char *own = xml_text(material_setting(of, "ColorTexture"), "", "");
    return material_of(of) == HAS_GRAPH ? xml_text(of->material, "MaterialFile/Texture/KeyValue/Value", own) : own;
}

static bool load(const node *of, picture *image) {
    buffer content = {0};
    import_job *job = of->project->job;
    bool ok =
        job_read(job, of->name, "texture", path_of(of), &content) && picture_decode(image, job, path_of(of), &content);
    buffer_free(&content);
    return ok;
}

/* Where to keep what comes of `key`. It starts as zero, and lasts until the next call. */
static texture *recall(project *all, const char *key, bool *is_new) {
    *is_new = table_add(&all->texture_keys, key);
    if (*is_new) {
        all->textures = resize(all->textures, (size_t)all->texture_keys.count, sizeof *all->textures);
        all->textures[all->texture_keys.count - 1] = (texture){0};
    }
    return &all->textures[table_find(&all->texture_keys, key)];
}

/* Returns false if it has no image to measure. */
static bool find_size(const node *of, float size[2]) {
    bool is_new;
    texture *known = recall(of->project, path_of(of), &is_new);
    picture image = {0};
    if ((is_new || known->size[0] == 0) && load(of, &image)) {
        known->size[0] = (float)image.pixels.width;
        known->size[1] = (float)image.pixels.height;
    }
    picture_free(&image);
    memcpy(size, known->size, sizeof known->size);
    return size[0] > 0;
}

/* ---- The part that shows ---- */

/* In shares of the image. */
typedef struct part {
    value corner, size;
    int type;
    const xml *flipbook;
} part;

static part read_part(const node *of, const float image[2]) {
    static const char *const groups[] = {"UVDefault", "UVFixed", "UVAnimation", "UVScroll", "UVFCurve"};
    part made = {.type = material_of(of) == HAS_GRAPH ? WHOLE : read_choice(of->material, "UV", WHOLE)};
    made.type = made.type >= WHOLE && made.type <= PART_CURVES ? made.type : WHOLE;
    const xml *group = xml_find(of->material, groups[made.type]);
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

typedef struct flipbook {
    float cells[2], fps;
    int order;
    value first;
} flipbook;

static flipbook read_flipbook(const node *of, const xml *source) {
    flipbook made = {{fmaxf(floorf(read_number(source, "FrameCountX", 1)), 1),
                      fmaxf(floorf(read_number(source, "FrameCountY", 1)), 1)},
                     FRAME_RATE / fmaxf(read_number(source, "FrameLength", 1), 1),
                     read_choice(source, "LoopType", ONCE),
                     read_steady(of, xml_find(source, "StartSheet"), 1, 0, 1)};
    made.fps = read_choice(source, "FrameLength/Infinite", 0) ? 0 : made.fps;
    /* The runtime rounds down, so it never draws the last. */
    made.first.from.high[0] = fmaxf(made.first.from.high[0] - 1, made.first.from.low[0]);
    return made;
}

static void add_frame(element *of, flipbook *book, buffer *out) {
    int count = (int)fminf(book->cells[0] * book->cells[1], 1e6f);
    value first = book->first;
    first.from.high[0] += range_is_random(&first.from, 0);
    buffer played = {0};
    buffer_add(&played, "floor(");
    add_expression(of, &first, &played);
    buffer_add(&played, ") + floor(age * ");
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

/* Returns false unless the frames fill the image. */
static bool put_grid(const node *of, element *into, const part *shown) {
    flipbook book = read_flipbook(of, shown->flipbook);
    bool fills = of->figure == SPRITE && value_is_always(&shown->corner, 0);
    for (int i = 0; i < 2; i++) {
        fills &= fabsf(shown->size.from.low[i] * book.cells[i] - 1) < 0.01f && book.cells[i] <= MOST_CELLS;
    }
    if (!fills) {
        return false;
    }
    buffer_add_member(&into->text, "grid", book.cells, 2);
    put_word(into, "play",
             book.fps == 0 || book.order == BACK_AND_FORTH ? "hold"
             : book.order == LOOP                          ? "loop"
                                                           : "once");
    if (book.order == BACK_AND_FORTH) {
        buffer frame = {0};
        add_frame(into, &book, &frame);
        put_binding(into, "frame", frame.data);
        buffer_free(&frame);
    } else {
        put_number(into, "fps", book.fps);
        put_value(into, "frame", &book.first);
    }
    if (read_choice(of->material, "UVAnimation/FlipbookInterpolationType", 0)) {
        put_json(into, "blend_frames", "true");
    }
    return true;
}

/* How far a flipbook's frame lies from its first. */
static void add_frame_offset(const node *of, element *into, const part *shown, buffer *out) {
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

/* Any part is a window that slides over the repeating image. */
static void put_window(const node *of, element *into, part *shown) {
    buffer added = {0};
    add_frame_offset(of, into, shown, &added);
    value speed = value_from(2, shown->corner.velocity);
    shown->corner.velocity = (range){0};
    put_value(into, "tiles", &shown->size);
    put_sum(into, "uv_offset", &shown->corner, added.data);
    put_value(into, "uv_scroll", &speed);
    buffer_free(&added);
}

/* For a window that is flipped, that stops at the image's edges, or that must leave `coord` to a snippet. */
static void put_window_as_snippet(const node *of, element *into, part *shown, snippet *pixels) {
    buffer added = {0};
    add_frame_offset(of, into, shown, &added);
    if (added.size > 0) {
        buffer_splice(&added, 0, 0, "vec4(", strlen("vec4("));
        buffer_add(&added, ", 0, 0)");
    }
    value corner = value_part(&shown->corner, "xy00");
    put_sum(into, "shader_params", &corner, added.data);
    pixels->has_params = true;
    bool holds = read_choice(of->material, "Wrap", 0);
    buffer_format(&pixels->reading, "    at = %s(params.xy + coord * ", holds ? "clamp" : "fract");
    add_vector(&pixels->reading, 2, (float[]){value_at_first(&shown->size, 0), value_at_first(&shown->size, 1)});
    buffer_add(&pixels->reading, holds ? ", 0.0, 0.9999);\n" : ");\n");
    if (!value_is_fixed(&shown->size)) {
        NOTE(of, "the part of its texture that shows keeps one size");
    }
    buffer_free(&added);
}

static void put_part(const node *of, element *into, part *shown, snippet *pixels) {
    float edges[4];
    bool is_inside = true, is_flipped = false;
    for (int i = 0; i < 4; i++) {
        edges[i] = shown->corner.from.low[i % 2] + (i < 2 ? 0 : shown->size.from.low[i % 2]);
        is_inside &= edges[i] >= 0 && edges[i] <= 1;
        is_flipped |= value_at_first(&shown->size, i % 2) < 0;
    }
    bool is_fixed = value_is_fixed(&shown->corner) && value_is_fixed(&shown->size);
    bool is_held = read_choice(of->material, "Wrap", 0) && !(is_inside && is_fixed);
    if (is_fixed && is_inside && shown->type != FLIPBOOK && of->figure == SPRITE) {
        put_numbers(into, "uv", 4, edges);
    } else if (shown->type == WHOLE || (shown->type == FLIPBOOK && put_grid(of, into, shown))) {
        return;
    } else if (is_held || is_flipped || pixels->reading.size > 0 || pixels->painting.size > 0) {
        put_window_as_snippet(of, into, shown, pixels);
    } else {
        put_window(of, into, shown);
    }
}

/* ---- Ribbons ---- */

static int wrapped(float texel, int count, bool holds) {
    float whole = floorf(texel), last = (float)count - 1;
    return (int)fminf(fmaxf(holds ? whole : whole - floorf(whole / (float)count) * (float)count, 0), last);
}

/* There the image runs down a ribbon from its oldest item, and here from left to right from its newest. */
static void turn_for_ribbon(const decoded_image *image, const part *shown, bool holds, buffer *png) {
    const float counts[2] = {(float)image->width, (float)image->height};
    float corner[2], size[2];
    int sides[2];
    for (int i = 0; i < 2; i++) {
        corner[i] = value_at_first(&shown->corner, i) * counts[i];
        size[i] = value_at_first(&shown->size, i) * counts[i];
        sides[1 - i] = (int)fminf(fmaxf(roundf(fabsf(size[i])), 1), LONGEST_SIDE);
    }
    uint8_t *turned = zeroed((size_t)sides[0] * (size_t)sides[1], 4), *next = turned;
    for (int y = 0; y < sides[1]; y++) {
        int column = wrapped(corner[0] + size[0] * ((float)y + 0.5f) / (float)sides[1], image->width, holds);
        for (int x = 0; x < sides[0]; x++, next += 4) {
            int row = wrapped(corner[1] + size[1] * (1 - ((float)x + 0.5f) / (float)sides[0]), image->height, holds);
            memcpy(next, image->rgba.data + 4 * ((size_t)row * (size_t)image->width + (size_t)column), 4);
        }
    }
    add_png(turned, sides[0], sides[1], png);
    free(turned);
}

static const char *cut_for_ribbon(const node *of, const part *shown) {
    buffer key = {0}, png = {0};
    bool holds = read_choice(of->material, "Wrap", 0), is_new;
    buffer_format(&key, "%s\n%d", path_of(of), holds);
    for (int i = 0; i < 2; i++) {
        buffer_add_numbers(&key, (float[]){value_at_first(&shown->corner, i), value_at_first(&shown->size, i)}, 2);
    }
    texture *known = recall(of->project, key.data, &is_new);
    picture image = {0};
    if (is_new && load(of, &image)) {
        turn_for_ribbon(&image.pixels, shown, holds, &png);
        buffer_set(&key, path_of(of), (size_t)(extension_of(path_of(of)) - path_of(of)));
        buffer_add(&key, "_turned.png");
        known->name = job_keep_file(of->project->job, key.data, &png);
    }
    picture_free(&image);
    buffer_free(&key);
    buffer_free(&png);
    return known->name;
}

static void put_ribbon_part(const node *of, element *into, const part *shown) {
    value speed = value_from(2, shown->corner.velocity);
    float repeats = value_at_first(&shown->size, 1);
    bool scrolls = fabsf(repeats) >= 1 && repeats == roundf(repeats);
    if (scrolls) {
        put_number(into, "scroll", value_at_first(&speed, 1) / repeats);
    }
    bool stands_still = value_at_first(&speed, 0) != 0 || (!scrolls && value_at_first(&speed, 1) != 0);
    if (stands_still || shown->type == FLIPBOOK || shown->type == PART_CURVES) {
        NOTE(of, "its texture stays as it is at first");
    }
    if (read_choice(of->drawing, "TextureUVType/Type", 0)) {
        NOTE(of, "its texture is stretched over the ribbon, and not tiled");
    }
}

void put_texture(const node *of, element *into, snippet *pixels) {
    if (!*path_of(of)) {
        return;
    }
    float size[2];
    bool is_ribbon = into->kind == AG_KIND_RIBBON, has_image = find_size(of, size);
    part shown = read_part(of, has_image ? size : (float[]){1, 1});
    const char *name = !has_image  ? NULL
                       : is_ribbon ? cut_for_ribbon(of, &shown)
                                   : job_copy_image(of->project->job, of->name, path_of(of));
    if (!name) {
        NOTE(of, STAND_IN " stands in for \"%.500s\"", path_of(of));
        put_word(into, "texture", STAND_IN);
        return;
    }
    put_word(into, "texture", name);
    if (read_choice(of->material, "Filter", 1) == 0) {
        put_word(into, "filter", "pixel");
    }
    if (is_ribbon) {
        put_ribbon_part(of, into, &shown);
    } else {
        put_part(of, into, &shown, pixels);
    }
}
