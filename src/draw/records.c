#include "draw/records.h"

#include "sim/past.h"

#include <float.h>
#include <string.h>

/* With more items than this, their records would not stay in a cache. */
#define MOST_CACHED 400000

_Static_assert(sizeof(ag_layer) == AG_LAYER_COUNT * sizeof(ag_word) &&
                   offsetof(ag_layer, instance_texture) == AG_LAYER_INSTANCE_TEXTURE * sizeof(ag_word),
               "a layer is its outputs");

/* An array that gets `width` outputs of the program for each item, from `first` on. */
typedef struct sink {
    void *records; /* NULL to skip */
    int first, width;
} sink;

#define WORDS_OF(type) ((int)(sizeof(type) / sizeof(ag_word)))

#define SPRITES(records) ((sink){records, AG_DRAW_RECORD, WORDS_OF(ag_sprite)})
#define DETAILS(records) ((sink){records, AG_DRAW_DETAIL, WORDS_OF(ag_detail)})
#define LAYERS(records) ((sink){records, AG_DRAW_LAYER, WORDS_OF(ag_layer)})

/* One element's records, as all workers see them. */
typedef struct writing {
    const ag_drawing *drawing;
    const ag_source *source;
    sink sinks[3];
    ag_inputs inputs;
    int starts[AG_MAX_WORKERS], counts[AG_MAX_WORKERS];
} writing;

static ag_word *record_at(const sink *to, int index) {
    return (ag_word *)to->records + (size_t)index * (size_t)to->width;
}

/* The pool's columns that the program reads, from a row on. */
static ag_streaming find_upcoming(const ag_program *program, const ag_inputs *inputs, int row) {
    ag_streaming found = {.count = 0};
    bool reads_owners = false;
    for (int i = 0; inputs->shared && i < program->shared_count; i++)
        reads_owners |= inputs->shared[i].mask != 0;
    for (int i = reads_owners ? -1 : 0; i < program->columns_end; i++) {
        ag_operand column = inputs->columns[i < 0 ? AG_COLUMN_OWNER : program->loads[i].value.whole];
        if (column.mask && found.count < AG_COUNT_OF(found.upcoming))
            found.upcoming[found.count++] = column.data + row;
    }
    return found;
}

/* After the early steps: takes the hidden rows out of a set. */
static AG_ALWAYS_INLINE void keep_shown(const ag_drawing *drawing, const ag_source *source, const ag_machine *machine,
                                        int rows, uint32_t *shown) {
    const ag_program *program = ag_program_of(source->element, AG_PROGRAM_DRAW);

    machine->kernels->keep(ag_output(machine, program, AG_DRAW_VISIBLE), shown, rows);
    if (!drawing->view.has_camera || source->element->compiled.is_chain) /* that is culled as a whole */
        return;
    const ag_quads quads = {
        ag_output(machine, program, AG_DRAW_BOUNDS), ag_output(machine, program, AG_DRAW_BOUNDS + 1),
        ag_output(machine, program, AG_DRAW_RECORD), ag_output(machine, program, AG_DRAW_RECORD + 1),
        ag_output(machine, program, AG_DRAW_RECORD + 2)};
    machine->kernels->cull(&quads, &drawing->view.frustum, shown, rows);
}

static void find_shown(const writing *all, ag_machine *machine, int first, int rows, uint32_t *shown) {
    ag_pool_living(&all->source->element->pool, first, rows, shown);
    if (ag_next_row(shown, 0, rows) == rows)
        return;
    ag_run_early(machine, ag_program_of(all->source->element, AG_PROGRAM_DRAW), &all->inputs, first, rows);
    keep_shown(all->drawing, all->source, machine, rows, shown);
}

static void mark_rows(void *job, int worker, int from, int end) {
    const writing *all = job;
    ag_workspace *workspace = all->drawing->workspace;
    for (int row = from; row < end; row += AG_CHUNK)
        find_shown(all, &workspace->machines[worker], all->source->element->pool.head + row,
                   AG_MIN(AG_CHUNK, end - row), workspace->marks.data + row / AG_BUNDLE);
}

