/* Which names the other headers show, by dialect and by the feature test macros. */
#ifndef _BITS_FEATURES_H
#define _BITS_FEATURES_H 1

#if !defined __STRICT_ANSI__ || defined _POSIX_SOURCE || defined _POSIX_C_SOURCE || defined _XOPEN_SOURCE \
    || defined _DEFAULT_SOURCE || defined _BSD_SOURCE || defined _GNU_SOURCE
#ifndef __POSIX_VISIBLE
#define __POSIX_VISIBLE 200809
#endif
#endif

/* BSD's names, which asking for a standard hides, and those of POSIX's X/Open option. */
#if defined _DEFAULT_SOURCE || defined _BSD_SOURCE || defined _GNU_SOURCE \
    || !(defined __STRICT_ANSI__ || defined _POSIX_SOURCE || defined _POSIX_C_SOURCE || defined _XOPEN_SOURCE)
#define __DEFAULT_VISIBLE 1
#endif
#if defined __DEFAULT_VISIBLE || defined _XOPEN_SOURCE
#define __XOPEN_VISIBLE 1
#endif

/* Later standards' names. Programs have their own uses for many of C23's, so no dialect before it has them. */
#if __STDC_VERSION__ > 201710L || defined _GNU_SOURCE || defined _ISOC23_SOURCE || defined _ISOC2X_SOURCE
#define __C23_VISIBLE 1
#endif
#if __STDC_VERSION__ >= 201112L || defined __C23_VISIBLE || defined __POSIX_VISIBLE || defined _ISOC11_SOURCE
#define __C11_VISIBLE 1
#endif
#if __STDC_VERSION__ >= 199901L || defined __C11_VISIBLE || defined _ISOC99_SOURCE
#define __C99_VISIBLE 1
#endif

#endif
