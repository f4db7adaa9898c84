/* Hints that gcc and clang take and that other compilers may do without. */
#ifndef GFXD_BASE_COMPILER_H
#define GFXD_BASE_COMPILER_H

#ifdef __GNUC__
#define GFXD_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define GFXD_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define GFXD_NOINLINE __attribute__((noinline))
#define GFXD_ALWAYS_INLINE inline __attribute__((always_inline))
#define GFXD_PREFETCH(address) __builtin_prefetch(address)
/* For declarations of data, which position-independent code would otherwise reach through a table. */
#define GFXD_HIDDEN __attribute__((visibility("hidden")))
#else
#define GFXD_PRINTF(format_at, first_at)
#define GFXD_UNLIKELY(condition) (condition)
#define GFXD_NOINLINE
#define GFXD_ALWAYS_INLINE inline
#define GFXD_PREFETCH(address) ((void)(address))
#define GFXD_HIDDEN
#endif

#define GFXD_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif
