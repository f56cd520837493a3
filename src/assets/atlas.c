#include "assets/atlas.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/suggest.h"
#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int compare_labels(const void *first, const void *second) {
    const ag_label *a = first, *b = second;
    int order = strcmp(a->text, b->text);
    return order ? order : a->place - b->place;
}

static int compare_naturally(const void *first, const void *second) {
    const char *a = ((const ag_label *)first)->text, *b = ((const ag_label *)second)->text;
    while (*a && (*a == *b || (ag_is_digit(*a) && ag_is_digit(*b)))) {
        size_t length = 1;
        if (ag_is_digit(*a)) {
            a += strspn(a, "0");
            b += strspn(b, "0");
            length = strspn(a, AG_DIGITS);
            if (length != strspn(b, AG_DIGITS))
                return length < strspn(b, AG_DIGITS) ? -1 : 1;
        }
        int order = memcmp(a, b, length);
        if (order)
            return order;
        a += length;
        b += length;
    }
    return *a == *b ? compare_labels(first, second) : (uint8_t)*a - (uint8_t)*b;
}

/* How much of a name comes before its last number, or -1 if it has none. */
static int stem_length(const char *name) {
    int length = (int)strlen(name);
    while (length > 0 && !ag_is_digit(name[length - 1]))
        length--;
    if (length == 0)
        return -1;
    while (length > 0 && ag_is_digit(name[length - 1]))
        length--;
    return length;
}

/* How many frames, from `first` on, have names that are the same up to their last number. */
static int series_length(const ag_atlas *atlas, int first) {
    const ag_atlas_frame *frames = atlas->frames.data + first;
    int stem = stem_length(frames[0].label.text), count = 0;
    while (stem >= 0 && first + count < atlas->frames.count && stem_length(frames[count].label.text) == stem &&
           memcmp(frames[count].label.text, frames[0].label.text, (size_t)stem) == 0)
        count++;
    return count;
}

void ag_atlas_order_frames(ag_atlas *atlas, bool one_series) {
    bool numbered = false;
    for (int i = 0; i < atlas->frames.count; i++)
        numbered = numbered || stem_length(atlas->frames.data[i].label.text) >= 0;
    if (numbered && (!one_series || series_length(atlas, 0) == atlas->frames.count))
        qsort(atlas->frames.data, (size_t)atlas->frames.count, sizeof *atlas->frames.data, compare_naturally);
}

bool ag_atlas_index_frames(ag_atlas *atlas) {
    atlas->names = ag_arena_alloc(&atlas->arena, (size_t)atlas->frames.count * sizeof *atlas->names);
    if (!atlas->names)
        return false;
    for (int i = 0; i < atlas->frames.count; i++)
        atlas->names[i] = (ag_label){atlas->frames.data[i].label.text, i};
    qsort(atlas->names, (size_t)atlas->frames.count, sizeof *atlas->names, compare_labels);
    return true;
}

bool ag_atlas_add_frame(ag_atlas *atlas, const char *name, ag_atlas_frame frame) {
    AG_ASSERT(atlas->frames.count < AG_MAX_FRAMES);
    char number[16];
    snprintf(number, sizeof number, "%d", atlas->frames.count);
    frame.label = (ag_label){ag_arena_text(&atlas->arena, name ? name : number), atlas->frames.count};
    if (!frame.label.text || !AG_RESERVE(atlas->arena.memory, atlas->frames, atlas->frames.count + 1))
        return false;
    atlas->frames.data[atlas->frames.count++] = frame;
    return true;
}

bool ag_atlas_add_animation(ag_atlas *atlas, const char *name, ag_animation animation) {
    animation.label = (ag_label){ag_arena_text(&atlas->arena, name), atlas->animations.count};
    if (!animation.label.text || !AG_RESERVE(atlas->arena.memory, atlas->animations, atlas->animations.count + 1))
        return false;
    atlas->animations.data[atlas->animations.count++] = animation;
    return true;
}

static bool add_series(ag_atlas *atlas, int first, int count) {
    char *name = ag_arena_text(&atlas->arena, atlas->frames.data[first].label.text);
    if (!name)
        return false;
    int length = stem_length(name);
    while (length > 0 && strchr(" _-./(", name[length - 1]))
        length--;
    name[length] = '\0';
    return ag_atlas_add_animation(atlas, name, (ag_animation){.first = first, .count = count});
}

bool ag_atlas_index_animations(ag_atlas *atlas) {
    for (int first = 0; first < atlas->frames.count;) {
        int count = series_length(atlas, first);
        if (count > 0 && !add_series(atlas, first, count))
            return false;
        first += AG_MAX(count, 1);
    }
    if (atlas->animations.count > 0)
        qsort(atlas->animations.data, (size_t)atlas->animations.count, sizeof *atlas->animations.data, compare_labels);
    return true;
}

