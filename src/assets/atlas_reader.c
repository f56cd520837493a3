#include "assets/atlas_reader.h"

#include "assets/json_values.h"
#include "base/text.h"

#include <string.h>

#define FAR 1e6f

typedef struct reader {
    ag_atlas *atlas;
    ag_store *store;
    ag_acquire_fn *acquire;
    ag_sources *sources;
    ag_error *error;
    const char *path;
    const ag_json *documents[AG_MAX_PAGES]; /* the sheet, then its related packs */
    int document_count;
    bool timed; /* frames have durations, so their order in the file is a timeline */
} reader;

static bool out_of_memory(reader *in) {
    return ag_fail_memory(in->error, in->path);
}

/* A null counts as left out. */
static const ag_json *optional(const ag_json *object, const char *key) {
    const ag_json *json = ag_json_member(object, key);
    return json && json->type != AG_JSON_NULL ? json : NULL;
}

static const ag_json *required(reader *in, const ag_json *object, const char *key) {
    const ag_json *json = optional(object, key);
    if (!json && ag_json_expect(object, AG_JSON_OBJECT, in->error))
        ag_json_fail(in->error, object, "needs \"%s\"", key);
    return json;
}

/* Gives the first child of a list that may be left out. */
static bool open_list(reader *in, const ag_json *object, const char *key, ag_json_type type, const ag_json **first) {
    const ag_json *list = optional(object, key);
    *first = list ? list->child : NULL;
    return !list || ag_json_expect(list, type, in->error);
}

/* Some exporters write numbers as text. */
static bool read_number(reader *in, const ag_json *object, const char *key, float min, float max, float *value) {
    const ag_json *json = required(in, object, key);
    if (!json || json->type != AG_JSON_STRING)
        return json && ag_json_number(json, min, max, value, in->error);
    bool negative = json->string[0] == '-';
    double number;
    int length = ag_read_number(json->string + negative, &number);
    if (length == 0 || json->string[negative + length])
        return ag_json_fail(in->error, json, "must be a number, not \"%.40s\"", json->string);
    number = negative ? -number : number;
    if (!ag_json_check_range(json, number, min, max, in->error))
        return false;
    *value = (float)number;
    return true;
}

/* `keys` is "xy" or "wh". Leaves `pair` as it is if there is no `object`. */
static bool read_pair(reader *in, const ag_json *object, const char *keys, float min, float pair[2]) {
    for (int i = 0; object && i < 2; i++)
        if (!read_number(in, object, (const char[]){keys[i], '\0'}, min, FAR, &pair[i]))
            return false;
    return true;
}

static bool read_flag(reader *in, const ag_json *json, bool *flag) {
    const char *text = json && json->type == AG_JSON_STRING ? json->string : "";
    *flag = json && (json->number != 0 || strcmp(text, "true") == 0);
    return !json || *flag || json->type == AG_JSON_NUMBER || strcmp(text, "false") == 0 ||
           ag_json_expect(json, AG_JSON_BOOL, in->error);
}

/* The frame's own size is in "frame"; a rotated frame lies in the image with its width and height swapped. */
static bool read_box(reader *in, const ag_json *json, ag_atlas_frame *made) {
    const ag_json *box = required(in, json, "frame");
    float *size = made->frame.trimmed + 2;
    if (!box || !read_pair(in, box, "xy", 0, made->box) || !read_pair(in, box, "wh", 0, size) ||
        !read_flag(in, optional(json, "rotated"), &made->frame.rotated))
        return false;
    made->box[2] = made->box[0] + size[made->frame.rotated];
    made->box[3] = made->box[1] + size[!made->frame.rotated];
    const ag_asset_info *image = ag_store_info(in->store, made->frame.texture);
    if (made->box[2] > (float)image->texture.width || made->box[3] > (float)image->texture.height)
        return ag_json_fail(in->error, box, "lies outside %s, which is %d by %d pixels", image->path,
                            image->texture.width, image->texture.height);
    return true;
}

