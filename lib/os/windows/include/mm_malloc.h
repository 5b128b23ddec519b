/* Aligned memory, which MinGW's <malloc.h> expects of a compiler. */
#ifndef _MM_MALLOC_H_INCLUDED
#define _MM_MALLOC_H_INCLUDED 1

#include <stdlib.h>

#define _mm_malloc(size, alignment) _aligned_malloc(size, alignment)
#define _mm_free(block) _aligned_free(block)

#endif
