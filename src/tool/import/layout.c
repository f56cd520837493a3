#include "import/layout.h"

#define COLUMNS 120
#define STEP 2

typedef struct page {
    const json_text *json;
    buffer *out;
    size_t line_start;
} page;

static void add_key(const ag_json *value, buffer *out) {
    if (value->key) {
        buffer_add_string(out, value->key);
        buffer_add(out, ": ");
    }
}

static const char *brackets_of(const ag_json *value) {
    return value->type == AG_JSON_OBJECT ? "{}" : "[]";
}

static bool is_container(const ag_json *value) {
    return value->type == AG_JSON_OBJECT || value->type == AG_JSON_ARRAY;
}

/* With its key. It gives up on a container once `line` is too long for any page. */
static void add_flat(const page *p, const ag_json *value, buffer *line) {
    add_key(value, line);
    if (!is_container(value)) {
        json_copy(p->json, value, line);
        return;
    }
    const char *padding = value->type == AG_JSON_OBJECT && value->child ? " " : "";
    buffer_format(line, "%c%s", brackets_of(value)[0], padding);
    for (const ag_json *child = value->child; child && line->size <= COLUMNS; child = child->next) {
        add_flat(p, child, line);
        buffer_add(line, child->next ? ", " : "");
    }
    buffer_format(line, "%s%c", padding, brackets_of(value)[1]);
}

static void break_line(page *p, size_t indent) {
    buffer_add(p->out, "\n");
    p->line_start = p->out->size;
    buffer_format(p->out, "%*s", (int)indent, "");
}

static bool has_key(const ag_json *value, const char *key) {
    return value->key && strcmp(value->key, key) == 0;
}

static bool is_heading(const ag_json *value) {
    return has_key(value, "name") || has_key(value, "type") || has_key(value, "parent");
}

/* The file itself, and its lists of constants, elements or frames. */
static bool has_a_line_for_each(const ag_json *value) {
    return !value->parent || (!value->parent->parent && value->child && is_container(value->child));
}

static bool must_begin_line(const ag_json *before, const ag_json *value) {
    return has_a_line_for_each(value->parent) || has_key(before, "comment") || has_key(value, "comment") ||
           (is_heading(before) && !is_heading(value));
}

static void add_broken(page *p, const ag_json *container, size_t indent) {
    add_key(container, p->out);
    buffer_add_bytes(p->out, brackets_of(container), 1);
    size_t inner = indent + STEP;
    buffer flat = {0};
    const ag_json *before = NULL; /* on the same line */
    for (const ag_json *child = container->child; child; child = child->next) {
        buffer_set(&flat, "", 0);
        add_flat(p, child, &flat);
        size_t width = flat.size + 1; /* with a comma */
        bool is_broken = is_container(child) && (inner + width > COLUMNS || has_a_line_for_each(child));
        if (!before || must_begin_line(before, child) || p->out->size - p->line_start + 1 + width > COLUMNS) {
            break_line(p, inner);
        } else {
            buffer_add(p->out, " ");
        }
        if (is_broken) {
            add_broken(p, child, inner);
        } else {
            buffer_add(p->out, flat.data);
        }
        buffer_add(p->out, child->next ? "," : "");
        before = is_broken ? NULL : child;
    }
    buffer_free(&flat);
    break_line(p, indent);
    buffer_add(p->out, brackets_of(container) + 1);
}

void add_laid_out(const json_text *json, buffer *out) {
    page p = {json, out, out->size};
    add_broken(&p, json->root, 0);
    buffer_add(out, "\n");
}
