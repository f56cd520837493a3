/* The floor: the memory traffic of a particle with next to no arithmetic. One pass moves five columns on and writes a
 * 48-byte record. There are no births, deaths, curves or instances, and nothing is drawn. */
#include "bench.h"

#include <stdlib.h>

typedef float four __attribute__((vector_size(16)));

static void step(four *restrict columns, four *restrict records, int blocks) {
    four *x = columns, *y = x + blocks, *vx = y + blocks, *vy = vx + blocks, *life = vy + blocks;
    for (int i = 0; i < blocks; i++) {
        four new_vy = vy[i] += 400 * (float)DT;
        four new_x = x[i] += vx[i] * (float)DT;
        four new_y = y[i] += new_vy * (float)DT;
        four new_life = life[i] += (float)DT;
        for (int lane = 0; lane < 4; lane++, records += 3) {
            records[0] = (four){new_x[lane], new_y[lane], 0, 0};
            records[1] = (four){new_life[lane], new_life[lane], 0, 1};
            records[2] = new_life;
        }
    }
}

int main(int argc, char **argv) {
    bench_begin(argc, argv);
    static double times[MAX_FRAMES];
    int blocks = (int)setting("items") / 4, frames = (int)setting("frames");
    four *columns = allocate(blocks * 5, sizeof(four)), *records = allocate(blocks * 12, sizeof(four));
    for (int frame = -1; frame < frames; frame++) {
        double start = milliseconds();
        step(columns, records, blocks);
        times[SDL_max(frame, 0)] = milliseconds() - start;
    }
    result_list("frame_ms", times, frames);
    result("items", blocks * 4);
    result("checksum", SDL_crc32(0, records, 48));
    free(columns);
    free(records);
    bench_end();
    return 0;
}
