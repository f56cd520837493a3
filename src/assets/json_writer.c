/* The two JSON values that printf cannot write: strings, and floats that must read back exactly in any locale. */
#include "base/assert.h"
#include "base/text.h"

#include <afterglow/tools.h>
#include <math.h>
#include <stdio.h>

void ag_json_write_string(ag_text_fn *put, void *user, const char *string) {
    put(user, "\"");
    for (int length; *string; string += length ? length : 1) {
        char piece[8];
        length = ag_utf8_length(string);
        if (length == 0 || (uint8_t)*string < ' ')
            snprintf(piece, sizeof piece, "\\u%04x", (unsigned)(uint8_t)*string);
        else
            snprintf(piece, sizeof piece, "%s%.*s", *string == '"' || *string == '\\' ? "\\" : "", length, string);
        put(user, piece);
    }
    put(user, "\"");
}

void ag_json_write_float(ag_text_fn *put, void *user, float value) {
    float size = isfinite(value) ? fabsf(value) : 0;
    if (size > 0 && (size < 1e-13f || size >= 1e18f)) {
        put(user, ag_write_number((double)value, 9).text);
        return;
    }
    /* Both `digits` and `scale` are exact as doubles, so their quotient is just what a reader will get. */
    int decimals = 0;
    double scale = 1, digits = floor((double)size);
    for (; (float)(digits / scale) != size && decimals < 22; decimals++) {
        scale *= 10;
        digits = rint((double)size * scale);
    }
    char plain[32], text[64];
    int whole = snprintf(plain, sizeof plain, "%0*lld", decimals + 1, (long long)digits) - decimals;
    AG_ASSERT(whole >= 1);
    snprintf(text, sizeof text, "%s%.*s%s%s", signbit(value) ? "-" : "", whole, plain, decimals ? "." : "",
             plain + whole);
    put(user, text);
}
