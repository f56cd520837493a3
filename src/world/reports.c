#include "world/reports.h"

#include "base/hash.h"

#include <stdio.h>

/* Once the table is half full, only kinds with few mistakes get a place, so that a flood of one hides no other. */
#define FEW_MISTAKES 64

static void write_log(const ag_world *world, const ag_error *report) {
    if (world->desc.log)
        world->desc.log(world->desc.user, report);
    else if (report->status != AG_OK)
        fprintf(stderr, "afterglow: %s\n", report->text);
}

void ag_report(ag_world *world, const ag_error *report) {
    if (!world || !report)
        return;
    if (world->report)
        world->report(world->report_user, report);
    else
        write_log(world, report);
}

/* Eight bytes at a time, since a game may repeat a refused call for each of its instances in every frame. */
static uint64_t add_words(uint64_t hash, const char *text) {
    size_t left = strlen(text);
    for (uint64_t word; left >= sizeof word; left -= sizeof word, text += sizeof word) {
        memcpy(&word, text, sizeof word);
        hash = (hash ^ hash >> 32 ^ word) * 0x9e3779b97f4a7c15u;
    }
    uint64_t rest = 1;
    while (left > 0)
        rest = rest << 8 | (uint8_t)text[--left];
    return (hash ^ hash >> 32 ^ rest) * 0x9e3779b97f4a7c15u;
}

bool ag_is_new_mistake(ag_world *world, ag_complaint kind, const char *first, const char *second, uint32_t number) {
    ag_told *told = &world->told;
    uint64_t words = add_words(add_words(ag_hash_pair(number, kind), first), second);
    uint32_t hash = ag_hash_pair((uint32_t)(words >> 32), (uint32_t)words), place = hash % AG_TOLD_PLACES;
    hash += !hash;
    for (; told->hashes[place]; place = (place + 1) % AG_TOLD_PLACES)
        if (told->hashes[place] == hash)
            return false;
    if (told->count < AG_TOLD_PLACES / 2 || told->of_kind[kind] < FEW_MISTAKES) {
        told->hashes[place] = hash;
        told->count++;
        told->of_kind[kind]++;
        return true;
    }
    if (!told->flooded[kind]) {
        ag_error last;
        ag_fail(&last, AG_ERROR_LIMIT, NULL, "after %d different mistakes of one kind, no more of it are told",
                told->of_kind[kind]);
        write_log(world, &last);
    }
    told->flooded[kind] = true;
    return false;
}

static ag_status status_of(ag_complaint kind) {
    bool is_drop = kind == AG_COMPLAINT_ITEMS || kind == AG_COMPLAINT_INSTANCES || kind == AG_COMPLAINT_EVENTS;
    return kind == AG_COMPLAINT_HANDLE   ? AG_ERROR_HANDLE
           : kind == AG_COMPLAINT_LOAD   ? AG_ERROR_CONTENT
           : kind == AG_COMPLAINT_MEMORY ? AG_ERROR_MEMORY
           : is_drop                     ? AG_ERROR_LIMIT
                                         : AG_ERROR_ARGUMENT;
}

void ag_tell(ag_world *world, ag_complaint kind, const char *format, ...) {
    ag_error error;
    va_list arguments;
    va_start(arguments, format);
    ag_fail_with(&error, status_of(kind), NULL, 0, 0, format, arguments);
    va_end(arguments);
    write_log(world, &error);
}

void ag_complain(ag_world *world, ag_complaint kind, const char *format, ...) {
    char text[sizeof(ag_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (ag_is_new_mistake(world, kind, text, "", 0))
        ag_tell(world, kind, "%s", text);
}

bool ag_refuse(ag_world *world, ag_complaint kind, const char *call, const char *why) {
    if (!world)
        return false;
    world->refused++;
    if (ag_is_new_mistake(world, kind, call, why, 0))
        ag_tell(world, kind, "%s: %s", call, why);
    return false;
}

bool ag_pass_on(ag_world *world, const ag_error *cause, ag_error *error) {
    if (error)
        *error = *cause;
    else if (world && ag_is_new_mistake(world, AG_COMPLAINT_LOAD, cause->text, "", 0))
        write_log(world, cause);
    return false;
}
