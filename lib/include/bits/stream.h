/* The layout of a FILE. Programs see it only where they may define streams of their own. <stdio.h> comes first. */
#ifndef _BITS_STREAM_H
#define _BITS_STREAM_H 1

#include <bits/base.h>
#ifndef _FDEV_SETUP_RW
#include <bits/thread_types.h>
#endif

/* Bytes kept in front of every buffer for ungetc. */
#define __PUSHBACK 8

struct __stream {
    unsigned char *read_position, *read_end;
    unsigned char *write_position, *write_end;
    unsigned char *buffer;
    size_t capacity;      /* Zero if the stream is unbuffered, */
    size_t idle_capacity; /* which moves the size of its buffer here. */
    unsigned flags;
    int descriptor;
    int child; /* The process that popen started. */
    const struct __device *device;
    int (*stop_reading)(struct __stream *); /* Set by the input functions, so that output does not link them. */
    struct __stream *next;
#ifdef _FDEV_SETUP_RW
    int (*put)(char, struct __stream *);
    int (*get)(struct __stream *);
    void *udata;
#elif !defined __STDC_NO_THREADS__
    struct __mutex lock;
#endif
    unsigned char tiny_buffer[__PUSHBACK + 1];
};

#endif
