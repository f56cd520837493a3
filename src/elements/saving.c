/* The bytes are a saved_playback, the constants, the instances and their blocks, and then for each element a
 * saved_element, its name, the emitters, their timing and blocks, and the pool. Nothing in them is aligned. */
#include "elements/saving.h"

#define PIECE_BYTES ((size_t)16384) /* summed right after it is copied, while it is in the cache */

typedef struct saved_playback {
    uint32_t version;
    int rows, gone, joining;
    int constant_count, element_count;
} saved_playback;

/* Its name follows. */
typedef struct saved_constant {
    int first, count;
} saved_constant;

/* Its bytes follow. A size of 0 ends a list. */
typedef struct saved_block {
    int row, size;
} saved_block;

/* Items can only carry on where these are the same, and so their columns mean the same. */
typedef struct nature {
    int kind, space, form;
} nature;

typedef struct flight {
    int ballistic;
    float gravity[3];
} flight;

/* Rows keep their numbers, so that a restored world is cut into the very same chunks. */
typedef struct saved_element {
    nature nature;
    flight flight;
    int clock_count, burst_count;
    int head, tail, count;
    int column_count, varying_count; /* 0 with no rows */
} saved_element;

typedef struct saved_column {
    uint32_t identity;
    ag_word single;
    int place; /* among those that vary, or -1 */
} saved_column;

static nature nature_of(const ag_element *element) {
    return (nature){(int)element->def->kind, ag_choice(element, AG_SPACE), ag_choice(element, AG_FORM)};
}

static flight flight_of(const ag_recipe *recipe) {
    return (flight){recipe->ballistic, {recipe->gravity[0], recipe->gravity[1], recipe->gravity[2]}};
}

static size_t set_bytes(int rows) {
    return (size_t)ag_groups(rows) * sizeof(uint32_t);
}

/* The field that names a block, in each of an array of structs. */
typedef struct block_field {
    int *first;
    size_t stride;
} block_field;

#define BLOCK_FIELD(array, field) ((block_field){&(array)->field, sizeof *(array)})

static int *block_at(block_field field, int row) {
    return (int *)((char *)field.first + (size_t)row * field.stride);
}

/* ---- Saving ---- */

static void sum_up(ag_saver *saver) {
    size_t count = (saver->size - saver->summed) / AG_SUMMED_BYTES;
    saver->sim->machines->kernels->checksum(saver->bytes + saver->summed, count, saver->sums);
    saver->summed += count * AG_SUMMED_BYTES;
}

static void put_pieces(ag_saver *saver, const char *data, size_t size) {
    for (size_t done = 0; done < size; done += PIECE_BYTES) {
        size_t piece = AG_MIN(size - done, PIECE_BYTES);
        memcpy(saver->bytes + saver->size, data + done, piece);
        saver->size += piece;
        sum_up(saver);
    }
}

/* Inline, since many small effects make a save of many small structs. */
static inline void put(ag_saver *saver, const void *data, size_t size) {
    if (saver->bytes && saver->size + size - saver->summed > PIECE_BYTES) {
        put_pieces(saver, data, size);
        return;
    }
    if (saver->bytes)
        memcpy(saver->bytes + saver->size, data, size);
    saver->size += size;
}

void ag_put(ag_saver *saver, const void *data, size_t size) {
    put(saver, data, size);
}

void ag_finish_saving(ag_saver *saver) {
    static const char zeros[AG_SUMMED_BYTES] = {0};
    put(saver, zeros, (AG_SUMMED_BYTES - saver->size % AG_SUMMED_BYTES) % AG_SUMMED_BYTES);
    if (saver->bytes)
        sum_up(saver);
}

static void put_name(ag_saver *saver, const char *name) {
    put(saver, name, strlen(name) + 1);
}

static void put_blocks(ag_saver *saver, block_field field, int rows) {
    const ag_blocks *blocks = &saver->sim->blocks;
    for (int row = 0; row < rows; row++) {
        int block = *block_at(field, row);
        if (!block)
            continue;
        saved_block about = {row, ag_block_size(blocks, block)};
        put(saver, &about, sizeof about);
        put(saver, ag_block_data(blocks, block), (size_t)about.size);
    }
    put(saver, &(saved_block){0}, sizeof(saved_block));
}

