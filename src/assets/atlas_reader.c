#include "assets/atlas_reader.h"

#include "assets/json_values.h"
#include "base/text.h"

#include <string.h>

#define FAR 1e6f

/* A sheet has many small keys, so the reader does not test each: it keeps the first mistake, goes on with harmless
 * values, and asks `is_good` before it loops, loads or stores anything. */
typedef struct reader {
    ag_atlas *atlas;
    ag_store *store;
    ag_acquire_fn *acquire;
    ag_sources *sources;
    const char *path;
    const ag_json *documents[AG_MAX_PAGES]; /* the sheet, then its related packs */
    int document_count;
    bool timed;                                 /* frames have durations, so their order in the file is a timeline */
    ag_error mistake, cause;                    /* the second is an image's */
    char pack[AG_MAX_PATH], image[AG_MAX_PATH]; /* the files in hand */
} reader;

static bool is_good(const reader *in) {
    return in->mistake.status == AG_OK;
}

/* Where to report a mistake: nowhere, after the first. */
static ag_error *errors(reader *in) {
    return is_good(in) ? &in->mistake : NULL;
}

static bool check_memory(reader *in, bool enough) {
    return enough || ag_fail_memory(errors(in), in->path);
}

static bool check_count(reader *in, const ag_json *json, int count, int limit, const char *what) {
    return count < limit ||
           ag_json_fail_at(errors(in), AG_ERROR_LIMIT, json, json->start, "is past the limit of %d %s", limit, what);
}

/* A null counts as left out. */
static const ag_json *optional(const ag_json *object, const char *key) {
    const ag_json *json = ag_json_member(object, key);
    return json && json->type != AG_JSON_NULL ? json : NULL;
}

static const ag_json *required(reader *in, const ag_json *object, const char *key) {
    const ag_json *json = optional(object, key);
    if (!json && object && ag_json_expect(object, AG_JSON_OBJECT, errors(in)))
        ag_json_fail(errors(in), object, "needs \"%s\"", key);
    return json;
}

/* The first child of a list that may be left out. */
static const ag_json *first_in(reader *in, const ag_json *object, const char *key, ag_json_type type) {
    const ag_json *list = optional(object, key);
    return list && ag_json_expect(list, type, errors(in)) ? list->child : NULL;
}

/* From `min` to FAR, whatever the file says. Some exporters write numbers as text. */
static float read_number(reader *in, const ag_json *object, const char *key, float min) {
    const ag_json *json = required(in, object, key);
    if (!json || !(json->string || ag_json_expect(json, AG_JSON_NUMBER, errors(in))))
        return min;
    double number = json->number;
    if (json->string) {
        bool negative = json->string[0] == '-';
        int length = ag_read_number(json->string + negative, &number);
        if (length == 0 || json->string[negative + length])
            ag_json_fail(errors(in), json, "must be a number, not \"%.40s\"", json->string);
        number = negative ? -number : number;
    }
    return ag_json_check_range(json, number, min, FAR, errors(in)) ? (float)number : min;
}

/* `keys` is "xy" or "wh". Leaves `pair` as it is if there is no `object`. */
static void read_pair(reader *in, const ag_json *object, const char *keys, float min, float pair[2]) {
    for (int i = 0; object && i < 2; i++)
        pair[i] = read_number(in, object, (const char[]){keys[i], '\0'}, min);
}

static bool read_flag(reader *in, const ag_json *json) {
    const char *text = json && json->string ? json->string : "";
    bool flag = json && (json->number != 0 || strcmp(text, "true") == 0);
    if (json && !flag && json->type != AG_JSON_NUMBER && strcmp(text, "false") != 0)
        ag_json_expect(json, AG_JSON_BOOL, errors(in));
    return flag;
}

