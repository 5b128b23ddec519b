// What lwIP asks of a port.
#include <stdlib.h>

#define LWIP_NOASSERT
#define LWIP_RAND() ((u32_t)rand())
