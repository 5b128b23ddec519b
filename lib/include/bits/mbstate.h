/* The state of a conversion between UTF-8 and wide characters. */
#ifndef _BITS_MBSTATE_H
#define _BITS_MBSTATE_H 1

typedef struct {
    unsigned char __missing; /* Continuation bytes still to come. */
    unsigned char __length;  /* Bytes in the whole sequence. */
    __UINT_LEAST32_TYPE__ __value;
} mbstate_t;

#endif