/* The frame's own size is in "frame"; a rotated frame lies in the image with its width and height swapped. */
static void read_box(reader *in, const ag_json *json, ag_atlas_frame *made) {
    const ag_json *box = required(in, json, "frame");
    float *size = made->frame.trimmed + 2;
    read_pair(in, box, "xy", 0, made->box);
    read_pair(in, box, "wh", 0, size);
    made->frame.rotated = read_flag(in, optional(json, "rotated"));
    made->box[2] = made->box[0] + size[made->frame.rotated];
    made->box[3] = made->box[1] + size[!made->frame.rotated];
    const ag_asset_info *image = ag_store_info(in->store, made->frame.texture);
    if (box && (made->box[2] > (float)image->texture.width || made->box[3] > (float)image->texture.height))
        ag_json_fail(errors(in), box, "lies outside %s, which is %d by %d pixels", image->path, image->texture.width,
                     image->texture.height);
    /* Half a turn takes each edge to the opposite one. */
    if (read_flag(in, optional(json, "upside_down")))
        memcpy(made->box, (const float[]){made->box[2], made->box[3], made->box[0], made->box[1]}, sizeof made->box);
}

static void read_trim(reader *in, const ag_json *json, ag_frame *frame) {
    const ag_json *trim = optional(json, "spriteSourceSize");
    float kept[2] = {frame->trimmed[2], frame->trimmed[3]};
    read_pair(in, trim, "xy", -FAR, frame->trimmed);
    read_pair(in, optional(trim, "w") ? trim : NULL, "wh", 0, kept);
    for (int axis = 0; axis < 2; axis++) {
        frame->whole[axis] = frame->trimmed[axis] + kept[axis];
        /* Aseprite's inner padding makes "frame" larger all round than what was kept. */
        frame->trimmed[axis] -= AG_MAX(frame->trimmed[axis + 2] - kept[axis], 0.0f) / 2;
    }
    read_pair(in, optional(json, "sourceSize"), "wh", 0, frame->whole);
}

static void read_frame(reader *in, const ag_json *json, ag_asset page) {
    const ag_json *name = optional(json, "filename"), *pivot = optional(json, "pivot");
    ag_atlas_frame made = {.frame = {.texture = page, .pivot = {0.5f, 0.5f}}};
    check_count(in, json, in->atlas->frames.count, AG_MAX_FRAMES, "frames");
    read_box(in, json, &made);
    read_trim(in, json, &made.frame);
    in->timed |= optional(json, "duration") != NULL;
    float milliseconds = optional(json, "duration") ? read_number(in, json, "duration", 0) : 0;
    made.frame.duration = milliseconds > 0 ? milliseconds / 1000 : AG_FRAME_SECONDS;
    read_pair(in, pivot ? pivot : optional(json, "anchor"), "xy", -FAR, made.frame.pivot);
    if (is_good(in))
        check_memory(in, ag_atlas_add_frame(in->atlas, json->key || !name ? json->key : name->string, made));
}

/* Exporters write paths from the artist's machine, so a file that is not there is looked for beside the sheet. */
static bool find_file(reader *in, const ag_json *name, char path[AG_MAX_PATH]) {
    if (!is_good(in) || !ag_json_expect(name, AG_JSON_STRING, errors(in)))
        return false;
    const char *last = ag_path_last_part(name->string);
    if (!*last)
        return ag_json_fail(errors(in), name, "must name a file");
    if (!ag_path_join(path, in->path, name->string, errors(in)))
        return false;
    if (last == name->string || ag_file_exists(in->sources->files, path))
        return true;
    return ag_sources_add(in->sources, path, errors(in)) && ag_path_join(path, in->path, last, errors(in));
}

