#include "json_edit.h"

#include <string.h>

void json_load(json_text *json, ag_world *world, const buffer *text) {
    json_free(json);
    json->world = world;
    buffer_set(&json->text, text->data, text->size);
    json->root = ag_json_parse(world, json->text.data, json->text.size, NULL, NULL);
}

void json_free(json_text *json) {
    if (json->root) {
        ag_json_free(json->world, json->root);
    }
    buffer_free(&json->text);
    json->root = NULL;
}

bool json_is(const ag_json *target, ag_json_type type) {
    return target && target->type == type;
}

const ag_json *json_get(const ag_json *object, const char *key) {
    const ag_json *child = json_is(object, AG_JSON_OBJECT) ? object->child : NULL;
    while (child && strcmp(child->key, key) != 0) {
        child = child->next;
    }
    return child;
}

const ag_json *json_at(const ag_json *container, int index) {
    const ag_json *child = container && index >= 0 ? container->child : NULL;
    while (child && index-- > 0) {
        child = child->next;
    }
    return child;
}

const char *json_string(const ag_json *object, const char *key, const char *otherwise) {
    const ag_json *target = json_get(object, key);
    return json_is(target, AG_JSON_STRING) ? target->string : otherwise;
}

int json_index(const ag_json *target) {
    int index = 0;
    for (const ag_json *child = target->parent->child; child != target; child = child->next) {
        index++;
    }
    return index;
}

void json_add_place(const json_text *json, const ag_json *target, buffer *out) {
    const char *text = json->text.data;
    int line = 1, column = 1;
    for (size_t i = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0; i < target->key_start; i++) {
        bool breaks = text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
        line += breaks;
        column = breaks ? 1 : column + ((text[i] & 0xc0) != 0x80);
    }
    buffer_format(out, "%d:%d", line, column);
}

void json_add_path(const ag_json *target, buffer *out) {
    if (!target->parent) {
        return;
    }
    json_add_path(target->parent, out);
    if (target->key) {
        buffer_format(out, "%s%s", target->parent->parent ? "." : "", target->key);
    } else {
        buffer_format(out, "[%d]", json_index(target));
    }
}

void json_copy(const json_text *json, const ag_json *target, buffer *out) {
    buffer_add_bytes(out, json->text.data + target->start, target->end - target->start);
}

const ag_json *json_find(const json_text *json, const ag_json *target) {
    if (!target || !target->parent) {
        return target ? json->root : NULL;
    }
    const ag_json *parent = json_find(json, target->parent);
    return target->key ? json_get(parent, target->key) : json_at(parent, json_index(target));
}

/* Takes `piece` over. */
static bool splice(json_text *json, size_t start, size_t end, buffer *piece) {
    json_text next = {.world = json->world};
    buffer_set(&next.text, json->text.data, json->text.size);
    buffer_splice(&next.text, start, end, piece->data, piece->size);
    buffer_free(piece);
    next.root = ag_json_parse(json->world, next.text.data, next.text.size, NULL, NULL);
    bool ok = next.root != NULL;
    json_free(ok ? json : &next);
    if (ok) {
        *json = next;
    }
    return ok;
}

static size_t line_start(const json_text *json, size_t at) {
    while (at > 0 && json->text.data[at - 1] != '\n') {
        at--;
    }
    return at;
}

static bool begins_line(const json_text *json, const ag_json *target) {
    size_t start = line_start(json, target->key_start);
    return start + strspn(json->text.data + start, " \t") == target->key_start;
}

static void add_indent(const json_text *json, size_t at, buffer *out) {
    const char *line = json->text.data + line_start(json, at);
    buffer_add_bytes(out, line, strspn(line, " \t"));
}

static void add_line_break(const json_text *json, size_t at, buffer *out) {
    buffer_add(out, strstr(json->text.data, "\r\n") ? "\r\n" : "\n");
    add_indent(json, at, out);
}

/* One step of indentation: that of the root's first member. */
static void add_step(const json_text *json, buffer *out) {
    if (json->root->child && begins_line(json, json->root->child)) {
        add_indent(json, json->root->child->key_start, out);
    } else {
        buffer_add(out, "  ");
    }
}

/* In `value`, '\n' goes to the indentation of the line of `at`, plus `depth` steps, and '\t' is one more step. */
static void add_member(const json_text *json, size_t at, int depth, const char *key, const char *value, buffer *out) {
    if (key) {
        const ag_json *model = json->root->child;
        buffer_add_string(out, key);
        buffer_add(out, model && json->text.data[model->start - 1] == ':' ? ":" : ": ");
    }
    for (const char *c = value; *c; c++) {
        if (*c == '\n') {
            add_line_break(json, at, out);
        } else if (*c != '\t') {
            buffer_add_bytes(out, c, 1);
        }
        for (int steps = *c == '\n' ? depth : *c == '\t'; steps > 0; steps--) {
            add_step(json, out);
        }
    }
}

