/* The locks that a program with several threads defines. The library's own do nothing. */
#ifndef _SYS_LOCK_H
#define _SYS_LOCK_H 1

/* The heap's, as newlib declares them. The argument is always null. */
struct _reent;
void __malloc_lock(struct _reent *);
void __malloc_unlock(struct _reent *);

/* One lock for all streams. The thread that holds it may take it again, and may take the heap's. */
void __stdio_lock(void);
void __stdio_unlock(void);

#endif
