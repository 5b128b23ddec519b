// A system that runs one thread needs no locks.
#pragma once

#define HOLD_STREAMS (void)0

#define lock_streams() (void)0
#define unlock_streams() (void)0