static bool read_trim(reader *in, const ag_json *json, ag_frame *frame) {
    const ag_json *trim = optional(json, "spriteSourceSize");
    float kept[2] = {frame->trimmed[2], frame->trimmed[3]};
    if (!read_pair(in, trim, "xy", -FAR, frame->trimmed) ||
        (optional(trim, "w") && !read_pair(in, trim, "wh", 0, kept)))
        return false;
    for (int axis = 0; axis < 2; axis++) {
        frame->whole[axis] = frame->trimmed[axis] + kept[axis];
        /* Aseprite's inner padding makes "frame" larger all round than what was kept. */
        frame->trimmed[axis] -= AG_MAX(frame->trimmed[axis + 2] - kept[axis], 0.0f) / 2;
    }
    return read_pair(in, optional(json, "sourceSize"), "wh", 0, frame->whole);
}

static bool read_duration(reader *in, const ag_json *json, ag_frame *frame) {
    float milliseconds = 0;
    if (optional(json, "duration")) {
        in->timed = true;
        if (!read_number(in, json, "duration", 0, FAR, &milliseconds))
            return false;
    }
    frame->duration = milliseconds > 0 ? milliseconds / 1000 : AG_FRAME_SECONDS;
    return true;
}

static bool read_frame(reader *in, const ag_json *json, ag_asset page) {
    ag_atlas *atlas = in->atlas;
    if (atlas->frames.count == AG_MAX_FRAMES)
        return ag_json_fail_at(in->error, AG_ERROR_LIMIT, json, json->start, "is past the limit of %d frames",
                               AG_MAX_FRAMES);
    const ag_json *name = optional(json, "filename"), *pivot = optional(json, "pivot");
    ag_atlas_frame made = {.frame = {.texture = page, .pivot = {0.5f, 0.5f}}};
    if (!read_box(in, json, &made) || !read_trim(in, json, &made.frame) || !read_duration(in, json, &made.frame) ||
        !read_pair(in, pivot ? pivot : optional(json, "anchor"), "xy", -FAR, made.frame.pivot))
        return false;
    return ag_atlas_add_frame(atlas, json->key || !name ? json->key : name->string, made) || out_of_memory(in);
}

/* Exporters write paths from the artist's machine, so a file that is not there is looked for beside the sheet. */
static bool find_file(reader *in, const ag_json *name, char path[AG_MAX_PATH]) {
    if (!ag_json_expect(name, AG_JSON_STRING, in->error))
        return false;
    const char *last = ag_path_last_part(name->string);
    if (!*last)
        return ag_json_fail(in->error, name, "must name a file");
    if (!ag_path_join(path, in->path, name->string, in->error))
        return false;
    if (last == name->string || ag_file_exists(in->sources->files, path))
        return true;
    return ag_sources_add(in->sources, path, in->error) && ag_path_join(path, in->path, last, in->error);
}

static bool read_page(reader *in, const ag_json *image, const ag_json *frames) {
    ag_atlas *atlas = in->atlas;
    char path[AG_MAX_PATH];
    if (!image || !frames || !find_file(in, image, path) ||
        (frames->type != AG_JSON_OBJECT && !ag_json_expect(frames, AG_JSON_ARRAY, in->error)))
        return false;
    if (atlas->pages.count == AG_MAX_PAGES)
        return ag_json_fail_at(in->error, AG_ERROR_LIMIT, image, image->start, "is past the limit of %d images",
                               AG_MAX_PAGES);
    if (!AG_RESERVE(atlas->arena.memory, atlas->pages, atlas->pages.count + 1))
        return out_of_memory(in);
    ag_error cause;
    ag_asset page = in->acquire(in->store, AG_ASSET_TEXTURE, path, &cause);
    if (page.id)
        atlas->pages.data[atlas->pages.count++] = page;
    bool read = page.id ||
                ag_json_fail_at(in->error, cause.status, image, image->start, "%s: %s", path, ag_error_message(&cause));
    for (const ag_json *json = frames->child; read && json; json = json->next)
        read = read_frame(in, json, page);
    /* The image may be what was wrong, so a new one is worth another try. */
    if (!read && page.id)
        ag_store_blame(in->store, page);
    if (!read)
        ag_store_add_culprits(in->store, in->sources, in->error);
    return read;
}

