/* The allocator's extensions. */
#ifndef _MALLOC_H
#define _MALLOC_H 1

#include <stdlib.h>

void *memalign(size_t, size_t);
size_t malloc_usable_size(void *);

#if __has_include(<bits/mallinfo.h>)
#include <bits/mallinfo.h>
#endif

#endif
