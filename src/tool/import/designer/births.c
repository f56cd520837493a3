/* The runtimes try births once a frame, and only while there is room under maxParticles. A `limit` would report those
 * births as dropped, so the rate itself is made to keep that many alive. */
#include "import/designer/parts.h"

#include <math.h>

typedef struct births {
    span life;    /* of those that live at all */
    float share;  /* of the births, that do */
    float rate;   /* of those, while there is room */
    float steady; /* the rate that replaces them when there is none */
    float start;
    float duration; /* infinite for no end */
} births;

static births find_births(const emitter *from) {
    births made = {.life = {fmaxf(from->lifetime.low, 0), from->lifetime.high}, .share = 1, .duration = INFINITY};
    if (from->lifetime.low < 0) {
        made.share = made.life.high / width_of(from->lifetime);
    }
    made.rate = made.share * from->rate;
    /* A place stays empty for the rest of a frame, and for one more after each birth that comes to nothing. */
    made.steady = from->capacity / (middle_of(made.life) + (1 / made.share - 0.5f) / FRAME_RATE);
    if (from->duration >= 0) {
        /* The frame in which the time runs out still emits in full. */
        made.duration =
            fmaxf(ceilf(from->duration * FRAME_RATE + (from->is_starling ? -0.001f : 0.001f)), 1) / FRAME_RATE;
    }
    /* cocos2d waits a whole gap for its first particle. */
    if (!from->is_starling && from->rate < FRAME_RATE / 2) {
        made.start = fminf(1 / from->rate, 1e6f);
    }
    /* It waits again whenever it has been full, which shows where the particles are very few. */
    if (!from->is_starling && from->capacity <= 5 && from->duration < 0) {
        made.rate *= from->capacity / (from->capacity + 1);
    }
    return made;
}

static void put_duration(element *into, float seconds) {
    if (seconds < 0.25f) {
        put_json(into, "duration", "");
        add_frames(&into->text, roundf(seconds * FRAME_RATE));
    } else if (isfinite(seconds)) {
        put_rounded(into, "duration", 1, &seconds);
    }
}

/* When the count reaches the capacity, given that it does. */
static float time_to_fill(const births *plan, float capacity) {
    float deathless = capacity / plan->rate, width = width_of(plan->life);
    if (deathless <= plan->life.low || width == 0) {
        return deathless;
    }
    return plan->life.low + width * (1 - sqrtf(fmaxf(1 - 2 * (deathless - plan->life.low) / width, 0)));
}

static void add_key(buffer *out, const char *before, float time, float rate) {
    buffer_add(out, before);
    buffer_add_numbers(out, (const float[]){rounded(time), rounded(rate)}, 2);
}

/* From `full` on, births only replace deaths. Those are few at first, since all the particles are young. */
static void put_replacing_rate(element *into, const births *plan, float full, float rate_of_deaths) {
    put_json(into, "rate", "{\"keys\": [");
    if (full > 0) {
        add_key(&into->text, "", full, plan->rate);
    }
    add_key(&into->text, full > 0 ? ", " : "", full, fminf(rate_of_deaths, plan->steady));
    add_key(&into->text, ", ", full + 0.6f * fmaxf(plan->life.high - full, 0), plan->steady);
    buffer_add(&into->text, "], \"over\": \"time\"}");
}

static void put_burst(element *into, float count) {
    buffer_format(&into->text, ", \"bursts\": [{\"count\": %.0f}]", fmaxf(count, 1));
}

/* Every free place is tried in each frame, so the emitter fills at once. */
static void put_flood(element *into, const births *plan, float capacity) {
    put_burst(into, capacity * (1 - powf(1 - plan->share, plan->duration * FRAME_RATE)));
    put_replacing_rate(into, plan, 0, plan->life.low > 0 ? plan->steady : plan->steady / 2);
    put_duration(into, plan->duration);
}

/* Returns whether the capacity has shaped it. */
static bool put_flow(element *into, const births *plan, float capacity) {
    float full = time_to_fill(plan, capacity), duration = plan->duration - plan->start;
    bool fills =
        plan->rate > 1.1f * plan->steady && plan->rate * middle_of(plan->life) > 1.02f * capacity && full < duration;
    put_rounded(into, "start", 1, &plan->start);
    if (fills) {
        float dying = full > plan->life.low ? (full - plan->life.low) / fmaxf(width_of(plan->life), 0.001f) : 0;
        put_replacing_rate(into, plan, full, dying * plan->rate);
    } else {
        put_rounded(into, "rate", 1, &plan->rate);
    }
    put_duration(into, duration);
    return fills;
}

void put_births(import_job *job, const emitter *from, element *into) {
    bool lives = from->capacity > 0 && from->rate > 0 && from->lifetime.high > 0;
    births plan = lives ? find_births(from) : (births){0};
    if (plan.start >= plan.duration) {
        job_note(job, NULL, "it shows nothing, as in the original: see maxParticles, particleLifespan and duration");
        return;
    }
    bool fills = false;
    if (plan.duration < 1.5f / FRAME_RATE) {
        put_burst(into, plan.share * fminf(from->rate / FRAME_RATE, from->capacity));
    } else if (from->rate >= FRAME_RATE * from->capacity) {
        put_flood(into, &plan, from->capacity);
        fills = true;
    } else {
        fills = put_flow(into, &plan, from->capacity);
    }
    if (fills) {
        job_note(job, NULL, "maxParticles is no limit here; `rate` keeps about %.0f alive", from->capacity);
    }
    put_span(into, "lifetime", plan.life);
}
