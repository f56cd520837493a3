/* A line on standard error for work that takes more than a moment. */
#pragma once

#include "platform.h"

typedef struct progress {
    const char *what;
    double next; /* when to print again */
    bool shown;
} progress;

progress progress_begin(const char *what);
void progress_show(progress *line, int done, int total);
void progress_end(const progress *line);