static bool read_pages(reader *in, const ag_json *root) {
    const ag_json *textures = optional(root, "textures"), *frames = optional(root, "frames");
    if (frames) {
        const ag_json *meta = required(in, root, "meta");
        return meta && read_page(in, required(in, meta, "image"), frames);
    }
    if (!textures)
        return ag_json_fail(in->error, root, "is not a sprite sheet: it has neither \"frames\" nor \"textures\"");
    if (!ag_json_expect(textures, AG_JSON_ARRAY, in->error))
        return false;
    AG_EACH_CHILD (page, textures) {
        if (!read_page(in, required(in, page, "image"), required(in, page, "frames")))
            return false;
    }
    return true;
}

static bool read_document(reader *in, const char *path) {
    ag_memory *memory = ag_store_memory(in->store);
    size_t size;
    char *text = ag_sources_read(in->sources, path, AG_MAX_JSON_BYTES, &size, in->error);
    const ag_json *root = text ? ag_json_read(memory, text, size, path, in->error) : NULL;
    ag_free(memory, text);
    if (root)
        in->documents[in->document_count++] = root;
    return root && read_pages(in, root);
}

/* TexturePacker can give each page a file of its own. */
static bool read_related_packs(reader *in, const ag_json *meta) {
    const ag_json *name;
    if (!open_list(in, meta, "related_multi_packs", AG_JSON_ARRAY, &name))
        return false;
    for (; name; name = name->next) {
        char path[AG_MAX_PATH];
        if (in->document_count == AG_MAX_PAGES)
            return ag_json_fail_at(in->error, AG_ERROR_LIMIT, name, name->start, "is past the limit of %d packs",
                                   AG_MAX_PAGES);
        if (!find_file(in, name, path) || (strcmp(path, in->path) != 0 && !read_document(in, path)))
            return false;
    }
    return true;
}

static bool read_tag(reader *in, const ag_json *tag) {
    static const char *const directions[] = {"forward", "reverse", "pingpong", "pingpong_reverse", NULL};
    if (!ag_json_expect(tag, AG_JSON_OBJECT, in->error))
        return false;
    const ag_json *name = ag_json_require(tag, "name", AG_JSON_STRING, in->error),
                  *direction = optional(tag, "direction");
    float last = (float)(in->atlas->frames.count - 1), from = 0, to = 0;
    int way = 0;
    if (!name || !read_number(in, tag, "from", 0, FAR, &from) || !read_number(in, tag, "to", from, FAR, &to) ||
        (direction && !ag_json_choice(direction, "direction", directions, &way, in->error)))
        return false;
    if (to > last)
        return ag_json_fail(in->error, tag,
                            "ends at frame %d, but the last is %d; export all frames, the empty ones too", (int)to,
                            (int)last);
    ag_animation animation = {.first = (int)from,
                              .count = (int)to - (int)from + 1,
                              .reverse = strstr(directions[way], "reverse") != NULL,
                              .ping_pong = strstr(directions[way], "pingpong") != NULL};
    return ag_atlas_add_animation(in->atlas, name->string, animation) || out_of_memory(in);
}

static bool read_animation(reader *in, const ag_json *names) {
    if (!ag_json_expect(names, AG_JSON_ARRAY, in->error))
        return false;
    int *list = ag_arena_alloc(&in->atlas->arena, (size_t)names->count * sizeof *list), count = 0;
    if (!list)
        return out_of_memory(in);
    AG_EACH_CHILD (name, names) {
        if (!ag_json_expect(name, AG_JSON_STRING, in->error))
            return false;
        list[count] = ag_atlas_find(in->atlas, name->string);
        if (list[count++] < 0)
            return ag_json_fail(in->error, name, "the sheet has no frame \"%s\"", name->string);
    }
    return ag_atlas_add_animation(in->atlas, names->key, (ag_animation){.list = list, .count = count}) ||
           out_of_memory(in);
}

