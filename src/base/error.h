/* Fills in an ag_error. Each function accepts a NULL `error` and returns false, for `return ag_fail(...)`. */
#pragma once

#include <afterglow/types.h>
#include <stdarg.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define AG_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define AG_PRINTF(string, first)
#endif

/* "file:line:column: error: message" */
bool ag_fail_at(ag_error *error, ag_status status, const char *file, int line, int column, const char *format, ...)
    AG_PRINTF(6, 7);

/* "file: error: message", or "error: message" if `file` is NULL. */
#define ag_fail(error, status, file, ...) ag_fail_at(error, status, file, 0, 0, __VA_ARGS__)

bool ag_fail_with(ag_error *error, ag_status status, const char *file, int line, int column, const char *format,
                  va_list arguments) AG_PRINTF(6, 0);

bool ag_fail_memory(ag_error *error, const char *file);

/* The message alone, without its place. */
const char *ag_error_message(const ag_error *error);
