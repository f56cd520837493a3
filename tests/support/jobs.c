#include "jobs.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

/* About a millisecond, which carries the worker from one phase of a frame to the next. */
#define SPINS_BEFORE_SLEEP 4000

typedef struct pool {
    pthread_t worker;
    pthread_mutex_t mutex;
    pthread_cond_t wake;
    void (*task)(void *context, int index);
    void *context;
    atomic_int unclaimed, unfinished;
    atomic_bool stopping;
} pool;

static void run_tasks(pool *p) {
    for (int left = p->unclaimed; left > 0;) {
        if (atomic_compare_exchange_weak(&p->unclaimed, &left, left - 1)) {
            p->task(p->context, left - 1);
            p->unfinished--;
            left = p->unclaimed;
        }
    }
}

static bool is_idle(pool *p) {
    return p->unclaimed == 0 && !p->stopping;
}

static void *work(void *user) {
    pool *p = user;
    while (!p->stopping) {
        for (int spin = 0; spin < SPINS_BEFORE_SLEEP && is_idle(p); spin++)
            sched_yield();
        if (is_idle(p)) {
            pthread_mutex_lock(&p->mutex);
            while (is_idle(p))
                pthread_cond_wait(&p->wake, &p->mutex);
            pthread_mutex_unlock(&p->mutex);
        }
        run_tasks(p);
    }
    return NULL;
}

static void wake_worker(pool *p) {
    pthread_mutex_lock(&p->mutex);
    pthread_cond_signal(&p->wake);
    pthread_mutex_unlock(&p->mutex);
}

static void parallel_for(void *user, void (*task)(void *context, int index), void *context, int count) {
    pool *p = user;
    p->task = task;
    p->context = context;
    p->unfinished = count;
    p->unclaimed = count;
    wake_worker(p);
    run_tasks(p);
    while (p->unfinished > 0)
        sched_yield();
}

ag_jobs test_jobs_start(void) {
    pool *p = calloc(1, sizeof *p);
    if (!p || pthread_mutex_init(&p->mutex, NULL) || pthread_cond_init(&p->wake, NULL) ||
        pthread_create(&p->worker, NULL, work, p))
        abort();
    return (ag_jobs){parallel_for, 2, p};
}

void test_jobs_stop(ag_jobs jobs) {
    pool *p = jobs.user;
    p->stopping = true;
    wake_worker(p);
    pthread_join(p->worker, NULL);
    pthread_cond_destroy(&p->wake);
    pthread_mutex_destroy(&p->mutex);
    free(p);
}