static void put_element(ag_saver *saver, const ag_element *element, int instances, bool any_blocks) {
    const ag_pool *pool = &element->pool;
    int rows = pool->tail - pool->head;
    saved_element about = {nature_of(element),
                           flight_of(&element->recipe),
                           element->recipe.clock_count,
                           element->recipe.burst_count,
                           pool->head,
                           pool->tail,
                           pool->count,
                           rows ? pool->column_count : 0,
                           0};
    for (int place = 0; place < about.column_count; place++)
        about.varying_count += pool->columns[place].varies;
    put(saver, &about, sizeof about);
    put_name(saver, element->def->name);
    put(saver, element->emitters, (size_t)instances * sizeof(ag_emitter));
    if (element->timing)
        put(saver, element->timing, (size_t)instances * ag_timing_stride(element));
    put_blocks(saver, BLOCK_FIELD(element->emitters, block), any_blocks ? instances : 0);
    if (rows == 0)
        return;
    put(saver, pool->living + pool->head / AG_GROUP, set_bytes(rows));
    for (int place = 0, varying = 0; place < pool->column_count; place++) {
        const ag_pool_column *column = &pool->columns[place];
        saved_column saved = {column->identity, column->single[0], column->varies ? varying++ : -1};
        put(saver, &saved, sizeof saved);
    }
    for (int place = 0; place < pool->column_count; place++)
        if (pool->columns[place].varies)
            put(saver, ag_pool_read(pool, place).data + pool->head, (size_t)rows * sizeof(ag_word));
}

void ag_save_playback(ag_saver *saver, const ag_playback *playback) {
    const ag_effect_def *def = playback->def;
    int rows = playback->instances.count;
    bool any_blocks = ag_any_blocks(&saver->sim->blocks);
    saved_playback about = {playback->version, rows, playback->gone, playback->joining, def->constant_count,
                            def->element_count};
    put(saver, &about, sizeof about);
    for (int i = 0; i < def->constant_count; i++) {
        put(saver, &(saved_constant){def->constants[i].first, def->constants[i].count}, sizeof(saved_constant));
        put_name(saver, def->constants[i].name);
    }
    put(saver, playback->instances.data, (size_t)rows * sizeof(ag_instance_state));
    put_blocks(saver, BLOCK_FIELD(playback->instances.data, parts), any_blocks ? rows : 0);
    AG_EACH_ELEMENT(element, playback) {
        put_element(saver, element, rows, any_blocks);
    }
}

/* ---- Finding the parts of a save ---- */

typedef struct element_view {
    saved_element about;
    const char *name, *emitters, *timing, *blocks, *living, *columns, *words;
} element_view;

static const char *skip(const char **at, size_t size) {
    *at += size;
    return *at - size;
}

static const char *skip_name(const char **at) {
    return skip(at, strlen(*at) + 1);
}

/* The next block's bytes, or NULL at the end of the list. */
static const char *next_block(const char **at, saved_block *block) {
    ag_get_bytes(at, block, sizeof *block);
    return block->size ? skip(at, (size_t)block->size) : NULL;
}

static const char *skip_blocks(const char **at) {
    const char *first = *at;
    for (saved_block block; next_block(at, &block);)
        continue;
    return first;
}

static element_view view_element(const char **at, int instances) {
    element_view view;
    ag_get_bytes(at, &view.about, sizeof view.about);
    int rows = view.about.tail - view.about.head;
    view.name = skip_name(at);
    view.emitters = skip(at, (size_t)instances * sizeof(ag_emitter));
    view.timing = skip(at, (size_t)instances * ag_timing_size(view.about.clock_count, view.about.burst_count));
    view.blocks = skip_blocks(at);
    view.living = skip(at, set_bytes(rows));
    view.columns = skip(at, (size_t)view.about.column_count * sizeof(saved_column));
    view.words = skip(at, (size_t)view.about.varying_count * (size_t)rows * sizeof(ag_word));
    return view;
}

/* The searches start from the same place, where the match is unless the effect has changed. */
static ag_element *find_element(const ag_playback *playback, const element_view *saved, int place) {
    int count = playback->def->element_count;
    for (int left = count; left > 0; left--, place++) {
        place = place < count ? place : 0;
        ag_element *element = &playback->elements[place];
        nature now = nature_of(element);
        if (strcmp(element->def->name, saved->name) == 0)
            return memcmp(&now, &saved->about.nature, sizeof now) == 0 ? element : NULL;
    }
    return NULL;
}

