#include "sim/stances.h"

#include "sim/carrying.h"
#include "sim/poses.h"
#include "sim/schedule.h"

#include <math.h>
#include <string.h>

#define STANCE_WORDS ((int)(sizeof(ag_stance) / sizeof(float)))
_Static_assert(AG_COLUMN_POSITION + STANCE_WORDS == AG_COLUMN_INDEX &&
                   AG_COLUMN_PLAIN + STANCE_WORDS == AG_COLUMN_COUNT &&
                   AG_COLUMN_POSITION + AG_WORD_OF(ag_stance, tint) == AG_COLUMN_TINT,
               "a stance is its columns");

/* ---- The game's pose ---- */

static inline void pose_between(ag_birth birth, const ag_pose *from, const ag_pose *to, float share, bool is_3d) {
    float shift[3], mixed[4];
    ag_shift_between(from, to, share, shift);
    ag_set_pose_fields(birth, from, is_3d);
    for (int i = 0; i < 3; i++)
        ag_field(birth, AG_COLUMN_POSITION + i)->real += shift[i];
    if (from->rotation != to->rotation)
        ag_field(birth, AG_COLUMN_ROTATION)->real += ag_turn_between(from, to) * share;
    if (is_3d && (from->orientation[3] != 1 || to->orientation[3] != 1)) {
        ag_mix_orientations(from->orientation, to->orientation, share, mixed);
        ag_set_fields(birth, AG_COLUMN_ORIENTATION, mixed, 4);
    }
}

void ag_pose_moment(ag_birth birth, const ag_instance_state *instance, ag_ticks ago, bool is_3d) {
    if (ag_has_arrived(instance, ago))
        ag_set_pose_fields(birth, &instance->pose, is_3d);
    else
        pose_between(birth, &instance->previous, &instance->pose, ag_progress(instance, ago), is_3d);
}

/* ---- Questions ---- */

/* Some neighbouring rows of the queue. */
typedef struct questions {
    ag_simulation *simulation;
    const ag_roster *roster; /* that they are about */
    int first, count;
    uint32_t own; /* AG_PASSES_ bits of what the rows have already, which no parent may replace */
} questions;

static ag_birth birth_of(const questions *q, int i) {
    return ag_queue_row(q->simulation, q->first + i);
}

static ag_word *column_of(const questions *q, int column) {
    return ag_field(birth_of(q, 0), column);
}

static const ag_moment *moment_of(const questions *q, int i) {
    return &q->simulation->births.moments.data[q->first + i];
}

/* The row that a question comes to in a roster at or above its own. */
static int row_in(const questions *q, int i, const ag_roster *level) {
    int row = column_of(q, AG_COLUMN_OWNER)[i].whole;
    for (const ag_roster *roster = q->roster; roster != level; roster = roster->above)
        row = roster->seats[row].above;
    AG_ASSERT(row >= 0 && row < level->instances.count);
    return row;
}

static void copy_columns(const questions *q, int to, int from, uint32_t which) {
    for (; which; which &= which - 1) {
        int word = ag_lowest_bit(which);
        memcpy(column_of(q, to + word), column_of(q, from + word), (size_t)q->count * sizeof(ag_word));
    }
}

/* Takes away a turn, a scale or a tint, by its AG_PASSES_ bits. */
static void reset_columns(const questions *q, uint32_t which) {
    const uint32_t ones = AG_PASSES_SCALE | AG_PASSES_TINT | AG_PASSES(AG_COLUMN_ORIENTATION + 3, 1);
    for (; which; which &= which - 1) {
        int word = ag_lowest_bit(which);
        ag_word value = {.real = (float)(ones >> word & 1)};
        ag_copy_rows(column_of(q, AG_COLUMN_POSITION + word), (ag_operand){&value, 0}, q->count);
    }
}

ag_stance ag_read_stance(ag_birth birth) {
    float words[STANCE_WORDS];
    ag_stance stance;
    ag_get_fields(birth, AG_COLUMN_POSITION, words, STANCE_WORDS);
    memcpy(&stance, words, sizeof stance);
    return stance;
}

