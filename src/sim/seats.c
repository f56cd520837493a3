#include "sim/seats.h"

#include "sim/poses.h"
#include "sim/schedule.h"
#include "sim/stances.h"

#include <math.h>
#include <string.h>

/* One roster's update. */
typedef struct seating {
    ag_effect_state *effect;
    ag_roster *roster;
    ag_simulation *simulation;
    ag_element *parent; /* NULL for twins */
    bool is_node;
} seating;

static bool comes_of_events(const ag_roster *roster) {
    return roster->link.on != AG_ON_FLIGHT;
}

static void set_velocity(ag_instance_state *instance, const float velocity[3]) {
    memcpy(instance->velocity, velocity, sizeof instance->velocity);
    instance->speed = sqrtf(velocity[0] * velocity[0] + velocity[1] * velocity[1] + velocity[2] * velocity[2]);
}

/* ---- What comes from above ---- */

static void inherit(const seating *s, int row) {
    const ag_roster *roster = s->roster;
    ag_instance_state *instance = &roster->instances.data[row];
    ag_seat *seat = &roster->seats[row];
    const ag_instance_state *above = &roster->above->instances.data[seat->above];
    instance->dt = above->dt;
    instance->step = above->step;
    instance->points = above->points;
    instance->stopped = (s->is_node || !s->parent) && above->stopped;
    if (s->parent && roster->above->above)
        seat->part = roster->above->seats[seat->above].part;
    if (!roster->is_nested) {
        instance->set_by_name = above->set_by_name;
        instance->set_by_number = above->set_by_number;
        memcpy(instance->registers, above->registers, sizeof instance->registers);
        if (roster->above->above)
            memcpy(seat->placed, roster->above->seats[seat->above].placed, sizeof seat->placed);
    }
    if (comes_of_events(roster))
        seat->is_winding_down |= ag_root_instance(roster, row)->stopped;
    else if (s->is_node && roster->above->above)
        seat->is_winding_down |= roster->above->seats[seat->above].is_winding_down;
}

static void carry_on(const seating *s, int row) {
    ag_instance_state *instance = &s->roster->instances.data[row];
    ag_seat *seat = &s->roster->seats[row];
    inherit(s, row);
    instance->clock += instance->dt;
    instance->age += instance->dt;
    seat->cut = seat->cut ? AG_ENDLESS : 0;
    seat->item = seat->trigger = -1;
    unsigned calls = s->roster->above->instances.data[seat->above].calls;
    bool moves_along =
        s->is_node || !s->parent || (!comes_of_events(s->roster) && ag_choice(s->parent, AG_SPACE) == AG_SPACE_LOCAL);
    instance->calls =
        (uint8_t)(calls & (AG_CALL_CLEAR | AG_CALL_DESTROY | AG_CALL_RESCALE | (moves_along ? AG_CALL_TELEPORT : 0)));
    for (int axis = 0; calls & AG_CALL_RESCALE && axis < 3; axis++)
        instance->pose.position[axis] =
            ag_rescaled(ag_root_instance(s->roster, row), axis, instance->pose.position[axis]);
    if (calls & AG_CALL_CLEAR && s->parent && !s->is_node)
        instance->calls |= AG_CALL_DESTROY;
    if (instance->calls & AG_CALL_DESTROY)
        ag_retire_instance(s->roster, s->simulation, row);
}

/* Copied, since gcc clears structs of this size with a slow string instruction. */
static const volatile ag_instance_state fresh_instance = {.part_count = 1};
static const volatile ag_seat fresh_seat = {.item = -1, .trigger = -1, .count = 1, .enabled = 1};