static bool find_column(const element_view *saved, uint32_t identity, int place, saved_column *found) {
    for (int left = saved->about.column_count; left > 0; left--, place++) {
        place = place < saved->about.column_count ? place : 0;
        memcpy(found, saved->columns + (size_t)place * sizeof *found, sizeof *found);
        if (found->identity == identity)
            return true;
    }
    return false;
}

/* ---- Restoring items ---- */

/* Items that are older than a latch take the present value. */
static void fill_latch(ag_work *work, int place) {
    ag_pool *pool = &work->element->pool;
    const ag_stage *stage = &work->element->recipe.latch.items;
    ag_word *values = ag_pool_write(pool, place);
    ag_inputs inputs = ag_element_inputs(work);
    ag_run_begin(work->sim->machines, stage, &inputs);
    for (int first = pool->head; first < pool->tail; first += AG_CHUNK) {
        int rows = AG_MIN(AG_CHUNK, pool->tail - first);
        ag_run_chunk(work->sim->machines, stage, &inputs, first, rows);
        ag_copy_rows(values + first, ag_output(work->sim->machines, stage, pool->columns[place].id - AG_COLUMN_LATCH),
                     rows);
    }
}

/* Moves ballistic particles' columns from their births to the present, or with a `direction` of -1 back. */
static void fly(ag_work *work, flight path, float direction) {
    ag_pool *pool = &work->element->pool;
    for (int axis = 0; path.ballistic && axis < 3; axis++) {
        ag_word *positions = ag_pool_write(pool, ag_pool_find(pool, AG_COLUMN_POSITION + axis));
        ag_word *velocities = ag_pool_write(pool, ag_pool_find(pool, AG_COLUMN_VELOCITY + axis));
        ag_inputs inputs = ag_element_inputs(work);
        for (int row = pool->head; row < pool->tail; row++) {
            float time = direction * ag_seconds(AG_MAX(ag_age(&inputs, row), 0));
            positions[row].real += (velocities[row].real + path.gravity[axis] / 2 * time) * time;
            velocities[row].real += path.gravity[axis] * time;
        }
    }
}

/* Ballistic particles have no columns for it. */
static void add_travel(ag_pool *pool, const element_view *saved) {
    int rows = pool->tail - pool->head;
    saved_column travel;
    for (int axis = 0; axis < 3 && find_column(saved, (uint32_t)(AG_COLUMN_TRAVEL + axis), 0, &travel); axis++) {
        ag_word *positions = ag_pool_write(pool, ag_pool_find(pool, AG_COLUMN_POSITION + axis)) + pool->head;
        for (int row = 0; row < rows; row++) {
            ag_word way = travel.single;
            if (travel.place >= 0)
                memcpy(&way, saved->words + ((size_t)travel.place * (size_t)rows + (size_t)row) * sizeof way,
                       sizeof way);
            positions[row].real += way.real;
        }
    }
}

static bool fly_alike(flight a, flight b) {
    return a.ballistic == b.ballistic && a.gravity[0] == b.gravity[0] && a.gravity[1] == b.gravity[1] &&
           a.gravity[2] == b.gravity[2];
}

static void restore_items(ag_work *work, const element_view *saved) {
    ag_pool *pool = &work->element->pool;
    int rows = saved->about.tail - saved->about.head;
    size_t bytes = (size_t)rows * sizeof(ag_word);
    pool->head = saved->about.head;
    pool->tail = saved->about.tail;
    pool->count = saved->about.count;
    work->sim->items += pool->count;
    memcpy(pool->living + pool->head / AG_GROUP, saved->living, set_bytes(rows));
    saved_column from;
    for (int place = 0; place < pool->column_count; place++) {
        ag_pool_column *column = &pool->columns[place];
        if (!find_column(saved, column->identity, place, &from))
            from = (saved_column){.single.real = column->id == AG_COLUMN_ORIENTATION + 3, .place = -1};
        ag_spread(column->single, from.single);
        column->varies = from.place >= 0;
        if (column->varies)
            memcpy(ag_pool_write(pool, place) + pool->head, saved->words + (size_t)from.place * bytes, bytes);
    }
    for (int place = 0; place < pool->column_count; place++)
        if (pool->columns[place].id >= AG_COLUMN_LATCH &&
            !find_column(saved, pool->columns[place].identity, place, &from))
            fill_latch(work, place);
    if (!fly_alike(saved->about.flight, flight_of(&work->element->recipe))) {
        if (work->element->recipe.ballistic)
            add_travel(pool, saved);
        fly(work, saved->about.flight, 1);
        fly(work, flight_of(&work->element->recipe), -1);
    }
}

