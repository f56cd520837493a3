#include "draw/list.h"

#include "draw/rings.h"

#include <string.h>

/* Within an order, items are drawn in these passes. A sort key is the order, then the pass, then the depth, or else the
 * element's batch rank. Items of one rank keep their order, since the sort is stable. An entry's `source` indexes the
 * sources, and its `index` the strips or the records that were written aside. */
#define FROM_GAME 0u
#define SOLID 1u
#define BY_DEPTH 2u
#define BY_ELEMENT 3u

#define WHOLE_ELEMENT (-1) /* in place of an index */
#define TEXTURE_BITS 10
#define LAST_TURN ((1u << (30 - TEXTURE_BITS)) / AG_BATCH_RANKS - 1)
#define AHEAD 24 /* how many items ahead to prefetch */

/* One list in the making. */
typedef struct listing {
    ag_lister *lister;
    ag_memory *memory;
    ag_drawing drawing;
    const ag_game_sprites *game_sprites;
    bool sorts_by_depth;
    int sprite_total;
    uint32_t turn; /* rises around each element whose items are grouped by texture, to keep it apart */
    bool has_details, has_parts;
} listing;

void ag_list_begin(ag_lister *lister) {
    lister->runs.count = lister->sprites.count = lister->aside.count = lister->indices.count = 0;
    lister->sources.count = lister->entries.count = lister->strips.vertices.count = lister->strips.all.count = 0;
    lister->captures.count = lister->strips.finishes.of_vertices.count = 0;
    lister->failed = false;
}

void ag_list_add(ag_lister *lister, ag_memory *memory, const ag_effect_state *effect) {
    AG_EACH_ELEMENT(element, effect) {
        if (element->pool.count == 0)
            continue;
        ag_source *source = AG_PUSH(memory, lister->sources);
        if (!source) {
            lister->failed = true;
            return;
        }
        bool was_partly_hidden = source->element == element && source->was_partly_hidden;
        *source = (ag_source){element, .run = element->compiled.run, .was_partly_hidden = was_partly_hidden};
        source->run.effect = effect->handle;
    }
}

static uint64_t make_key(float order, uint32_t pass, uint32_t rest) {
    AG_ASSERT(pass < 4 && rest < 1u << 30);
    return (uint64_t)ag_sortable(order) << 32 | pass << 30 | rest;
}

static uint64_t element_key(const listing *l, const ag_source *source, float order) {
    bool is_solid = l->drawing.view.has_camera && source->run.depth_write && source->run.depth_test;
    uint32_t rank = source->element->compiled.batch_rank * (LAST_TURN + 1) + l->turn;

    return make_key(order, is_solid ? SOLID : BY_ELEMENT, rank << TEXTURE_BITS);
}

/* 22 bits tell depths a ten-thousandth apart, and sort in two passes. */
static uint64_t depth_key(const listing *l, float order, const float at[3]) {
    float nearness = 0;
    for (int i = 0; i < 3; i++)
        nearness += (at[i] - l->drawing.view.eye[i] * l->drawing.view.eye[3]) * l->drawing.view.back[i];
    return make_key(order, BY_DEPTH, ag_sortable(nearness) >> 10);
}

static bool enter_strips(listing *l, int index, bool by_depth) {
    ag_lister *lister = l->lister;
    int first = lister->strips.all.count;
    ag_source *source = &lister->sources.data[index];
    bool is_ring = source->element->def->kind == AG_KIND_RING;
    if (!(is_ring ? ag_add_rings : ag_add_strips)(&lister->strips, &l->drawing, source, by_depth) ||
        !AG_RESERVE_RAW(l->memory, lister->entries, lister->entries.count + lister->strips.all.count - first))
        return false;
    for (int i = first; i < lister->strips.all.count; i++) {
        const ag_strip *strip = &lister->strips.all.data[i];

        uint64_t key = by_depth ? depth_key(l, strip->order, strip->centre) : element_key(l, source, strip->order);
        lister->entries.data[lister->entries.count++] = (ag_sort_entry){key, index, i};
    }
    return true;
}

static void set_layer(ag_run *run, const ag_layer *layer) {
    run->kind = layer->mesh.id ? AG_RUN_MESHES : AG_RUN_SPRITES;
    run->order = layer->order + 0.0f;
    run->texture = layer->texture;
    run->mesh = layer->mesh;
}

