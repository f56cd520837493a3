/* Rollback. A snapshot is the world's arrays, end to end, under a checksum: once that matches, its indices can be
 * trusted. Restoring reads it twice, first to check it and make room, so that a refusal changes nothing. */
#include "base/hash.h"
#include "world/world.h"

#define BLOCK_BYTES (AG_CHECKSUM_WORDS * sizeof(ag_word))
#define PIECE_BYTES ((size_t)16384) /* summed right after it is copied, while it is in the cache */

#ifdef __VERSION__
#define BUILD "Afterglow " AG_VERSION " " __VERSION__
#else
#define BUILD "Afterglow " AG_VERSION
#endif

typedef struct header {
    uint64_t size, checksum;
    uint32_t build;
    uint32_t padding[11]; /* keeps the arrays on cache lines */
} header;

typedef struct summary {
    ag_timeline timeline;
    uint64_t now;
    int effect_count, block_count, slot_count;
    float y_unit;
    uint32_t picture_changes;
} summary;

typedef struct effect_summary {
    ag_effect handle;
    uint32_t reloads, text_hash;
    int rows, gone, joining;
} effect_summary;

typedef struct pool_summary {
    int rows, count;
} pool_summary;

typedef struct column_summary {
    ag_word single;
    uint32_t varies;
} column_summary;

typedef struct block_summary {
    int block, size;
} block_summary;

static uint32_t build_hash(void) {
    const size_t layout[] = {sizeof(summary), sizeof(ag_instance_state), sizeof(ag_emitter), AG_COLUMN_LATCH,
                             AG_PARAM_COUNT};
    return ag_hash_pair(ag_hash_text(BUILD), ag_hash_bytes(layout, sizeof layout));
}

static uint64_t fold(const ag_word sums[AG_CHECKSUM_WORDS]) {
    uint32_t halves[2] = {1, 2};
    for (int i = 0; i < AG_CHECKSUM_WORDS; i++)
        halves[i % 2] = ag_hash_pair(halves[i % 2], sums[i].bits);
    return (uint64_t)halves[0] << 32 | halves[1];
}

/* ---- Saving ---- */

typedef struct writer {
    const ag_kernels *kernels;
    char *body; /* NULL while measuring */
    size_t size, summed;
    ag_word sums[AG_CHECKSUM_WORDS];
} writer;

static void put(writer *w, const void *data, size_t size) {
    for (size_t done = 0; w->body && done < size; done += PIECE_BYTES) {
        size_t piece = AG_MIN(size - done, PIECE_BYTES);
        memcpy(w->body + w->size + done, (const char *)data + done, piece);
        size_t blocks = (w->size + done + piece - w->summed) / BLOCK_BYTES;
        if (blocks > 0)
            w->kernels->checksum(w->body + w->summed, blocks, w->sums);
        w->summed += blocks * BLOCK_BYTES;
    }
    w->size += size;
}

static void put_pool(writer *w, const ag_pool *pool) {
    pool_summary about = {pool->tail - pool->head, pool->count};
    put(w, &about, sizeof about);
    if (about.rows == 0)
        return;
    put(w, pool->living + pool->head / AG_GROUP, (size_t)ag_groups(about.rows) * sizeof(uint32_t));
    for (int place = 0; place < pool->column_count; place++) {
        column_summary column = {pool->columns[place].single[0], pool->columns[place].varies};
        put(w, &column, sizeof column);
        if (column.varies)
            put(w, ag_pool_read(pool, place).data + pool->head, (size_t)about.rows * sizeof(ag_word));
    }
}

static void put_effect(writer *w, const ag_loaded *loaded) {
    const ag_playback *playback = &loaded->playback;
    size_t rows = (size_t)playback->instances.count;
    effect_summary about = {playback->handle, loaded->reloads, loaded->def->text_hash,
                            (int)rows,        playback->gone,  playback->joining};
    put(w, &about, sizeof about);
    if (rows == 0)
        return;
    put(w, playback->instances.data, rows * sizeof(ag_instance_state));
    AG_EACH_ELEMENT(element, playback) {
        put(w, element->emitters, rows * sizeof(ag_emitter));
        put_pool(w, &element->pool);
    }
}

