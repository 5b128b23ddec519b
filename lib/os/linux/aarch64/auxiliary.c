// What start-up learns from the auxiliary vector.

unsigned long __page_size = 4096;

// What code compiled with -fstack-protector compares. Its zero byte stops string functions.
unsigned long __stack_chk_guard = 0xff0a0d00;
