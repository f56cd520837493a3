/* Hints to the compiler, and which processor it builds for. */
#pragma once

#if defined(__x86_64__) || defined(_M_X64)
#define AG_X86
#elif defined(__aarch64__) || defined(_M_ARM64)
#define AG_ARM64
#endif

/* Before 2022, MSVC fuses multiplies with adds even under /fp:precise, and no flag stops it. So the build puts this
 * header first in each of the core's files. */
#if defined(_MSC_VER) && !defined(__clang__)
#pragma fp_contract(off)
#endif

#define AG_CACHE_LINE 64

/* Not for clang, which would unroll before inlining shows it the count, and does better unasked. */
#if defined(__GNUC__) && !defined(__clang__)
#define AG_UNROLL _Pragma("GCC unroll 20")
#else
#define AG_UNROLL
#endif

#ifdef __GNUC__
#define AG_ALWAYS_INLINE inline __attribute__((always_inline))
#define AG_NEVER_INLINE __attribute__((noinline))
#define AG_UNREACHABLE() __builtin_unreachable()
/* A function that only prefetches must be inlined, or gcc drops it as having no effect. */
#define AG_PREFETCH(address) __builtin_prefetch(address, 0, 2)
#else
#define AG_ALWAYS_INLINE inline
#define AG_NEVER_INLINE __declspec(noinline)
#define AG_UNREACHABLE() ((void)0)
#define AG_PREFETCH(address) ((void)(address))
#endif
