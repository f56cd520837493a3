/* AG_ASSERT states an invariant of the library's own, which no file and no call of the game can break. It is checked
 * only where AFTERGLOW_CHECKS is on, as in the tests. */
#pragma once

#ifdef AG_CHECKED
#include <stdio.h>
#include <stdlib.h>
#define AG_ASSERT(condition)                                                                                           \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: untrue: %s\n", __FILE__, __LINE__, #condition), abort()))
#else
#define AG_ASSERT(condition) ((void)sizeof(!(condition)))
#endif
