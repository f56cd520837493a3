#include "formula/kernels.h"

/* AVX-512 is chosen only with VBMI2, since the processors from before that lower their clock to run it. */
#if defined(AG_X86) && defined(_MSC_VER)
#include <intrin.h>

static int widest_lanes(void) {
    int basic[4], extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    unsigned saved_by_system = basic[2] >> 27 & 1 ? (unsigned)_xgetbv(0) : 0;
    if ((saved_by_system & 0xe6) == 0xe6 && (extended[1] >> 17 & 1) && (extended[2] >> 6 & 1))
        return 16;
    return (saved_by_system & 6) == 6 && (extended[1] >> 5 & 1) ? 8 : 4;
}
#elif defined(AG_X86)
static int widest_lanes(void) {
    if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vbmi2"))
        return 16;
    return __builtin_cpu_supports("avx2") ? 8 : 4;
}
#endif

const ag_kernels *ag_choose_kernels(ag_lanes_choice choice) {
#ifdef AG_X86
    if (choice == AG_LANES_BEST && widest_lanes() == 16)
        return &ag_kernels_avx512;
    if ((choice == AG_LANES_BEST || choice == AG_LANES_EIGHT) && widest_lanes() >= 8)
        return &ag_kernels_avx2;
#endif
    return choice == AG_LANES_PLAIN ? &ag_kernels_plain : &ag_kernels_four;
}