/* Returns its row, or -1. One that `joins` has missed its start, and plays on from `clock` as after a reload. */
static int spawn(const seating *s, int above, uint32_t seed, ag_ticks clock, bool joins) {
    ag_roster *roster = s->roster;
    int row = roster->instances.count;
    bool important = roster->above->instances.data[above].important;
    bool has_room = s->simulation->inner_instances < ag_budget(s->simulation->desc->max_instances, important);
    ag_instance_state *instance = has_room ? ag_add_instance(s->effect, roster, s->simulation) : NULL;
    if (!instance) {
        s->simulation->dropped_items++;
        return -1;
    }
    *instance = fresh_instance;
    instance->seed = seed;
    instance->clock = instance->age = clock;
    instance->important = important;
    instance->begun = joins;
    roster->seats[row] = fresh_seat;
    roster->seats[row].above = above;
    roster->seats[row].root = ag_root_row(roster->above, above);
    inherit(s, row);
    roster->joining |= joins;
    for (ag_element *element = roster->first_element; joins && element; element = element->next_member)
        element->emitters[row].joining = true;
    return row;
}

/* ---- Under a node: an instance for each round ---- */

/* A node's own state. It is used only here, within one update. */
typedef struct node_state {
    int open; /* the row of the instance whose round is not over, or -1 */
} node_state;

static void play_rounds(const seating *s, int above, int row) {
    ag_roster *roster = s->roster;
    const ag_emitter *emitter = &s->parent->emitters[above];
    const ag_instance_state *owner = &roster->above->instances.data[above];
    bool goes_on = false;
    AG_EACH_WINDOW(window, emitter, ag_ticks_from_seconds(roster->lingers, s->parent->effect->frame) + 1) {
        bool is_over = window.to < window.end;
        if (window.opens && row >= 0) {
            roster->seats[row].cut = AG_ENDLESS;
            row = -1;
        }
        if (row < 0 && (owner->stopped || (is_over && !window.opens)))
            continue;
        uint32_t round = ag_hash_pair(owner->restarts, emitter->round - (uint32_t)window.rounds_ago);
        row = row >= 0 ? row : spawn(s, above, ag_hash_pair(emitter->key, round), window.end, !window.opens);
        if (row < 0)
            return;
        roster->instances.data[row].clock = window.end;
        roster->seats[row].span = roster->is_nested || emitter->life_per_second == 0 ? 0 : 1 / emitter->life_per_second;
        roster->seats[row].cut = window.end - window.to;
        goes_on = !is_over;
        row = goes_on ? row : -1;
    }
    if (row >= 0 && !goes_on)
        roster->seats[row].cut = AG_ENDLESS;
}

static void follow_node(const seating *s) {
    const ag_roster *roster = s->roster, *above = roster->above;
    ag_emitter *emitters = s->parent->emitters;
    for (int row = 0; row < above->instances.count; row++)
        AG_OWN(node_state, &emitters[row])->open = -1;
    for (int row = 0; row < roster->instances.count; row++)
        if (roster->instances.data[row].stage != AG_GONE && !roster->seats[row].cut)
            AG_OWN(node_state, &emitters[roster->seats[row].above])->open = row;
    for (int row = 0; row < above->instances.count; row++)
        if (above->instances.data[row].stage == AG_PLAYING)
            play_rounds(s, row, AG_OWN(node_state, &emitters[row])->open);
}

/* ---- Under particles: an instance for each, or for each event ---- */

static void answer_events(const seating *s) {
    int on = s->roster->link.on;
    for (int i = 0; i < s->parent->triggers[on].count; i++) {
        const ag_trigger *event = &s->parent->triggers[on].data[i];
        int row = spawn(s, event->owner, event->key, event->ago, false);
        if (row < 0)
            continue;
        s->roster->seats[row].item = event->row;
        s->roster->seats[row].trigger = i;
    }
}

/* The seat of a particle's rider, which it gets now if it has none; or NULL. */
static ag_seat *seat_rider(const seating *s, const ag_inputs *inputs, ag_word *riders, int item, bool joins) {
    const ag_operand *columns = inputs->columns;
    if (riders[item].whole == 0) {
        int row = spawn(s, ag_at(columns[AG_COLUMN_OWNER], item).whole, ag_at(columns[AG_COLUMN_KEY], item).bits,
                        ag_age(inputs, item), joins);
        riders[item].whole = row < 0 ? -1 : row + 1;
        if (row >= 0)
            s->roster->seats[row].span = ag_at(columns[ag_life_column(s->parent)], item).real / (float)AG_SECOND;
    }
    if (riders[item].whole < 0)
        return NULL;
    AG_ASSERT(s->roster->instances.data[riders[item].whole - 1].stage != AG_GONE);
    ag_seat *seat = &s->roster->seats[riders[item].whole - 1];
    seat->item = item;
    return seat;
}