static bool may_show_captures(const listing *l, const ag_source *source) {
    return source->element->compiled.captures && l->drawing.simulation->captures.all.count > 0;
}

static bool write_aside(listing *l, ag_source *source, bool are_few) {
    ag_lister *lister = l->lister;
    int first = source->first = lister->aside.count, end = first + source->element->pool.count + AG_TILE_ROWS;
    bool has_details = source->run.axes == AG_AXES_DETAIL, needs_layers = are_few || source->has_layers;
    bool has_copies = may_show_captures(l, source);
    if (!AG_RESERVE_RAW(l->memory, lister->aside, end) ||
        !AG_RESERVE(l->memory, lister->layers, needs_layers ? end : 0) ||
        !AG_RESERVE(l->memory, lister->details_aside, has_details || has_copies ? end : 0))
        return false;
    ag_detail *details = has_details ? lister->details_aside.data + first : NULL;
    ag_layer *layers = needs_layers ? lister->layers.data + first : NULL;
    source->count = are_few ? ag_write_few_sprites(&l->drawing, source, lister->aside.data + first, details, layers)
                            : ag_write_records(&l->drawing, source, lister->aside.data + first, details, layers);
    if (has_copies)
        ag_finish_copies(&l->drawing, source, lister->aside.data + first, lister->details_aside.data + first, layers);
    lister->aside.count += source->count;
    return true;
}

/* The parts of a copy all get the depth of its first, so that the sort leaves them together and as listed. Meshes hide
 * each other by their own depths. */
static void keep_copies_whole(const ag_lister *lister, const ag_source *source, ag_sort_entry *entry) {
    int last = 0;
    uint32_t depth = 0;
    for (int i = source->first, end = i + source->count; i < end; i++, entry++) {
        ag_asset mesh = source->has_layers ? lister->layers.data[i].mesh : source->layer.mesh;
        if (mesh.id && mesh.id != AG_LAYER_OF_PICTURES)
            continue;
        int number = ag_copy_number(&lister->aside.data[i]);
        depth = number && number == last ? depth : (uint32_t)entry->key;
        entry->key = entry->key >> 32 << 32 | depth;
        last = number;
    }
}

static bool enter_items(listing *l, int index, bool by_depth) {
    ag_lister *lister = l->lister;
    const ag_source *source = &lister->sources.data[index];
    if (!AG_RESERVE_RAW(l->memory, lister->entries, lister->entries.count + source->count))
        return false;
    ag_sort_entry *entry = lister->entries.data + lister->entries.count;
    l->turn += source->textures_differ && l->turn < LAST_TURN;
    const ag_layer *layer = source->has_layers ? &lister->layers.data[source->first] : &source->layer;
    uint32_t rank = (uint32_t)element_key(l, source, 0), step = source->has_layers;
    uint32_t textures = source->textures_differ && l->turn < LAST_TURN ? (1u << TEXTURE_BITS) - 1 : 0;
    for (int i = source->first, end = i + source->count; i < end; i++, layer += step) {
        uint64_t key = by_depth ? depth_key(l, layer->order, lister->aside.data[i].position)
                                : make_key(layer->order, 0, 0) | rank |
                                      ((uint32_t)AG_ASSET_INDEX(layer->instance_texture) & textures);
        *entry++ = (ag_sort_entry){key, index, i};
    }
    if (by_depth && source->run.has_parts)
        keep_copies_whole(lister, source, entry - source->count);
    l->turn += source->textures_differ && l->turn < LAST_TURN;
    lister->entries.count += source->count;
    return true;
}

static bool enter_source(listing *l, int index) {
    ag_source *source = &l->lister->sources.data[index];
    const ag_pool *pool = &source->element->pool;
    bool by_depth = l->sorts_by_depth && source->element->compiled.sorts_by_depth;
    if (source->run.kind == AG_RUN_STRIPS)
        return enter_strips(l, index, by_depth);
    l->sprite_total += pool->count;
    l->has_details |= source->run.axes == AG_AXES_DETAIL;
    l->has_parts |= source->run.has_parts;
    bool has_leads = source->element->compiled.has_leads;
    if (has_leads && !ag_find_leads(&l->lister->leads, l->memory, source))
        return false;
    bool is_general = l->drawing.simulation->skips_short_cuts, has_copies = may_show_captures(l, source),
         are_few = pool->tail - pool->head <= AG_FEW && !is_general && !has_copies;
    if (!are_few)
        ag_find_layers(&l->drawing, source);
    source->has_layers |= has_copies;
    l->has_details |= has_copies;
    bool is_aside = are_few || source->has_layers || by_depth || is_general || has_leads;
    if (is_aside && !write_aside(l, source, are_few))
        return false;
    if (is_aside && source->count == 0)
        return true;
    set_layer(&source->run, &source->layer);
    if (source->has_layers || by_depth || is_general)
        return enter_items(l, index, by_depth);
    ag_sort_entry *entry = AG_PUSH(l->memory, l->lister->entries);
    if (entry)
        *entry = (ag_sort_entry){element_key(l, source, source->layer.order), index, WHOLE_ELEMENT};
    return entry != NULL;
}