/* Each worker starts past what the ones before it will write. Where items were hidden last time, those are counted;
 * otherwise the guess is that all show, and a wrong one leaves gaps to close. */
static void find_starts(writing *all, int rows, int workers) {
    const ag_pool *pool = &all->source->element->pool;
    const uint32_t *shown = pool->living + pool->head / AG_BUNDLE;
    if (all->source->was_partly_hidden) {
        ag_share_rows(all->drawing->workspace, workers, ag_share_start(rows, workers, workers - 1), mark_rows, all);
        shown = all->drawing->workspace->marks.data;
    }
    for (int worker = 1; worker < workers; worker++) {
        int first = ag_share_start(rows, workers, worker - 1), end = ag_share_start(rows, workers, worker);
        all->starts[worker] = all->starts[worker - 1] + ag_count_rows(shown + first / AG_BUNDLE, end - first);
    }
}

static void write_rows(void *job, int worker, int from, int end) {
    writing *all = job;
    const ag_pool *pool = &all->source->element->pool;
    const ag_program *program = ag_program_of(all->source->element, AG_PROGRAM_DRAW);
    ag_machine *machine = &all->drawing->workspace->machines[worker];
    bool streams = all->drawing->simulation->items > MOST_CACHED && end - from > AG_CHUNK;
    int written = 0;
    for (int first = pool->head + from; first < pool->head + end; first += AG_CHUNK) {
        int rows = AG_MIN(AG_CHUNK, pool->head + end - first);
        uint32_t shown[AG_CHUNK / AG_BUNDLE];
        find_shown(all, machine, first, rows, shown);
        int count = ag_count_rows(shown, rows);
        if (count == 0)
            continue;
        ag_run_late(machine, program, rows);
        ag_streaming streaming;
        if (streams)
            streaming = find_upcoming(program, &all->inputs, AG_MIN(first + AG_CHUNK, pool->tail - rows));
        for (const sink *to = all->sinks; to < all->sinks + AG_COUNT_OF(all->sinks); to++) {
            ag_operand outputs[AG_WIDEST_RECORD];
            if (!to->records)
                continue;
            ag_get_outputs(machine, program, to->first, to->width, outputs);
            machine->kernels->pack(outputs, to->width, shown, rows, record_at(to, all->starts[worker] + written),
                                   streams ? &streaming : NULL);
        }
        written += count;
    }
    if (streams)
        machine->kernels->end_streams();
    AG_ASSERT(all->starts[worker] + written <= pool->count);
    all->counts[worker] = written;
}

static AG_ALWAYS_INLINE void prepare(ag_inputs *inputs, ag_drawing *drawing, const ag_source *source,
                                     ag_program_id program) {
    const ag_element *element = source->element;
    /* A pose's mesh can be any, so ghosts of meshes are never culled. */
    ag_asset mesh = element->compiled.run.mesh;
    drawing->globals[AG_GLOBAL_MESH_RADIUS].real =
        mesh.id ? ag_store_mesh_radius(drawing->simulation->store, mesh) : FLT_MAX;
    ag_set_inputs(inputs, drawing->globals, element, source->columns ? source->columns : element->pool.values);
    if (element->past)
        ag_read_past(inputs, drawing->globals, element);
    ag_share_instances(inputs, drawing->workspace, element, ag_program_of(element, program),
                       element->pool.tail - element->pool.head);
}