static void write_stance(ag_birth birth, const ag_stance *stance, uint32_t which) {
    for (; which; which &= which - 1) {
        int word = ag_lowest_bit(which);
        memcpy(ag_field(birth, AG_COLUMN_POSITION + word), (const char *)stance + (size_t)word * sizeof(float),
               sizeof(float));
    }
}

/* Points the program at the moments' columns, and at copies of the parent's in the moments' order. */
static void lend_columns(const questions *q, const ag_program *program) {
    ag_operand *columns = q->simulation->workspace->columns.data;
    ag_word *gathered = q->simulation->births.gathered.data;
    const ag_word *items = column_of(q, AG_COLUMN_ITEM);
    columns[AG_COLUMN_OWNER] = (ag_operand){column_of(q, AG_COLUMN_ABOVE), -1};
    for (const ag_load *load = program->loads; load < program->loads + program->columns_end; load++) {
        int id = load->value.whole;
        if (id == AG_COLUMN_OWNER)
            continue;
        if (id >= AG_COLUMN_COUNT && id < AG_FIRST_EXTRA_COLUMN) {
            columns[id] = (ag_operand){column_of(q, id - AG_COLUMN_COUNT), -1};
        } else if (columns[id].mask) {
            AG_ASSERT(gathered + AG_CHUNK_STRIDE <=
                      q->simulation->births.gathered.data + q->simulation->births.gathered.capacity);
            for (int i = 0; i < q->count; i++)
                gathered[i] = columns[id].data[items[i].whole];
            columns[id].data = gathered;
            gathered += AG_CHUNK_STRIDE;
        }
    }
}

static void run_parent(const questions *q, const ag_element *parent, uint32_t passes) {
    ag_workspace *workspace = q->simulation->workspace;
    const ag_program *program = ag_program_of(parent, AG_PROGRAM_STANCE);
    ag_inputs inputs;
    ag_set_item_inputs(&inputs, workspace, q->simulation->globals, parent);
    AG_ASSERT(!(passes & ~parent->passes));
    lend_columns(q, program);
    ag_run_chunk(workspace->machines, program, &inputs, 0, q->count);
    /* A turn means another thing in a mirror, so a particle's mirror comes with it. The pose may since have turned
     * round. */
    for (int axis = 0; axis < 3 && passes & AG_PASSES_TURN && !(passes & AG_PASSES_SCALE); axis++) {
        ag_operand own = ag_output(workspace->machines, program, AG_STANCE_SLOT(AG_COLUMN_SCALE + axis));
        ag_word *scales = column_of(q, AG_COLUMN_SCALE + axis);
        for (int i = 0; i < q->count; i++)
            scales[i].real = copysignf(scales[i].real, ag_at(own, i).real);
    }
    for (; passes; passes &= passes - 1) {
        int slot = ag_lowest_bit(passes);
        ag_copy_rows(column_of(q, AG_COLUMN_POSITION + slot), ag_output(workspace->machines, program, slot), q->count);
    }
}

/* ---- Nodes ---- */

static AG_NEVER_INLINE void pass_node(const questions *q, const ag_roster *level, bool are_births) {
    const ag_element *node = level->parent;
    for (int i = 0; i < q->count; i++) {
        int row = row_in(q, i, level);
        ag_seat *seat = &level->seats[row];
        const ag_instance_state *instance = &level->instances.data[row];
        ag_birth birth = birth_of(q, i);
        ag_field(birth, AG_COLUMN_ABOVE)->whole = seat->above;
        ag_field(birth, AG_COLUMN_SEED)->bits = instance->seed;
        ag_field(birth, AG_COLUMN_WHEN)->real =
            ag_in_epoch(&node->emitters[seat->above], instance->clock - moment_of(q, i)->ago);
        if (are_births)
            seat->held = ag_read_stance(birth);
        write_stance(birth, &seat->held, node->compiled.holds);
    }
    run_parent(q, node, AG_PASSES_STANCE);
    copy_columns(q, AG_COLUMN_POSITION, AG_COLUMN_PLAIN, AG_PASSES_STANCE & ~level->link.passes);
}

/* ---- Particles ---- */