static void put_world(writer *w, const ag_world *world) {
    static const char zeros[BLOCK_BYTES] = {0};
    const ag_blocks *blocks = &world->sim.blocks;
    summary about;
    memset(&about, 0, sizeof about);
    about.timeline = world->timeline;
    about.now = world->sim.now;
    about.y_unit = world->sim.to_game[1];
    about.slot_count = world->slots.count;
    about.picture_changes = world->picture_changes;
    AG_EACH_EFFECT(loaded, world) {
        about.effect_count++;
    }
    for (int i = 0; i < blocks->all.count; i++)
        about.block_count += blocks->all.data[i].size > 0;
    put(w, &about, sizeof about);
    AG_EACH_EFFECT(loaded, world) {
        put_effect(w, loaded);
    }
    for (int i = 0; i < blocks->all.count; i++) {
        block_summary block = {i + 1, blocks->all.data[i].size};
        put(w, &block, block.size ? sizeof block : 0);
        put(w, blocks->all.data[i].data, (size_t)block.size);
    }
    put(w, zeros, (BLOCK_BYTES - w->size % BLOCK_BYTES) % BLOCK_BYTES);
}

size_t ag_snapshot_save(ag_world *world, void *buffer, size_t capacity) {
    if (!world)
        return 0;
    writer w = {.kernels = world->sim.machines->kernels};
    put_world(&w, world);
    header top = {.size = sizeof top + w.size, .build = build_hash()};
    if (buffer && top.size <= capacity) {
        w = (writer){.kernels = w.kernels, .body = (char *)buffer + sizeof top};
        put_world(&w, world);
        top.checksum = fold(w.sums);
        memcpy(buffer, &top, sizeof top);
        world->events.remembers = true;
    }
    return (size_t)top.size;
}

/* ---- Restoring ---- */

typedef struct reader {
    ag_world *world;
    const char *at;
    bool commits; /* false while checking and making room */
    ag_error *error;
} reader;

static void get(reader *r, void *to, size_t size) {
    memcpy(to, r->at, size);
    r->at += size;
}

static void get_array(reader *r, void *to, size_t size) {
    if (r->commits)
        memcpy(to, r->at, size);
    r->at += size;
}

static bool get_pool(reader *r, ag_pool *pool) {
    ag_sim *sim = &r->world->sim;
    pool_summary about;
    get(r, &about, sizeof about);
    if (about.rows == 0)
        return true;
    if (!ag_pool_reserve(pool, sim->memory, about.rows) || !AG_RESERVE(sim->memory, sim->marks, ag_groups(about.rows)))
        return false;
    get_array(r, pool->living, (size_t)ag_groups(about.rows) * sizeof(uint32_t));
    for (int place = 0; place < pool->column_count; place++) {
        column_summary column;
        get(r, &column, sizeof column);
        if (r->commits) {
            ag_spread(pool->columns[place].single, column.single);
            pool->columns[place].varies = column.varies;
        }
        if (column.varies)
            get_array(r, r->commits ? ag_pool_write(pool, place) : NULL, (size_t)about.rows * sizeof(ag_word));
    }
    if (r->commits) {
        pool->tail = about.rows;
        pool->count = about.count;
        sim->items += about.count;
    }
    return true;
}

static bool get_effect(reader *r) {
    effect_summary about;
    get(r, &about, sizeof about);
    ag_loaded *loaded = ag_find_effect(r->world, about.handle);
    if (!loaded)
        return ag_fail(r->error, AG_ERROR_SNAPSHOT, NULL, "the snapshot holds an effect that is not loaded now");
    if (loaded->reloads != about.reloads || loaded->def->text_hash != about.text_hash)
        return ag_fail(r->error, AG_ERROR_SNAPSHOT, loaded->path,
                       "the snapshot is from before a reload, or of another version of this effect");
    ag_playback *playback = &loaded->playback;
    if (about.rows == 0)
        return true;
    if (!ag_playback_reserve(playback, &r->world->sim, about.rows))
        return ag_fail_memory(r->error, NULL);
    get_array(r, playback->instances.data, (size_t)about.rows * sizeof(ag_instance_state));
    if (r->commits) {
        playback->instances.count = about.rows;
        playback->gone = about.gone;
        playback->joining = about.joining;
        ag_take_slots(r->world, loaded, 0);
    }
    AG_EACH_ELEMENT(element, playback) {
        get_array(r, element->emitters, (size_t)about.rows * sizeof(ag_emitter));
        if (!get_pool(r, &element->pool))
            return ag_fail_memory(r->error, NULL);
    }
    return true;
}

