/* One update: instances' clocks first, then each element for all instances at once, then the finished. */
#include "world/record.h"
#include "world/trim.h"

#include <math.h>
#include <string.h>

/* Two hundred years. A clock stops here, far short of overflowing. */
#define LAST_TICK (INT64_MAX / 4)

/* What an effect's instances need of this update. */
typedef struct survey {
    ag_ticks longest_dt;
    bool any_playing, disturbed;
} survey;

static void measure_velocity(ag_instance_state *instance) {
    if (instance->dt == 0)
        return;
    if (!(instance->calls & AG_CALL_POSE)) {
        instance->velocity[0] = instance->velocity[1] = instance->velocity[2] = instance->speed = 0;
        return;
    }
    double per_second = (double)AG_SECOND / (double)instance->dt, square = 0;
    for (int i = 0; i < 3; i++) {
        double velocity = ((double)instance->pose.position[i] - instance->previous.position[i]) * per_second;
        instance->velocity[i] = (float)velocity;
        square += velocity * velocity;
    }
    instance->speed = (float)sqrt(square);
}

static void answer_calls(ag_instance_state *instance) {
    if (!instance->begun || instance->calls & AG_CALL_TELEPORT)
        instance->calls &= (uint8_t)~AG_CALL_POSE;
    if (instance->calls & AG_CALL_RESTART) {
        instance->clock = 0;
        instance->restarts += instance->begun;
        instance->stopped = instance->announced = false;
        instance->stage = AG_PLAYING;
    }
    instance->stopped |= (instance->calls & (AG_CALL_STOP | AG_CALL_DESTROY)) != 0;
}

static survey begin_instances(ag_world *world, ag_playback *playback, double seconds, ag_ticks world_dt) {
    const ag_timeline *timeline = &world->timeline;
    survey found = {0};
    bool reads_velocity = false;
    AG_EACH_ELEMENT(element, playback) {
        reads_velocity |= element->recipe.reads_velocity;
    }
    float last_scale = -1;
    ag_ticks dt = 0;
    ag_instance_state *instance = playback->instances.data;
    for (int row = 0, rows = playback->instances.count; row < rows; row++, instance++) {
        float scale = instance->time_scale * timeline->group_time_scales[instance->group];
        if (scale != last_scale) {
            dt = ag_ticks_from_seconds(seconds * scale, playback->def->frame);
            last_scale = scale;
        }
        instance->dt = instance->age < LAST_TICK ? dt : 0;
        instance->step = (float)instance->dt;
        if (instance->stage == AG_GONE)
            continue;
        if (instance->begun) {
            instance->clock += instance->dt;
            instance->age += instance->dt;
        }
        if (instance->calls & ~AG_CALL_POSE || !instance->begun) {
            answer_calls(instance);
            found.disturbed |= (instance->calls & (AG_CALL_CLEAR | AG_CALL_DESTROY)) != 0;
            if (instance->calls & AG_CALL_DESTROY)
                ag_playback_retire(playback, &world->sim, row);
        }
        if (reads_velocity)
            measure_velocity(instance);
        found.longest_dt = AG_MAX(found.longest_dt, instance->dt);
        found.any_playing |= instance->stage == AG_PLAYING;
        found.disturbed |= instance->dt != world_dt;
    }
    return found;
}

static void report_drop(ag_world *world, const ag_loaded *loaded, const ag_element *element) {
    bool is_full = world->sim.items >= ag_budget(world->desc.max_items, false);
    if (ag_is_new_mistake(world, AG_COMPLAINT_ITEMS, loaded->path, element->def->name, is_full))
        ag_tell(world, AG_COMPLAINT_ITEMS, "%s: items were dropped from \"%s\", %s", loaded->path, element->def->name,
                is_full ? "since the world's max_items is reached" : "at its limit or for lack of memory");
}

