// The hooks that projects written for newlib define.
#pragma once

#include <sys/stat.h>
#include <sys/time.h>
#include <sys/times.h>

int _write(int descriptor, const void *bytes, size_t count);
int _read(int descriptor, void *bytes, size_t count);
int _open(const char *path, int flags, ...);
int _close(int descriptor);
long _lseek(int descriptor, long offset, int whence);
int _isatty(int descriptor);
int _fstat(int descriptor, struct stat *status);
int _unlink(const char *path);
int _gettimeofday(struct timeval *time, void *zone);
clock_t _times(struct tms *usage);
int _getpid(void);
int _kill(int process, int signal);
void *_sbrk(__PTRDIFF_TYPE__ increment);
