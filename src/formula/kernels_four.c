#define AG_USE_FOUR
#define AG_KERNELS ag_kernels_four
#include "formula/kernels_body.h"
