#include "kinds/flipbook.h"

#include "formula/curve.h"
#include "kinds/motion.h"

#define DEFAULT_FPS 10.0f

/* Lets a frame that is due within rounding show now. */
#define NUDGE 2e-4f

static ag_term wrap(ag_graph *graph, ag_term value, float period) {
    return ag_wrap(graph, value, ag_number(graph, period));
}

static ag_term index_of(ag_graph *graph, ag_term value, int count) {
    return ag_table_op(graph, AG_OP_INDEX, 0, count, value, AG_ZERO, AG_ZERO);
}

/* Whether it runs at the sheet's pace, which `fps` can only multiply. */
static bool has_own_pace(const ag_param *fps) {
    return fps->base != AG_BASE_RANGE && fps->base != AG_BASE_CURVE && fps->value[0] == 0 &&
           (!fps->bind || fps->mode == AG_MODE_MULTIPLY);
}

/* From `start`, along a flipbook that is `length` long and at its own pace passes `pace` of that in a second. */
static ag_term play_head(ag_builder *builder, ag_term start, float pace, float length, float nudge) {
    ag_graph *graph = builder->graph;
    int play = ag_choice(builder->element, AG_PLAY);
    ag_term played = AG_ZERO;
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
    ag_term head = ag_add(graph, played, ag_plus(graph, start, nudge));
    return play == AG_PLAY_ONCE || (play == AG_PLAY_LIFE && start == AG_ZERO) ? head : wrap(graph, head, length);
}

/* Where a flipbook is: a frame's number, which may have a fraction, and how far it has faded into the next. */
typedef struct playing {
    ag_term frame, share;
} playing;

/* A flipbook that ends holds its last frame. */
static playing fading(ag_builder *builder, ag_term frame, ag_term share, int count) {
    ag_graph *graph = builder->graph;
    int play = ag_choice(builder->element, AG_PLAY);
    bool ends = play == AG_PLAY_ONCE || (play == AG_PLAY_LIFE && !ag_is_used(&builder->params[AG_FRAME]));
    ag_term has_next = ends ? ag_less(graph, frame, ag_number(graph, (float)count - 1)) : AG_ONE;
    bool blends = ag_choice(builder->element, AG_BLEND_FRAMES) && count > 1;
    return (playing){frame, blends ? ag_mul(graph, ag_saturate(graph, share), has_next) : AG_ZERO};
}

static playing even_frame(ag_builder *builder, int count, float own_fps) {
    ag_graph *graph = builder->graph;
    ag_term head = play_head(builder, ag_get_number(builder, &builder->live, AG_FRAME), own_fps, (float)count, NUDGE);
    return fading(builder, ag_op2(graph, AG_OP_MIN, head, ag_number(graph, (float)count - 0.5f)), wrap(graph, head, 1),
                  count);
}

/* ---- The part of a frame that `uv` picks ---- */

#define UV_STEPS 65535.0f

/* One of a packed uv's two numbers, from 0 to UV_STEPS. */
static ag_term unpack_steps(ag_graph *graph, ag_term word, int axis) {
    ag_term half = ag_op1(graph, AG_OP_TO_REAL, ag_op2(graph, AG_OP_AND, word, ag_bits(graph, 0xffffu << 16 * axis)));
    /* The word was read as signed. */
    return axis ? wrap(graph, ag_times(graph, half, 1 / 65536.0f), 65536) : half;
}

static ag_term pack_steps(ag_graph *graph, const ag_term steps[2]) {
    ag_term bytes[2][2];
    for (int axis = 0; axis < 2; axis++) {
        ag_term whole = ag_op1(graph, AG_OP_FLOOR, ag_plus(graph, steps[axis], 0.5f));
        ag_term high = ag_op1(graph, AG_OP_FLOOR, ag_times(graph, whole, 1 / 256.0f));
        bytes[axis][0] = ag_times(graph, ag_add(graph, ag_times(graph, high, -256), whole), 1 / 255.0f);
        bytes[axis][1] = ag_times(graph, high, 1 / 255.0f);
    }
    return ag_op4(graph, AG_OP_BYTES, bytes[0][0], bytes[0][1], bytes[1][0], bytes[1][1]);
}

