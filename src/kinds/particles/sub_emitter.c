/* Particles that are born at a parent's particles. What each of those has emitted in flight is kept in its own row. */
#include "kinds/particles/parts.h"
#include "kinds/particles/streams.h"

/* The words that a sub-emitter in flight keeps with each of its parent's particles. */
enum {
    BORN,
    OWED,             /* a double */
    FIRED = OWED + 2, /* a bit for each burst */
    MOST_WORDS = FIRED + AG_MAX_BURSTS / 32
};

ag_parent_link ag_link_sub_emitter(const ag_element_def *def) {
    int on = def->choices[AG_ON];
    return (ag_parent_link){.on = on,
                            .columns =
                                on == AG_ON_FLIGHT ? FIRED + ag_bundles(ag_written(def, AG_BURSTS)->entry_count) : 0,
                            .passes = AG_PASSES_VELOCITY};
}

typedef struct answering {
    ag_emission emission;
    const ag_trigger *triggers;
    ag_word *words[MOST_WORDS]; /* columns of the parent's pool */
} answering;

/* Holds room for a birth `ago` ticks before the end of the update, which is negative for a delay. */
static void expect_birth(answering *a, const ag_trigger *trigger, uint32_t key, ag_ticks ago, uint32_t index,
                         int64_t count) {
    ag_simulation *simulation = a->emission.context->simulation;
    ag_expected_birth *entry = AG_PUSH(simulation->memory, simulation->births.expected);
    if (!entry) {
        simulation->dropped_items++;
        return;
    }
    *entry = (ag_expected_birth){ago, (int)(trigger - a->triggers), key, index, (uint32_t)count};
    simulation->items++;
    a->emission.emitter->alive++;
}

static bool runs_at(const ag_emission *e, ag_ticks ago) {
    return ag_time_at(&e->context->instances[e->row], e->emitter, ago) >= 0;
}

static bool emits_at(const ag_emission *e, ag_ticks ago) {
    return ag_emit_value(e->context, AG_EMIT_ENABLED, e->row) > 0 && runs_at(e, ago);
}

static ag_ticks delay_of(ag_emission *e, int burst, uint32_t key) {
    float earliest = ag_burst_value(e, burst, AG_EMIT_EARLIEST), latest = ag_burst_value(e, burst, AG_EMIT_LATEST);
    if (earliest == latest)
        return ag_burst_ticks(e, burst, AG_EMIT_TIME);
    double share = ag_unit_from_hash(ag_hash_pair(key, ~(uint32_t)burst));
    return (ag_ticks)((earliest + (latest - earliest) * share) * AG_SECOND);
}

static void expect_burst(answering *a, const ag_trigger *trigger, uint32_t key, int burst, ag_ticks ago) {
    key = ag_hash_pair(~key, (uint32_t)burst);
    int64_t wanted = ag_burst_size(&a->emission, burst, key);
    int64_t thinned = ag_thin_burst(wanted, a->emission.density, key);
    for (int n = 0, left = ag_allow(&a->emission, thinned); left > 0; n++, left--)
        expect_birth(a, trigger, ag_hash_pair(key, (uint32_t)left), ago, ag_unthinned(n, thinned, wanted), wanted);
}

static void answer_event(answering *a, const ag_trigger *trigger, uint32_t key) {
    ag_emission *e = &a->emission;
    for (int burst = 0; burst < e->burst_count && emits_at(e, trigger->ago); burst++)
        expect_burst(a, trigger, key, burst, trigger->ago - delay_of(e, burst, key));
}

/* The window is on the parent particle's age, as a burst's `time` then is. */
static void answer_flight(answering *a, const ag_trigger *flight, uint32_t key, float rate) {
    ag_emission *e = &a->emission;
    ag_window window = {.from = flight->age - flight->flown + 1, .to = flight->age, .end = flight->age + flight->ago};
    int row = flight->row;
    ag_word halves[2] = {a->words[OWED][row], a->words[OWED + 1][row]}; /* NOLINT(*NullDereference): all are set */
    double owed;
    ag_stream s = {0};
    memcpy(&owed, halves, sizeof owed);
    bool flows = rate > 0 && ag_find_flow(e, &window, ag_pace_of(e, rate), &owed, &a->words[BORN][row].bits, &s);
    memcpy(halves, &owed, sizeof owed);
    a->words[OWED][row] = halves[0];
    a->words[OWED + 1][row] = halves[1];
    for (; flows && s.next < s.end; s.next++) {
        ag_ticks ago = window.end - AG_MIN(ag_firing_time(&s), window.to);
        if (runs_at(e, ago) && ag_allow(e, 1))
            expect_birth(a, flight, ag_hash_pair(key, s.number + (uint32_t)s.next), ago, s.number + (uint32_t)s.next,
                         1);
    }
    for (int burst = 0; burst < e->burst_count; burst++) {
        uint32_t *fired = &a->words[FIRED + burst / 32][row].bits, bit = 1u << burst % 32;
        ag_ticks time = delay_of(e, burst, key), ago = window.end - ag_when_due(&window, time);
        if (*fired & bit || time > window.to)
            continue;
        *fired |= bit;
        if (emits_at(e, ago) && (time >= window.from || !e->emitter->joining))
            expect_burst(a, flight, key, burst, ago);
    }
}

