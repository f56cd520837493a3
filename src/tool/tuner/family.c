#include "tuner/family.h"

#include "effect_text.h"
#include "kinds.h"

#include <stdlib.h>
#include <string.h>

/* An element's way into the tree. */
typedef struct link {
    const ag_json *element, *parent;
    bool is_listed;
} link;

/* Returns how many rows it wrote. */
static int list_branch(link *links, int count, int index, int depth, tree_row *rows) {
    int written = 1;
    links[index].is_listed = true;
    for (int i = 0; i < count; i++) {
        if (links[i].parent == links[index].element && !links[i].is_listed) {
            written += list_branch(links, count, i, depth + 1, rows + written);
        }
    }
    rows[0] = (tree_row){links[index].element, index, depth, written - 1};
    return written;
}

tree_row *list_tree(const json_text *shown, int *count) {
    const ag_json *elements = effect_elements(shown);
    *count = elements ? elements->count : 0;
    link *links = zeroed((size_t)*count, sizeof *links);
    tree_row *rows = zeroed((size_t)*count, sizeof *rows);
    const ag_json *element = json_at(elements, 0);
    for (int i = 0; element; i++, element = element->next) {
        links[i] = (link){element, effect_parent(shown, element), false};
    }
    /* The second round finds those in a cycle, which a text that does not load may have. */
    for (int round = 0, written = 0; round < 2; round++) {
        for (int i = 0; i < *count; i++) {
            if (!links[i].is_listed && (round > 0 || !links[i].parent)) {
                written += list_branch(links, *count, i, 0, rows + written);
            }
        }
    }
    free(links);
    return rows;
}

static bool emits(const ag_json *element) {
    return facts_of(kind_of(element)).emits;
}

static bool is_used(const ag_json *holder, const char *key) {
    const ag_json *param = json_get(holder, key);
    return param && !(json_is(param, AG_JSON_NUMBER) && param->number == 0);
}

static bool can_be_sub_emitter(const ag_json *element) {
    bool repeats = false;
    for (const ag_json *burst = json_at(json_get(element, "bursts"), 0); burst; burst = burst->next) {
        repeats |= is_used(burst, "every");
    }
    return !repeats && !is_used(element, "prewarm") && !is_used(element, "distance_rate");
}

bool takes_children(const ag_json *element) {
    return emits(element) || facts_of(kind_of(element)).is_node;
}

const char *why_not_under(const json_text *shown, const ag_json *element, const ag_json *parent) {
    if (descends_from(shown, parent, element)) {
        return "An element cannot hang from itself or from its own children.";
    }
    if (!takes_children(parent)) {
        return "Only a node, an effect or particles can be a parent.";
    }
    if (emits(parent) && emits(element) && !can_be_sub_emitter(element)) {
        return "Particles with prewarm, distance_rate or bursts that repeat need a node between them and other "
               "particles.";
    }
    return NULL;
}

bool can_hang_from(const json_text *shown, const ag_json *element, const ag_json *parent) {
    return !why_not_under(shown, element, parent);
}

void set_parent(json_text *json, const ag_json *element, const ag_json *parent) {
    if (parent) {
        if (json_get(element, "type") && !json_get(element, "parent")) {
            json_insert(json, element, json_index(json_get(element, "type")) + 1, "parent", "null");
        }
        json_set_string(json, element, "parent", json_string(parent, "name", ""));
    } else {
        json_unset(json, element, "parent");
        json_unset(json, element, "follow");
        json_unset(json, element, "ends_with_parent");
    }
    if (!emits(parent)) {
        json_unset(json, element, "on");
        if (strcmp(json_string(element, "form", ""), "chain") == 0) {
            json_unset(json, element, "form");
        }
    } else if (is_used(element, "rate")) {
        json_set_string(json, element, "on", "flight");
    }
}

int subtree_end(const json_text *shown, const ag_json *element) {
    int end = 0, index = 0;
    for (const ag_json *other = element->parent->child; other; other = other->next) {
        index++;
        end = descends_from(shown, other, element) ? index : end;
    }
    return end;
}

int move_subtree(json_text *json, const json_text *shown, const ag_json *element, int index) {
    enum {
        BEFORE,
        MOVED,
        AFTER
    };
    const ag_json *list = json_find(json, element->parent), *place = list->child;
    buffer text = {0};
    size_t copied = list->start;
    int new_index = 0;
    /* The elements change places, and the commas and spaces between them stay. */
    for (int group = BEFORE; group <= AFTER; group++) {
        int i = 0;
        for (const ag_json *other = element->parent->child; other; other = other->next, i++) {
            if (group == (descends_from(shown, other, element) ? MOVED : i < index ? BEFORE : AFTER)) {
                new_index = other == element ? json_index(place) : new_index;
                buffer_add_bytes(&text, json->text.data + copied, place->start - copied);
                json_copy(json, json_at(list, i), &text);
                copied = place->end;
                place = place->next;
            }
        }
    }
    buffer_add_bytes(&text, json->text.data + copied, list->end - copied);
    json_replace(json, element->parent, text.data);
    buffer_free(&text);
    return new_index;
}

void delete_subtree(json_text *json, const json_text *shown, const ag_json *element) {
    for (int i = element->parent->count - 1; i >= 0; i--) {
        if (descends_from(shown, json_at(element->parent, i), element)) {
            json_remove(json, json_at(element->parent, i));
        }
    }
}

void delete_element(json_text *json, const json_text *shown, const ag_json *element) {
    for (const ag_json *child = element->parent->child; child; child = child->next) {
        if (effect_parent(shown, child) != element) {
            continue;
        }
        /* A text that does not load may have a cycle. */
        const ag_json *above = effect_parent(shown, element);
        for (int steps = element->parent->count; above && !can_hang_from(shown, child, above); steps--) {
            above = steps > 0 ? effect_parent(shown, above) : NULL;
        }
        set_parent(json, child, above);
    }
    json_remove(json, element);
}
