#include "import/effekseer/container.h"

#include "files.h"
#include "import/bytes.h"

#include <stdlib.h>

#define TABLE_SIZE (UINT16_MAX + 1)

typedef struct unpacker {
    byte_reader in;
    xml_document *document;
    const char *names[TABLE_SIZE], *values[TABLE_SIZE]; /* NULL for a number that stands for nothing */
    size_t text_size;                                   /* of the tree so far, were it written out */
    const char *path;
    ag_error *error;
} unpacker;

/* An equation's line ends part its statements. */
static void add_clean_lines(buffer *out, const char *text, size_t size) {
    for (const char *end; size > 0 && (end = memchr(text, '\n', size)); text = end + 1) {
        add_clean_text(out, text, (size_t)(end - text));
        buffer_add(out, "\n");
        size -= (size_t)(end + 1 - text);
    }
    add_clean_text(out, text, size);
}

/* A count, and then each text with its length before it and its number after. */
static void read_table(unpacker *u, const char **table) {
    buffer clean = {0};
    for (int count = take_u16(&u->in); count > 0 && !u->in.is_short; count--) {
        size_t size = take_u16(&u->in);
        const uint8_t *text = take_bytes(&u->in, size, 1);
        buffer_set(&clean, "", 0);
        add_clean_lines(&clean, (const char *)text, text ? size : 0);
        table[take_u16(&u->in)] = xml_keep_text(u->document, clean.data, clean.size);
    }
    buffer_free(&clean);
}

static bool fail_damaged(const unpacker *u) {
    return fail(u->error, u->path, "its EDIT chunk is %s", u->in.is_short ? "cut short" : "damaged");
}

/* A count, and then each element: its name, its value if it has one, and its children if it has any. */
static bool read_elements(unpacker *u, xml **end, int depth) {
    if (depth == MAX_XML_DEPTH) {
        return fail(u->error, u->path, "it is nested deeper than the limit of %d", MAX_XML_DEPTH);
    }
    for (int count = take_u16(&u->in); count > 0; count--) {
        const char *name = u->names[take_u16(&u->in)];
        const char *text = take_u32(&u->in) ? u->values[take_u16(&u->in)] : "";
        bool has_children = take_u32(&u->in) != 0;
        if (!name || !text || u->in.is_short) {
            return fail_damaged(u);
        }
        u->text_size += strlen(name) + strlen(text);
        xml *node = u->text_size <= MAX_IMPORT_BYTES ? xml_new_node(u->document, name) : NULL;
        if (!node) {
            return fail(u->error, u->path, "it has more than the limit of %d elements or %zu MiB of text",
                        MAX_XML_NODES, MAX_IMPORT_BYTES >> 20);
        }
        node->text = text;
        *end = node;
        end = &node->next;
        if (has_children && !read_elements(u, &node->first, depth + 1)) {
            return false;
        }
    }
    return !u->in.is_short || fail_damaged(u);
}

static bool read_packed_tree(xml_document *document, const buffer *packed, const char *path, ag_error *error) {
    unpacker *u = zeroed(1, sizeof *u);
    u->in = bytes_of(packed);
    u->document = document;
    u->path = path;
    u->error = error;
    read_table(u, u->names);
    read_table(u, u->values);
    bool ok = read_elements(u, &document->root, 0) && (document->root || fail_damaged(u));
    free(u);
    return ok;
}

bool read_efkefc(xml_document *document, const buffer *content, const char *path, ag_error *error) {
    byte_reader in = bytes_of(content);
    take_bytes(&in, 2, 4); /* the mark and the version */
    while (in.left > 0 && !in.is_short) {
        const uint8_t *tag = take_bytes(&in, 4, 1);
        size_t size = take_u32(&in);
        const uint8_t *chunk = take_bytes(&in, size, 1);
        if (chunk && memcmp(tag, "EDIT", 4) == 0) {
            buffer packed = {0};
            const char *problem = inflate_bytes(chunk, size, &packed);
            bool ok = problem ? fail(error, path, "its EDIT chunk %s", problem)
                              : read_packed_tree(document, &packed, path, error);
            buffer_free(&packed);
            return ok;
        }
    }
    return in.is_short ? fail(error, path, "the .efkefc is cut short")
                       : fail(error, path,
                              "this .efkefc has no EDIT chunk, so it holds only what Effekseer's runtime reads; import "
                              "the file as the editor saved it");
}