/* Says how far a particle had come at a moment, and how fast. */
static void locate(const ag_element *parent, int on, const ag_inputs *inputs, ag_birth birth, ag_moment moment) {
    const ag_operand *columns = inputs->columns;
    ag_ticks age = ag_age(inputs, moment.item),
             lifetime = (ag_ticks)ag_at(columns[AG_COLUMN_LIFETIME], moment.item).real;
    ag_field(birth, AG_COLUMN_ITEM)->whole = moment.item;
    ag_ticks back = age - AG_MIN(AG_MAX(age - moment.ago, 0), lifetime);
    const ag_emitter *emitter = &parent->emitters[ag_field(birth, AG_COLUMN_ABOVE)->whole];
    ag_field(birth, AG_COLUMN_BACK)->real = (float)back;
    ag_field(birth, AG_COLUMN_WHEN)->real = ag_in_epoch(emitter, ag_clock_at(emitter, back));
    if (moment.trigger < 0) {
        for (int axis = 0; axis < 3; axis++) {
            bool is_kept = axis < parent->effect->dimensions;
            ag_field(birth, AG_COLUMN_TRAVEL + axis)->real =
                is_kept ? ag_at(columns[AG_COLUMN_TRAVEL + axis], moment.item).real : 0;
            ag_field(birth, AG_COLUMN_VELOCITY + axis)->real =
                ag_at(columns[AG_COLUMN_VELOCITY + axis], moment.item).real;
        }
        return;
    }
    AG_ASSERT(moment.trigger < parent->triggers[on].count);
    const ag_trigger *all = parent->triggers[on].data, *trigger = &all[moment.trigger];
    while (trigger->earlier >= 0 && all[trigger->earlier].ago <= moment.ago)
        trigger = &all[trigger->earlier];
    float seconds = ag_seconds(AG_MAX(moment.ago - trigger->ago, 0));
    for (int axis = 0; axis < 3; axis++) {
        float gained = trigger->acceleration[axis] * seconds, velocity = trigger->velocity[axis];
        ag_field(birth, AG_COLUMN_VELOCITY + axis)->real = velocity - gained;
        ag_field(birth, AG_COLUMN_TRAVEL + axis)->real =
            trigger->travel[axis] - (velocity - gained / 2) * seconds * trigger->pace;
    }
}

static bool rides_at(const ag_seat *seat, ag_ticks ago) {
    return seat->item >= 0 && (!seat->cut || ago >= seat->cut - 1);
}

/* An instance whose particle has died, or that came of an event, stays as it then was. */
static AG_NEVER_INLINE void pass_particles(const questions *q, const ag_roster *level) {
    const ag_element *parent = level->parent;
    ag_inputs inputs;
    ag_set_item_inputs(&inputs, q->simulation->workspace, q->simulation->globals, parent);
    int resting = 0;
    for (int i = 0; i < q->count; i++) {
        const ag_seat *seat = &level->seats[row_in(q, i, level)];
        ag_birth birth = birth_of(q, i);
        ag_field(birth, AG_COLUMN_ABOVE)->whole = seat->above;
        ag_field(birth, AG_COLUMN_ITEM)->whole = parent->pool.head;
        resting += !rides_at(seat, moment_of(q, i)->ago);
        if (seat->item >= 0)
            locate(parent, level->link.on, &inputs, birth,
                   (ag_moment){moment_of(q, i)->ago, seat->item, seat->trigger});
    }
    if (resting < q->count)
        run_parent(q, parent, level->link.passes & ~q->own);
    for (int i = 0; resting > 0 && i < q->count; i++) {
        int row = row_in(q, i, level);
        if (rides_at(&level->seats[row], moment_of(q, i)->ago))
            continue;
        ag_set_pose_fields(birth_of(q, i), &level->instances.data[row].pose, true);
        if (level->link.passes & AG_PASSES_TINT)
            ag_set_fields(birth_of(q, i), AG_COLUMN_TINT, level->seats[row].tint, 4);
    }
}

