/* A game may round otherwise, flush tiny numbers to zero, or trap. The library works in the standard mode, so that the
 * same inputs give the same bytes, and then puts the game's back. */
#pragma once

#include "base/compiler.h"

#include <fenv.h>
#include <stdbool.h>

#ifdef AG_X86
#include <xmmintrin.h>
#endif

typedef struct ag_float_mode {
    bool is_saved;
    fenv_t saved;
    unsigned sse; /* apart, since MinGW's environment leaves that register out */
} ag_float_mode;

static inline ag_float_mode ag_enter_floats(void) {
    ag_float_mode game = {0};
#ifdef AG_X86
    /* Here a switch takes as long as updating a small effect, and few games need it. */
    game.sse = _mm_getcsr();
    if ((game.sse & ~(unsigned)_MM_EXCEPT_MASK) == _MM_MASK_MASK && fegetround() == FE_TONEAREST)
        return game;
#endif
    game.is_saved = fegetenv(&game.saved) == 0;
    fesetenv(FE_DFL_ENV);
#ifdef AG_X86
    _mm_setcsr(_MM_MASK_MASK);
#endif
    return game;
}

/* For the few operations on finite numbers in a call that games make for each instance. Only rounding matters to
 * those, and two sums test it sooner than reading the mode. */
static inline ag_float_mode ag_enter_rounding(void) {
    static const volatile float one = 1, tiny = 1e-10f;
    return one + tiny != one - tiny ? ag_enter_floats() : (ag_float_mode){0};
}

static inline void ag_leave_floats(const ag_float_mode *game) {
    if (!game->is_saved)
        return;
    fesetenv(&game->saved);
#ifdef AG_X86
    _mm_setcsr(game->sse);
#endif
}