static bool get_world(reader r) {
    ag_world *world = r.world;
    ag_blocks *blocks = &world->sim.blocks;
    summary about;
    get(&r, &about, sizeof about);
    if (about.y_unit != world->sim.to_game[1])
        return ag_fail(r.error, AG_ERROR_SNAPSHOT, NULL, "the snapshot is of a world with another `unit` or `y_down`");
    if (about.slot_count > world->slots.count && !ag_reserve_slots(world, about.slot_count))
        return ag_fail_memory(r.error, NULL);
    for (int i = 0; i < about.effect_count; i++)
        if (!get_effect(&r))
            return false;
    for (int i = 0; i < about.block_count; i++) {
        block_summary block;
        get(&r, &block, sizeof block);
        if (!ag_block_reserve(blocks, block.block, block.size))
            return ag_fail_memory(r.error, NULL);
        get_array(&r, ag_block_data(blocks, block.block), (size_t)block.size);
        if (r.commits)
            blocks->all.data[block.block - 1].size = block.size;
    }
    if (r.commits) {
        world->timeline = about.timeline;
        ag_sim_set_now(&world->sim, about.now);
        ag_blocks_relink(blocks);
        uint32_t changes = world->picture_changes;
        if (about.picture_changes != world->picture_changes)
            ag_forget_borders(world);
        world->picture_changes = changes;
    }
    return true;
}

static void empty_world(ag_world *world) {
    AG_EACH_EFFECT(loaded, world) {
        ag_free_slots(world, loaded);
        loaded->playback.instances.count = loaded->playback.gone = 0;
        AG_EACH_ELEMENT(element, &loaded->playback) {
            ag_pool_empty(&element->pool);
        }
    }
    for (int i = 0; i < world->sim.blocks.all.count; i++)
        world->sim.blocks.all.data[i].size = 0;
    world->sim.items = world->events.told.count = 0;
}

static bool is_intact(const ag_world *world, const char *snapshot, size_t size, ag_error *error) {
    header top;
    if (size < sizeof top)
        return ag_fail(error, AG_ERROR_SNAPSHOT, NULL, "the snapshot is cut short");
    memcpy(&top, snapshot, sizeof top);
    if (top.build != build_hash())
        return ag_fail(error, AG_ERROR_SNAPSHOT, NULL, "this is not a snapshot from this build of Afterglow");
    if (top.size > size)
        return ag_fail(error, AG_ERROR_SNAPSHOT, NULL, "the snapshot is cut short");
    ag_word sums[AG_CHECKSUM_WORDS] = {{0}};
    size_t blocks = top.size > sizeof top ? (size_t)(top.size - sizeof top) / BLOCK_BYTES : 0;
    world->sim.machines->kernels->checksum(snapshot + sizeof top, blocks, sums);
    if (blocks == 0 || fold(sums) != top.checksum)
        return ag_fail(error, AG_ERROR_SNAPSHOT, NULL, "the snapshot is damaged");
    return true;
}

bool ag_snapshot_restore(ag_world *world, const void *snapshot, size_t size, ag_error *error) {
    if (!world || !snapshot)
        return ag_fail(error, AG_ERROR_ARGUMENT, NULL, "ag_snapshot_restore needs a world and a snapshot");
    if (!is_intact(world, snapshot, size, error))
        return false;
    const char *body = (const char *)snapshot + sizeof(header);
    if (!get_world((reader){world, body, false, error}))
        return false;
    empty_world(world);
    world->events.remembers = true;
    return get_world((reader){world, body, true, error});
}