/* ---- Restoring instances and emitters ---- */

static void restore_blocks(ag_restorer *restorer, const char *list, block_field field) {
    ag_blocks *blocks = &restorer->sim->blocks;
    saved_block saved;
    for (const char *bytes; (bytes = next_block(&list, &saved)) != NULL;) {
        if (restorer->commits) {
            int block = *block_at(field, saved.row) = ag_block_take(blocks, saved.size);
            memcpy(ag_block_data(blocks, block), bytes, (size_t)saved.size);
        } else {
            restorer->blocks[ag_block_grade(saved.size)]++;
        }
    }
}

/* Clocks and timers that the save lacks start zeroed. */
static void restore_timing(ag_element *element, const element_view *saved, int rows) {
    const saved_element *was = &saved->about;
    const ag_recipe *now = &element->recipe;
    size_t stride = ag_timing_size(was->clock_count, was->burst_count);
    if (was->clock_count == now->clock_count && was->burst_count == now->burst_count) {
        memcpy(element->timing, saved->timing, (size_t)rows * stride);
        return;
    }
    memset(element->timing, 0, (size_t)rows * ag_timing_stride(element));
    for (int row = 0; row < rows; row++) {
        const char *clocks = saved->timing + (size_t)row * stride;
        memcpy(ag_paced_clocks(element, row), clocks, ag_timing_size(AG_MIN(was->clock_count, now->clock_count), 0));
        memcpy(ag_burst_timers(element, row), clocks + ag_timing_size(was->clock_count, 0),
               ag_timing_size(0, AG_MIN(was->burst_count, now->burst_count)));
    }
}

static bool restore_element(ag_restorer *restorer, ag_playback *playback, ag_element *element,
                            const element_view *saved, const saved_playback *about) {
    ag_sim *sim = restorer->sim;
    int rows = saved->about.tail - saved->about.head;
    if (restorer->commits)
        memcpy(element->emitters, saved->emitters, (size_t)about->rows * sizeof(ag_emitter));
    restore_blocks(restorer, saved->blocks, BLOCK_FIELD(element->emitters, block));
    if (!restorer->commits)
        return ag_pool_reserve(&element->pool, sim->memory, saved->about.tail) &&
               AG_RESERVE(sim->memory, sim->marks, ag_groups(rows));
    if (element->timing)
        restore_timing(element, saved, about->rows);
    for (int row = 0; about->version != playback->version && row < about->rows; row++)
        element->emitters[row].spent = element->parent != NULL;
    ag_work work = ag_work_on(playback, sim, element);
    if (rows > 0)
        restore_items(&work, saved);
    return true;
}

/* An element that the save lacks. New clones start from the `histories` that others have recorded, if any. */
static void join(ag_restorer *restorer, ag_playback *playback, ag_element *element, int rows, const char *histories) {
    for (int row = 0; restorer->commits && row < rows; row++)
        element->emitters[row] = (ag_emitter){.joining = true, .spent = element->parent != NULL};
    if (restorer->commits && element->timing)
        memset(element->timing, 0, (size_t)rows * ag_timing_stride(element));
    playback->joining |= restorer->commits;
    if (histories && element->def->kind == AG_KIND_CLONES)
        restore_blocks(restorer, histories, BLOCK_FIELD(element->emitters, block));
}

/* For each component of `def`'s registers, the saved one that bore its name, or -1. With no `def`, only skips. */
static void trace_names(const char **at, int count, const ag_effect_def *def, int sources[AG_COMPONENT_COUNT]) {
    for (int i = 0; i < AG_COMPONENT_COUNT; i++)
        sources[i] = -1;
    for (saved_constant was; count > 0; count--) {
        ag_get_bytes(at, &was, sizeof was);
        const char *name = skip_name(at);
        for (int index = 0; def && index < def->constant_count; index++) {
            const ag_constant_info *now = &def->constants[index];
            for (int i = 0; i < AG_MIN(now->count, was.count) && strcmp(now->name, name) == 0; i++)
                sources[now->first + i] = was.first + i;
        }
    }
}

