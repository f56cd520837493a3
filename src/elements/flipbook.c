/* Which frame of a grid or a sheet an item shows. */
#include "effect/curve.h"
#include "elements/look.h"
#include "elements/motion.h"

#define DEFAULT_FPS 10.0f

/* Lets a frame that is due within rounding show now. */
#define NUDGE 2e-4f

static ag_node wrap(ag_graph *graph, ag_node value, float period) {
    return ag_wrap(graph, value, ag_number(graph, period));
}

static ag_node index_of(ag_graph *graph, ag_node value, int count) {
    return ag_table_op(graph, AG_OP_INDEX, 0, count, value, AG_ZERO, AG_ZERO);
}

/* Whether it runs at the sheet's pace, which `fps` can only multiply. */
static bool has_own_pace(const ag_param *fps) {
    return fps->base <= AG_BASE_VALUE && fps->value[0] == 0 && (!fps->bind || fps->mode == AG_MODE_MULTIPLY);
}

/* From `start`, along a flipbook that is `length` long and at its own pace passes `pace` of that in a second. */
static ag_node play_head(ag_builder *builder, ag_node start, float pace, float length, float nudge) {
    ag_graph *graph = builder->graph;
    int play = ag_choice(builder->element, AG_PLAY);
    ag_node played = AG_ZERO;
    if (play == AG_PLAY_LOOP || play == AG_PLAY_ONCE) {
        builder->fps = builder->params[AG_FPS];
        if (has_own_pace(&builder->fps)) {
            builder->fps.base = AG_BASE_VALUE;
            builder->fps.value[0] = pace;
        }
        played = ag_summed(builder, &builder->fps, AG_COLUMN_PLAYED, play == AG_PLAY_LOOP ? length : 0).at[0];
    }
    if (play == AG_PLAY_LIFE)
        played = ag_op2(graph, AG_OP_MIN, ag_times(graph, builder->live.variables.life, length),
                        ag_number(graph, length - 2 * nudge));
    ag_node head = ag_add(graph, played, ag_plus(graph, start, nudge));
    return play == AG_PLAY_ONCE || (play == AG_PLAY_LIFE && start == AG_ZERO) ? head : wrap(graph, head, length);
}

static ag_node even_frame(ag_builder *builder, int count, float own_fps) {
    ag_graph *graph = builder->graph;
    ag_node head = play_head(builder, ag_get_number(builder, &builder->live, AG_FRAME), own_fps, (float)count, NUDGE);
    return ag_op2(graph, AG_OP_MIN, head, ag_number(graph, (float)count - 0.5f));
}

static void apply_grid(ag_builder *builder, ag_look *look) {
    ag_graph *graph = builder->graph;
    const float *cells = builder->params[AG_GRID].value;
    ag_node frame = even_frame(builder, (int)cells[0] * (int)cells[1], DEFAULT_FPS);
    ag_node along[2] = {wrap(graph, frame, cells[0]), ag_op2(graph, AG_OP_DIV, frame, ag_number(graph, cells[0]))};
    for (int corner = 0; corner < 2; corner++) {
        look->uv[corner] = AG_ZERO;
        for (int axis = 0; axis < 2; axis++) {
            int count = (int)cells[axis], table;
            ag_word *words = ag_table_add(graph, count, &table);
            if (!words)
                return;
            for (int i = 0; i < count; i++)
                words[i].bits = ag_pack_uv((float)(i + corner) / cells[axis], 0) << 16 * axis;
            ag_node edge = ag_lookup(graph, table, count, index_of(graph, along[axis], count));
            look->uv[corner] = ag_op2(graph, AG_OP_OR, look->uv[corner], edge);
        }
    }
}

/* What a sheet's frames are asked for, one table each. */
enum {
    START,
    UV,
    ROTATED = UV + 2,
    TEXTURE,
    WHOLE,
    SHARE = WHOLE + 2, /* of the whole frame that is stored */
    CORNER = SHARE + 2,
    PIVOT = CORNER + 2,
    FIELD_COUNT = PIVOT + 2
};

