#include "failure.h"

#include <stdio.h>
#include <string.h>

/* The column is always 1, as compilers count it after preprocessing, if at all. */
bool ag_gl_fail(ag_error *error, ag_status status, const char *file, int line, const char *message) {
    if (!error)
        return false;
    *error = (ag_error){.status = status, .line = line, .column = line > 0};
    int length = (int)strcspn(message, "\r\n");
    if (file && line > 0)
        snprintf(error->text, sizeof error->text, "%.600s:%d:1: error: %.*s", file, line, length, message);
    else
        snprintf(error->text, sizeof error->text, "%.600s%serror: %.*s", file ? file : "", file ? ": " : "", length,
                 message);
    return false;
}
