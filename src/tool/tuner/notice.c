/* The line of news in the top bar, which any panel may set. */
#include "tuner/tuner.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void tell(tuner *t, bool bad, const char *format, ...) {
    char text[1200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    buffer_set(&t->notice, text, strlen(text));
    t->notice_is_bad = bad;
    t->has_news = true;
}
