// What code compiled with -fstack-protector compares, where the system has no secret. Its bytes stop string functions.
// Firmware with a source of randomness should define its own.

__UINTPTR_TYPE__ __stack_chk_guard = (__UINTPTR_TYPE__)0xff0a0d00ff0a0d00;
