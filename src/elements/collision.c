#include "elements/collision.h"

#include "base/float3.h"
#include "base/hash.h"
#include "elements/advance.h"

#include <math.h>

static AG_ALWAYS_INLINE ag_float3 read_vec(const ag_operand *three, int row) {
    return ag_make3(ag_at(three[0], row).real, ag_at(three[1], row).real, ag_at(three[2], row).real);
}

typedef struct chunk {
    ag_work *work;
    const ag_inputs *inputs;
    ag_operand motion[AG_MOTION_MOVED + AG_COLLIDED_COLUMNS];
    int first;
    ag_word *const *moved;
    bool dies;
} chunk;

typedef struct hit {
    float fraction, depth;
    ag_float3 normal;
} hit;

/* A particle that hit something, and where it ends up. */
typedef struct outcome {
    int row;
    ag_float3 contact, position, velocity;
} outcome;

static int owner_of(const chunk *c, int i) {
    return ag_at(c->inputs->columns[AG_COLUMN_OWNER], c->first + i).whole;
}

static ag_sweep make_sweep(const chunk *c, int i, ag_float3 from, ag_float3 to) {
    ag_sweep sweep = {.fraction = 1, .instance = c->work->instances[owner_of(c, i)].handle};
    for (int axis = 0; axis < 3; axis++) {
        sweep.from[axis] = ag_at3(from, axis) * c->work->sim->to_game[axis];
        sweep.to[axis] = ag_at3(to, axis) * c->work->sim->to_game[axis];
    }
    return sweep;
}

/* An answer that makes no sense counts as a miss. */
static hit read_sweep(const chunk *c, const ag_sweep *sweep) {
    if (!(sweep->fraction >= 0 && sweep->fraction < 1))
        return (hit){.fraction = 1};
    ag_float3 normal =
        ag_make3(sweep->normal[0], sweep->normal[1] * copysignf(1, c->work->sim->to_game[1]), sweep->normal[2]);
    float length = sqrtf(ag_dot3(normal, normal));
    if (!(length > 1e-18f && isfinite(length)))
        return (hit){.fraction = 1};
    /* Stays a hair outside, so that the next sweep does not start in the surface. */
    float size = fabsf(sweep->from[0]) + fabsf(sweep->from[1]) + fabsf(sweep->from[2]);
    return (hit){sweep->fraction, 1e-4f + 5e-7f * size / c->work->sim->to_game[0], ag_scaled3(normal, 1 / length)};
}

/* Takes away the speed into a surface, gives a share of it back, and charges friction for the push. */
static AG_ALWAYS_INLINE ag_float3 rebound(ag_float3 velocity, ag_float3 normal, float bounce, float friction) {
    float into = -ag_dot3(velocity, normal);
    if (into <= 0)
        return velocity;
    ag_float3 sliding = ag_along3(velocity, normal, into);
    float speed = sqrtf(ag_dot3(sliding, sliding)), loss = friction * into * (1 + bounce);
    return ag_along3(ag_scaled3(sliding, loss < speed ? 1 - loss / speed : 0), normal, into * bounce);
}

static void report(const chunk *c, const outcome *result, ag_float3 normal, float impact, float seconds_left) {
    ag_work *work = c->work;
    int row = c->first + result->row;
    ag_ticks age = ag_age(c->inputs, row);
    ag_ticks step_end = AG_MIN(age - (ag_ticks)c->inputs->globals[AG_GLOBAL_BACK].real,
                               (ag_ticks)ag_at(c->inputs->columns[AG_COLUMN_LIFETIME], row).real);
    ag_trigger trigger = {.owner = owner_of(c, result->row)};
    trigger.age = AG_MAX(step_end - (ag_ticks)(seconds_left * (float)AG_SECOND), 0);
    trigger.ago = age - trigger.age;
    trigger.key = ag_hash_pair(ag_at(c->inputs->columns[AG_COLUMN_KEY], row).bits, (uint32_t)trigger.age);
    ag_store3(trigger.position, result->contact);
    ag_store3(trigger.velocity, result->velocity);
    if (c->dies) {
        ag_pool *pool = &work->element->pool;
        ag_pool_write(pool, ag_pool_find(pool, AG_COLUMN_LIFETIME))[row].real = (float)trigger.age;
    }
    if (work->element->wanted_triggers >> AG_ON_COLLISION & 1)
        ag_add_trigger(work, AG_ON_COLLISION, trigger);
    if (!ag_choice(work->element, AG_COLLISION_EVENTS))
        return;
    ag_event event = {.type = AG_EVENT_COLLISION,
                      .name = work->element->def->name,
                      .value = AG_MAX(impact, 0) * work->sim->to_game[0],
                      .ago = ag_seconds(trigger.ago)};
    memcpy(event.position, trigger.position, sizeof event.position);
    ag_store3(event.normal, normal);
    ag_sim_announce(work->sim, &work->instances[trigger.owner], event, trigger.key);
}

