/* UTF-8, and numbers as text, the same in every locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define AG_MAX_NUMBER_LENGTH 63
#define AG_DIGITS "0123456789"

static inline bool ag_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static inline bool ag_is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/* May start an identifier. */
static inline bool ag_is_letter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_';
}

/* The number that the next `count` hexadecimal digits spell, up to four of them; -1 if there are fewer. */
int ag_read_hex(const char *text, size_t count);

/* The bytes of the character at `text`, or 0 if they are not UTF-8. Reads nothing past a NUL. */
int ag_utf8_length(const char *text);
int ag_count_characters(const char *text, size_t size);

/* Turns control characters and broken UTF-8 into '?', so that a message which quotes a file stays one clean line. */
void ag_make_printable(char *text);

/* Reads an unsigned decimal such as 5, .5, 5. or 5e-3. Returns its length, or 0 if there is none or it is too long. */
int ag_read_number(const char *text, double *value);

typedef struct ag_number_text {
    char text[40];
} ag_number_text;

/* As JSON. Nine digits give back any float, and seventeen any double. */
ag_number_text ag_write_number(double value, int digits);
