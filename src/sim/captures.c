#include "sim/captures.h"

#include "assets/figure.h"

#include <string.h>

/* The start of a capture's content. Its meshes, bones and batch_heads follow, and then each batch's vertices and
 * indices. */
typedef struct content_head {
    int mesh_count, bone_count, batch_count;
    ag_asset texture;
    float uv[4], least[3], most[3];
    uint64_t time; /* tells one picture of a texture from the next */
} content_head;

typedef struct batch_head {
    int vertex_count, index_count;
    ag_asset texture;
} batch_head;

/* A block. After the content come the figure's ag_figure_batches, which point into it, or its meshes as renderers see
 * them. */
typedef struct stored {
    int size; /* of the content, a multiple of 8 */
    int next_retired;
    content_head head;
} stored;

static stored *stored_in(const ag_captures *captures, int block) {
    return ag_block_data(&captures->blocks, block);
}

static int block_size(int content_size, int mesh_count, int batch_count) {
    return (int)offsetof(stored, head) + content_size + mesh_count * (int)sizeof(ag_figure_mesh) +
           batch_count * (int)sizeof(ag_figure_batch);
}

static void *after_content(stored *content) {
    return (char *)&content->head + content->size;
}

static size_t vertex_bytes(int count) {
    return (size_t)count * sizeof(ag_figure_vertex);
}

/* With room to align the next vertices. */
static size_t index_bytes(int count) {
    return (size_t)(count + count % 2) * sizeof(uint16_t);
}

/* ---- Places ---- */

static char *skip(char **at, size_t size) {
    *at += size;
    return size ? *at - size : NULL;
}

static ag_capture view_of(stored *content) {
    const content_head *head = &content->head;
    ag_capture view = {.texture = head->texture};
    memcpy(view.uv, head->uv, sizeof view.uv);
    memcpy(view.least, head->least, sizeof view.least);
    memcpy(view.most, head->most, sizeof view.most);
    char *at = (char *)(content + 1);
    ag_figure_batch *batches = after_content(content);
    view.figure.mesh_count = head->mesh_count;
    view.figure.bone_count = head->bone_count;
    view.figure.batch_count = head->batch_count;
    view.figure.meshes = (void *)skip(&at, (size_t)head->mesh_count * sizeof(ag_figure_mesh));
    view.figure.bones = (void *)skip(&at, (size_t)head->bone_count * sizeof(float[16]));
    view.figure.batches = head->batch_count ? batches : NULL;
    const batch_head *heads = (void *)skip(&at, (size_t)head->batch_count * sizeof *heads);
    for (int i = 0; i < head->batch_count; i++) {
        batches[i] = (ag_figure_batch){
            .vertex_count = heads[i].vertex_count, .index_count = heads[i].index_count, .texture = heads[i].texture};
        batches[i].vertices = (void *)skip(&at, vertex_bytes(heads[i].vertex_count));
        batches[i].indices = (void *)skip(&at, index_bytes(heads[i].index_count));
    }
    AG_ASSERT(at <= (char *)batches);
    return view;
}

static bool reserve_places(ag_captures *captures, int count) {
    return AG_RESERVE(captures->blocks.memory, captures->all, count) &&
           AG_RESERVE(captures->blocks.memory, captures->places, count);
}

static ag_asset fill_place(ag_captures *captures, int place, int block) {
    AG_ASSERT(place < captures->all.capacity && place < captures->places.capacity);
    for (; captures->all.count <= place; captures->places.count = ++captures->all.count) {
        captures->all.data[captures->all.count] = (ag_capture){0};
        captures->places.data[captures->all.count] = (ag_capture_place){0};
    }
    AG_ASSERT(!captures->places.data[place].block);
    ag_capture view = view_of(stored_in(captures, block));
    captures->places.data[place] = (ag_capture_place){.block = block, .given = view.figure};
    if (view.figure.meshes)
        view.figure.meshes = memcpy(after_content(stored_in(captures, block)), view.figure.meshes,
                                    (size_t)view.figure.mesh_count * sizeof(ag_figure_mesh));
    captures->all.data[place] = view;
    captures->all.data[place].serial = ++captures->serial;
    captures->bytes += stored_in(captures, block)->size;
    return (ag_asset){AG_FIRST_RESERVED_HANDLE + (uint32_t)place};
}

static void empty_place(ag_captures *captures, int place) {
    int block = captures->places.data[place].block;
    if (!block)
        return;
    captures->bytes -= stored_in(captures, block)->size;
    if (captures->all.data[place].serial <= captures->listed) {
        stored_in(captures, block)->next_retired = captures->retired;
        captures->retired = block;
    } else {
        ag_block_free(&captures->blocks, block);
    }
    captures->all.data[place] = (ag_capture){0};
    captures->places.data[place] = (ag_capture_place){0};
    captures->first_free = AG_MIN(captures->first_free, place);
}

