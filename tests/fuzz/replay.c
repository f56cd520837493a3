/* Stands in for libFuzzer's main: runs a target once on each file, so that seeds and past findings are tests. */
#include "fuzz.h"

#include <stdio.h>

int main(int count, char **paths) {
    static uint8_t data[1 << 16];
    REQUIRE(count > 1);
    for (int i = 1; i < count; i++) {
        fprintf(stderr, "%s\n", paths[i]);
        FILE *file = fopen(paths[i], "rb");
        REQUIRE(file);
        size_t size = fread(data, 1, sizeof data, file);
        fclose(file);
        LLVMFuzzerTestOneInput(data, size);
    }
    return 0;
}
