#include "buffer.h"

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
    return required(reallocarray(memory, count ? count : 1, size));
}

void *zeroed(size_t count, size_t size) {
    return required(calloc(count ? count : 1, size));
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
    char *string = NULL;
    va_start(arguments, format);
    int size = vasprintf(&string, format, arguments);
    va_end(arguments);
    buffer_add(text, required(size < 0 ? NULL : string));
    free(string);
}

void buffer_add_string(buffer *text, const char *string) {
    buffer_add(text, "\"");
    for (const char *c = string; *c; c++) {
        if (*c == '"' || *c == '\\') {
            buffer_format(text, "\\%c", *c);
        } else if ((unsigned char)*c < ' ') {
            buffer_format(text, "\\u%04x", (unsigned)*c);
        } else {
            buffer_add_bytes(text, c, 1);
        }
    }
    buffer_add(text, "\"");
}

static void add_decimal(buffer *text, bool negative, uint64_t digits, int decimals) {
    char room[80];
    char *first = room + sizeof room;
    for (int place = 0; digits > 0 || place <= decimals; place++, digits /= 10) {
        if (place == decimals && place > 0) {
            *--first = '.';
        }
        *--first = (char)('0' + digits % 10);
    }
    if (negative) {
        *--first = '-';
    }
    buffer_add_bytes(text, first, (size_t)(room + sizeof room - first));
}

void buffer_add_number(buffer *text, float value) {
    float size = isfinite(value) ? fabsf(value) : 0;
    if (size >= 1e18f) {
        buffer_format(text, "%.0f", value);
        return;
    }
    int decimals = 0;
    double scale = 1;
    uint64_t digits = (uint64_t)size;
    while ((float)((double)digits / scale) != size && decimals < 60) {
        decimals++;
        scale *= 10;
        digits = (uint64_t)llrint(size * scale);
    }
    add_decimal(text, value < 0 && digits > 0, digits, decimals);
}

void buffer_add_numbers(buffer *text, const float *values, int count) {
    buffer_add(text, "[");
    for (int i = 0; i < count; i++) {
        buffer_add(text, i > 0 ? ", " : "");
        buffer_add_number(text, values[i]);
    }
    buffer_add(text, "]");
}