static void read_page(reader *in, const ag_json *image, const ag_json *frames) {
    ag_atlas *atlas = in->atlas;
    char *path = in->image;
    if (!image || !frames || !find_file(in, image, path) ||
        (frames->type != AG_JSON_OBJECT && !ag_json_expect(frames, AG_JSON_ARRAY, errors(in))) ||
        !check_count(in, image, atlas->pages.count, AG_MAX_PAGES, "images") ||
        !check_memory(in, AG_RESERVE(atlas->arena.memory, atlas->pages, atlas->pages.count + 1)))
        return;
    ag_asset page = in->acquire(in->store, AG_ASSET_TEXTURE, path, &in->cause);
    if (page.id)
        atlas->pages.data[atlas->pages.count++] = page;
    else
        ag_json_fail_at(errors(in), in->cause.status, image, image->start, "%s: %s", path,
                        ag_error_message(&in->cause));
    for (const ag_json *json = frames->child; json && is_good(in); json = json->next)
        read_frame(in, json, page);
    /* The image may be what was wrong, so a new one is worth another try. */
    if (!is_good(in) && page.id)
        ag_store_blame(in->store, page);
    if (!is_good(in))
        ag_store_add_culprits(in->store, in->sources, &in->mistake);
}

static void read_document(reader *in, const char *path) {
    size_t size;
    char *text = ag_sources_read(in->sources, path, AG_MAX_JSON_BYTES, &size, errors(in));
    const ag_json *root = text ? ag_json_read(in->atlas->arena.memory, text, size, path, errors(in)) : NULL;
    ag_free(in->atlas->arena.memory, text);
    if (!root)
        return;
    AG_ASSERT(in->document_count < AG_MAX_PAGES);
    in->documents[in->document_count++] = root;
    if (optional(root, "frames"))
        read_page(in, required(in, required(in, root, "meta"), "image"), optional(root, "frames"));
    else if (!optional(root, "textures"))
        ag_json_fail(errors(in), root, "is not a sprite sheet: it has neither \"frames\" nor \"textures\"");
    else
        for (const ag_json *page = first_in(in, root, "textures", AG_JSON_ARRAY); page && is_good(in);
             page = page->next) {
            const ag_json *image = required(in, page, "image");
            read_page(in, image, required(in, page, "frames"));
        }
}

/* TexturePacker can give each page a file of its own. */
static void read_related_packs(reader *in, const ag_json *name) {
    for (char *path = in->pack; name && is_good(in); name = name->next)
        if (check_count(in, name, in->document_count, AG_MAX_PAGES, "packs") && find_file(in, name, path) &&
            strcmp(path, in->path) != 0)
            read_document(in, path);
}

static void read_tag(reader *in, const ag_json *tag) {
    static const char *const directions[] = {"forward", "reverse", "pingpong", "pingpong_reverse", NULL};
    ag_json_expect(tag, AG_JSON_OBJECT, errors(in));
    const ag_json *name = ag_json_require(tag, "name", AG_JSON_STRING, errors(in));
    float from = read_number(in, tag, "from", 0), to = read_number(in, tag, "to", from);
    int last = in->atlas->frames.count - 1, way = 0;
    if (optional(tag, "direction"))
        ag_json_choice(optional(tag, "direction"), "direction", directions, &way, errors(in));
    if (to > (float)last)
        ag_json_fail(errors(in), tag, "ends at frame %d, but the last is %d; export all frames, the empty ones too",
                     (int)to, last);
    if (!name || !is_good(in))
        return;
    ag_animation animation = {.first = (int)from,
                              .count = (int)to - (int)from + 1,
                              .reverse = strstr(directions[way], "reverse") != NULL,
                              .ping_pong = strstr(directions[way], "pingpong") != NULL};
    check_memory(in, ag_atlas_add_animation(in->atlas, name->string, animation));
}

static void read_animation(reader *in, const ag_json *names) {
    ag_json_expect(names, AG_JSON_ARRAY, errors(in));
    int *list = ag_arena_alloc(&in->atlas->arena, (size_t)names->count * sizeof *list), count = 0;
    check_memory(
        in, list && ag_atlas_add_animation(in->atlas, names->key, (ag_animation){.list = list, .count = names->count}));
    for (const ag_json *name = names->child; list && name && is_good(in); name = name->next)
        if (ag_json_expect(name, AG_JSON_STRING, errors(in)) &&
            (list[count++] = ag_atlas_find(in->atlas, name->string)) < 0)
            ag_json_fail(errors(in), name, "the sheet has no frame \"%s\"", name->string);
}