static void update_elements(ag_world *world, ag_loaded *loaded, survey found, ag_ticks world_dt) {
    ag_sim *sim = &world->sim;
    ag_playback *playback = &loaded->playback;
    /* Parents come first, since their particles' fates are their children's births. */
    for (int depth = 0; depth <= playback->depth; depth++) {
        AG_EACH_ELEMENT(element, playback) {
            if (element->def->depth != depth)
                continue;
            ag_work work = ag_work_on(playback, sim, element);
            work.longest_dt = found.longest_dt;
            if (found.disturbed)
                ag_element_disturb(&work, world_dt);
            uint64_t dropped = sim->dropped_items;
            ag_element_update(&work);
            if (sim->dropped_items != dropped)
                report_drop(world, loaded, element);
            for (int row = 0; playback->joining && row < work.instance_count; row++)
                element->emitters[row].joining = false;
        }
    }
    playback->joining = false;
    /* Last, since sub-emitters know their parents' particles by row. */
    AG_EACH_ELEMENT(element, playback) {
        ag_pool_tidy(&element->pool);
    }
}

static bool has_finished(const ag_playback *playback, int row) {
    AG_EACH_ELEMENT(element, playback) {
        if (element->emitters[row].alive > 0 || !element->emitters[row].spent)
            return false;
    }
    return true;
}

static void finish(ag_world *world, ag_playback *playback, int row) {
    ag_instance_state *instance = &playback->instances.data[row];
    ag_event event = {.type = AG_EVENT_FINISHED, .name = ""};
    memcpy(event.position, instance->pose.position, sizeof event.position);
    if (!instance->announced)
        ag_sim_announce(&world->sim, instance, event, 0);
    instance->announced = true;
    instance->stage = AG_RESTING;
    if (!instance->keep) {
        ag_free_slot(world, instance);
        ag_playback_retire(playback, &world->sim, row);
    }
}

static void end_instances(ag_world *world, ag_playback *playback) {
    ag_instance_state *instance = playback->instances.data;
    for (int row = 0, rows = playback->instances.count; row < rows; row++, instance++) {
        instance->calls = 0;
        instance->begun = true;
        if (instance->stage != AG_PLAYING)
            continue;
        if (has_finished(playback, row))
            finish(world, playback, row);
        else
            instance->announced = false;
    }
}

static void update_effect(ag_world *world, ag_loaded *loaded, double seconds, ag_ticks world_dt) {
    ag_sim *sim = &world->sim;
    ag_playback *playback = &loaded->playback;
    int first_event = sim->events.count;
    survey found = begin_instances(world, playback, seconds, world_dt);
    if (world->recorder)
        ag_record_update(world, playback);
    if (found.any_playing || found.disturbed)
        update_elements(world, loaded, found, world_dt);
    end_instances(world, playback);
    for (int i = first_event; i < sim->events.count; i++)
        sim->events.data[i].effect = playback->handle;
    if (ag_playback_tidy(playback))
        ag_take_slots(world, loaded, 0);
}

static void update(ag_world *world, double dt) {
    if (!(dt >= 0 && dt <= AG_FOREVER)) {
        ag_refuse(world, AG_COMPLAINT_TIME, __func__, "dt is from 0 to 1e7 seconds, and was held to that");
        dt = dt > 0 && isfinite(dt) ? AG_FOREVER : 0;
    }
    if (world->watching)
        ag_watch_some(world);

    ag_sim *sim = &world->sim;
    double seconds = dt * world->timeline.time_scale;
    ag_ticks world_dt = ag_ticks_from_seconds(seconds, AG_SECOND / 60);
    uint64_t dropped_events = sim->dropped_events;
    ag_sim_set_now(sim, sim->now + (uint64_t)world_dt);
    sim->events.count = 0;
    AG_EACH_EFFECT(loaded, world) {
        if (loaded->playback.instances.count > 0)
            update_effect(world, loaded, seconds, world_dt);
    }
    ag_events_publish(&world->events, sim, ++world->timeline.updates);
    if (world->recorder)
        ag_record_end_update(world);
    if (sim->dropped_events != dropped_events)
        ag_complain(world, AG_COMPLAINT_EVENTS, "events were dropped: an update holds at most %d", AG_MAX_EVENTS);
    ag_trim_world(world, dt);
}

void ag_update(ag_world *world, double dt) {
    ag_float_mode mode;
    ag_enter_floats(&mode);
    if (world)
        update(world, dt);
    ag_leave_floats(&mode);
}

const ag_event *ag_get_events(const ag_world *world, int *count) {
    if (count)
        *count = world ? world->events.told.count : 0;
    return world ? world->events.told.data : NULL;
}
