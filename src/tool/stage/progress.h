/* A clock, and a line on standard error for work that takes more than a moment. */
#pragma once

#include <stdbool.h>

double seconds_now(void);

typedef struct progress {
    const char *what;
    double next; /* when to print again */
    bool shown;
} progress;

progress progress_begin(const char *what);
void progress_show(progress *line, int done, int total);
void progress_end(const progress *line);
