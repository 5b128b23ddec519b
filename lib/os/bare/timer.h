// The board's timer. It counts up from 0 and starts again, each millisecond unless the program has set it up first.

#include "start_up.h"
#include <board.h>

#ifdef EMULATED_ARGUMENTS
#define TICKS_PER_MICROSECOND EMULATED_TICKS_PER_MICROSECOND
#else
#define TICKS_PER_MICROSECOND REAL_TICKS_PER_MICROSECOND
#endif
#define TICKS_PER_MILLISECOND (1000 * TICKS_PER_MICROSECOND)

#include TIMER_DRIVER