static outcome respond(const chunk *c, int i, const hit *found) {
    const ag_operand *columns = c->inputs->columns;
    ag_float3 from = read_vec(columns + AG_COLUMN_POSITION, c->first + i),
              to = read_vec(c->motion + AG_MOTION_MOVED, i);
    ag_float3 velocity = read_vec(columns + AG_COLUMN_VELOCITY, c->first + i);
    ag_float3 gained = ag_sub3(read_vec(c->motion + AG_MOTION_MOVED + 3, i), velocity);
    float left = 1 - found->fraction, seconds_left = ag_at(c->motion[AG_MOTION_SECONDS], i).real * left;
    float friction = ag_at(c->motion[AG_MOTION_FRICTION], i).real;

    ag_float3 contact = ag_along3(ag_along3(from, ag_sub3(to, from), found->fraction), found->normal, found->depth);
    velocity = ag_along3(velocity, gained, found->fraction);
    float impact = -ag_dot3(velocity, found->normal);
    /* One that lies on a surface is pressed into it a little in every step. That is not a hit, and does not bounce. */
    bool is_hit = impact > AG_MAX(-ag_dot3(gained, found->normal), 0) * 1.01f;
    velocity = rebound(velocity, found->normal, is_hit ? ag_at(c->motion[AG_MOTION_BOUNCE], i).real : 0, friction);
    outcome result = {i, contact, contact, velocity};
    if (is_hit || c->dies)
        report(c, &result, found->normal, impact, seconds_left);
    if (c->dies)
        return result;

    ag_float3 flight = ag_scaled3(ag_along3(velocity, gained, left / 2), seconds_left);
    result.velocity = ag_along3(velocity, gained, left);
    if (ag_dot3(flight, found->normal) < 0) {
        result.velocity = rebound(result.velocity, found->normal, 0, friction);
        flight = ag_scaled3(result.velocity, seconds_left);
    }
    result.position = ag_add3(contact, flight);
    return result;
}

static void ask_game(const chunk *c, int count) {
    const ag_world_desc *desc = c->work->sim->desc;
    if (count > 0)
        desc->collide(desc->user, c->work->sim->sweeps.data, count);
}

/* The rest of a bounce may meet another wall. It stops short there, and the next step bounces it. */
static void sweep_bounces(const chunk *c, outcome *results, int count) {
    ag_sweep *sweeps = c->work->sim->sweeps.data;
    for (int k = 0; k < count; k++)
        sweeps[k] = make_sweep(c, results[k].row, results[k].contact, results[k].position);
    ask_game(c, count);
    for (int k = 0; k < count; k++)
        if (read_sweep(c, &sweeps[k]).fraction < 1)
            results[k].position = results[k].contact;
}

static int find_outcomes(const chunk *c, const uint32_t *stepping, int rows, bool asks_game, outcome *results) {
    ag_sweep *sweeps = c->work->sim->sweeps.data;
    int asked = 0, count = 0;
    AG_EACH_ROW(i, stepping, 0, asks_game ? rows : 0) {
        sweeps[asked++] = make_sweep(c, i, read_vec(c->inputs->columns + AG_COLUMN_POSITION, c->first + i),
                                     read_vec(c->motion + AG_MOTION_MOVED, i));
    }
    ask_game(c, asked);
    for (int group = 0; group < ag_groups(rows); group++) {
        for (uint32_t bits = stepping[group]; bits; bits &= bits - 1) {
            int i = group * AG_GROUP + ag_lowest_bit(bits);
            hit found = asks_game ? read_sweep(c, sweeps++) : (hit){.fraction = 1};
            float plane = ag_at(c->motion[AG_MOTION_FRACTION], i).real;
            if (plane < found.fraction)
                found =
                    (hit){plane, ag_at(c->motion[AG_MOTION_DEPTH], i).real, read_vec(c->motion + AG_MOTION_NORMAL, i)};
            if (found.fraction < 1)
                results[count++] = respond(c, i, &found);
        }
    }
    return count;
}

void ag_collide(ag_work *work, const ag_machine *machine, const ag_inputs *inputs, int first, int rows,
                uint32_t *moving, ag_word *const *moved) {
    chunk c = {.work = work, .inputs = inputs, .first = first, .moved = moved};
    c.dies = ag_choice(work->element, AG_COLLISION) == AG_COLLISION_DIE;
    for (int i = 0; i < AG_COUNT_OF(c.motion); i++)
        c.motion[i] = ag_output(machine, &work->element->recipe.motion.items, i);
    bool asks_game = ag_choice(work->element, AG_COLLIDE_WITH_GAME) && work->sim->desc->collide;

    uint32_t stepping[AG_CHUNK / AG_GROUP];
    memcpy(stepping, moving, (size_t)ag_groups(rows) * sizeof *stepping);
    machine->kernels->keep(c.motion[AG_MOTION_SECONDS], stepping, rows);
    outcome results[AG_CHUNK];
    int count = find_outcomes(&c, stepping, rows, asks_game, results);
    if (asks_game && !c.dies)
        sweep_bounces(&c, results, count);

    for (int i = 0; i < AG_COLLIDED_COLUMNS; i++)
        ag_copy_rows(moved[i] + first, c.motion[AG_MOTION_MOVED + i], rows);
    for (int k = 0; k < count; k++) {
        int row = results[k].row;
        for (int axis = 0; axis < 3; axis++) {
            moved[axis][first + row].real = ag_at3(results[k].position, axis);
            moved[3 + axis][first + row].real = ag_at3(results[k].velocity, axis);
        }
        moving[row / AG_GROUP] &= ~((uint32_t)c.dies << row % AG_GROUP);
    }
}
