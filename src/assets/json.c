#include "assets/json.h"

#include "assets/json_syntax.h"
#include "assets/store.h"
#include "base/text.h"

#include <cJSON.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <pthread.h>
#endif

/* One block: this, the nodes in text order, then the name, the text and the decoded strings. */
typedef struct document {
    ag_json_source source;
    ag_json nodes[];
} document;

typedef struct cursor {
    ag_json *node;
    char *text;
} cursor;

/* Every cJSON parse clears a process-wide error and calls localeconv, so worlds on different threads take turns.
 * This lock is the library's only global. The text is already known to be good, so that error is never set. */
static cJSON *decode(const char *text, size_t size) {
#ifdef _WIN32
    static SRWLOCK turn = SRWLOCK_INIT;
    AcquireSRWLockExclusive(&turn);
    cJSON *values = cJSON_ParseWithLength(text, size);
    ReleaseSRWLockExclusive(&turn);
#else
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&turn);
    cJSON *values = cJSON_ParseWithLength(text, size);
    pthread_mutex_unlock(&turn);
#endif
    return values;
}

static const char *keep_bytes(cursor *next, const char *text, size_t size) {
    char *copy = memcpy(next->text, text, size);
    next->text += size + 1;
    return copy;
}

static const char *keep_text(cursor *next, const char *text) {
    return text ? keep_bytes(next, text, strlen(text)) : NULL;
}

static ag_json_type type_of(const cJSON *value) {
    if (cJSON_IsNumber(value))
        return AG_JSON_NUMBER;
    if (cJSON_IsString(value))
        return AG_JSON_STRING;
    if (cJSON_IsArray(value))
        return AG_JSON_ARRAY;
    if (cJSON_IsObject(value))
        return AG_JSON_OBJECT;
    return cJSON_IsBool(value) ? AG_JSON_BOOL : AG_JSON_NULL;
}

static ag_json *copy_value(cursor *next, const cJSON *value, const ag_json *parent) {
    ag_json *node = next->node++;
    node->type = type_of(value);
    node->parent = parent;
    node->key = keep_text(next, value->string);
    node->string = keep_text(next, value->valuestring);
    node->number = cJSON_IsTrue(value) ? 1 : value->valuedouble;
    const ag_json **link = &node->child;
    for (const cJSON *item = value->child; item; item = item->next, node->count++) {
        ag_json *child = copy_value(next, item, node);
        *link = child;
        link = &child->next;
    }
    return node;
}

typedef struct member {
    const ag_json *node;
} member;

static int compare_members(const void *left, const void *right) {
    const ag_json *a = ((const member *)left)->node, *b = ((const member *)right)->node;
    int order = strcmp(a->key, b->key);
    return order ? order : (a > b) - (a < b);
}

/* Sorted, not hashed, so that no choice of keys makes it slow. */
static bool check_keys(const ag_json *object, member *sorted, ag_error *error) {
    size_t count = 0;
    AG_EACH_CHILD (item, object)
        sorted[count++].node = item;
    qsort(sorted, count, sizeof *sorted, compare_members);
    for (size_t i = 1; i < count; i++)
        if (strcmp(sorted[i - 1].node->key, sorted[i].node->key) == 0)
            return ag_json_fail_key(error, sorted[i].node, "duplicate key \"%.100s\"", sorted[i].node->key);
    return true;
}

static bool check_values(ag_memory *memory, const document *file, int count, ag_error *error) {
    AG_ARRAY(member) sorted = {0};
    bool good = true;
    for (const ag_json *node = file->nodes; good && node < file->nodes + count; node++) {
        if (!isfinite(node->number))
            good = ag_json_fail(error, node, "the number is too large to be finite");
        else if (node->type == AG_JSON_OBJECT && node->count > 1)
            good = AG_RESERVE(memory, sorted, node->count) && sorted.data ? check_keys(node, sorted.data, error)
                                                                          : ag_fail_memory(error, file->source.name);
    }
    ag_free(memory, sorted.data);
    return good;
}