static void find_riders(const seating *s) {
    const ag_element *parent = s->parent;
    const ag_pool *pool = &parent->pool;
    ag_word *riders = ag_riders(s->roster);
    ag_inputs inputs;
    ag_set_item_inputs(&inputs, s->simulation->workspace, s->simulation->globals, parent);
    /* The newborn are the pool's last rows. Older particles lack a rider only after a reload. */
    int newborn = parent->triggers[AG_ON_BIRTH].count ? parent->triggers[AG_ON_BIRTH].data->row : pool->tail;
    AG_EACH_ROW(item, pool->living, pool->head, newborn) {
        seat_rider(s, &inputs, riders, item, true);
    }
    for (int item = newborn; item < pool->tail; item++)
        seat_rider(s, &inputs, riders, item, false);
    for (int i = 0; i < parent->triggers[AG_ON_DEATH].count; i++) {
        const ag_trigger *death = &parent->triggers[AG_ON_DEATH].data[i];
        ag_seat *seat = seat_rider(s, &inputs, riders, death->row, true);
        if (seat)
            seat->cut = death->ago + 1;
    }
    for (int i = 0; i < parent->triggers[AG_ON_FLIGHT].count; i++) {
        ag_trigger *flight = &parent->triggers[AG_ON_FLIGHT].data[i];
        int rider = riders[flight->row].whole - 1;
        if (rider < 0)
            continue;
        flight->earlier = s->roster->seats[rider].trigger;
        s->roster->seats[rider].trigger = i;
    }
}

static void follow_particles(const seating *s) {
    if (s->parent->pool.tail > s->parent->pool.head)
        find_riders(s);
    /* A particle can also go untold, as in a reload. */
    for (ag_seat *seat = s->roster->seats; seat && seat < s->roster->seats + s->roster->instances.count; seat++)
        seat->cut = seat->item < 0 ? AG_ENDLESS : seat->cut;
}

/* ---- For a `part`: a twin of each instance above ---- */

static void add_twins(const seating *s) {
    ag_roster *roster = s->roster;
    ag_instance_state *above = roster->above->instances.data;
    for (int row = 0; row < roster->instances.count; row++)
        if (roster->instances.data[row].stage != AG_GONE)
            above[roster->seats[row].above].has_twin = true;
    for (int i = 0; i < roster->above->instances.count; i++) {
        bool lacks_one = !above[i].has_twin && above[i].stage == AG_PLAYING;
        int row = lacks_one ? spawn(s, i, above[i].seed, above[i].clock, above[i].begun) : -1;
        above[i].has_twin = false;
        if (row < 0)
            continue;
        /* Until its own are known, as for a `part` that is bound to `facing`. */
        roster->instances.data[row].pose = above[i].pose;
        set_velocity(&roster->instances.data[row], above[i].velocity);
        roster->instances.data[row].calls = above[i].calls & AG_CALL_TELEPORT;
        roster->seats[row].part = -1;
    }
}

static void mirror(const ag_roster *roster, int row) {
    ag_instance_state *twin = &roster->instances.data[row];
    ag_seat *seat = &roster->seats[row];
    const ag_instance_state *above = &roster->above->instances.data[seat->above];
    twin->clock = above->clock;
    twin->age = above->age;
    twin->restarts = above->restarts;
    if (above->calls & AG_CALL_RESTART) {
        twin->calls |= AG_CALL_RESTART;
        twin->stage = AG_PLAYING;
    }
    if (!roster->above->above)
        return;
    const ag_seat *own = &roster->above->seats[seat->above];
    seat->index = own->index;
    seat->count = own->count;
    seat->enabled = own->enabled;
    seat->span = own->span;
    seat->cut = own->cut;
    seat->is_winding_down = own->is_winding_down;
}

