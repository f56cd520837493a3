#include "import/effekseer/timing.h"

#include "import/effekseer/colors.h"
#include "import/effekseer/reading.h"

#include <math.h>

#define NEVER 1e6f   /* items; a node with as many has no end */
#define AT_ONCE 0.5f /* frames between births, below which they may be one burst */

/* 1.8 keeps the times of births in a group. */
static const xml *find_common(const xml *common, const char *name) {
    const xml *grouped = xml_find(xml_find(common, "Generation"), name);
    return grouped ? grouped : xml_find(common, name);
}

static value read_common(const node *of, const char *name, float otherwise) {
    return read_steady(of, find_common(of->common, name), 1, otherwise, 1);
}

static value count_of(const node *of) {
    value count = read_common(of, "MaxGeneration", 1);
    return read_choice(of->common, "MaxGeneration/Infinite", 0) ? value_of(NEVER) : count;
}

static bool ends_with_parent(const node *of) {
    return read_choice(of->common, "RemoveWhenParentIsRemoved", 0) && of->above.lifetime[1] < ENDLESS;
}

/* ---- Lifetimes ---- */

static float longest_life(const xml *source);

/* The frames after its birth at which the last of an item's children is gone. */
static float children_end(const xml *source) {
    float end = 0;
    EACH_XML(child, xml_find(source, "Children")) {
        const xml *common = xml_find(child, "CommonValues");
        if (!has_content(child)) {
            continue;
        }
        float count =
            read_choice(common, "MaxGeneration/Infinite", 0) ? ENDLESS : read_number(common, "MaxGeneration", 1);
        value interval = read_steady(NULL, find_common(common, "GenerationTime"), 1, 1, 1);
        value start = read_steady(NULL, find_common(common, "GenerationTimeOffset"), 1, 0, 1);
        float last_birth = count >= NEVER ? ENDLESS : start.from.high[0] + (count - 1) * value_at_first(&interval, 0);
        end = fmaxf(end, fmaxf(last_birth, 0) + longest_life(child));
    }
    return fminf(end, ENDLESS);
}

/* An item shows at every age from 0 to its Life, which is one frame more than that. */
static float longest_life(const xml *source) {
    const xml *common = xml_find(source, "CommonValues");
    bool is_mortal = read_choice(common, "RemoveWhenLifeIsExtinct", 1);
    float own = is_mortal ? read_steady(NULL, xml_find(common, "Life"), 1, 100, 1).from.high[0] + 1 : ENDLESS;
    return read_choice(common, "RemoveWhenAllChildrenAreRemoved", 0) ? fminf(own, children_end(source) + 1) : own;
}

float find_lifetime(node *of) {
    of->life = read_common(of, "Life", 100);
    of->life.from.low[0] = fmaxf(of->life.from.low[0], 1);
    of->life.from.high[0] = fmaxf(of->life.from.high[0], 1);
    of->lifetime = of->life;
    float longest = fmaxf(longest_life(of->xml), 1), after = fade_after_life(of);
    bool is_mortal = read_choice(of->common, "RemoveWhenLifeIsExtinct", 1);
    if (is_mortal && longest > of->life.from.low[0] && after == 0 &&
        (!value_is_fixed(&of->life) || (!of->has_children && ends_unseen(of)))) {
        return 0;
    }
    of->lifetime = value_of(fminf(longest + after, ends_with_parent(of) ? of->above.lifetime[1] : ENDLESS));
    if (!value_is_fixed(&of->life) && of->figure != NO_FIGURE) {
        NOTE(of, "all its items have its average life");
    }
    return value_at_first(&of->life, 0);
}

bool is_single(const node *of) {
    value count = count_of(of), start = read_common(of, "GenerationTimeOffset", 0);
    bool is_outlasted =
        start.from.high[0] + of->lifetime.from.high[0] <= of->above.lifetime[0] || of->above.lifetime[0] >= ENDLESS;
    return value_is_always(&count, 1) && (is_outlasted || ends_with_parent(of));
}

/* ---- Keys ---- */

