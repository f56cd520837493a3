#include "stage/progress.h"

#include <stdio.h>

progress progress_begin(const char *what) {
    return (progress){.what = what, .next = seconds_now() + 1};
}

/* A terminal gets one line that changes; a log gets a new line now and then. */
void progress_show(progress *line, int done, int total) {
    if (seconds_now() >= line->next) {
        bool terminal = errors_go_to_terminal();
        fprintf(stderr, "%s %d of %d%c", line->what, done, total, terminal ? '\r' : '\n');
        line->next = seconds_now() + (terminal ? 0.1 : 5);
        line->shown = terminal;
    }
}

void progress_end(const progress *line) {
    if (line->shown) {
        fprintf(stderr, "%60s\r", "");
    }
}