static bool read_animations(reader *in, const ag_json *root) {
    const ag_json *tag, *names;
    if (!open_list(in, optional(root, "meta"), "frameTags", AG_JSON_ARRAY, &tag) ||
        !open_list(in, root, "animations", AG_JSON_OBJECT, &names))
        return false;
    for (; tag; tag = tag->next)
        if (!read_tag(in, tag))
            return false;
    for (; names; names = names->next)
        if (!read_animation(in, names))
            return false;
    return true;
}

/* A slice's key holds from its frame until the next key's, and gives the pivot in pixels from its bounds. */
static bool read_slice_keys(reader *in, const ag_json *key) {
    for (int number = 0; key; key = key->next) {
        float from = 0, until = FAR, corner[2] = {0}, pivot[2] = {0};
        const ag_json *bounds = required(in, key, "bounds");
        if (!bounds || !read_number(in, key, "frame", 0, FAR, &from) || !read_pair(in, bounds, "xy", -FAR, corner) ||
            !read_pair(in, optional(key, "pivot"), "xy", -FAR, pivot) ||
            (key->next && !read_number(in, key->next, "frame", 0, FAR, &until)))
            return false;
        for (number = AG_MAX(number, (int)from); number < AG_MIN((int)until, in->atlas->frames.count); number++) {
            ag_frame *frame = &in->atlas->frames.data[number].frame;
            for (int axis = 0; optional(key, "pivot") && axis < 2; axis++)
                frame->pivot[axis] = (corner[axis] + pivot[axis]) / AG_MAX(frame->whole[axis], 1.0f);
        }
    }
    return true;
}

/* Aseprite keeps pivots in slices. The first slice that has one gives the sheet's. */
static bool read_slice_pivots(reader *in, const ag_json *meta) {
    const ag_json *slice, *key;
    if (!open_list(in, meta, "slices", AG_JSON_ARRAY, &slice))
        return false;
    for (; slice; slice = slice->next) {
        if (!open_list(in, slice, "keys", AG_JSON_ARRAY, &key))
            return false;
        if (optional(key, "pivot"))
            return read_slice_keys(in, key);
    }
    return true;
}

static bool read_sheet(reader *in) {
    if (!read_document(in, in->path))
        return false;
    const ag_json *root = in->documents[0], *meta = optional(root, "meta"), *frames = optional(root, "frames");
    if (!read_related_packs(in, meta))
        return false;
    if (in->atlas->frames.count == 0)
        return ag_json_fail(in->error, root, "the sheet has no frames");
    /* A timeline keeps its order, unless it is in an object whose keys some tool has sorted as text. */
    bool timeline = in->timed || optional(meta, "frameTags");
    if (!timeline || (frames && frames->type == AG_JSON_OBJECT))
        ag_atlas_order_frames(in->atlas, timeline);
    if (!ag_atlas_index_frames(in->atlas))
        return out_of_memory(in);
    for (int i = 0; i < in->document_count; i++)
        if (!read_animations(in, in->documents[i]))
            return false;
    ag_atlas_fit(in->atlas, ag_store_list(in->store));
    return read_slice_pivots(in, meta) && (ag_atlas_index_animations(in->atlas) || out_of_memory(in));
}

bool ag_atlas_read(ag_atlas *atlas, ag_store *store, ag_acquire_fn *acquire, ag_sources *sources, const char *path,
                   ag_error *error) {
    atlas->arena.memory = ag_store_memory(store);
    reader in = {.atlas = atlas, .store = store, .acquire = acquire, .sources = sources, .error = error, .path = path};
    bool read = read_sheet(&in);
    for (int i = 0; i < in.document_count; i++)
        ag_json_release(atlas->arena.memory, in.documents[i]);
    return read;
}