/* The first of some sorted, labelled items that has this text, or NULL. */
static const void *search(const void *items, int count, size_t item_size, const char *text) {
    const ag_label *found = NULL;
    for (int low = 0, high = count; low < high;) {
        int middle = low + (high - low) / 2;
        const ag_label *label = (const void *)((const char *)items + (size_t)middle * item_size);
        int order = strcmp(label->text, text);
        if (order == 0)
            found = label;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return found;
}

int ag_atlas_find(const ag_atlas *atlas, const char *name) {
    const ag_label *found = search(atlas->names, atlas->frames.count, sizeof *found, name);
    return found ? found->place : -1;
}

const char *ag_atlas_nearest_frame(const ag_atlas *atlas, const char *name) {
    const char *best = NULL;
    for (int i = 0; i < atlas->frames.count; i++)
        best = ag_nearer(name, atlas->frames.data[i].label.text, best);
    return best;
}

const char *ag_atlas_nearest_animation(const ag_atlas *atlas, const char *name) {
    const char *best = NULL;
    for (int i = 0; i < atlas->animations.count; i++)
        best = ag_nearer(name, atlas->animations.data[i].label.text, best);
    return best;
}

ag_animation ag_atlas_animation(const ag_atlas *atlas, const char *name) {
    if (!name)
        return (ag_animation){.count = atlas->frames.count};
    const ag_animation *found = search(atlas->animations.data, atlas->animations.count, sizeof *found, name);
    return found ? *found : (ag_animation){0};
}

/* There and back shows each end once. */
int ag_animation_length(const ag_animation *animation) {
    return animation->ping_pong && animation->count > 1 ? 2 * animation->count - 2 : animation->count;
}

int ag_animation_frame(const ag_animation *animation, int step) {
    AG_ASSERT(step >= 0 && step < ag_animation_length(animation));
    if (step >= animation->count)
        step = 2 * animation->count - 2 - step;
    if (animation->reverse)
        step = animation->count - 1 - step;
    return animation->list ? animation->list[step] : animation->first + step;
}

static ag_ticks step_ticks(const ag_atlas *atlas, const ag_animation *animation, int step) {
    return ag_ticks_from_seconds(atlas->frames.data[ag_animation_frame(animation, step)].frame.duration, AG_SECOND);
}

int ag_atlas_animate(const ag_atlas *atlas, const char *name, double seconds) {
    ag_animation animation = ag_atlas_animation(atlas, name);
    ag_ticks total = 0;
    for (int step = ag_animation_length(&animation) - 1; step >= 0; step--)
        total += step_ticks(atlas, &animation, step);
    if (total == 0 || !isfinite(seconds))
        return -1;
    /* The microsecond keeps a sum of time steps from falling just short of the frame that it means. */
    double turns = (seconds + 1e-6) / ((double)total / (double)AG_SECOND);
    ag_ticks left = fabs(turns) < 1e15 ? (ag_ticks)((turns - floor(turns)) * (double)total) % total : 0;
    for (int step = 0;; step++) {
        left -= step_ticks(atlas, &animation, step);
        if (left < 0)
            return ag_animation_frame(&animation, step);
    }
}

static void fit_cell(const ag_atlas *atlas, int number, const float size[2], ag_frame *frame) {
    const int cell[2] = {number % atlas->columns, number / atlas->columns}, cells[2] = {atlas->columns, atlas->rows};
    for (int axis = 0; axis < 2; axis++) {
        frame->uv[axis] = (float)cell[axis] / (float)cells[axis];
        frame->uv[axis + 2] = (float)(cell[axis] + 1) / (float)cells[axis];
        frame->whole[axis] = frame->trimmed[axis + 2] = size[axis] / (float)cells[axis];
    }
}

void ag_atlas_fit(ag_atlas *atlas, ag_asset_list assets) {
    for (int i = 0; i < atlas->frames.count; i++) {
        ag_atlas_frame *each = &atlas->frames.data[i];
        const ag_texture_desc *image = &assets.assets[AG_ASSET_INDEX(each->frame.texture)].texture;
        AG_ASSERT(assets.assets[AG_ASSET_INDEX(each->frame.texture)].asset.id == each->frame.texture.id);
        const float size[2] = {(float)image->width, (float)image->height};
        if (atlas->columns)
            fit_cell(atlas, i, size, &each->frame);
        else /* An image may shrink a moment before its sheet does. */
            for (int edge = 0; edge < 4; edge++)
                each->frame.uv[edge] = AG_MIN(each->box[edge] / size[edge % 2], 1.0f);
    }
}

bool ag_atlas_cut(ag_atlas *atlas, ag_asset texture, int columns, int rows, ag_error *error) {
    if (columns < 1 || rows < 1)
        return ag_fail(error, AG_ERROR_ARGUMENT, NULL, "a grid needs at least one column and one row");
    if (columns > AG_MAX_FRAMES / rows)
        return ag_fail(error, AG_ERROR_LIMIT, NULL, "the grid is past the limit of %d frames", AG_MAX_FRAMES);
    atlas->columns = columns;
    atlas->rows = rows;
    ag_atlas_frame cell = {.frame = {.texture = texture, .pivot = {0.5f, 0.5f}, .duration = AG_FRAME_SECONDS}};
    for (int i = 0; i < columns * rows; i++)
        if (!ag_atlas_add_frame(atlas, NULL, cell))
            return ag_fail_memory(error, NULL);
    if (!ag_atlas_index_frames(atlas) || !AG_RESERVE(atlas->arena.memory, atlas->pages, 1))
        return ag_fail_memory(error, NULL);
    atlas->pages.data[atlas->pages.count++] = texture;
    return true;
}

void ag_atlas_free(ag_atlas *atlas) {
    AG_FREE_ALL(atlas->arena.memory, atlas->pages.data, atlas->frames.data, atlas->animations.data);
    ag_arena_free(&atlas->arena);
}
