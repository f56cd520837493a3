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

void ag_gl_tell_once(ag_gl *gl, ag_status status, const char *message) {
    size_t at = 0, last = sizeof gl->told / sizeof *gl->told - 1;
    while (at < last && gl->told[at] && gl->told[at] != message)
        at++;
    if (gl->told[at] == message)
        return;
    gl->told[at] = message;
    ag_error error;
    ag_gl_fail(&error, status, NULL, 0, message);
    ag_report(gl->world, &error);
}
