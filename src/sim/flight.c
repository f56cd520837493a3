#include "sim/flight.h"

#include "sim/collision.h"
#include "sim/triggers.h"

/* The motion program's outputs for the rows from `first` on. */
typedef struct chunk {
    const ag_step_context *step;
    ag_context *context;
    const ag_operand *motion, *travel, *velocity;
    ag_coordinates game;
    float frame_seconds;
    int first, plane_count;
    bool tells_flights;
} chunk;

/* One particle in this step. */
typedef struct passage {
    int row;       /* in the pool */
    ag_ticks end;  /* its age when the step ends */
    ag_ticks told; /* the age up to which its flight has been told */
} passage;

static inline float value_of(const chunk *c, int output, int row) {
    return ag_at(c->motion[output], row - c->first).real;
}

static inline ag_float3 vector_of(const chunk *c, int output, int row) {
    return ag_read3(c->motion + output, row - c->first);
}

static inline ag_float3 column_of(const chunk *c, int column, int row) {
    return ag_read3(c->step->inputs.columns + column, row);
}

static inline const ag_instance_state *instance_of(const chunk *c, int row) {
    return &c->context->instances[ag_at(c->step->inputs.columns[AG_COLUMN_OWNER], row).whole];
}

/* ---- The game's geometry ---- */

static ag_sweep make_sweep(const chunk *c, int row, ag_float3 from, ag_float3 to) {
    ag_float3 origin = column_of(c, AG_COLUMN_POSITION, row);
    ag_sweep sweep = {.fraction = 1, .instance = instance_of(c, row)->handle};
    for (int axis = 0; axis < 3; axis++) {
        sweep.from[axis] = ag_to_game(c->game, AG_AS_PLACE, axis, ag_at3(ag_add3(origin, from), axis));
        sweep.to[axis] = ag_to_game(c->game, AG_AS_PLACE, axis, ag_at3(ag_add3(origin, to), axis));
    }
    return sweep;
}

/* The normal of what a sweep hit, or zero. An answer that makes no sense counts as a miss. */
static ag_float3 read_sweep(const chunk *c, const ag_sweep *sweep) {
    ag_float3 normal = ag_make3(sweep->normal[0], ag_from_game(c->game, AG_AS_DIRECTION, AG_Y, sweep->normal[1]),
                                c->context->effect->dimensions == 3 ? sweep->normal[2] : 0);
    bool is_hit = sweep->fraction >= 0 && sweep->fraction < 1 && isfinite(ag_dot3(normal, normal));
    return is_hit ? ag_unit3(normal) : ag_make3(0, 0, 0);
}

static bool is_hit(const chunk *c, const ag_sweep *sweep) {
    ag_float3 normal = read_sweep(c, sweep);
    return ag_dot3(normal, normal) > 0;
}

/* It lies a hair outside the game's surface, so that the next sweep does not start inside. */
static ag_surface surface_of(const chunk *c, const ag_sweep *sweep, ag_float3 from, ag_float3 to) {
    ag_float3 normal = read_sweep(c, sweep), contact = ag_mix3(from, to, sweep->fraction);
    float size = fabsf(sweep->from[0]) + fabsf(sweep->from[1]) + fabsf(sweep->from[2]);
    return (ag_surface){normal,
                        -ag_dot3(normal, contact) - 1e-4f - ag_from_game(c->game, AG_AS_DISTANCE, AG_X, 5e-7f * size)};
}

static void ask_game(const chunk *c, int count) {
    const ag_world_desc *desc = c->context->simulation->desc;
    if (count > 0)
        desc->collide(desc->user, c->context->simulation->sweeps.data, count);
}

/* The rest of a bounce may meet another wall. It stops short there, and the next step bounces it. */
static void sweep_bounces(const chunk *c, ag_deflection *results, int count) {
    ag_sweep *sweeps = c->context->simulation->sweeps.data;
    for (int k = 0; k < count; k++)
        sweeps[k] = make_sweep(c, results[k].row, results[k].contact, results[k].travel);
    ask_game(c, count);
    for (int k = 0; k < count; k++)
        if (is_hit(c, &sweeps[k]))
            results[k].travel = results[k].contact;
}

/* ---- Telling ---- */

