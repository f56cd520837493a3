/* A game may round otherwise, flush tiny numbers to zero, or trap. The library works in the standard mode, so that the
 * same inputs give the same bytes, and then puts the game's back. */
#ifndef AG_BASE_FLOATS_H
#define AG_BASE_FLOATS_H

#include <fenv.h>
#include <stdbool.h>

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

typedef struct ag_float_mode {
    bool is_saved;
    fenv_t saved;
} ag_float_mode;

static inline void ag_enter_floats(ag_float_mode *game) {
#if defined(__x86_64__) || defined(_M_X64)
    /* Here a switch takes as long as updating a small effect, and few games need it. */
    game->is_saved = false;
    if ((_mm_getcsr() & ~(unsigned)_MM_EXCEPT_MASK) == _MM_MASK_MASK && fegetround() == FE_TONEAREST)
        return;
#endif
    game->is_saved = fegetenv(&game->saved) == 0;
    fesetenv(FE_DFL_ENV);
}

/* For the few operations on finite numbers in a call that games make for each instance. Only rounding matters to
 * those, and two sums test it sooner than reading the mode. */
static inline void ag_enter_rounding(ag_float_mode *game) {
    static const volatile float one = 1, tiny = 1e-10f;
    game->is_saved = false;
    if (one + tiny != one - tiny)
        ag_enter_floats(game);
}

static inline void ag_leave_floats(const ag_float_mode *game) {
    if (game->is_saved)
        fesetenv(&game->saved);
}

#endif
