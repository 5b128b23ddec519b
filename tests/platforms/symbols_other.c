// The other half of symbols.c.

extern _Thread_local int thread_data;

int elsewhere[8] = {0, 1, 2, 3};
_Thread_local int thread_elsewhere = 40;
__attribute__((common, aligned(64))) int common;

int twice(int value) { return 2 * value; }
int read_common(void) { return common; }
int read_thread(void) { return thread_data; }
int overridden(void) { return 2; }
int call_overridden(void) { return overridden(); }
int seven(void) __asm__("no_prefix");
int seven(void) { return 7; }

typedef _Float16 half;
half last_half(half a, half b, half c, half d, half e, half f, half g, half h, half i, half last) { return last; }