static int write_to(ag_drawing *drawing, ag_source *source, sink first, sink second, sink third) {
    const ag_pool *pool = &source->element->pool;
    int rows = pool->tail - pool->head, workers = ag_count_workers(drawing->workspace, rows);
    writing all; /* not cleared, since that takes as long as a small element does */
    all.drawing = drawing;
    all.source = source;
    all.sinks[0] = first;
    all.sinks[1] = second;
    all.sinks[2] = third;
    all.starts[0] = 0;
    prepare(&all.inputs, drawing, source, AG_PROGRAM_DRAW);
    AG_ASSERT(first.records && pool->count > 0 && workers >= 1 && workers <= AG_MAX_WORKERS);
    if (workers > 1)
        find_starts(&all, rows, workers);
    ag_share_rows(drawing->workspace, workers, rows, write_rows, &all);

    int total = 0;
    for (int worker = 0; worker < workers; total += all.counts[worker++])
        for (const sink *to = all.sinks; to < all.sinks + AG_COUNT_OF(all.sinks); to++)
            if (to->records && all.starts[worker] != total)
                memmove(record_at(to, total), record_at(to, all.starts[worker]),
                        (size_t)all.counts[worker] * (size_t)to->width * sizeof(ag_word));
    AG_ASSERT(total <= pool->count);
    source->was_partly_hidden = total < pool->count;
    return total;
}

int ag_write_records(ag_drawing *drawing, ag_source *source, ag_sprite *sprites, ag_detail *details, ag_layer *layers) {
    return write_to(drawing, source, SPRITES(sprites), DETAILS(details), LAYERS(layers));
}

int ag_write_points(ag_drawing *drawing, ag_source *source, void *points, ag_ring_detail *details,
                    ag_finish *finishes) {
    _Static_assert(AG_DRAW_RECORD + WORDS_OF(ag_ribbon_point) <= AG_DRAW_FINISH, "a point leaves the finish alone");
    return write_to(drawing, source, (sink){points, AG_DRAW_RECORD, WORDS_OF(ag_ribbon_point)},
                    (sink){details, AG_DRAW_RING_DETAIL, WORDS_OF(ag_ring_detail)},
                    (sink){finishes, AG_DRAW_FINISH, WORDS_OF(ag_finish)});
}

/* ---- Layers ---- */

/* A program's outputs that are a layer, and the chunk that it has run on. */
typedef struct layer_outputs {
    const ag_machine *machine;
    const ag_program *program;
    int first, rows;
} layer_outputs;

static AG_ALWAYS_INLINE ag_word layer_word(layer_outputs of, int which, int row) {
    return ag_at(ag_output(of.machine, of.program, of.first + which), row);
}

static AG_ALWAYS_INLINE ag_layer layer_at(layer_outputs of, int row) {
    return (ag_layer){.order = layer_word(of, AG_LAYER_ORDER, row).real,
                      .texture.id = layer_word(of, AG_LAYER_TEXTURE, row).bits,
                      .mesh.id = layer_word(of, AG_LAYER_MESH, row).bits};
}

static AG_ALWAYS_INLINE bool may_vary(layer_outputs of, int which) {
    return of.program->outputs[of.first + which] >= (uint32_t)of.program->constant_count &&
           ag_output(of.machine, of.program, of.first + which).mask;
}

static AG_ALWAYS_INLINE bool any_unlike(layer_outputs of, int which, uint32_t bits, const uint32_t *living) {
    uint32_t unlike[AG_CHUNK / AG_BUNDLE];
    if (!may_vary(of, which))
        return false;
    for (int bundle = 0; bundle < ag_bundles(of.rows); bundle++)
        unlike[bundle] = living[bundle];
    of.machine->kernels->keep_unlike(ag_output(of.machine, of.program, of.first + which), (ag_word){.bits = bits},
                                     unlike, of.rows);
    return ag_next_row(unlike, 0, of.rows) < of.rows;
}

/* Differing textures change the order, so that must follow from the living alone, not from how they are stored. */
static AG_ALWAYS_INLINE void compare_layers(ag_source *source, layer_outputs of, const uint32_t *living) {
    const ag_layer *lead = &source->layer;
    source->textures_differ |= any_unlike(of, AG_LAYER_TEXTURE, lead->texture.id, living);
    source->has_layers |= source->textures_differ || any_unlike(of, AG_LAYER_MESH, lead->mesh.id, living) ||
                          any_unlike(of, AG_LAYER_ORDER, (ag_word){.real = lead->order}.bits, living);
}