void ag_pass_through(ag_simulation *simulation, const ag_element *parent, ag_parent_link link, int count) {
    questions q = {simulation, parent->roster, 0, count, 0};
    ag_inputs inputs;
    ag_set_item_inputs(&inputs, simulation->workspace, simulation->globals, parent);
    memcpy(column_of(&q, AG_COLUMN_ABOVE), column_of(&q, AG_COLUMN_OWNER), (size_t)count * sizeof(ag_word));
    /* The tint of the instance that both play in reaches the child by itself. */
    if (parent->passes & AG_PASSES_TINT)
        reset_columns(&q, AG_PASSES_TINT);
    for (int i = 0; i < count; i++)
        locate(parent, link.on, &inputs, birth_of(&q, i), *moment_of(&q, i));
    run_parent(&q, parent, link.passes);
    reset_columns(&q, link.resets);
}

/* ---- Parts ---- */

/* Gives a row one part of the game's pose, on that part's own way. */
static void part_moment(const ag_simulation *simulation, ag_birth birth, ag_instance_state *root, int part,
                        ag_ticks ago) {
    AG_ASSERT(part < root->part_count);
    const ag_pose *latest = ag_part(simulation, root, true, part);
    if (ag_has_arrived(root, ago) || part >= root->previous_part_count)
        ag_set_pose_fields(birth, latest, true);
    else
        pose_between(birth, ag_part(simulation, root, false, part), latest, ag_progress(root, ago), true);
}

/* Under a parent, a part lies as it would in a copy of the character that the parent carries. */
static AG_NEVER_INLINE void pass_twins(const questions *q, const ag_roster *level) {
    const ag_roster *above = level->above;
    for (int i = 0; i < q->count; i++) {
        int row = row_in(q, i, level);
        const ag_seat *seat = &level->seats[row];
        int which[2] = {above->above ? above->seats[seat->above].part : 0, seat->part};
        if (which[0] == which[1] && above->above)
            continue;
        ag_instance_state *root = ag_root_instance(level, row);
        ag_ticks ago = level->instances.data[row].calls & AG_CALL_TELEPORT ? 0 : moment_of(q, i)->ago;
        ag_birth birth = birth_of(q, i);
        if (!above->above) {
            part_moment(q->simulation, birth, root, seat->part, ago);
            continue;
        }
        ag_stance carrier = ag_read_stance(birth);
        ag_pose parts[2];
        for (int k = 0; k < 2; k++) {
            part_moment(q->simulation, birth, root, which[k], ago);
            ag_get_pose_fields(birth, &parts[k]);
        }
        ag_carry_parts(parts, 2, &carrier, level->first_element->effect->dimensions == 3);
        ag_set_pose_fields(birth, &parts[1], true);
    }
}

/* ---- All the way down ---- */

/* It recurses for each level of parents, so the passes keep their frames out of it. */
static void descend_to(const questions *q, const ag_roster *level, bool are_births) {
    if (level->above)
        descend_to(q, level->above, false);
    if (!level->above)
        reset_columns(q, AG_PASSES_TINT);
    else if (ag_holds_twins(level))
        pass_twins(q, level);
    else if (ag_is_node(level->parent))
        pass_node(q, level, are_births);
    else
        pass_particles(q, level);
    reset_columns(q, level->link.resets);
    if (q->roster->needs_plain && (!level->parent || level->is_nested || !ag_is_node(level->parent)))
        copy_columns(q, AG_COLUMN_PLAIN, AG_COLUMN_POSITION, AG_PASSES_STANCE);
}

void ag_find_stances(ag_simulation *simulation, const ag_roster *roster, int first, int count, bool are_births) {
    AG_ASSERT(count > 0 && first + count <= AG_CHUNK);
    if (roster->above)
        descend_to(&(questions){simulation, roster, first, count, 0}, roster, are_births);
}

void ag_place_births(ag_simulation *simulation, const ag_element *element, int count) {
    questions q = {simulation, element->roster, 0, count, AG_PASSES_NUMBER};
    if (element->roster->above)
        descend_to(&q, element->roster, false);
    if (!element->parent)
        return;
    if (ag_choice(element, AG_SPACE) == AG_SPACE_LOCAL)
        copy_columns(&q, AG_COLUMN_PLAIN, AG_COLUMN_POSITION, AG_PASSES_STANCE & ~AG_PASSES_TINT);
    ag_pass_through(simulation, element->parent, element->link, count);
}
