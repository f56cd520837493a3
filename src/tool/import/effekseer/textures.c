#include "import/effekseer/textures.h"

#include "import/effekseer/images.h"
#include "import/effekseer/reading.h"
#include "import/effekseer/windows.h"

#include <math.h>

#define STAND_IN "builtin:glow"
#define MOST_CELLS 256
#define USUAL_SIDE 128 /* pixels, against which a window is measured unless that is its texture */

static const char *path_of(const node *of) {
    const char *own = xml_text(material_setting(of, "ColorTexture"), "", "");
    return material_of(of) == HAS_GRAPH ? xml_text(of->material, "MaterialFile/Texture/KeyValue/Value", own) : own;
}

static bool blends_frames(const node *of) {
    return read_choice(of->material, "UVAnimation/FlipbookInterpolationType", 0);
}

/* Returns false unless the frames fill the image. */
static bool put_grid(const node *of, element *into, const window *shown) {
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
    if (blends_frames(of)) {
        put_json(into, "blend_frames", "true");
    }
    return true;
}

/* Any part is a window that slides over the repeating image. */
static void put_window(const node *of, element *into, window *shown) {
    buffer added = {0};
    add_frame_offset(of, into, shown, &added);
    value speed = value_from(2, shown->corner.velocity);
    shown->corner.velocity = (range){0};
    put_value(into, "tiles", &shown->size);
    put_sum(into, "uv_offset", &shown->corner, added.data);
    put_value(into, "uv_scroll", &speed);
    buffer_free(&added);
}

/* For a window that is flipped or shifted, that stops at the image's edges, or that must leave `coord` to a snippet. */
static void add_reading(const node *of, element *into, window *shown, snippet *pixels) {
    buffer_add(&pixels->reading, "    at = ");
    add_place_in(of, into, shown, pixels->is_shifted ? "shift" : NULL, pixels, &pixels->reading);
    buffer_add(&pixels->reading, ";\n");
}

static void put_part(const node *of, element *into, window *shown, snippet *pixels) {
    float edges[4];
    bool is_inside = true, is_flipped = false;
    for (int i = 0; i < 4; i++) {
        edges[i] = shown->corner.from.low[i % 2] + (i < 2 ? 0 : shown->size.from.low[i % 2]);
        is_inside &= edges[i] >= 0 && edges[i] <= 1;
        is_flipped |= value_at_first(&shown->size, i % 2) < 0;
    }
    bool is_fixed = value_is_fixed(&shown->corner) && value_is_fixed(&shown->size);
    bool is_held = shown->holds && !(is_inside && is_fixed);
    if (is_fixed && is_inside && shown->type != FLIPBOOK && of->figure == SPRITE) {
        put_numbers(into, "uv", 4, edges);
    } else if (shown->type == WHOLE) {
        return;
    } else if (is_held || is_flipped || pixels->reading.size > 0 || pixels->painting.size > 0) {
        add_reading(of, into, shown, pixels);
    } else {
        put_window(of, into, shown);
    }
}

/* ---- Ribbons ---- */

/* There the image runs down a ribbon from its oldest item, and here from left to right from its newest. */
static const char *cut_for_ribbon(const node *of, const window *shown) {
    buffer key = {0};
    buffer_format(&key, "%s\n%d", path_of(of), shown->holds);
    for (int i = 0; i < 2; i++) {
        buffer_add_numbers(&key, (float[]){value_at_first(&shown->corner, i), value_at_first(&shown->size, i)}, 2);
    }
    texture *known = recall_texture(of->project, key.data);
    picture image = {0};
    if (!known->name && load_texture(of, path_of(of), &image)) {
        const float counts[2] = {(float)image.pixels.width, (float)image.pixels.height};
        cutting cut = {.is_turned = true, .holds = shown->holds};
        for (int i = 0; i < 2; i++) {
            cut.corner[i] = value_at_first(&shown->corner, i) * counts[i];
            cut.size[i] = value_at_first(&shown->size, i) * counts[i];
            cut.sides[1 - i] = (int)fminf(fmaxf(roundf(fabsf(cut.size[i])), 1), LONGEST_SIDE);
        }
        decoded_image turned = blank_image(cut.sides[0], cut.sides[1]);
        copy_texels(&image.pixels, &cut, &turned, 0);
        known->name = keep_made_image(of, path_of(of), "_turned.png", &turned);
    }
    picture_free(&image);
    buffer_free(&key);
    return known->name;
}

/* Whether the window stays, or only scrolls along the ribbon through whole repeats. */
static bool can_be_cut(const window *shown) {
    value speed = value_from(2, shown->corner.velocity);
    float repeats = value_at_first(&shown->size, 1);
    bool may_scroll = fabsf(repeats) >= 1 && repeats == roundf(repeats) && !shown->holds;
    return shown->type != FLIPBOOK && shown->type != PART_CURVES && value_at_first(&speed, 0) == 0 &&
           (may_scroll || value_at_first(&speed, 1) == 0);
}

static void put_ribbon_scroll(element *into, const window *shown) {
    value speed = value_from(2, shown->corner.velocity);
    if (value_at_first(&speed, 1) != 0) {
        put_number(into, "scroll", value_at_first(&speed, 1) / value_at_first(&shown->size, 1));
    }
}

void put_texture(const node *of, element *into, snippet *pixels) {
    if (!*path_of(of)) {
        return;
    }
    float size[2];
    bool is_ribbon = into->kind == AG_KIND_RIBBON, has_image = measure_texture(of, path_of(of), size);
    bool counts_own_pixels = has_image && read_choice(of->material, "UVTextureReferenceTarget", 1) == 1;
    window shown = read_window(of, material_of(of) == HAS_GRAPH ? NULL : of->material,
                               counts_own_pixels ? size : (float[]){USUAL_SIDE, USUAL_SIDE});
    /* `scroll` would move `coord` too. */
    bool is_cut = is_ribbon && can_be_cut(&shown) && !pixels->is_shifted &&
                  (pixels->painting.size == 0 || range_is_zero(&shown.corner.velocity));
    const char *name = !has_image ? NULL
                       : is_cut   ? cut_for_ribbon(of, &shown)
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
    if (is_ribbon && read_choice(of->drawing, "TextureUVType/Type", 0)) {
        NOTE(of, "its texture is stretched over the ribbon, and not tiled");
    }
    if (shown.type == FLIPBOOK && !pixels->is_shifted && put_grid(of, into, &shown)) {
        return;
    }
    if (shown.type == FLIPBOOK && blends_frames(of)) {
        NOTE(of, "the frames of its flipbook do not fade into each other");
    }
    if (is_cut) {
        put_ribbon_scroll(into, &shown);
    } else if (is_ribbon || pixels->is_shifted) {
        add_reading(of, into, &shown, pixels);
    } else {
        put_part(of, into, &shown, pixels);
    }
}