/* Takes over a block that has its content. */
static ag_asset add(ag_captures *captures, int block) {
    while (captures->first_free < captures->all.count && captures->places.data[captures->first_free].block)
        captures->first_free++;
    int place = captures->first_free;
    if (place < AG_MAX_CAPTURES && stored_in(captures, block)->size <= AG_MAX_CAPTURE_BYTES - captures->bytes &&
        reserve_places(captures, place + 1))
        return fill_place(captures, place, block);
    ag_block_free(&captures->blocks, block);
    return (ag_asset){0};
}

const void *ag_capture_content(const ag_captures *captures, int place, int *size) {
    int block = place < captures->places.count ? captures->places.data[place].block : 0;
    *size = block ? stored_in(captures, block)->size : 0;
    return block ? &stored_in(captures, block)->head : NULL;
}

static bool holds(const ag_captures *captures, int place, const void *content, int size) {
    int own_size;
    const void *own = ag_capture_content(captures, place, &own_size);
    return own_size == size && (!own || memcmp(own, content, (size_t)size) == 0);
}

/* ---- Following the meshes ---- */

static void name_textures(ag_captures *captures, ag_store *store, int place) {
    ag_capture_place *at = &captures->places.data[place];
    ag_figure_mesh *shown = after_content(stored_in(captures, at->block));
    for (int i = 0; i < at->given.mesh_count; i++)
        if (!at->given.meshes[i].texture.id && ag_store_info(store, shown[i].mesh))
            shown[i].texture = ag_store_use_own_textures(store, shown[i].mesh)->handle;
}

static bool has_newer_mesh(const ag_store *store, const ag_capture_place *at) {
    for (int i = 0; i < at->given.mesh_count; i++) {
        const ag_asset_info *info = ag_store_info(store, at->given.meshes[i].mesh);
        if (info && info->version > at->fitted)
            return true;
    }
    return false;
}

static void fit(ag_captures *captures, ag_store *store, int place) {
    ag_capture_place *at = &captures->places.data[place];
    if (at->fitted != store->version && has_newer_mesh(store, at)) {
        ag_box box = ag_measure_meshes(store, &at->given);
        memcpy(captures->all.data[place].least, box.least, sizeof(float[3]));
        memcpy(captures->all.data[place].most, box.most, sizeof(float[3]));
        name_textures(captures, store, place);
    }
    at->fitted = store->version;
}

/* ---- Capturing ---- */

static int content_size(const ag_figure *figure) {
    size_t size = sizeof(content_head) + (size_t)figure->mesh_count * sizeof(ag_figure_mesh) +
                  (size_t)figure->bone_count * sizeof(float[16]);
    for (int i = 0; i < figure->batch_count; i++)
        size += sizeof(batch_head) + vertex_bytes(figure->batches[i].vertex_count) +
                index_bytes(figure->batches[i].index_count);
    return (int)((size + 7) / 8 * 8);
}

static char *put(char *at, const void *data, size_t size) {
    return size ? (char *)memcpy(at, data, size) + size : at;
}

/* Gaps are zeroed, so that contents can be compared. */
static void write_figure(stored *to, const ag_figure *figure, const ag_box *box) {
    to->head = (content_head){
        .mesh_count = figure->mesh_count, .bone_count = figure->bone_count, .batch_count = figure->batch_count};
    memcpy(to->head.least, box->least, sizeof to->head.least);
    memcpy(to->head.most, box->most, sizeof to->head.most);
    char *at = (char *)(to + 1);
    at = put(at, figure->meshes, (size_t)figure->mesh_count * sizeof(ag_figure_mesh));
    at = put(at, figure->bones, (size_t)figure->bone_count * sizeof(float[16]));
    for (int i = 0; i < figure->batch_count; i++) {
        const ag_figure_batch *batch = &figure->batches[i];
        at = put(at, &(batch_head){batch->vertex_count, batch->index_count, batch->texture}, sizeof(batch_head));
    }
    for (int i = 0; i < figure->batch_count; i++) {
        const ag_figure_batch *batch = &figure->batches[i];
        at = put(at, batch->vertices, vertex_bytes(batch->vertex_count));
        at = put(at, batch->indices, (size_t)batch->index_count * sizeof(uint16_t));
        at = batch->index_count % 2 ? put(at, &(uint16_t){0}, sizeof(uint16_t)) : at;
    }
    memset(at, 0, (size_t)((char *)&to->head + to->size - at));
}

