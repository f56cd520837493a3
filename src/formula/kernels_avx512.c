/* The one file that is compiled with AVX-512. It runs only where ag_choose_kernels finds that. */
#include "formula/ops.h"

#ifdef AG_X86
#define AG_USE_AVX512
#define AG_KERNELS ag_kernels_avx512
#include "formula/kernels_body.h"
#endif
