#include "kinds.h"

#include "json_edit.h"

#include <string.h>

#define KEY(name, value) ",\n\t\"" name "\": " value
#define FADE KEY("opacity", "{ \"keys\": [[0, 0.7], [1, 0]] }")

// clang-format off
static const kind_facts table[AG_KIND_COUNT + 1] = {
    [AG_KIND_AFTERIMAGE] = {KEY("interval", "0.05") KEY("lifetime", "0.3") FADE, .shows_pose = true, .trails = true},
    [AG_KIND_CLONES] = {KEY("count", "3") KEY("delay", "0.1") KEY("opacity", "0.5"), .shows_pose = true, .trails = true},
    [AG_KIND_PARTICLES] = {KEY("texture", "\"builtin:disc\"") KEY("rate", "40") KEY("lifetime", "1") KEY("speed", "80")
                           KEY("spread", "25") KEY("size", "12") FADE, .emits = true},
    [AG_KIND_BILLBOARD] = {KEY("texture", "\"builtin:glow\"") KEY("size", "48"), .lives_as_a_whole = true},
    [AG_KIND_RIBBON] = {KEY("width", "8") KEY("lifetime", "0.3") FADE, .trails = true},
    [AG_KIND_MODEL] = {KEY("mesh", "\"builtin:cube\"") KEY("size", "32") KEY("shade", "0.6"),
                       .is_mesh = true, .lives_as_a_whole = true},
    [AG_KIND_CUE] = {KEY("start", "0"), .has_no_items = true},
    [AG_KIND_NODE] = {KEY("spin", "180"), .is_node = true, .has_no_items = true},
    [AG_KIND_EFFECT] = {"", .is_node = true, .has_no_items = true},
    [AG_KIND_RING] = {KEY("radius", "40") KEY("inner_color", "\"#ffffff00\""), .is_ring = true, .lives_as_a_whole = true},
};
// clang-format on

ag_kind kind_of(const ag_json *element) {
    const char *const *names = ag_get_vocabulary()->kinds;
    int kind = 0;
    while (names[kind] && strcmp(names[kind], json_string(element, "type", "")) != 0) {
        kind++;
    }
    return (ag_kind)kind;
}

kind_facts facts_of(ag_kind kind) {
    kind_facts facts = table[kind];
    facts.is_listed = facts.starter != NULL;
    if (!facts.is_listed) {
        facts.starter = find_param(kind, NULL, "rate") ? KEY("rate", "40") : "";
    }
    return facts;
}

const ag_param_info *find_param(ag_kind kind, const char *list, const char *name) {
    const ag_param_info *row = NULL;
    for (int i = 0; (row = ag_param_at(i)) != NULL; i++) {
        bool same_list = strcmp(row->list ? row->list : "", list ? list : "") == 0;
        if (row->kinds >> kind & 1 && same_list && strcmp(row->name, name) == 0) {
            break;
        }
    }
    return row;
}

bool is_drawn(const ag_json *element) {
    ag_kind kind = kind_of(element);
    return kind == AG_KIND_COUNT || find_param(kind, NULL, "blend") || plays_a_file(kind);
}

bool plays_a_file(ag_kind kind) {
    return find_param(kind, NULL, "file") != NULL;
}

bool is_setter(const ag_json *member) {
    const ag_json *set = member->parent;
    bool in_set = member->key && set->key && strcmp(set->key, "set") == 0 && !set->parent->key;
    return in_set && strcmp(member->key, "comment") != 0;
}

bool is_text_setter(const ag_json *member) {
    return is_setter(member) && member->string && member->string[0] != '#';
}