ag_asset ag_capture_figure(ag_captures *captures, ag_store *store, const ag_figure *figure, const ag_box *box,
                           ag_asset like) {
    int size = content_size(figure);
    int block = ag_block_alloc(&captures->blocks, block_size(size, figure->mesh_count, figure->batch_count));
    if (!block)
        return (ag_asset){0};
    stored *made = stored_in(captures, block);
    made->size = size;
    write_figure(made, figure, box);
    if (like.id && holds(captures, AG_ASSET_INDEX(like), &made->head, size)) {
        ag_block_free(&captures->blocks, block);
        return like;
    }
    ag_asset added = add(captures, block);
    if (added.id) {
        name_textures(captures, store, AG_ASSET_INDEX(added));
        captures->places.data[AG_ASSET_INDEX(added)].fitted = store->version;
    }
    return added;
}

ag_asset ag_capture_picture(ag_captures *captures, ag_asset texture, const float uv[4], uint64_t now) {
    content_head head = {.texture = texture, .uv = {uv[0], uv[1], uv[2], uv[3]}, .time = now};
    int *bucket = &captures->pictures[AG_ASSET_INDEX(texture) % AG_PICTURE_BUCKETS];
    for (int link = *bucket; link; link = captures->places.data[link - 1].next)
        if (holds(captures, link - 1, &head, sizeof head))
            return (ag_asset){AG_FIRST_RESERVED_HANDLE + (uint32_t)link - 1};
    int block = ag_block_alloc(&captures->blocks, block_size(sizeof head, 0, 0));
    if (!block)
        return (ag_asset){0};
    *stored_in(captures, block) = (stored){.size = sizeof head, .head = head};
    ag_asset made = add(captures, block);
    if (made.id) {
        captures->places.data[AG_ASSET_INDEX(made)].next = *bucket;
        *bucket = AG_ASSET_INDEX(made) + 1;
    }
    return made;
}

/* ---- Letting go ---- */

void ag_sweep_captures(ag_captures *captures) {
    int end = 0;
    for (int place = 0; place < captures->places.count; place++) {
        if (captures->places.data[place].is_marked)
            end = place + 1;
        else
            empty_place(captures, place);
        captures->places.data[place].is_marked = false;
    }
    captures->all.count = captures->places.count = end;
    memset(captures->pictures, 0, sizeof captures->pictures);
}

void ag_list_captures(ag_captures *captures, ag_store *store) {
    for (int place = 0; place < captures->places.count; place++)
        fit(captures, store, place);
    while (captures->retired) {
        int block = captures->retired;
        captures->retired = stored_in(captures, block)->next_retired;
        ag_block_free(&captures->blocks, block);
    }
    captures->listed = captures->serial;
}

void ag_captures_trim(ag_captures *captures) {
    ag_blocks_trim(&captures->blocks);
    AG_TRIM(captures->blocks.memory, captures->all, captures->all.count);
    AG_TRIM(captures->blocks.memory, captures->places, captures->places.count);
}

void ag_captures_free(ag_captures *captures) {
    ag_blocks_free(&captures->blocks);
    AG_FREE_ALL(captures->blocks.memory, captures->all.data, captures->places.data);
}

/* ---- Restoring ---- */

/* One place of a save. Its bytes are not aligned. */
typedef struct saved_place {
    const char *content;
    int size, block_size;
} saved_place;

static saved_place next_saved(const char **at) {
    saved_place saved = {.content = *at + sizeof saved.size};
    content_head head = {0};
    memcpy(&saved.size, *at, sizeof saved.size);
    memcpy(&head, saved.content, saved.size ? sizeof head : 0);
    saved.block_size = block_size(saved.size, head.mesh_count, head.batch_count);
    *at = saved.content + saved.size;
    return saved;
}

const char *ag_reserve_captures(ag_captures *captures, const char *at, int count) {
    int blocks[AG_BLOCK_GRADES] = {0};
    for (int place = 0; place < count; place++) {
        saved_place saved = next_saved(&at);
        if (saved.size && !holds(captures, place, saved.content, saved.size))
            blocks[ag_block_grade(saved.block_size)]++;
    }
    return reserve_places(captures, count) && ag_blocks_reserve(&captures->blocks, blocks, false) ? at : NULL;
}

void ag_restore_captures(ag_captures *captures, const char *at, int count) {
    for (int place = count; place < captures->places.count; place++)
        empty_place(captures, place);
    for (int place = 0; place < count; place++) {
        saved_place saved = next_saved(&at);
        if (holds(captures, place, saved.content, saved.size))
            continue;
        if (place < captures->places.count)
            empty_place(captures, place);
        if (!saved.size)
            continue;
        int block = ag_block_alloc(&captures->blocks, saved.block_size);
        stored_in(captures, block)->size = saved.size;
        memcpy(&stored_in(captures, block)->head, saved.content, (size_t)saved.size);
        fill_place(captures, place, block);
    }
    AG_ASSERT(captures->all.count >= count);
    captures->all.count = captures->places.count = count;
}
