#include "assets/json.h"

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

/* Every cJSON parse clears a process-wide error and calls localeconv, so worlds on different threads go one at a time.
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

static const ag_json_document *document_of(const ag_json *json) {
    while (json->parent)
        json = json->parent;
    return (const ag_json_document *)json;
}

static int compare_members(const void *left, const void *right) {
    const ag_json *a = *(const ag_json *const *)left, *b = *(const ag_json *const *)right;
    int order = strcmp(a->key, b->key);
    return order ? order : (a->start > b->start) - (a->start < b->start);
}

/* Sorted, not hashed, so that no choice of keys makes it slow. */
static bool check_keys(ag_json_document *document, const ag_json *object, ag_error *error) {
    const ag_json **sorted = ag_arena_alloc(&document->arena, (size_t)object->count * sizeof(void *));
    if (!sorted)
        return ag_fail_memory(error, document->name);
    size_t count = 0;
    AG_EACH_CHILD (member, object)
        sorted[count++] = member;
    qsort(sorted, count, sizeof(void *), compare_members);
    for (size_t i = 1; i < count; i++)
        if (strcmp(sorted[i - 1]->key, sorted[i]->key) == 0)
            return ag_json_fail_key(error, sorted[i], "duplicate key \"%.100s\"", sorted[i]->key);
    return true;
}

/* Gives a scanned value and its children what cJSON has decoded for them. */
static bool fill(ag_json_document *document, ag_json *json, const cJSON *decoded, ag_error *error) {
    json->type = type_of(decoded);
    json->number = cJSON_IsTrue(decoded) ? 1 : decoded->valuedouble;
    if ((decoded->string && !(json->key = ag_arena_text(&document->arena, decoded->string))) ||
        (decoded->valuestring && !(json->string = ag_arena_text(&document->arena, decoded->valuestring))))
        return ag_fail_memory(error, document->name);
    if (!isfinite(json->number))
        return ag_json_fail(error, json, "the number is too large to be finite");
    AG_ASSERT(cJSON_GetArraySize(decoded) == json->count);
    const ag_json *child = json->child;
    for (decoded = decoded->child; decoded; decoded = decoded->next, child = child->next)
        if (!fill(document, (ag_json *)child, decoded, error))
            return false;
    return json->type != AG_JSON_OBJECT || json->count < 2 || check_keys(document, json, error);
}

static bool parse(ag_json_document *document, const char *text, const char *name, ag_error *error) {
    char *copy = ag_arena_alloc(&document->arena, document->size + 1);
    if (!copy || (name && !(document->name = ag_arena_text(&document->arena, name))))
        return ag_fail_memory(error, name);
    document->text = memcpy(copy, text, document->size);
    if (!ag_json_scan(document, error))
        return false;
    cJSON *decoded = decode(copy + document->root.start, document->root.end - document->root.start);
    bool filled = decoded ? fill(document, &document->root, decoded, error) : ag_fail_memory(error, name);
    cJSON_Delete(decoded);
    return filled;
}

const ag_json *ag_json_read_line(ag_memory *memory, const char *text, size_t size, const char *name, int line,
                                 ag_error *error) {
    ag_json_document *document = NULL;
    if (size > AG_MAX_JSON_BYTES) {
        ag_fail(error, AG_ERROR_LIMIT, name, "the text is too large; the limit is %d MiB",
                (int)(AG_MAX_JSON_BYTES >> 20));
    } else if (!(document = ag_alloc(memory, sizeof *document))) {
        ag_fail_memory(error, name);
    } else {
        *document = (ag_json_document){.arena.memory = memory, .size = size, .first_line = line};
        if (parse(document, text, name, error))
            return &document->root;
        ag_json_release(memory, &document->root);
    }
    return NULL;
}

void ag_json_release(ag_memory *memory, const ag_json *root) {
    if (!root)
        return;
    ag_json_document *document = (ag_json_document *)document_of(root);
    ag_arena_free(&document->arena);
    ag_free(memory, document);
}

const ag_json *ag_json_member(const ag_json *object, const char *key) {
    if (object && object->type == AG_JSON_OBJECT)
        AG_EACH_CHILD (item, object)
            if (strcmp(item->key, key) == 0)
                return item;
    return NULL;
}

static void append_path(char *path, size_t capacity, const ag_json *json) {
    if (!json->parent)
        return;
    append_path(path, capacity, json->parent);
    size_t used = strlen(path);
    if (json->key) {
        snprintf(path + used, capacity - used, "%s%.100s", used ? "." : "", json->key);
        return;
    }
    int index = 0;
    for (const ag_json *item = json->parent->child; item != json; item = item->next)
        index++;
    snprintf(path + used, capacity - used, "[%d]", index);
}

bool ag_json_fail_at(ag_error *error, ag_status status, const ag_json *json, size_t offset, const char *format, ...) {
    char path[300] = "", message[sizeof error->text];
    append_path(path, sizeof path, json);
    size_t used = (size_t)snprintf(message, sizeof message, "%s%s", path, path[0] ? ": " : "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + used, sizeof message - used, format, arguments);
    va_end(arguments);
    return ag_json_report(document_of(json), error, status, offset, message);
}

/* The bytes that stand for one character of a string. */
static size_t written_length(const char *text) {
    if (text[0] != '\\')
        return (size_t)ag_utf8_length(text);
    if (text[1] != 'u')
        return 2;
    return (ag_read_hex(text + 2, 4) & 0xfc00) == 0xd800 ? 12 : 6;
}

size_t ag_json_string_offset(const ag_json *string, int index) {
    AG_ASSERT(string->type == AG_JSON_STRING);
    const char *text = document_of(string)->text;
    size_t at = string->start + 1;
    for (; index > 0 && at < string->end - 1; index--)
        at += written_length(text + at);
    return at;
}