/* Steps that end too early for anything that they emit to last are not told one by one, but with the first that is. */
static passage begin_passage(const chunk *c, int row) {
    const ag_step_context *step = c->step;
    ag_ticks age = ag_age(&step->inputs, row), frame = step->inputs.frame;
    ag_ticks lifetime = (ag_ticks)ag_at(step->inputs.columns[AG_COLUMN_LIFETIME], row).real;
    passage way = {row, AG_MIN(age - step->back, lifetime), INT64_MAX};
    if (!c->tells_flights)
        return way;
    ag_ticks dt = instance_of(c, row)->dt;
    double horizon = (double)value_of(c, AG_MOTION_HORIZON, row) * AG_SECOND + (double)frame;
    bool is_cut = ag_is_cut(frame, dt, step->newborn);
    if (is_cut ? (double)step->back <= horizon : step->back == 0)
        way.told = step->newborn ? -1 : AG_MAX(age - dt, -1);
    if (is_cut && !step->is_first && (double)(step->back + frame) <= horizon)
        way.told = AG_MAX(way.told, age - step->back - frame);
    return way;
}

static void tell_flight(const chunk *c, passage *way, ag_ticks age, ag_float3 position, const ag_leg *leg) {
    ag_trigger *flight =
        age > way->told ? ag_add_trigger(c->context, &c->step->inputs, AG_ON_FLIGHT, way->row, age) : NULL;
    if (!flight)
        return;
    flight->flown = age - way->told;
    way->told = age;
    flight->pace = value_of(c, AG_MOTION_PACE, way->row);
    ag_store3(flight->travel, position);
    ag_store3(flight->velocity, leg->velocity);
    ag_store3(flight->acceleration, leg->acceleration);
}

/* Hits are keyed by their number, since their times differ a little with the frame rate. */
static void tell_hit(const chunk *c, int row, ag_ticks age, const ag_body *body, const ag_leg *leg) {
    uint32_t number = c->step->hits[row].bits++;
    ag_trigger *hit = ag_add_trigger(c->context, &c->step->inputs, AG_ON_COLLISION, row, age);
    if (!hit)
        return;
    hit->key = ag_hash_pair(hit->key, number);
    hit->impact = leg->impact * value_of(c, AG_MOTION_PACE, row);
    ag_store3(hit->normal, leg->hit->normal);
    ag_store3(hit->travel, body->position);
    ag_store3(hit->velocity, body->velocity);
}

/* ---- One particle ---- */

static void fly_freely(const chunk *c, int row) {
    passage way = begin_passage(c, row);
    float seconds = value_of(c, AG_MOTION_SECONDS, row);
    ag_leg leg = {.velocity = ag_read3(c->velocity, row - c->first)};
    ag_float3 gained = ag_sub3(leg.velocity, column_of(c, AG_COLUMN_VELOCITY, row));
    leg.acceleration = ag_scaled3(gained, seconds > 0 ? 1 / seconds : 0);
    tell_flight(c, &way, way.end, ag_read3(c->travel, row - c->first), &leg);
}

static void find_course(const chunk *c, int row, const ag_sweep *sweep, ag_course *course) {
    ag_float3 from = column_of(c, AG_COLUMN_TRAVEL, row), to = ag_read3(c->travel, row - c->first);
    course->push = vector_of(c, AG_MOTION_PUSH, row);
    course->drag = value_of(c, AG_MOTION_DRAG, row);
    course->max_speed = value_of(c, AG_MOTION_MAX_SPEED, row);
    course->bounce = value_of(c, AG_MOTION_BOUNCE, row);
    course->friction = value_of(c, AG_MOTION_FRICTION, row);
    course->settling = c->frame_seconds * value_of(c, AG_MOTION_PACE, row);
    course->dies = c->step->lifetimes != NULL;
    course->surface_count = c->plane_count;
    for (int i = 0, plane = AG_MOTION_PLANES; i < c->plane_count; i++, plane += 4)
        course->surfaces[i] = (ag_surface){vector_of(c, plane, row), value_of(c, plane + 3, row)};
    if (value_of(c, AG_MOTION_BALL + 3, row) > 0)
        ag_add_ball(course, vector_of(c, AG_MOTION_BALL, row), value_of(c, AG_MOTION_BALL + 3, row), from, to);
    if (sweep)
        course->surfaces[course->surface_count++] = surface_of(c, sweep, from, to);
}