static bool is_whole(ag_vec part) {
    return part.at[0] == AG_ZERO && part.at[1] == AG_ZERO && part.at[2] == AG_ONE && part.at[3] == AG_ONE;
}

/* Narrows a uv to a part of the upright picture that it shows. */
static void crop(ag_graph *graph, ag_term uv[2], ag_term rotated, ag_vec part) {
    if (is_whole(part))
        return;
    ag_vec turned = {{ag_sub(graph, AG_ONE, part.at[3]), part.at[0], ag_sub(graph, AG_ONE, part.at[1]), part.at[2]}};
    ag_term steps[2][2];
    for (int axis = 0; axis < 2; axis++) {
        ag_term from = unpack_steps(graph, uv[0], axis), to = unpack_steps(graph, uv[1], axis);
        for (int corner = 0; corner < 2; corner++) {
            int edge = 2 * corner + axis;
            ag_term share = ag_select(graph, rotated, turned.at[edge], part.at[edge]);
            steps[corner][axis] = ag_lerp(graph, from, to, share);
        }
    }
    for (int corner = 0; corner < 2; corner++)
        uv[corner] = pack_steps(graph, steps[corner]);
}

/* A sheet stores only `share` of a whole frame, from `corner` on. Turns `part` into a part of what is stored, and the
 * other two into where that lies in the part that was asked for. */
static void meet_trim(ag_graph *graph, ag_vec *part, int axis, ag_term *corner, ag_term *share) {
    ag_term from = part->at[axis], to = part->at[2 + axis], span = ag_sub(graph, to, from);
    ag_term end = ag_add(graph, *corner, *share);
    ag_term first = ag_op3(graph, AG_OP_CLAMP, from, *corner, end), last = ag_op3(graph, AG_OP_CLAMP, to, *corner, end);
    part->at[axis] = ag_saturate(graph, ag_div(graph, ag_sub(graph, first, *corner), *share));
    part->at[2 + axis] = ag_saturate(graph, ag_div(graph, ag_sub(graph, last, *corner), *share));
    *corner = ag_div(graph, ag_sub(graph, first, from), span);
    /* A part with no span is one line of texels, stretched. */
    *share = ag_select(graph, span, ag_div(graph, ag_sub(graph, last, first), span),
                       ag_op2(graph, AG_OP_EQUAL, first, from));
}

/* ---- Grids, sheets and meshes' own textures ---- */

static void find_cell(ag_graph *graph, const float cells[2], ag_term frame, ag_term uv[2]) {
    ag_term along[2] = {wrap(graph, frame, cells[0]), ag_op2(graph, AG_OP_DIV, frame, ag_number(graph, cells[0]))};
    for (int corner = 0; corner < 2; corner++) {
        uv[corner] = AG_ZERO;
        for (int axis = 0; axis < 2; axis++) {
            int count = (int)cells[axis], table;
            ag_word *words = ag_table_add(graph, count, &table);
            if (!words)
                return;
            for (int i = 0; i < count; i++)
                words[i].bits = ag_pack_uv((float)(i + corner) / cells[axis], 0) << 16 * axis;
            ag_term edge = ag_lookup(graph, table, count, index_of(graph, along[axis], count));
            uv[corner] = ag_op2(graph, AG_OP_OR, uv[corner], edge);
        }
    }
}

static void apply_grid(ag_builder *builder, ag_appearance *appearance) {
    ag_graph *graph = builder->graph;
    const float *cells = builder->params[AG_GRID].value;
    playing now = even_frame(builder, (int)cells[0] * (int)cells[1], DEFAULT_FPS);
    find_cell(graph, cells, now.frame, appearance->uv);
    appearance->next_share = now.share;
    ag_term next = ag_plus(graph, ag_op1(graph, AG_OP_FLOOR, now.frame), 1.5f);
    if (now.share != AG_ZERO)
        find_cell(graph, cells, wrap(graph, next, cells[0] * cells[1]), appearance->next_uv);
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
    NEXT_UV = PIVOT + 2, /* this and the rest are only for `blend_frames` */
    JOINS = NEXT_UV + 2, /* 1 if the next frame can be shown on this one's quad */
    DURATION,
    FIELD_COUNT
};