/* They get a source for each look, after the elements'. */
static bool enter_game_sprites(listing *l) {
    ag_lister *lister = l->lister;
    int count = l->game_sprites->waiting.count, first_source = lister->sources.count;
    if (count == 0)
        return true;
    if (!AG_RESERVE(l->memory, lister->sources, first_source + AG_LOOKS) ||
        !AG_RESERVE_RAW(l->memory, lister->aside, lister->aside.count + count) ||
        !AG_RESERVE(l->memory, lister->layers, lister->aside.count + count) ||
        !AG_RESERVE_RAW(l->memory, lister->entries, lister->entries.count + count))
        return false;
    for (int look = 0; look < AG_LOOKS; look++)
        lister->sources.data[lister->sources.count++] = (ag_source){.run = ag_run_of_look(look), .has_layers = true};
    for (int i = 0; i < count; i++) {
        const ag_game_sprite *sprite = &l->game_sprites->waiting.data[i];
        ag_sprite *record = &lister->aside.data[lister->aside.count];
        if (!ag_write_game_sprite(&l->drawing, sprite, record))
            continue;
        int index = lister->aside.count++;
        float order = sprite->pose.order;
        uint64_t key =
            sprite->is_3d && l->sorts_by_depth ? depth_key(l, order, record->position) : make_key(order, FROM_GAME, 0);
        lister->layers.data[index] = (ag_layer){.order = order, .texture = sprite->pose.texture};
        lister->entries.data[lister->entries.count++] = (ag_sort_entry){key, first_source + ag_look_of(sprite), index};
        l->sprite_total++;
    }
    return true;
}

/* Within a stretch of additive items the order does not show, so each element's are gathered into one run. */
static bool gather_light(listing *l) {
    ag_lister *lister = l->lister;
    uint64_t stretch = 0, last_layer = 0;
    bool was_light = false;
    for (ag_sort_entry *entry = lister->entries.data; entry < lister->entries.data + lister->entries.count; entry++) {
        uint64_t layer = entry->key >> 30;
        bool is_light = (layer & 3) == BY_DEPTH && lister->sources.data[entry->source].run.blend == AG_BLEND_ADDITIVE;
        stretch += is_light != was_light || (is_light && layer != last_layer);
        entry->key = stretch << 32 | (is_light ? (uint32_t)entry->source : 0);
        was_light = is_light;
        last_layer = layer;
    }
    return ag_sort(l->memory, &lister->entries, &lister->spare);
}

/* Extends the last run if it is the same but for its range. */
static bool add_run(listing *l, const ag_run *run, int first, int count) {
    ag_lister *lister = l->lister;
    ag_run *last = lister->runs.count ? &lister->runs.data[lister->runs.count - 1] : NULL;
    if (count == 0)
        return true;
    if (!last || last->element != run->element || last->order != run->order || last->texture.id != run->texture.id ||
        last->mesh.id != run->mesh.id) {
        AG_ASSERT(!last || !(run->order < last->order));
        last = AG_PUSH(l->memory, lister->runs);
        if (!last)
            return false;
        *last = *run;
        last->first = first;
    }
    AG_ASSERT(count > 0 && last->first + last->count == first && last->kind == run->kind);
    last->count += count;
    return true;
}

static bool write_strip(listing *l, ag_source *source, const ag_strip *strip) {
    ag_lister *lister = l->lister;
    int first = lister->indices.count, count = ag_count_indices(strip);
    if (!AG_RESERVE_RAW(l->memory, lister->indices, first + count))
        return false;
    ag_write_indices(&lister->strips, strip, lister->indices.data + first);
    lister->indices.count += count;
    source->run.order = strip->order + 0.0f;
    return add_run(l, &source->run, first, count);
}