void ag_find_layers(ag_drawing *drawing, ag_source *source) {
    const ag_pool *pool = &source->element->pool;
    ag_machine *machine = drawing->workspace->machines;
    layer_outputs of = {machine, ag_program_of(source->element, AG_PROGRAM_LAYER), 0, 0};
    ag_inputs inputs;
    prepare(&inputs, drawing, source, AG_PROGRAM_LAYER);
    int oldest = ag_next_row(pool->living, pool->head, pool->tail);
    AG_ASSERT(oldest < pool->tail && !source->has_layers && !source->textures_differ);
    for (int first = oldest; first < pool->tail; first += AG_CHUNK) {
        uint32_t living[AG_CHUNK / AG_BUNDLE];
        of.rows = AG_MIN(AG_CHUNK, pool->tail - first);
        ag_pool_living(pool, first, of.rows, living);
        ag_run_chunk(machine, of.program, &inputs, first, of.rows);
        if (first == oldest)
            source->layer = layer_at(of, 0);
        compare_layers(source, of, living);
        /* Over several chunks, a result is single only if all that it comes from is, in the whole pool. */
        if ((source->textures_differ || !may_vary(of, AG_LAYER_TEXTURE)) &&
            (source->has_layers ||
             !(may_vary(of, AG_LAYER_ORDER) || may_vary(of, AG_LAYER_MESH) || may_vary(of, AG_LAYER_TEXTURE))))
            return;
    }
}

/* ---- A few sprites ---- */

static AG_ALWAYS_INLINE void pack_few(const ag_machine *machine, const ag_program *program, sink to, uint64_t shown) {
    if (to.records)
        machine->kernels->pack_few(machine, program->outputs + to.first, to.width, shown, to.records);
}

int ag_write_few_sprites(ag_drawing *drawing, ag_source *source, ag_sprite *sprites, ag_detail *details,
                         ag_layer *layers) {
    _Static_assert(AG_FEW <= 2 * AG_BUNDLE, "a set of few rows is two bundles");
    const ag_pool *pool = &source->element->pool;
    const ag_program *program = ag_program_of(source->element, AG_PROGRAM_DRAW);
    ag_machine *machine = drawing->workspace->machines;
    int rows = pool->tail - pool->head;
    AG_ASSERT(rows <= AG_FEW);
    ag_inputs inputs;
    prepare(&inputs, drawing, source, AG_PROGRAM_DRAW);
    ag_run_early(machine, program, &inputs, pool->head, rows);
    /* A copy, of which the compiler knows where each output lies. */
    const ag_machine ran = {machine->kernels, {machine->slots.data, 0, 0}, .ran_few = true};
    const uint32_t *living = pool->living + (unsigned)pool->head / AG_BUNDLE;
    uint32_t bundles[2] = {living[0], living[1]};
    keep_shown(drawing, source, &ran, rows, bundles);
    uint64_t shown = bundles[0] | (rows > AG_BUNDLE ? (uint64_t)bundles[1] << AG_BUNDLE : 0);
    if (!shown)
        return 0;
    ag_run_late(machine, program, rows);
    layer_outputs of = {&ran, program, AG_DRAW_LAYER, AG_MIN(rows, AG_FEW)};
    source->layer = layer_at(of, living[0] ? ag_lowest_bit(living[0]) : AG_BUNDLE + ag_lowest_bit(living[1]));
    compare_layers(source, of, living);
    pack_few(machine, program, SPRITES(sprites), shown);
    pack_few(machine, program, DETAILS(details), shown);
    pack_few(machine, program, LAYERS(source->has_layers ? layers : NULL), shown);
    return ag_count_rows(bundles, rows);
}