static void describe_frame(const ag_frame *frame, const ag_frame *next, double start, ag_word fields[FIELD_COUNT]) {
    bool joins = next->texture.id == frame->texture.id && next->rotated == frame->rotated &&
                 (next->uv[0] > next->uv[2]) == (frame->uv[0] > frame->uv[2]);
    for (int i = 0; i < 4; i++)
        joins &= next->trimmed[i] == frame->trimmed[i];
    fields[JOINS].real = joins;
    fields[DURATION].real = frame->duration;
    fields[START].real = (float)start;
    fields[ROTATED].real = frame->rotated;
    fields[TEXTURE].bits = frame->texture.id;
    for (size_t i = 0; i < 2; i++) {
        fields[UV + i].bits = ag_pack_uv(frame->uv[2 * i], frame->uv[2 * i + 1]);
        fields[NEXT_UV + i].bits = ag_pack_uv(next->uv[2 * i], next->uv[2 * i + 1]);
        fields[WHOLE + i].real = frame->whole[i];
        fields[SHARE + i].real = frame->whole[i] > 0 ? frame->trimmed[2 + i] / frame->whole[i] : 0;
        fields[CORNER + i].real = frame->whole[i] > 0 ? frame->trimmed[i] / frame->whole[i] : 0;
        fields[PIVOT + i].real = frame->pivot[i];
    }
}

static playing timed_frame(ag_builder *builder, const int *tables, int count, float length) {
    ag_graph *graph = builder->graph;
    int starts = tables[START];
    ag_term first = wrap(graph, ag_get_number(builder, &builder->live, AG_FRAME), (float)count);
    ag_term start = ag_lookup(graph, starts, count, index_of(graph, first, count));
    ag_term head = play_head(builder, start, 1, length, NUDGE / 100 * AG_MAX(length, 1));
    ag_term index = ag_table_op(graph, AG_OP_SEARCH, starts, count, head, AG_ZERO, AG_ZERO);
    if (!ag_choice(builder->element, AG_BLEND_FRAMES))
        return (playing){index, AG_ZERO};
    ag_term into = ag_sub(graph, head, ag_lookup(graph, starts, count, index));
    ag_term share = ag_div(graph, into, ag_lookup(graph, tables[DURATION], count, index));
    return (playing){index, fading(builder, ag_op1(graph, AG_OP_TO_REAL, index), share, count).share};
}