static void add_separator(const json_text *json, const ag_json *neighbour, buffer *out) {
    const ag_json *second = neighbour->parent->child->next;
    buffer_add(out, ",");
    if (begins_line(json, neighbour)) {
        add_line_break(json, neighbour->key_start, out);
    } else if (!second || json->text.data[second->key_start - 1] != ',') {
        buffer_add(out, " ");
    }
}

/* Puts `piece`, a whole member, before or after a neighbour. */
static bool put_beside(json_text *json, const ag_json *neighbour, bool before, buffer *piece) {
    buffer separator = {0};
    add_separator(json, neighbour, &separator);
    size_t side = before ? piece->size : 0;
    buffer_splice(piece, side, side, separator.data, separator.size);
    buffer_free(&separator);
    size_t at = before ? neighbour->key_start : neighbour->end;
    return splice(json, at, at, piece);
}

bool json_replace(json_text *json, const ag_json *target, const char *value) {
    buffer piece = {0};
    target = json_find(json, target);
    if (!target) {
        return false;
    }
    buffer_add(&piece, value);
    return splice(json, target->start, target->end, &piece);
}

/* The root's own lists get a line for each member; deeper ones stay on their line. */
static bool fill(json_text *json, const ag_json *container, const char *key, const char *value) {
    buffer piece = {0};
    bool spread = !container->parent || !container->parent->parent;
    if (spread) {
        add_member(json, container->start, 1, NULL, "\n", &piece);
    }
    add_member(json, container->start, spread, key, value, &piece);
    if (spread) {
        add_line_break(json, container->start, &piece);
    }
    return splice(json, container->start + 1, container->end - 1, &piece);
}

bool json_insert(json_text *json, const ag_json *container, int index, const char *key, const char *value) {
    container = json_find(json, container);
    if (!json_is(container, key ? AG_JSON_OBJECT : AG_JSON_ARRAY)) {
        return false;
    }
    if (!container->child) {
        return fill(json, container, key, value);
    }
    bool before = index < container->count;
    const ag_json *neighbour = json_at(container, before ? index : container->count - 1);
    buffer piece = {0};
    add_member(json, neighbour->key_start, 0, key, value, &piece);
    return put_beside(json, neighbour, before, &piece);
}

bool json_set(json_text *json, const ag_json *object, const char *key, const char *value) {
    object = json_find(json, object);
    if (!json_is(object, AG_JSON_OBJECT)) {
        return false;
    }
    const ag_json *old = json_get(object, key);
    if (old) {
        return json_replace(json, old, value);
    }
    /* A new line goes before the last one, which then needs no comma: the diff is that line alone. */
    int place = object->count;
    int index = 0;
    for (const ag_json *child = object->child; child; child = child->next, index++) {
        place = begins_line(json, child) ? index : place;
    }
    return json_insert(json, object, place > 0 ? place : object->count, key, value);
}

bool json_set_string(json_text *json, const ag_json *object, const char *key, const char *string) {
    buffer value = {0};
    buffer_add_string(&value, string);
    bool ok = json_set(json, object, key, value.data);
    buffer_free(&value);
    return ok;
}

bool json_unset(json_text *json, const ag_json *object, const char *key) {
    return json_remove(json, json_get(json_find(json, object), key));
}

bool json_remove(json_text *json, const ag_json *target) {
    buffer nothing = {0};
    target = json_find(json, target);
    if (!target || !target->parent) {
        return false;
    }
    const ag_json *previous = json_at(target->parent, json_index(target) - 1);
    bool ends_shared_line = previous && target->next && !begins_line(json, target) && begins_line(json, target->next);
    if (target->next && !ends_shared_line) {
        return splice(json, target->key_start, target->next->key_start, &nothing);
    }
    if (previous) {
        return splice(json, previous->end, target->end, &nothing);
    }
    return splice(json, target->parent->start + 1, target->parent->end - 1, &nothing);
}

bool json_rename(json_text *json, const ag_json *target, const char *key) {
    buffer piece = {0};
    target = json_find(json, target);
    if (!target || !target->key) {
        return false;
    }
    size_t end = target->start;
    while (json->text.data[end - 1] != '"') {
        end--;
    }
    buffer_add_string(&piece, key);
    return splice(json, target->key_start, end, &piece);
}

bool json_duplicate(json_text *json, const ag_json *target) {
    buffer piece = {0};
    target = json_find(json, target);
    if (!target || !target->parent) {
        return false;
    }
    json_copy(json, target, &piece);
    return put_beside(json, target, false, &piece);
}

bool json_swap_with_next(json_text *json, const ag_json *target) {
    buffer piece = {0};
    target = json_find(json, target);
    if (!target || !target->next) {
        return false;
    }
    const ag_json *next = target->next;
    buffer_add_bytes(&piece, json->text.data + next->key_start, next->end - next->key_start);
    buffer_add_bytes(&piece, json->text.data + target->end, next->key_start - target->end);
    buffer_add_bytes(&piece, json->text.data + target->key_start, target->end - target->key_start);
    return splice(json, target->key_start, next->end, &piece);
}
