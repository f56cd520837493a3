/* The floor: the memory traffic of a particle with next to no arithmetic. One pass reads four columns and writes a
 * 48-byte record. There are no births, deaths, curves or instances, and nothing is drawn. */
#include "bench.h"
#include "support/jobs.h"

#include <stdlib.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

typedef float four __attribute__((vector_size(16)));

typedef struct scene {
    const four *columns;
    four *records;
    int blocks, workers;
    bool streams;
} scene;

static inline void put(four *to, four value, bool streams) {
#ifdef __SSE__
    if (streams) {
        _mm_stream_ps((float *)to, value);
        return;
    }
#endif
    (void)streams;
    *to = value;
}

static void step(void *context, int worker) {
    const scene s = *(const scene *)context;
    const four *x = s.columns, *y = x + s.blocks, *speed = y + s.blocks, *life = speed + s.blocks;
    int first = s.blocks / s.workers * worker, end = s.blocks / s.workers * (worker + 1);
    four *records = s.records + (size_t)first * 12;
    for (int i = first; i < end; i++) {
        four age = life[i], across = x[i], up = y[i] + speed[i] * age;
        for (int lane = 0; lane < 4; lane++, records += 3) {
            put(records, (four){across[lane], up[lane], 0, 0}, s.streams);
            put(records + 1, (four){age[lane], age[lane], 0, 1}, s.streams);
            put(records + 2, age, s.streams);
        }
    }
}

int main(int argc, char **argv) {
    bench_begin(argc, argv);
    static double times[MAX_FRAMES];
    int blocks = (int)setting("items") / 4, frames = (int)setting("frames");
    four *columns = allocate(blocks * 4, sizeof(four));
    /* Written, or all their pages would be the system's one page of zeros. */
    for (int i = 0; i < blocks * 4; i++)
        columns[i] += (float)i;
    ag_jobs jobs = setting("threads") > 1 ? test_jobs_start() : (ag_jobs){.workers = 1};
    scene s = {columns, allocate(blocks * 12, sizeof(four)), blocks, jobs.workers, setting("streams") != 0};
    for (int frame = -1; frame < frames; frame++) {
        double start = milliseconds();
        if (jobs.parallel_for)
            jobs.parallel_for(jobs.user, step, &s, s.workers);
        else
            step(&s, 0);
        times[SDL_max(frame, 0)] = milliseconds() - start;
    }
    result_list("frame_ms", times, frames);
    result("items", blocks * 4);
    result("checksum", SDL_crc32(0, s.records, 48));
    if (jobs.user)
        test_jobs_stop(jobs);
    free(columns);
    free(s.records);
    bench_end();
    return 0;
}
