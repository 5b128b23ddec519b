// Until a program brings a scheduler and defines these, there is nothing to lock.

#include <sys/lock.h>

void __malloc_lock(__attribute__((unused)) struct _reent *thread) {}

void __malloc_unlock(__attribute__((unused)) struct _reent *thread) {}

void __stdio_lock(void) {}

void __stdio_unlock(void) {}
