#include "buffer.h"

#include <afterglow/tools.h>
#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *required(void *memory) {
    if (!memory) {
        fputs("afterglow: error: out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

void *resize(void *memory, size_t count, size_t size) {
    return required(count > SIZE_MAX / size ? NULL : realloc(memory, (count ? count : 1) * size));
}

void *zeroed(size_t count, size_t size) {
    return required(calloc(count ? count : 1, size));
}

static size_t shared_length(const char *a, const char *b) {
    size_t length = 0;
    while (a[length] && tolower((unsigned char)a[length]) == tolower((unsigned char)b[length])) {
        length++;
    }
    return length;
}

int compare_caseless(const char *a, const char *b) {
    size_t at = shared_length(a, b);
    return tolower((unsigned char)a[at]) - tolower((unsigned char)b[at]);
}

bool contains_caseless(const char *text, const char *part) {
    while (*text && part[shared_length(text, part)]) {
        text++;
    }
    return *text || !*part;
}

uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001b3u;
    }
    return hash;
}

void buffer_free(buffer *text) {
    free(text->data);
    *text = (buffer){0};
}

static void reserve(buffer *text, size_t size) {
    if (!text->data || size >= text->capacity) {
        text->capacity = size + size / 2 + 64;
        text->data = resize(text->data, text->capacity, 1);
    }
}

void buffer_splice(buffer *text, size_t start, size_t end, const char *bytes, size_t size) {
    size_t tail = text->size - end;
    reserve(text, start + size + tail);
    if (tail > 0) {
        memmove(text->data + start + size, text->data + end, tail);
    }
    if (size > 0) {
        memcpy(text->data + start, bytes, size);
    }
    text->size = start + size + tail;
    text->data[text->size] = '\0';
}

void buffer_set(buffer *text, const char *bytes, size_t size) {
    buffer_splice(text, 0, text->size, bytes, size);
}

bool buffer_equal(const buffer *a, const buffer *b) {
    return a->size == b->size && (a->size == 0 || memcmp(a->data, b->data, a->size) == 0);
}

void buffer_add_bytes(buffer *text, const void *bytes, size_t size) {
    buffer_splice(text, text->size, text->size, bytes, size);
}

void buffer_add(buffer *text, const char *string) {
    buffer_add_bytes(text, string, strlen(string));
}

void buffer_format(buffer *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *string = required(length < 0 ? NULL : malloc((size_t)length + 1));
    va_start(arguments, format);
    vsnprintf(string, (size_t)length + 1, format, arguments);
    va_end(arguments);
    buffer_add(text, string);
    free(string);
}

static void add_piece(void *text, const char *piece) {
    buffer_add(text, piece);
}

void buffer_add_string(buffer *text, const char *string) {
    ag_json_write_string(add_piece, text, string);
}

/* People read these, so a zero has no sign. */
void buffer_add_number(buffer *text, float value) {
    ag_json_write_float(add_piece, text, isfinite(value) && value != 0 ? value : 0);
}

void buffer_add_member(buffer *text, const char *key, const float *values, int count) {
    buffer_add(text, ", \"");
    buffer_add(text, key);
    buffer_add(text, "\": ");
    if (count == 1) {
        buffer_add_number(text, values[0]);
    } else {
        buffer_add_numbers(text, values, count);
    }
}

void buffer_add_numbers(buffer *text, const float *values, int count) {
    buffer_add(text, "[");
    for (int i = 0; i < count; i++) {
        buffer_add(text, i > 0 ? ", " : "");
        buffer_add_number(text, values[i]);
    }
    buffer_add(text, "]");
}