static void describe_frame(const ag_frame *frame, double start, ag_word fields[FIELD_COUNT]) {
    fields[START].real = (float)start;
    fields[ROTATED].real = frame->rotated;
    fields[TEXTURE].bits = frame->texture.id;
    for (size_t i = 0; i < 2; i++) {
        fields[UV + i].bits = ag_pack_uv(frame->uv[2 * i], frame->uv[2 * i + 1]);
        fields[WHOLE + i].real = frame->whole[i];
        fields[SHARE + i].real = frame->whole[i] > 0 ? frame->trimmed[2 + i] / frame->whole[i] : 0;
        fields[CORNER + i].real = frame->whole[i] > 0 ? frame->trimmed[i] / frame->whole[i] : 0;
        fields[PIVOT + i].real = frame->pivot[i];
    }
}

static ag_node timed_frame(ag_builder *builder, int starts, int count, float length) {
    ag_graph *graph = builder->graph;
    ag_node first = wrap(graph, ag_get_number(builder, &builder->live, AG_FRAME), (float)count);
    ag_node start = ag_lookup(graph, starts, count, index_of(graph, first, count));
    ag_node head = play_head(builder, start, 1, length, NUDGE / 100 * AG_MAX(length, 1));
    return ag_table_op(graph, AG_OP_SEARCH, starts, count, head, AG_ZERO, AG_ZERO);
}

static void apply_sheet(ag_builder *builder, ag_look *look) {
    ag_graph *graph = builder->graph;
    const ag_store *store = builder->sim->store;
    ag_asset sheet = builder->params[AG_SHEET].asset;
    const char *animation = builder->params[AG_ANIMATION].text;
    int count = ag_store_animation_length(store, sheet, animation), tables[FIELD_COUNT];
    if (count == 0) { /* a reload of the sheet took the animation away */
        animation = NULL;
        count = ag_store_animation_length(store, sheet, NULL);
    }
    for (int field = 0; field < FIELD_COUNT; field++)
        if (!ag_table_add(graph, count, &tables[field]))
            return;

    double length = 0;
    float first_duration = ag_store_animation_frame(store, sheet, animation, 0)->duration;
    bool even = first_duration > 0;
    for (int step = 0; step < count; step++) {
        const ag_frame *frame = ag_store_animation_frame(store, sheet, animation, step);
        ag_word fields[FIELD_COUNT];
        describe_frame(frame, length, fields);
        for (int field = 0; field < FIELD_COUNT; field++)
            graph->tables.data[tables[field] + step] = fields[field];
        length += frame->duration;
        even &= frame->duration == first_duration;
    }

    ag_node index = !even && length > 0 && has_own_pace(&builder->params[AG_FPS])
                        ? timed_frame(builder, tables[START], count, (float)length)
                        : index_of(graph, even_frame(builder, count, even ? 1 / first_duration : DEFAULT_FPS), count);
    ag_node found[FIELD_COUNT];
    for (int field = 0; field < FIELD_COUNT; field++)
        found[field] = ag_lookup(graph, tables[field], count, index);

    look->rotated = found[ROTATED];
    look->texture = found[TEXTURE];
    look->size = ag_resolve_or(&builder->live, &builder->params[AG_SIZE], (ag_vec){{found[WHOLE], found[WHOLE + 1]}});
    look->pivot = ag_resolve_or(&builder->live, &builder->params[AG_PIVOT], (ag_vec){{found[PIVOT], found[PIVOT + 1]}});
    for (int i = 0; i < 2; i++) {
        look->uv[i] = found[UV + i];
        look->size.at[i] = ag_mul(graph, look->size.at[i], found[SHARE + i]);
        look->pivot.at[i] = ag_div(graph, ag_sub(graph, look->pivot.at[i], found[CORNER + i]), found[SHARE + i]);
    }
}

void ag_apply_flipbook(ag_builder *builder, ag_look *look) {
    if (builder->params[AG_SHEET].asset.id)
        apply_sheet(builder, look);
    else if (builder->params[AG_GRID].written)
        apply_grid(builder, look);
}