/* The rate in the middle of each flight. */
static void find_rates(ag_context *context, const ag_trigger *flights, int count, ag_word *rates) {
    ag_word owners[AG_CHUNK + AG_WIDEST] = {{0}};
    for (int i = 0; i < count; i++) {
        int row = owners[i].whole = flights[i].owner;
        const ag_emitter *emitter = &context->element->emitters[row];
        rates[i].real = ag_emit_value(context, AG_EMIT_RATE, row);
        if (!ag_rate_varies(context))
            continue;
        ag_ticks time = ag_time_at(&context->instances[row], emitter, flights[i].ago + flights[i].flown / 2);
        rates[i].real = ag_in_epoch(emitter, time >= 0 ? time : AG_MIN(emitter->time, emitter->duration));
    }
    if (ag_rate_varies(context))
        ag_sample_rates(context, (ag_operand){owners, -1}, rates, count);
}

static void answer_flights(answering *a, int count) {
    ag_context *context = a->emission.context;
    ag_pool *pool = &context->element->parent->pool;
    int place = ag_find_linked(pool, ag_linked_identity(context->element, 0));
    AG_ASSERT(context->element->link.columns <= MOST_WORDS &&
              place + context->element->link.columns <= pool->column_count);
    for (int word = 0; word < context->element->link.columns; word++)
        a->words[word] = ag_pool_write(pool, place + word);
    for (int first = 0; first < count; first += AG_CHUNK) {
        ag_word rates[AG_CHUNK + AG_WIDEST] = {{0}};
        const ag_trigger *flights = a->triggers + first;
        int rows = AG_MIN(AG_CHUNK, count - first);
        find_rates(context, flights, rows, rates);
        for (int i = 0; i < rows; i++) {
            ag_choose_emitter(&a->emission, flights[i].owner);
            answer_flight(a, &flights[i], ag_hash_pair(a->emission.emitter->key, flights[i].key), rates[i].real);
        }
    }
}

/* Oldest first, so that the order in which they overlap does not depend on the frame rate. */
static bool put_in_order(ag_birth_queue *births, ag_memory *memory) {
    if (!AG_RESERVE_RAW(memory, births->order, births->expected.count))
        return false;
    ag_ticks oldest = 0;
    for (int i = 0; i < births->expected.count; i++)
        oldest = AG_MAX(oldest, births->expected.data[i].ago);
    for (int i = 0; i < births->expected.count; i++)
        births->order.data[i] = (ag_sort_entry){.key = (uint64_t)(oldest - births->expected.data[i].ago), .index = i};
    births->order.count = births->expected.count;
    return ag_sort(memory, &births->order, &births->spare);
}

static void give_birth(ag_context *context, const ag_trigger *triggers) {
    ag_birth_queue *births = &context->simulation->births;
    bool sorted = put_in_order(births, context->simulation->memory);
    for (int i = 0; i < births->expected.count; i++) {
        ag_expected_birth due = births->expected.data[sorted ? births->order.data[i].index : i];
        const ag_trigger *trigger = &triggers[due.trigger];
        ag_emitter *emitter = &context->element->emitters[trigger->owner];
        context->simulation->items--;
        emitter->alive--;
        context->simulation->dropped_items += !sorted;
        if (!sorted)
            continue;
        ag_ticks time = AG_MAX(ag_time_at(&context->instances[trigger->owner], emitter, due.ago), 0);
        ag_birth birth = ag_add_birth(context, trigger->owner, due.key, due.ago, time);
        ag_place_birth_by(context, birth, trigger->owner,
                          (ag_moment){AG_MAX(due.ago, trigger->ago), trigger->row, due.trigger});
        ag_number_birth(context, birth, due.index, due.count);
    }
    births->expected.count = births->order.count = 0;
}

void ag_emit_from_parent(ag_context *context) {
    int on = ag_choice(context->element, AG_ON), count = context->element->parent->triggers[on].count;
    answering a = {.emission = {.context = context, .burst_count = context->element->compiled.burst_count},
                   .triggers = context->element->parent->triggers[on].data};
    if (on == AG_ON_FLIGHT && count > 0)
        answer_flights(&a, count);
    for (int i = 0; on != AG_ON_FLIGHT && i < count; i++) {
        ag_choose_emitter(&a.emission, a.triggers[i].owner);
        answer_event(&a, &a.triggers[i], ag_hash_pair(a.emission.emitter->key, a.triggers[i].key));
    }
    give_birth(context, a.triggers);
}
