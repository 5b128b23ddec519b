/* The name of newlib's state for a thread. This library keeps none, so the structure has no members. */
#ifndef _REENT_H
#define _REENT_H 1

#include <sys/types.h>

struct _reent;

#endif
