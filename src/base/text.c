#include "base/text.h"

#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int ag_read_hex(const char *text, size_t count) {
    char digits[5];
    AG_ASSERT(count < sizeof digits);
    snprintf(digits, sizeof digits, "%.*s", (int)count, text);
    return strspn(digits, AG_DIGITS "abcdefABCDEF") == count ? (int)strtol(digits, NULL, 16) : -1;
}

int ag_utf8_length(const char *text) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t first = (uint8_t)text[0];
    if (first < 0x80)
        return 1;
    int length = 2 + (first >= 0xe0) + (first >= 0xf0);
    if (first < 0xc0 || first > 0xf4)
        return 0;
    uint32_t code = first & (0x7fu >> length);
    for (int i = 1; i < length; i++) {
        if (((uint8_t)text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | ((uint8_t)text[i] & 0x3fu);
    }
    return code >= smallest[length] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? length : 0;
}

int ag_count_characters(const char *text, size_t size) {
    int count = 0;
    for (size_t i = 0; i < size; i++)
        count += ((uint8_t)text[i] & 0xc0) != 0x80;
    return count;
}

void ag_make_printable(char *text) {
    while (*text) {
        int length = ag_utf8_length(text);
        if (length == 0 || (uint8_t)*text < ' ' || *text == 0x7f)
            *text++ = '?';
        else
            text += length;
    }
}

/* strtod wants the locale's decimal point, so it is given none: 1.25 goes in as 125e-2. */
int ag_read_number(const char *text, double *value) {
    size_t whole = strspn(text, AG_DIGITS);
    const char *fraction = text + whole + (text[whole] == '.');
    size_t decimals = strspn(fraction, AG_DIGITS);
    char *end = (char *)fraction + decimals, plain[AG_MAX_NUMBER_LENGTH + 32];
    if (whole + decimals == 0 || end - text > AG_MAX_NUMBER_LENGTH)
        return 0;
    bool has_exponent = (*end == 'e' || *end == 'E') && ag_is_digit(end[1 + (end[1] == '+' || end[1] == '-')]);
    long exponent = has_exponent ? strtol(end + 1, &end, 10) : 0;
    snprintf(plain, sizeof plain, "%.*s%.*se%ld", (int)whole, text, (int)decimals, fraction,
             AG_MAX(exponent, -100000) - (long)decimals);
    *value = strtod(plain, NULL);
    return (int)(end - text);
}

ag_number_text ag_write_number(double value, int digits) {
    ag_number_text number;
    snprintf(number.text, sizeof number.text, "%.*g", digits, value);
    /* The locale's decimal point may be several bytes long. */
    char *point = number.text + strspn(number.text, "-" AG_DIGITS);
    const char *fraction = point + strcspn(point, AG_DIGITS);
    if (*fraction && *point != 'e') {
        *point = '.';
        memmove(point + 1, fraction, strlen(fraction) + 1);
    }
    return number;
}