static bool write_element(listing *l, ag_source *source) {
    ag_lister *lister = l->lister;
    int first = lister->sprites.count;
    ag_detail *details = source->run.axes == AG_AXES_DETAIL ? lister->details.data + first : NULL;
    AG_ASSERT(!source->has_layers && first + source->element->pool.count <= l->sprite_total);
    if (source->count == 0) {
        source->count = ag_write_records(&l->drawing, source, lister->sprites.data + first, details, NULL);
    } else {
        memcpy(lister->sprites.data + first, lister->aside.data + source->first,
               (size_t)source->count * sizeof(ag_sprite));
        if (details)
            memcpy(details, lister->details_aside.data + source->first, (size_t)source->count * sizeof *details);
    }
    lister->sprites.count += source->count;
    return add_run(l, &source->run, first, source->count);
}

static bool is_item(const ag_source *sources, const ag_sort_entry *entry) {
    return entry->index != WHOLE_ELEMENT && sources[entry->source].run.kind != AG_RUN_STRIPS;
}

static bool are_alike(const ag_layer *a, const ag_layer *b) {
    return a->order == b->order && a->texture.id == b->texture.id && a->mesh.id == b->mesh.id;
}

/* Copies single items from `entry` on, for as long as there are any. Where orders differ, most make a run each. Returns
 * the entry after them, or NULL if memory runs out. */
static const ag_sort_entry *copy_items(listing *l, const ag_sort_entry *entry, const ag_sort_entry *end) {
    ag_lister *lister = l->lister;
    const ag_source *sources = lister->sources.data;
    const ag_sprite *aside = lister->aside.data;
    const ag_layer *layers = lister->layers.data;
    ag_sprite *sprites = lister->sprites.data;
    int to = lister->sprites.count;
    while (entry < end && is_item(sources, entry)) {
        int number = entry->source, first = to;
        const ag_source *source = &sources[number];
        const ag_layer lead = source->has_layers ? layers[entry->index] : source->layer;
        bool are_copies = ag_is_capture(lead.mesh), has_details = are_copies || source->run.axes == AG_AXES_DETAIL;
        do {
            /* Sorted items lie far apart. */
            if (end - entry > AHEAD && entry[AHEAD].source == number) {
                AG_PREFETCH(&aside[entry[AHEAD].index]);
                AG_PREFETCH(aside[entry[AHEAD].index].border);
            }
            sprites[to] = aside[entry->index];
            if (has_details)
                lister->details.data[to] = lister->details_aside.data[entry->index];
            to++;
        } while (++entry < end && entry->source == number &&
                 (!source->has_layers || are_alike(&layers[entry->index], &lead)));
        ag_run *run = AG_PUSH(l->memory, lister->runs);
        if (!run)
            return NULL;
        *run = source->run;
        set_layer(run, &lead);
        run->first = first;
        run->count = to - first;
        if (are_copies) {
            run->kind = AG_RUN_CAPTURES;
            run->axes = AG_AXES_DETAIL;
            run->mesh.id = 0;
            run->has_parts &= lead.mesh.id == AG_LAYER_OF_PICTURES;
        }
    }
    lister->sprites.count = to;
    return entry;
}

static bool write_entries(listing *l) {
    ag_lister *lister = l->lister;
    if (lister->entries.count == 0)
        return true;
    const ag_sort_entry *entry = lister->entries.data, *end = entry + lister->entries.count;
    while (entry && entry < end) {
        AG_ASSERT(entry->source >= 0 && entry->source < lister->sources.count);
        ag_source *source = &lister->sources.data[entry->source];
        if (is_item(lister->sources.data, entry))
            entry = copy_items(l, entry, end);
        else if (entry->index == WHOLE_ELEMENT)
            entry = write_element(l, source) ? entry + 1 : NULL;
        else
            entry = write_strip(l, source, &lister->strips.all.data[entry->index]) ? entry + 1 : NULL;
        AG_ASSERT(lister->sprites.count <= l->sprite_total);
    }
    return entry != NULL;
}

static bool copy_captures(listing *l) {
    const ag_captures *captures = &l->drawing.simulation->captures;
    if (!AG_RESERVE_RAW(l->memory, l->lister->captures, captures->all.count))
        return false;
    l->lister->captures.count = captures->all.count;
    if (captures->all.count > 0)
        memcpy(l->lister->captures.data, captures->all.data, (size_t)captures->all.count * sizeof(ag_capture));
    return true;
}

