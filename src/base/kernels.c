#include "base/kernels.h"

#if defined(AG_X86) && defined(_MSC_VER)
#include <intrin.h>

static bool has_avx2(void) {
    int basic[4], extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    bool system_saves_state = (basic[2] >> 27 & 1) && (_xgetbv(0) & 6) == 6;
    return system_saves_state && (extended[1] >> 5 & 1);
}
#elif defined(AG_X86)
static bool has_avx2(void) {
    return __builtin_cpu_supports("avx2");
}
#endif

const ag_kernels *ag_choose_kernels(ag_lanes_choice choice) {
#ifdef AG_X86
    if (choice == AG_LANES_BEST && has_avx2())
        return &ag_kernels_avx2;
#endif
    return choice == AG_LANES_PLAIN ? &ag_kernels_plain : &ag_kernels_four;
}