static document *build_document(ag_memory *memory, const ag_json_source *source, int count) {
    /* A decoded string with its NUL is shorter than it was in quotes. */
    size_t text_bytes = (source->name ? strlen(source->name) + 1 : 0) + 2 * source->size + 1;
    document *file = ag_alloc(memory, sizeof *file + (size_t)count * sizeof(ag_json) + text_bytes);
    if (!file)
        return NULL;
    cursor next = {file->nodes, (char *)(file->nodes + count)};
    file->source = *source;
    file->source.name = keep_text(&next, source->name);
    file->source.text = keep_bytes(&next, source->text, source->size);
    ag_json_scan(&file->source, file->nodes, NULL);
    cJSON *values = decode(file->source.text + file->nodes->start, file->nodes->end - file->nodes->start);
    if (!values) {
        ag_free(memory, file);
        return NULL;
    }
    copy_value(&next, values, NULL);
    cJSON_Delete(values);
    return file;
}

const ag_json *ag_json_read_line(ag_memory *memory, const char *text, size_t size, const char *name, int line,
                                 ag_error *error) {
    ag_json_source source = {name, text, size, line};
    if (size > AG_MAX_JSON_BYTES) {
        ag_fail(error, AG_ERROR_LIMIT, name, "the text is too large; the limit is %d MiB",
                (int)(AG_MAX_JSON_BYTES >> 20));
        return NULL;
    }
    int count = ag_json_scan(&source, NULL, error);
    if (count == 0)
        return NULL;
    document *file = build_document(memory, &source, count);
    if (file ? check_values(memory, file, count, error) : ag_fail_memory(error, name))
        return file->nodes;
    ag_free(memory, file);
    return NULL;
}

const ag_json *ag_json_read(ag_memory *memory, const char *text, size_t size, const char *name, ag_error *error) {
    return ag_json_read_line(memory, text, size, name, 1, error);
}

static const document *document_of(const ag_json *node) {
    while (node->parent)
        node = node->parent;
    return (const void *)((const char *)node - offsetof(document, nodes));
}

void ag_json_release(ag_memory *memory, const ag_json *root) {
    if (root)
        ag_free(memory, document_of(root));
}

const ag_json *ag_json_member(const ag_json *object, const char *key) {
    if (object && object->type == AG_JSON_OBJECT)
        AG_EACH_CHILD (item, object)
            if (strcmp(item->key, key) == 0)
                return item;
    return NULL;
}

const char *ag_json_type_name(ag_json_type type) {
    static const char *const names[] = {"null", "true or false", "a number", "text", "a list", "an object"};
    return names[type];
}

static void append_path(char *path, size_t capacity, const ag_json *node) {
    if (!node->parent)
        return;
    append_path(path, capacity, node->parent);
    size_t used = strlen(path);
    if (node->key) {
        snprintf(path + used, capacity - used, "%s%.100s", used ? "." : "", node->key);
        return;
    }
    int index = 0;
    for (const ag_json *item = node->parent->child; item != node; item = item->next)
        index++;
    snprintf(path + used, capacity - used, "[%d]", index);
}

AG_PRINTF(5, 0)
static void fail_with(ag_error *error, ag_status status, const ag_json *node, size_t offset, const char *format,
                      va_list arguments) {
    if (!error)
        return;
    char path[300] = "", message[sizeof error->text];
    append_path(path, sizeof path, node);
    size_t used = (size_t)snprintf(message, sizeof message, "%s%s", path, path[0] ? ": " : "");
    vsnprintf(message + used, sizeof message - used, format, arguments);
    ag_json_source_fail(&document_of(node)->source, error, status, offset, message);
}

bool ag_json_fail(ag_error *error, const ag_json *node, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail_with(error, AG_ERROR_CONTENT, node, node->start, format, arguments);
    va_end(arguments);
    return false;
}

bool ag_json_fail_key(ag_error *error, const ag_json *node, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail_with(error, AG_ERROR_CONTENT, node, node->key_start, format, arguments);
    va_end(arguments);
    return false;
}

bool ag_json_fail_at(ag_error *error, ag_status status, const ag_json *node, size_t offset, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail_with(error, status, node, offset, format, arguments);
    va_end(arguments);
    return false;
}

/* The bytes that stand for one character of a string. */
static size_t written_length(const char *text, size_t size) {
    if (text[0] != '\\')
        return (size_t)ag_utf8_length(text, size);
    if (text[1] != 'u')
        return 2;
    bool pair = ag_hex_digit(text[2]) == 0xd && ag_hex_digit(text[3]) >= 8;
    return pair ? 12 : 6;
}

size_t ag_json_string_offset(const ag_json *string, int index) {
    const char *text = document_of(string)->source.text;
    size_t at = string->start + 1;
    for (; index > 0 && at < string->end - 1; index--)
        at += written_length(text + at, string->end - at);
    return at;
}
