// The locks that every atomic routine shares.

#include "critical_section.h"

unsigned char __atomic_locks[LOCK_COUNT][LOCK_SPACING];
