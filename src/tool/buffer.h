/* Growing text. The tool exits if memory runs out. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

#if defined(__GNUC__) && !defined(_WIN32)
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#else
#define PRINTF_LIKE(string, first)
#endif

/* Over a buffer that holds strings, each with its NUL. */
#define EACH_STRING(string, list)                                                                                      \
    for (const char *(string) = (list)->data; (string) && (string) < (list)->data + (list)->size;                      \
         (string) += strlen(string) + 1)

/* Start from zero. Once anything is added, `data` has a NUL after its `size` bytes. */
typedef struct buffer {
    char *data;
    size_t size, capacity;
} buffer;

void *resize(void *memory, size_t count, size_t size);
void *zeroed(size_t count, size_t size);

/* These ignore the case of ASCII letters. */
int compare_caseless(const char *a, const char *b);
bool contains_caseless(const char *text, const char *part);

/* FNV-1a, going on from `hash`. */
#define EMPTY_HASH 0xcbf29ce484222325u
uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t size);

void buffer_free(buffer *text);
void buffer_set(buffer *text, const char *bytes, size_t size);
bool buffer_equal(const buffer *a, const buffer *b);

/* Replaces the bytes from `start` to `end`. `bytes` must not point into the buffer. */
void buffer_splice(buffer *text, size_t start, size_t end, const char *bytes, size_t size);

void buffer_add_bytes(buffer *text, const void *bytes, size_t size);
void buffer_add(buffer *text, const char *string);
void buffer_format(buffer *text, const char *format, ...) PRINTF_LIKE(2, 3);

/* JSON values. A number gets the fewest decimals that read back as the same float, whatever the locale. */
void buffer_add_string(buffer *text, const char *string);
void buffer_add_number(buffer *text, float value);
void buffer_add_numbers(buffer *text, const float *values, int count);

/* Continues an object with a comma, a key, and one number or a list of several. */
void buffer_add_member(buffer *text, const char *key, const float *values, int count);
