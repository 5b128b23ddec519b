/* String handling (C17 7.24, POSIX). */
#ifndef _STRING_H
#define _STRING_H 1

#include <bits/base.h>

void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
int memcmp(const void *, const void *, size_t);
void *memchr(const void *, int, size_t);

size_t strlen(const char *);
char *strcpy(char *, const char *);
char *strncpy(char *, const char *, size_t);
char *strcat(char *, const char *);
char *strncat(char *, const char *, size_t);
int strcmp(const char *, const char *);
int strncmp(const char *, const char *, size_t);
int strcoll(const char *, const char *);
size_t strxfrm(char *, const char *, size_t);
char *strchr(const char *, int);
char *strrchr(const char *, int);
size_t strspn(const char *, const char *);
size_t strcspn(const char *, const char *);
char *strpbrk(const char *, const char *);
char *strstr(const char *, const char *);
char *strtok(char *, const char *);
char *strerror(int);

#if defined __POSIX_VISIBLE || defined __C23_VISIBLE
void *memccpy(void *, const void *, int, size_t);
char *strdup(const char *);
char *strndup(const char *, size_t);
#endif

#ifdef __C23_VISIBLE
#define __STDC_VERSION_STRING_H__ 202311L
void *memset_explicit(void *, int, size_t);
#endif

#ifdef __POSIX_VISIBLE
#include <strings.h>

void *mempcpy(void *, const void *, size_t);
void *memrchr(const void *, int, size_t);
void *memmem(const void *, size_t, const void *, size_t);
void explicit_bzero(void *, size_t);
size_t strnlen(const char *, size_t);
char *stpcpy(char *, const char *);
char *stpncpy(char *, const char *, size_t);
char *strchrnul(const char *, int);
char *strtok_r(char *, const char *, char **);
char *strsep(char **, const char *);
char *strsignal(int);
int strerror_r(int, char *, size_t);
#endif

/* Many programs bring their own, so these appear only on request. */
#if defined _DEFAULT_SOURCE || defined _BSD_SOURCE || defined _GNU_SOURCE
size_t strlcpy(char *, const char *, size_t);
size_t strlcat(char *, const char *, size_t);
char *strcasestr(const char *, const char *);
#endif

#endif