/* One that changes to another part is not joined to the last. */
static void choose_parts(const seating *s) {
    const ag_roster *roster = s->roster;
    ag_context context = ag_context_of(s->simulation, roster->first_element);
    ag_operand wanted = ag_run_schedule(&context)[AG_SCHEDULE_PART];
    for (int row = 0; row < roster->instances.count; row++) {
        ag_seat *seat = &roster->seats[row];
        if (roster->instances.data[row].stage == AG_GONE)
            continue;
        int part = (int)ag_at(wanted, row).real;
        if (part <= 0 || part >= ag_root_instance(roster, row)->part_count)
            part = roster->above->above ? roster->above->seats[seat->above].part : 0;
        if (part != seat->part && seat->part >= 0)
            roster->instances.data[row].calls |= AG_CALL_TELEPORT;
        seat->part = part;
    }
}

static void follow_parts(const seating *s) {
    add_twins(s);
    for (int row = 0; row < s->roster->instances.count; row++)
        if (s->roster->instances.data[row].stage != AG_GONE)
            mirror(s->roster, row);
    if (s->roster->instances.count > 0)
        choose_parts(s);
}

/* ---- Poses ---- */

/* When instances are posed. A birth or a death leaves something that must not depend on where updates end. */
typedef enum occasion {
    AT_BIRTH,
    AT_DEATH,
    AT_END
} occasion;

/* From its pose to the answer of the question `i`. */
static void measure_velocity(const seating *s, ag_instance_state *instance, int i) {
    float seconds = ag_seconds(instance->begun ? instance->dt : instance->clock), velocity[3] = {0};
    if (seconds <= 0)
        return;
    for (int axis = 0; axis < 3 && !(instance->calls & AG_CALL_TELEPORT); axis++)
        velocity[axis] = (ag_field(ag_queue_row(s->simulation, i), AG_COLUMN_POSITION + axis)->real -
                          instance->pose.position[axis]) /
                         seconds;
    set_velocity(instance, velocity);
}

/* The answer of the question `i`, before the pose is moved to it. */
static void hear_node(const seating *s, int row, int i, bool is_birth) {
    const ag_roster *roster = s->roster;
    ag_instance_state *instance = &roster->instances.data[row];
    ag_seat *seat = &roster->seats[row];
    const ag_machine *machine = s->simulation->workspace->machines;
    const ag_program *program = ag_program_of(s->parent, AG_PROGRAM_STANCE);
    seat->enabled = ag_at(ag_output(machine, program, AG_STANCE_ENABLED), i).real;
    for (int k = 0; roster->is_nested && k < AG_COMPONENT_COUNT; k++)
        instance->registers[k] = ag_at(ag_output(machine, program, AG_STANCE_REGISTERS + k), i).real;
    for (int k = 0; roster->is_nested && k < AG_COUNT_OF(seat->placed); k++)
        seat->placed[k] = ag_at(ag_output(machine, program, AG_STANCE_PLACED + k), i).bits;
    if (is_birth) {
        set_velocity(instance, roster->above->instances.data[seat->above].velocity);
        if (roster->above->above) {
            seat->index = roster->above->seats[seat->above].index;
            seat->count = roster->above->seats[seat->above].count;
        }
        return;
    }
    measure_velocity(s, instance, i);
}

static void hear_particle(const seating *s, int row, ag_birth answer, occasion when) {
    ag_seat *seat = &s->roster->seats[row];
    float velocity[3] = {0};
    if (seat->item >= 0 && seat->cut && when == AT_END) /* it was heard at its death */
        return;
    if (seat->item >= 0) {
        seat->index = ag_field(answer, AG_COLUMN_INDEX)->real;
        seat->count = ag_field(answer, AG_COLUMN_BURST_SIZE)->real;
    }
    if (comes_of_events(s->roster))
        seat->item = -1;
    if (seat->item >= 0)
        ag_get_fields(answer, AG_COLUMN_VELOCITY, velocity, 3);
    set_velocity(&s->roster->instances.data[row], velocity);
}

