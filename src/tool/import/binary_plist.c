#include "import/binary_plist.h"

#include "files.h"
#include "import/bytes.h"

#define HEADER_SIZE 8
#define TRAILER_SIZE 32

/* The upper half of an object's first byte. The lower half is a count. */
enum {
    SIMPLE = 0x0,
    INTEGER = 0x1,
    REAL = 0x2,
    DATE = 0x3,
    DATA = 0x4,
    ASCII = 0x5,
    UTF16 = 0x6,
    ARRAY = 0xa,
    DICTIONARY = 0xd
};

typedef struct list_reader {
    const buffer *content;
    size_t offset_size, reference_size;
    uint64_t object_count, table_at;
    xml_document *document;
    buffer text;
    size_t text_size; /* of the tree so far, where an object counts each time that it is used */
    bool is_past_limit;
} list_reader;

static byte_reader bytes_from(const list_reader *list, uint64_t at) {
    byte_reader in = bytes_of(list->content);
    take_bytes(&in, at < SIZE_MAX ? (size_t)at : SIZE_MAX, 1);
    return in;
}

static uint64_t take_big_endian(byte_reader *in, size_t size) {
    const uint8_t *bytes = take_bytes(in, size, 1);
    uint64_t number = 0;
    for (size_t i = 0; bytes && i < size; i++) {
        number = number << 8 | bytes[i];
    }
    return number;
}

/* One that does not fit in the first byte follows it, as an integer. */
static size_t take_count(byte_reader *in, unsigned mark) {
    uint64_t count = mark % 16 < 15 ? mark % 16 : take_big_endian(in, (size_t)1 << take_big_endian(in, 1) % 16);
    in->is_short |= count > in->left;
    return in->is_short ? 0 : (size_t)count;
}

static void add_real(byte_reader *in, size_t size, buffer *text) {
    uint64_t bits = take_big_endian(in, size);
    uint32_t short_bits = (uint32_t)bits;
    float single;
    double whole;
    memcpy(&single, &short_bits, sizeof single);
    memcpy(&whole, &bits, sizeof whole);
    buffer_format(text, "%.17g", size == sizeof single ? (double)single : whole);
}

static void add_base64(const uint8_t *bytes, size_t size, buffer *text) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++) {
            group = group << 8 | (at + i < size ? bytes[at + i] : 0u);
        }
        for (size_t i = 0; i < 4; i++) {
            buffer_add_bytes(text, at + i <= size ? &digits[group >> (18 - 6 * i) & 63] : "=", 1);
        }
    }
}

static void add_utf16(byte_reader *in, size_t count, buffer *text) {
    static const uint8_t first_bits[] = {0, 0xc0, 0xe0, 0xf0};
    buffer raw = {0};
    for (size_t i = 0; i < count; i++) {
        uint64_t code = take_big_endian(in, 2);
        if (code >> 10 == 0xd800 >> 10 && ++i < count) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (take_big_endian(in, 2) & 0x3ff));
        }
        int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        buffer_add_bytes(&raw, &(uint8_t){(uint8_t)(first_bits[more] | code >> 6 * more)}, 1);
        while (more-- > 0) {
            buffer_add_bytes(&raw, &(uint8_t){(uint8_t)(0x80 | (code >> 6 * more & 0x3f))}, 1);
        }
    }
    add_clean_text(text, raw.data, raw.size);
    buffer_free(&raw);
}

/* Returns the element's name, or NULL for an object that a .plist cannot hold. */
static const char *take_value(byte_reader *in, unsigned mark, buffer *text) {
    size_t size = mark / 16 >= DATA ? take_count(in, mark) : (size_t)1 << mark % 16;
    switch (mark / 16) {
    case SIMPLE:
        return mark == 8 ? "false" : mark == 9 ? "true" : NULL;
    case INTEGER:
        buffer_format(text, "%lld", (long long)take_big_endian(in, size));
        return size <= 16 ? "integer" : NULL;
    case REAL:
    case DATE:
        add_real(in, size, text);
        return size != 4 && size != 8 ? NULL : mark / 16 == REAL ? "real" : "date";
    case DATA:
        add_base64(take_bytes(in, size, 1), size, text);
        return "data";
    case ASCII:
        add_clean_text(text, (const char *)take_bytes(in, size, 1), size);
        return "string";
    case UTF16:
        add_utf16(in, size, text);
        return "string";
    default:
        return NULL;
    }
}

static xml *read_object(list_reader *list, uint64_t number, int depth);

/* A dictionary has all its keys first, and then all their values. */
static bool read_children(list_reader *list, byte_reader in, unsigned mark, xml **end, int depth) {
    size_t count = take_count(&in, mark), turns = mark / 16 == DICTIONARY ? 2 : 1;
    byte_reader references[2] = {in, in};
    take_bytes(&references[1], count, list->reference_size);
    for (size_t i = 0; i < count * turns; i++) {
        byte_reader *from = &references[i % turns];
        uint64_t number = take_big_endian(from, list->reference_size);
        xml *child = from->is_short ? NULL : read_object(list, number, depth + 1);
        if (!child) {
            return false;
        }
        if (turns == 2 && i % turns == 0) {
            child->name = "key";
        }
        *end = child;
        end = &child->next;
    }
    return !in.is_short;
}

static xml *read_object(list_reader *list, uint64_t number, int depth) {
    if (number >= list->object_count) {
        return NULL;
    }
    xml *node = depth < MAX_XML_DEPTH && list->text_size <= MAX_IMPORT_BYTES ? xml_new_node(list->document, "") : NULL;
    if (!node) {
        list->is_past_limit = true;
        return NULL;
    }
    byte_reader entry = bytes_from(list, list->table_at + number * list->offset_size);
    byte_reader in = bytes_from(list, take_big_endian(&entry, list->offset_size));
    unsigned mark = (unsigned)take_big_endian(&in, 1);
    if (mark / 16 == ARRAY || mark / 16 == DICTIONARY) {
        node->name = mark / 16 == ARRAY ? "array" : "dict";
        return read_children(list, in, mark, &node->first, depth) ? node : NULL;
    }
    buffer_set(&list->text, "", 0);
    node->name = take_value(&in, mark, &list->text);
    node->text = xml_keep_text(list->document, list->text.data, list->text.size);
    list->text_size += list->text.size;
    return node->name && !entry.is_short && !in.is_short ? node : NULL;
}

bool read_binary_plist(xml_document *document, const buffer *content, const char *path, ag_error *error) {
    list_reader list = {.content = content, .document = document};
    byte_reader trailer =
        bytes_from(&list, content->size < HEADER_SIZE + TRAILER_SIZE ? SIZE_MAX : content->size - TRAILER_SIZE);
    take_bytes(&trailer, 6, 1); /* unused */
    list.offset_size = (size_t)take_big_endian(&trailer, 1);
    list.reference_size = (size_t)take_big_endian(&trailer, 1);
    list.object_count = take_big_endian(&trailer, 8);
    uint64_t top = take_big_endian(&trailer, 8);
    list.table_at = take_big_endian(&trailer, 8);
    document->root = xml_new_node(document, "plist");
    document->root->first = list.offset_size > 0 && list.reference_size > 0 ? read_object(&list, top, 1) : NULL;
    buffer_free(&list.text);
    if (list.is_past_limit) {
        return fail(error, path, "it is past the limit of %d values, %d levels or %zu MiB of text", MAX_XML_NODES,
                    MAX_XML_DEPTH, MAX_IMPORT_BYTES >> 20);
    }
    return document->root->first || fail(error, path, "the binary .plist is damaged or cut short");
}