/* `sweep` is the game's answer, if that was a hit. */
static ag_deflection fly_among_surfaces(const chunk *c, int row, const ag_sweep *sweep) {
    ag_course course;
    find_course(c, row, sweep, &course);
    float pace = value_of(c, AG_MOTION_PACE, row);
    ag_body body = {column_of(c, AG_COLUMN_TRAVEL, row),
                    column_of(c, AG_COLUMN_VELOCITY, row),
                    value_of(c, AG_MOTION_SECONDS, row) * pace,
                    0,
                    {-1, -1}};
    ag_find_rest(&body, &course);
    ag_float3 contact = body.position;
    bool needs_times = c->tells_flights || c->step->hits || course.dies;
    passage way = needs_times ? begin_passage(c, row) : (passage){0};
    while (body.seconds_left > 0) {
        ag_leg leg = ag_fly_leg(&body, &course);
        contact = body.seconds_left > 0 ? body.position : contact;
        if (!needs_times)
            continue;
        ag_ticks age = AG_MAX(way.end - (ag_ticks)(body.seconds_left / pace * (float)AG_SECOND), 0);
        leg.acceleration = ag_scaled3(leg.acceleration, pace);
        tell_flight(c, &way, age, body.position, &leg);
        if (leg.hit && c->step->hits)
            tell_hit(c, row, age, &body, &leg);
        if (leg.hit && course.dies) {
            c->step->lifetimes[row].real = (float)age;
            break;
        }
    }
    return (ag_deflection){row, contact, body.position, body.velocity};
}

/* ---- A chunk ---- */

static int find_deflections(const chunk *c, const ag_kernels *kernels, const uint32_t *moving, int rows, bool asks_game,
                            ag_deflection *results) {
    uint32_t stepping[AG_CHUNK / AG_BUNDLE], touching[AG_CHUNK / AG_BUNDLE];
    memcpy(stepping, moving, (size_t)ag_bundles(rows) * sizeof *moving);
    kernels->keep(c->motion[AG_MOTION_SECONDS], stepping, rows);
    memcpy(touching, stepping, (size_t)ag_bundles(rows) * sizeof *moving);
    kernels->keep(c->motion[AG_MOTION_TOUCHES], touching, rows);

    AG_ASSERT(!asks_game || c->context->simulation->sweeps.capacity >= rows);
    ag_sweep *sweeps = c->context->simulation->sweeps.data;
    int asked = 0, count = 0;
    AG_EACH_ROW(i, stepping, 0, asks_game ? rows : 0) {
        int row = c->first + i;
        sweeps[asked++] = make_sweep(c, row, column_of(c, AG_COLUMN_TRAVEL, row), ag_read3(c->travel, row - c->first));
    }
    ask_game(c, asked);
    AG_EACH_ROW(i, asks_game || c->tells_flights ? moving : touching, 0, rows) {
        const ag_sweep *sweep = asks_game && ag_has_row(stepping, i) ? sweeps++ : NULL;
        sweep = sweep && is_hit(c, sweep) ? sweep : NULL;
        AG_ASSERT(!(sweep || ag_has_row(touching, i)) || count < c->context->simulation->deflections.capacity);
        if (sweep || ag_has_row(touching, i))
            results[count++] = fly_among_surfaces(c, c->first + i, sweep);
        else if (c->tells_flights)
            fly_freely(c, c->first + i);
    }
    return count;
}

int ag_follow_step(const ag_step_context *step, const ag_machine *machine, int first, int rows, const uint32_t *moving,
                   ag_deflection *results) {
    const ag_element *element = step->context->element;
    chunk c = {
        .step = step, .context = step->context, .first = first, .plane_count = ag_entry_count(element, AG_PLANES)};
    const ag_program *program = ag_program_of(element, AG_PROGRAM_MOTION);
    AG_ASSERT(rows <= AG_CHUNK && c.plane_count <= AG_MAX_PLANES);
    c.game = c.context->simulation->game;
    c.frame_seconds = ag_seconds(step->inputs.frame);
    c.tells_flights = ag_wants_triggers(element, AG_ON_FLIGHT);
    ag_operand outputs[AG_MOTION_COUNT];
    AG_ASSERT(program->output_count >= AG_MOTION_PLANES);
    ag_get_outputs(machine, program, 0, program->output_count, outputs);
    c.motion = outputs;
    c.travel = outputs + AG_MOVED(AG_COLUMN_TRAVEL);
    c.velocity = outputs + AG_MOVED(AG_COLUMN_VELOCITY);
    bool asks_game = ag_choice(element, AG_COLLIDE_WITH_GAME) && c.context->simulation->desc->collide;

    int count = find_deflections(&c, machine->kernels, moving, rows, asks_game, results);
    if (asks_game && !step->lifetimes)
        sweep_bounces(&c, results, count);
    return count;
}