static void hear(const seating *s, int i, occasion when) {
    ag_birth answer = ag_queue_row(s->simulation, i);
    int row = ag_field(answer, AG_COLUMN_OWNER)->whole;
    if (s->is_node)
        hear_node(s, row, i, when == AT_BIRTH);
    else if (s->parent)
        hear_particle(s, row, answer, when);
    else if (when == AT_END)
        measure_velocity(s, &s->roster->instances.data[row], i);
    ag_get_pose_fields(answer, &s->roster->instances.data[row].pose);
    ag_get_fields(answer, AG_COLUMN_TINT, s->roster->seats[row].tint, 4);
}

/* Poses those of the instances from `row` on that have such an occasion in this update. */
static void pose_instances(const seating *s, int row, occasion when) {
    const ag_roster *roster = s->roster;
    AG_ASSERT(s->simulation->births.count == 0);
    while (row < roster->instances.count) {
        int count = 0;
        for (; row < roster->instances.count && count < AG_CHUNK; row++) {
            const ag_instance_state *instance = &roster->instances.data[row];
            const ag_seat *seat = &roster->seats[row];
            ag_ticks ago = when == AT_END     ? 0
                           : when == AT_DEATH ? seat->cut - 1
                           : instance->begun  ? AG_MAX(instance->dt, 1) /* with its time stopped, it still moves */
                                              : instance->clock;
            if ((when != AT_DEATH || (seat->cut && seat->item >= 0)) && instance->stage != AG_GONE)
                ag_ask(s->simulation, roster, ag_queue_row(s->simulation, count++), row, (ag_moment){ago, -1, -1});
        }
        if (count > 0)
            ag_find_stances(s->simulation, roster, 0, count, when == AT_BIRTH);
        for (int i = 0; i < count; i++)
            hear(s, i, when);
    }
}

/* For lists of a moment inside the update. */
static void keep_poses(ag_roster *roster, int rows) {
    for (ag_instance_state *instance = roster->instances.data; rows > 0; rows--, instance++) {
        instance->previous = instance->pose;
        instance->previous_part_count = 1;
        instance->has_moved = !(instance->calls & AG_CALL_TELEPORT);
    }
}

void ag_play_inner_instances(ag_effect_state *effect, ag_roster *roster, ag_simulation *simulation) {
    seating s = {effect, roster, simulation, roster->parent, roster->parent && ag_is_node(roster->parent)};
    int first_new = roster->instances.count;
    AG_ASSERT(roster->above->is_awake);
    for (int row = 0; row < first_new; row++)
        if (roster->instances.data[row].stage != AG_GONE)
            carry_on(&s, row);
    if (!s.parent)
        follow_parts(&s);
    else if (s.is_node)
        follow_node(&s);
    else if (comes_of_events(roster))
        answer_events(&s);
    else
        follow_particles(&s);
    /* A twin may have rested, or changed its part, so its last pose is not where this update finds it. */
    bool rides = s.parent && !s.is_node && !comes_of_events(roster);
    if (!rides)
        pose_instances(&s, s.parent ? first_new : 0, AT_BIRTH);
    keep_poses(roster, first_new);
    if (rides && s.parent->triggers[AG_ON_DEATH].count > 0)
        pose_instances(&s, 0, AT_DEATH);
    pose_instances(&s, 0, AT_END);
}

/* ---- The end of an update ---- */

void ag_settle_inner_instances(ag_roster *roster) {
    for (int row = 0; row < roster->instances.count; row++) {
        ag_instance_state *instance = &roster->instances.data[row];
        instance->calls = 0;
        instance->begun = true;
        if (instance->stage == AG_PLAYING && ag_has_finished(roster, row))
            instance->stage = AG_RESTING;
        if (instance->stage == AG_PLAYING)
            roster->above->instances.data[roster->seats[row].above].is_needed = true;
    }
}

/* One that rests under a parent which goes on keeps its place, or it would be spawned again. */
void ag_retire_inner_instances(ag_roster *roster, ag_simulation *simulation) {
    for (int row = 0; row < roster->instances.count; row++) {
        if (roster->instances.data[row].stage != AG_RESTING)
            continue;
        const ag_seat *seat = &roster->seats[row];
        if ((seat->cut && roster->parent) || comes_of_events(roster) ||
            roster->above->instances.data[seat->above].stage == AG_GONE)
            ag_retire_instance(roster, simulation, row);
    }
}