static void apply_sheet(ag_builder *builder, ag_appearance *appearance, ag_vec *part) {
    ag_graph *graph = builder->graph;
    const ag_store *store = builder->simulation->store;
    ag_asset sheet = builder->params[AG_SHEET].asset;
    const char *animation = builder->params[AG_ANIMATION].text;
    int count = ag_store_animation_length(store, sheet, animation), tables[FIELD_COUNT];
    if (count == 0) { /* a reload of the sheet took the animation away */
        animation = NULL;
        count = ag_store_animation_length(store, sheet, NULL);
    }
    int field_count = ag_choice(builder->element, AG_BLEND_FRAMES) ? FIELD_COUNT : NEXT_UV;
    for (int field = 0; field < field_count; field++)
        if (!ag_table_add(graph, count, &tables[field]))
            return;

    AG_ASSERT(count > 0);
    double length = 0;
    float first_duration = ag_store_animation_frame(store, sheet, animation, 0)->duration;
    bool even = first_duration > 0;
    for (int step = 0; step < count; step++) {
        const ag_frame *frame = ag_store_animation_frame(store, sheet, animation, step);
        ag_word fields[FIELD_COUNT];
        describe_frame(frame, ag_store_animation_frame(store, sheet, animation, (step + 1) % count), length, fields);
        for (int field = 0; field < field_count; field++)
            graph->tables.data[tables[field] + step] = fields[field];
        length += frame->duration;
        even &= frame->duration == first_duration;
    }

    bool is_timed = !even && length > 0 && has_own_pace(&builder->params[AG_FPS]);
    playing now = is_timed ? timed_frame(builder, tables, count, (float)length)
                           : even_frame(builder, count, even ? 1 / first_duration : DEFAULT_FPS);
    ag_term index = is_timed ? now.frame : index_of(graph, now.frame, count), found[FIELD_COUNT] = {AG_ZERO};
    for (int field = 0; field < field_count; field++)
        found[field] = ag_lookup(graph, tables[field], count, index);

    appearance->next_share = ag_mul(graph, now.share, found[JOINS]);
    appearance->rotated = found[ROTATED];
    appearance->texture = found[TEXTURE];
    appearance->size =
        ag_resolve_or(&builder->live, &builder->params[AG_SIZE], (ag_vec){{found[WHOLE], found[WHOLE + 1]}});
    appearance->pivot =
        ag_resolve_or(&builder->live, &builder->params[AG_PIVOT], (ag_vec){{found[PIVOT], found[PIVOT + 1]}});
    bool is_cropped = !is_whole(*part);
    for (int i = 0; i < 2; i++) {
        if (is_cropped)
            meet_trim(graph, part, i, &found[CORNER + i], &found[SHARE + i]);
        appearance->uv[i] = found[UV + i];
        appearance->next_uv[i] = found[NEXT_UV + i];
        appearance->size.at[i] = ag_mul(graph, appearance->size.at[i], found[SHARE + i]);
        appearance->pivot.at[i] =
            ag_div(graph, ag_sub(graph, appearance->pivot.at[i], found[CORNER + i]), found[SHARE + i]);
    }
}

static void apply_own_textures(ag_builder *builder, ag_appearance *appearance) {
    const ag_own_textures *own = ag_store_use_own_textures(builder->simulation->store, builder->params[AG_MESH].asset);
    appearance->texture = ag_bits(builder->graph, own->handle.id);
    appearance->pixelated = own->pixelated;
}

ag_appearance ag_own_appearance(ag_builder *builder, ag_basis basis) {
    ag_graph *graph = builder->graph;
    ag_term half = ag_number(graph, 0.5f);
    ag_appearance appearance = {.basis = basis, .pivot = {{half, half}}, .visible = AG_ONE, .opacity = AG_ONE};
    appearance.size = ag_get(builder, &builder->live, AG_SIZE);
    if (builder->params[AG_PIVOT].info)
        appearance.pivot = ag_get(builder, &builder->live, AG_PIVOT);
    appearance.uv[1] = ag_bits(graph, ag_pack_uv(1, 1));
    appearance.texture = ag_bits(graph, builder->params[AG_TEXTURE].asset.id);
    appearance.mesh = ag_bits(graph, builder->params[AG_MESH].asset.id);
    ag_term order = builder->kept[AG_COLUMN_ORDER] ? ag_column_leaf(builder, AG_COLUMN_ORDER)
                                                   : ag_leaf(graph, AG_OP_POSE, AG_WORD_OF(ag_pose, order));
    ag_scope *of_order = builder->params[AG_ORDER].info->when == AG_WHEN_LIVE ? &builder->live : &builder->instance;
    appearance.order = ag_add(graph, order, ag_get_number(builder, of_order, AG_ORDER));
    ag_vec part = {{AG_ZERO, AG_ZERO, AG_ONE, AG_ONE}};
    if (builder->params[AG_UV].info)
        part = ag_get(builder, &builder->live, AG_UV);
    if (builder->params[AG_SHEET].asset.id)
        apply_sheet(builder, &appearance, &part);
    else if (builder->params[AG_GRID].written)
        apply_grid(builder, &appearance);
    else if (builder->params[AG_MESH].asset.id && !builder->params[AG_TEXTURE].asset.id)
        apply_own_textures(builder, &appearance);
    crop(graph, appearance.uv, appearance.rotated, part);
    if (appearance.next_share != AG_ZERO)
        crop(graph, appearance.next_uv, appearance.rotated, part);
    return appearance;
}