/* Small elements lie all over memory. What tells where the rest lies is fetched a turn sooner. */
static AG_ALWAYS_INLINE void prefetch_sources(const ag_lister *lister, int index) {
    const ag_element *next = lister->sources.data[AG_MIN(index + 1, lister->sources.count - 1)].element;
    const ag_element *later = lister->sources.data[AG_MIN(index + 2, lister->sources.count - 1)].element;
    ag_prefetch_program(ag_program_of(next, AG_PROGRAM_DRAW));
    ag_pool_prefetch(&next->pool);
    AG_PREFETCH(next->pool.living);
    AG_PREFETCH(&ag_program_of(later, AG_PROGRAM_DRAW)->size);
    for (int place = 0; place < later->pool.column_count; place += AG_CACHE_LINE / (int)sizeof(ag_operand))
        AG_PREFETCH(&later->pool.values[place]);
}

static bool fill(listing *l) {
    ag_lister *lister = l->lister;
    bool sorts_light = false;
    l->sorts_by_depth = l->game_sprites->any_3d && l->drawing.view.has_camera;
    /* Light adds up the same in any order, so a scene of nothing else needs no sorting. */
    for (int i = 0; i < lister->sources.count && l->drawing.view.has_camera; i++) {
        const ag_source *source = &lister->sources.data[i];
        if (source->element->compiled.sorts_by_depth)
            *(source->run.blend == AG_BLEND_ADDITIVE ? &sorts_light : &l->sorts_by_depth) = true;
    }
    for (int i = 0; i < lister->sources.count; i++) {
        prefetch_sources(lister, i);
        if (!enter_source(l, i))
            return false;
    }
    return enter_game_sprites(l) && ag_sort(l->memory, &lister->entries, &lister->spare) &&
           (!l->sorts_by_depth || !sorts_light || gather_light(l)) &&
           AG_RESERVE_RAW(l->memory, lister->sprites, l->sprite_total) &&
           AG_RESERVE(l->memory, lister->details, l->has_details ? l->sprite_total : 0) && write_entries(l) &&
           (lister->strips.finishes.of_vertices.count == 0 ||
            ag_pad_finishes(&lister->strips.finishes, l->memory, lister->strips.vertices.count));
}

bool ag_list_finish(ag_lister *lister, const ag_simulation *simulation, ag_workspace *workspace,
                    const ag_camera *camera, const ag_game_sprites *game_sprites) {
    listing l = {.lister = lister, .memory = workspace->memory, .game_sprites = game_sprites};
    ag_begin_drawing(&l.drawing, simulation, workspace, camera);
    /* Even an empty list names the captures, or a renderer would drop pictures that it cannot make again. */
    bool filled = copy_captures(&l) && !lister->failed && fill(&l);
    int capture_count = lister->captures.count;
    if (!filled)
        ag_list_begin(lister);
    if (l.has_parts)
        ag_number_copies(lister->runs.data, lister->runs.count, lister->sprites.data);
    lister->list = (ag_draw_list){
        .camera = camera ? *camera : ag_identity_camera(),
        .runs = lister->runs.data,
        .sprites = lister->sprites.data,
        .details = l.has_details ? lister->details.data : NULL,
        .vertices = lister->strips.vertices.data,
        .indices = lister->indices.data,
        .run_count = lister->runs.count,
        .sprite_count = lister->sprites.count,
        .vertex_count = lister->strips.vertices.count,
        .index_count = lister->indices.count,
        .serial = lister->list.serial + 1,
        .captures = lister->captures.data,
        .capture_count = capture_count,
        .finishes = lister->strips.finishes.of_vertices.count > 0 ? lister->strips.finishes.of_vertices.data : NULL};
    return filled;
}

void ag_lister_free(ag_lister *lister, ag_memory *memory) {
    AG_FREE_ALL(memory, lister->runs.data, lister->sprites.data, lister->aside.data, lister->details.data,
                lister->details_aside.data, lister->layers.data, lister->indices.data, lister->sources.data,
                lister->entries.data, lister->spare.data, lister->captures.data, lister->leads.columns.data,
                lister->leads.words.data);
    ag_strips_free(&lister->strips, memory);
}
