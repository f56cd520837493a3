/* The one file that is compiled with AVX2. It runs only where ag_choose_kernels finds that. */
#include "formula/ops.h"

#ifdef AG_X86
#define AG_USE_AVX2
#define AG_KERNELS ag_kernels_avx2
#include "formula/kernels_body.h"
#endif
