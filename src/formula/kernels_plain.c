#define AG_KERNELS ag_kernels_plain
#include "formula/kernels_body.h"
