#include "base/text.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int ag_hex_digit(char letter) {
    if (ag_is_digit(letter))
        return letter - '0';
    if (letter >= 'a' && letter <= 'f')
        return letter - 'a' + 10;
    return letter >= 'A' && letter <= 'F' ? letter - 'A' + 10 : -1;
}

int ag_utf8_length(const char *text, size_t size) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t first = (uint8_t)text[0];
    if (first < 0x80)
        return 1;
    int length = 2 + (first >= 0xe0) + (first >= 0xf0);
    if (first < 0xc0 || first > 0xf4 || (size_t)length > size)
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
    for (const char *end = text + strlen(text); text < end;) {
        int length = ag_utf8_length(text, (size_t)(end - text));
        if (length == 0 || (uint8_t)*text < ' ' || *text == 0x7f)
            *text++ = '?';
        else
            text += length;
    }
}

/* Returns the end of the exponent at `text`, if there is one. */
static const char *read_exponent(const char *text, int *exponent) {
    if (*text != 'e' && *text != 'E')
        return text;
    const char *at = text + 1 + (text[1] == '+' || text[1] == '-');
    if (!ag_is_digit(*at))
        return text;
    int size = 0;
    for (; ag_is_digit(*at); at++)
        size = size < 10000 ? size * 10 + (*at - '0') : size;
    *exponent += text[1] == '-' ? -size : size;
    return at;
}

/* strtod wants the locale's decimal point, so it is given none: 1.25 goes in as 125e-2. */
int ag_read_number(const char *text, double *value) {
    char plain[AG_MAX_NUMBER_LENGTH + 16];
    int count = 0, exponent = 0;
    const char *at = text;
    for (bool fraction = false; ag_is_digit(*at) || (*at == '.' && !fraction); at++) {
        if (at - text == AG_MAX_NUMBER_LENGTH)
            return 0;
        if (*at == '.') {
            fraction = true;
            continue;
        }
        plain[count++] = *at;
        exponent -= fraction;
    }
    if (count == 0)
        return 0;
    at = read_exponent(at, &exponent);
    snprintf(plain + count, sizeof plain - (size_t)count, "e%d", exponent);
    *value = strtod(plain, NULL);
    return (int)(at - text);
}

ag_number_text ag_write_number(double value, int digits) {
    ag_number_text number;
    snprintf(number.text, sizeof number.text, "%.*g", digits, value);
    /* The locale's decimal point may be several bytes long. */
    char *point = number.text + strspn(number.text, "-0123456789");
    const char *fraction = point + strcspn(point, "0123456789");
    if (*fraction && *point != 'e') {
        *point = '.';
        memmove(point + 1, fraction, strlen(fraction) + 1);
    }
    return number;
}