static bool is_burst(const node *of) {
    value count = count_of(of), interval = read_common(of, "GenerationTime", 1);
    float gap = value_at_first(&interval, 0), births = count.from.low[0];
    return value_is_always(&count, 1) ||
           (!value_has_formula(&interval) && births < NEVER && fmaxf(births - 1, 1) * gap <= 1 && gap < AT_ONCE);
}

static void put_start(const node *of, element *into) {
    value start = read_common(of, "GenerationTimeOffset", 0);
    if (start.from.low[0] < 0 && !is_single(of)) {
        NOTE(of, "its births begin with its parent, and not before");
    }
    /* Births wait for a whole frame, so all of a burst but its first come a frame late. */
    value count = count_of(of), interval = read_common(of, "GenerationTime", 1);
    float gap = value_at_first(&interval, 0),
          lag = is_burst(of) && count.from.low[0] > 2 ? gap * count.from.low[0] / 2 : 0;
    if (value_is_fixed(&start) && (is_burst(of) || gap == floorf(gap))) {
        start = value_of(ceilf(start.from.low[0] + lag));
    }
    /* A parent still has children in the frame of its death. */
    float last = of->above.lifetime[1];
    if (value_is_fixed(&start) && start.from.low[0] > last - 1 && start.from.low[0] <= last) {
        start = value_of(last - AT_ONCE);
    }
    start.from.low[0] = fmaxf(start.from.low[0], 0);
    start.from.high[0] = fmaxf(start.from.high[0], 0);
    put_value(into, "start", &start);
}

static void put_burst(element *into, value *count) {
    buffer json = {0};
    if (value_has_formula(count)) {
        buffer_add(&json, "[{\"count\": {\"bind\": \"floor(");
        add_expression(into, count, &json);
        buffer_add(&json, ")\", \"mode\": \"replace\"}}]");
    } else {
        buffer_format(&json, "[{\"count\": %d}]", (int)fmaxf(count->from.low[0], 1));
    }
    put_json(into, "bursts", json.data);
    buffer_free(&json);
}

/* A flow begins with a birth, so it has its count half an interval before that many have passed. */
static void put_steered_flow(element *into, value *count, value *interval) {
    buffer rate = {0}, duration = {0};
    buffer_add(&rate, "60 / max(");
    add_expression(into, interval, &rate);
    buffer_add(&rate, ", 0.001)");
    put_binding(into, "rate", rate.data);
    buffer_add(&duration, "(floor(");
    add_expression(into, count, &duration);
    buffer_format(&duration, ") - 0.5) / (%s)", rate.data);
    if (!value_is_always(count, NEVER)) {
        put_binding(into, "duration", duration.data);
    }
    buffer_free(&rate);
    buffer_free(&duration);
}

static void put_births(const node *of, element *into) {
    value count = count_of(of), interval = read_common(of, "GenerationTime", 1);
    float births = count.from.low[0], gap = fmaxf(value_at_first(&interval, 0), 0.001f);
    if (is_burst(of)) {
        put_burst(into, &count);
        return;
    }
    if (value_has_formula(&interval) || value_has_formula(&count)) {
        put_steered_flow(into, &count, &interval);
        return;
    }
    if (!value_is_fixed(&interval)) {
        NOTE(of, "its births come evenly, at the average of their random intervals");
    }
    put_number(into, "rate", FRAME_RATE / gap);
    if (births < NEVER) {
        put_number(into, "duration", (births - 0.5f) * gap);
    }
}

void put_timing(node *of, element *into) {
    put_start(of, into);
    if (into->kind == AG_KIND_PARTICLES) {
        put_births(of, into);
        put_value(into, "lifetime", &of->lifetime);
        if (ends_with_parent(of)) {
            put_json(into, "ends_with_parent", "true");
        }
    } else if (of->lifetime.from.high[0] < ENDLESS) {
        put_value(into, "duration", &of->lifetime);
    }
    const xml *triggers = xml_find(of->common, "TriggerParam");
    if (read_choice(triggers, "ToStartGeneration", 0) || read_choice(triggers, "ToStopGeneration", 0) ||
        read_choice(triggers, "ToRemove", 0)) {
        NOTE(of, "it plays without waiting for its triggers; bind `enabled` in their place");
    }
}
