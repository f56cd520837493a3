#include "world/events.h"

#include "base/hash.h"

/* How many updates back a replayed event is still known. */
#define MEMORY_UPDATES 1024

static ag_heard *find_place(const ag_events *events, uint64_t id) {
    for (uint64_t place = id;; place++) {
        ag_heard *entry = &events->heard.data[place & (uint64_t)(events->heard.count - 1)];
        if (!entry->id || entry->id == id)
            return entry;
    }
}

/* Keeps the table under half full, first by forgetting old events and then by growing. */
static bool make_room(ag_events *events, ag_memory *memory, uint64_t update) {
    if (2 * events->heard_count < events->heard.count)
        return true;
    if (!AG_RESERVE(memory, events->old, events->heard.count / 2))
        return false;
    int kept = 0, size = AG_MAX(events->heard.count, 256);
    for (int i = 0; i < events->heard.count; i++)
        if (events->heard.data[i].id && events->heard.data[i].update + MEMORY_UPDATES >= update)
            events->old.data[kept++] = events->heard.data[i];
    size *= 4 * kept > size ? 2 : 1;
    if (!AG_RESERVE(memory, events->heard, size))
        return false;
    events->heard.count = size;
    memset(events->heard.data, 0, (size_t)size * sizeof(ag_heard));
    for (int i = 0; i < kept; i++)
        *find_place(events, events->old.data[i].id) = events->old.data[i];
    events->heard_count = kept;
    return true;
}

/* The handle plays no part, since one more spawn in the replay changes all the later ones. */
static bool hear(ag_events *events, ag_memory *memory, const ag_happening *happening, uint64_t update) {
    if (!make_room(events, memory, update))
        return false;
    uint32_t what = ag_hash_pair(ag_hash_pair(happening->effect.id, happening->event.type), (uint32_t)update);
    uint64_t id =
        (uint64_t)(what | 1u << 31) << 32 |
        ag_hash_pair(ag_hash_pair(what, happening->seed), happening->which ^ ag_hash_text(happening->event.name));
    ag_heard *entry = find_place(events, id);
    events->heard_count += !entry->id;
    if (!entry->id || entry->update != update)
        *entry = (ag_heard){.id = id, .update = update};
    entry->times = entry->pass == events->pass ? entry->times + 1 : 1;
    entry->pass = events->pass;
    bool known = entry->times <= entry->most;
    entry->most = AG_MAX(entry->most, entry->times);
    return known;
}

void ag_events_publish(ag_events *events, ag_sim *sim, uint64_t update) {
    int count = sim->events.count;
    events->told.count = 0;
    events->pass++;
    bool ready = AG_RESERVE(sim->memory, events->told, count) && AG_RESERVE(sim->memory, events->order, count);
    events->order.count = ready ? count : 0;
    for (int i = 0; i < events->order.count; i++)
        events->order.data[i] = (ag_sort_entry){ag_sortable(-sim->events.data[i].event.ago), 0, i};
    if (!ready || !ag_sort(sim->memory, &events->order, &events->spare)) {
        sim->dropped_events += (uint64_t)count;
        return;
    }
    for (int i = 0; i < count; i++) {
        const ag_happening *happening = &sim->events.data[events->order.data[i].index];
        events->told.data[i] = happening->event;
        events->told.data[i].replayed = events->remembers && hear(events, sim->memory, happening, update);
    }
    events->told.count = count;
}

void ag_events_free(ag_events *events, ag_memory *memory) {
    ag_free(memory, events->told.data);
    ag_free(memory, events->order.data);
    ag_free(memory, events->spare.data);
    ag_free(memory, events->heard.data);
    ag_free(memory, events->old.data);
}
