#define AG_KERNELS ag_kernels_plain
#include "base/kernels_body.h"