static void read_animations(reader *in, const ag_json *root) {
    const ag_json *tag = first_in(in, optional(root, "meta"), "frameTags", AG_JSON_ARRAY);
    const ag_json *names = first_in(in, root, "animations", AG_JSON_OBJECT);
    for (; tag && is_good(in); tag = tag->next)
        read_tag(in, tag);
    for (; names && is_good(in); names = names->next)
        read_animation(in, names);
}

/* Aseprite keeps pivots in slices, and the first slice that has one gives the sheet's. A slice's key holds from its
 * frame until the next key's, and gives the pivot in pixels from its bounds. */
static void read_slice_pivots(reader *in, const ag_json *slice) {
    while (slice && is_good(in) && !optional(first_in(in, slice, "keys", AG_JSON_ARRAY), "pivot"))
        slice = slice->next;
    int number = 0;
    for (const ag_json *key = first_in(in, slice, "keys", AG_JSON_ARRAY); key && is_good(in); key = key->next) {
        const ag_json *bounds = required(in, key, "bounds");
        float from = read_number(in, key, "frame", 0), corner[2] = {0}, pivot[2] = {0};
        read_pair(in, bounds, "xy", -FAR, corner);
        read_pair(in, optional(key, "pivot"), "xy", -FAR, pivot);
        float until = key->next ? read_number(in, key->next, "frame", 0) : FAR;
        for (number = AG_MAX(number, (int)from); number < AG_MIN((int)until, in->atlas->frames.count); number++) {
            ag_frame *frame = &in->atlas->frames.data[number].frame;
            for (int axis = 0; optional(key, "pivot") && axis < 2; axis++)
                frame->pivot[axis] = (corner[axis] + pivot[axis]) / AG_MAX(frame->whole[axis], 1.0f);
        }
    }
}

static void read_sheet(reader *in) {
    read_document(in, in->path);
    const ag_json *root = in->documents[0], *meta = optional(root, "meta"), *frames = optional(root, "frames");
    read_related_packs(in, first_in(in, meta, "related_multi_packs", AG_JSON_ARRAY));
    if (root && in->atlas->frames.count == 0)
        ag_json_fail(errors(in), root, "the sheet has no frames");
    if (!is_good(in))
        return;
    /* A timeline keeps its order, unless it is in an object whose keys some tool has sorted as text. */
    bool timeline = in->timed || optional(meta, "frameTags");
    if (!timeline || (frames && frames->type == AG_JSON_OBJECT))
        ag_atlas_order_frames(in->atlas, timeline);
    check_memory(in, ag_atlas_index_frames(in->atlas));
    for (int i = 0; i < in->document_count && is_good(in); i++)
        read_animations(in, in->documents[i]);
    ag_atlas_fit(in->atlas, ag_store_list(in->store));
    read_slice_pivots(in, first_in(in, meta, "slices", AG_JSON_ARRAY));
    check_memory(in, ag_atlas_index_animations(in->atlas));
}

bool ag_atlas_read(ag_atlas *atlas, ag_store *store, ag_acquire_fn *acquire, ag_sources *sources, const char *path,
                   ag_error *error) {
    AG_ASSERT(error && atlas->frames.count == 0);
    atlas->arena.memory = store->files.memory;
    reader *in = ag_alloc(store->files.memory, sizeof *in); /* too large for a small stack */
    if (!in)
        return ag_fail_memory(error, path);
    in->atlas = atlas;
    in->store = store;
    in->acquire = acquire;
    in->sources = sources;
    in->path = path;
    read_sheet(in);
    for (int i = 0; i < in->document_count; i++)
        ag_json_release(atlas->arena.memory, in->documents[i]);
    bool good = is_good(in);
    if (!good)
        *error = in->mistake;
    ag_free(store->files.memory, in);
    return good;
}
