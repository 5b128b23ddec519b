/* Odds and ends from BSD. */
#ifndef _SYS_PARAM_H
#define _SYS_PARAM_H 1

#include <limits.h>
#include <sys/types.h>

#define MAXPATHLEN __PATH_MAX
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#endif