static void adapt_instance(ag_instance_state *instance, const float *defaults, const int *sources) {
    float registers[AG_COMPONENT_COUNT];
    memcpy(registers, instance->registers, sizeof registers);
    uint64_t set_by_name = instance->set_by_name;
    instance->set_by_name = 0;
    for (int i = 0; i < AG_COMPONENT_COUNT; i++) {
        uint64_t bit = (uint64_t)1 << i;
        if (sources[i] >= 0 && set_by_name >> sources[i] & 1) {
            instance->registers[i] = registers[sources[i]];
            instance->set_by_name |= bit;
            instance->set_by_number &= ~bit;
        } else if (!(instance->set_by_number & bit)) {
            instance->registers[i] = defaults[i];
        }
    }
    if (instance->stage == AG_RESTING) /* it may have more to show now */
        instance->stage = AG_PLAYING;
}

static bool restore_instances(ag_restorer *restorer, ag_playback *playback, const saved_playback *about) {
    bool adapts = playback && restorer->commits && about->version != playback->version;
    int sources[AG_COMPONENT_COUNT];
    size_t bytes = (size_t)about->rows * sizeof(ag_instance_state);
    trace_names(&restorer->at, about->constant_count, adapts ? playback->def : NULL, sources);
    const char *instances = skip(&restorer->at, bytes), *blocks = skip_blocks(&restorer->at);
    if (!playback)
        return true;
    if (restorer->commits) {
        memcpy(playback->instances.data, instances, bytes);
        playback->instances.count = about->rows;
        playback->gone = about->gone;
        playback->joining = about->joining;
    } else if (!ag_playback_reserve(playback, restorer->sim, about->rows)) {
        return false;
    }
    restore_blocks(restorer, blocks, BLOCK_FIELD(playback->instances.data, parts));
    for (int row = 0; adapts && row < about->rows; row++)
        adapt_instance(&playback->instances.data[row], playback->def->registers, sources);
    return true;
}

bool ag_restore_playback(ag_restorer *restorer, ag_playback *playback) {
    saved_playback about;
    ag_get_bytes(&restorer->at, &about, sizeof about);
    if (!restore_instances(restorer, playback, &about))
        return false;
    int element_count = playback ? playback->def->element_count : 0;
    for (int i = 0; i < element_count; i++)
        playback->restored[i] = false;
    const char *histories = NULL;
    for (int i = 0; i < about.element_count; i++) {
        element_view saved = view_element(&restorer->at, about.rows);
        histories = saved.about.nature.kind == AG_KIND_CLONES ? saved.blocks : histories;
        ag_element *element = playback ? find_element(playback, &saved, i) : NULL;
        if (!element)
            continue;
        playback->restored[element - playback->elements] = true;
        if (!restore_element(restorer, playback, element, &saved, &about))
            return false;
    }
    for (int i = 0; i < element_count; i++)
        if (!playback->restored[i])
            join(restorer, playback, &playback->elements[i], about.rows, histories);
    return true;
}

/* ---- Hot reload ---- */

bool ag_playback_migrate(ag_playback *to, const ag_playback *from, ag_sim *sim) {
    to->handle = from->handle;
    to->origin = from->origin;
    if (from->instances.count == 0)
        return true;
    ag_saver saver = {.sim = sim};
    ag_save_playback(&saver, from);
    saver = (ag_saver){.sim = sim, .bytes = ag_alloc_raw(sim->memory, saver.size)};
    if (!saver.bytes)
        return false;
    ag_save_playback(&saver, from);
    ag_restorer room = {.sim = sim, .at = saver.bytes};
    bool moved = ag_restore_playback(&room, to) && ag_blocks_reserve(&sim->blocks, room.blocks, false) &&
                 ag_restore_playback(&(ag_restorer){.sim = sim, .at = saver.bytes, .commits = true}, to);
    ag_free(sim->memory, saver.bytes);
    return moved;
}
