/* A job system of two threads, as a game would lend one: the caller and one worker that spins, then sleeps. */
#pragma once

#include <afterglow/afterglow.h>

/* `workers` starts as 2. Raise it to have the same two threads share more tasks. */
ag_jobs test_jobs_start(void);
void test_jobs_stop(ag_jobs jobs);
