#include "base/error.h"

#include <stdio.h>
#include <string.h>

bool ag_fail_with(ag_error *error, ag_status status, const char *file, int line, int column, const char *format,
                  va_list arguments) {
    if (!error)
        return false;
    /* Built aside, since the arguments may quote the error's present text. */
    ag_error made = {.status = status, .line = line, .column = column};
    int used;
    if (file && line > 0)
        used = snprintf(made.text, sizeof made.text, "%.600s:%d:%d: error: ", file, line, column);
    else if (file)
        used = snprintf(made.text, sizeof made.text, "%.600s: error: ", file);
    else
        used = snprintf(made.text, sizeof made.text, "error: ");
    vsnprintf(made.text + used, sizeof made.text - (size_t)used, format, arguments);
    *error = made;
    return false;
}

bool ag_fail_at(ag_error *error, ag_status status, const char *file, int line, int column, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ag_fail_with(error, status, file, line, column, format, arguments);
    va_end(arguments);
    return false;
}

bool ag_fail_memory(ag_error *error, const char *file) {
    return ag_fail(error, AG_ERROR_MEMORY, file, "out of memory");
}

const char *ag_error_message(const ag_error *error) {
    const char *mark = strstr(error->text, "error: ");
    return mark ? mark + strlen("error: ") : error->text;
}
