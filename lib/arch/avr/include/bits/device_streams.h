/* Unbuffered streams over a program's own functions, as avr-libc has them. Part of <stdio.h>. */

#define _FDEV_SETUP_READ 1
#define _FDEV_SETUP_WRITE 2
#define _FDEV_SETUP_RW (_FDEV_SETUP_READ | _FDEV_SETUP_WRITE)

#include <bits/stream.h>

/* What `get` may give in place of a byte. `put` gives 0 unless it fails. */
#define _FDEV_ERR (-1)
#define _FDEV_EOF (-2)

#define __FDEV_FLAGS 0xa0
extern const struct __device __fdev_device;

#define FDEV_SETUP_STREAM(put_byte, get_byte, directions) \
    { .flags = (directions) | __FDEV_FLAGS, .descriptor = -1, .device = &__fdev_device, .put = (put_byte), .get = (get_byte) }

void __fdev_setup_stream(FILE *, int (*)(char, FILE *), int (*)(FILE *), int);
#define fdev_setup_stream __fdev_setup_stream
#define fdev_close() ((void)0)
#define fdev_set_udata(stream, data) ((void)((stream)->udata = (data)))
#define fdev_get_udata(stream) ((stream)->udata)

/* The first that it opens for reading becomes stdin, and the first for writing stdout and stderr. */
FILE *fdevopen(int (*)(char, FILE *), int (*)(FILE *));
