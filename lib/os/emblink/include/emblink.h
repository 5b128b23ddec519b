/* What EmbLinkOS offers beyond ISO C and POSIX.

   Unless its comment says otherwise, a function that fails gives -1 or a null pointer, and sets errno.
   Paths may be relative to the working directory. */
#ifndef _EMBLINK_H
#define _EMBLINK_H 1

#include <bits/base.h>

/* Any system call, with the kernel's own result: from -4095 to -1 it is a negated error number. */
long emblink_call(long __number, long, long, long, long, long, long);

/* Capabilities. A program holds just those that its image declares. */

#define EMBLINK_CAP_FILESYSTEM (1u << 1)
#define EMBLINK_CAP_NETWORK (1u << 2)
#define EMBLINK_CAP_GPU (1u << 3)
#define EMBLINK_CAP_AUDIO (1u << 4)
#define EMBLINK_CAP_CAMERA (1u << 5)
#define EMBLINK_CAP_USB (1u << 6)
#define EMBLINK_CAP_SERIAL (1u << 7)
#define EMBLINK_CAP_RAWDISK (1u << 8)
#define EMBLINK_CAP_KERNEL_EXT (1u << 9)

unsigned emblink_capabilities(void);

/* A statement that makes the image declare a capability, such as EMBLINK_NEEDS(network). */
#define EMBLINK_NEEDS(name)                                                \
    do {                                                                   \
        extern const char __embx_needs_##name[] __attribute__((__weak__)); \
        __asm__ __volatile__("" : : "r"(__embx_needs_##name));             \
    } while (0)

/* Processes. A child inherits descriptors 0 to 2, unless they are files, and its parent's view of paths. */

enum emblink_action_kind {
    EMBLINK_OPEN = 1,         /* Opens `path` with open's `flags` as the child's `descriptor`. */
    EMBLINK_INSTALL_PIPE = 4, /* Makes the end of a pipe, `handle`, the child's `descriptor`. */
    EMBLINK_BIND = 7          /* Shows the child the directory `path`, and hides all that is not bound. */
};

/* For the flags of EMBLINK_BIND. */
#define EMBLINK_READ_ONLY 1

struct emblink_action {
    enum emblink_action_kind kind;
    int descriptor;
    const char *path;
    int flags;
    int handle;
};

#define EMBLINK_MAX_ACTIONS 8

/* Starts a program and gives a handle for it. Both arrays end in a null pointer; `envp` may be one. */
int emblink_spawn(const char *__path, char *const __argv[], char *const __envp[],
                  const struct emblink_action *__actions, int __action_count);

/* Waits for a child, frees its handle and gives its status, which may be any int. A bad handle gives -EINVAL. */
int emblink_wait(int __child);

#define EMBLINK_KILLED (-1)
/* The processor's exception that a status stands for (14 is a page fault), or -1. */
#define EMBLINK_FAULT(status) ((status) <= -256 && (status) > -512 ? -(status) - 256 : -1)

int emblink_kill(int __child);
int emblink_is_running(int __child);

/* Pipes. Each end is a handle, and stays open until the handle and every descriptor made of it are closed. */

/* Gives the reading end, then the writing end. */
int emblink_pipe(int __handles[2]);
/* Makes an end into `descriptor`, closing what that was. */
int emblink_install_pipe(int __handle, int __descriptor);
int emblink_close_handle(int __handle);

/* Threads. Each has a stack of 16 KiB and its own _Thread_local variables. The heap and the streams are
   locked. exit ends only its own thread, so join the others first. */

struct emblink_thread;

struct emblink_thread *emblink_thread_create(int (*__function)(void *), void *__argument);
/* Waits for a thread, frees it and gives its function's result. */
int emblink_thread_join(struct emblink_thread *__thread_to_join);
__NORETURN void emblink_thread_exit(int __result);
void emblink_yield(void);

/* Free when zero. A thread that finds it taken yields until it is not. */
struct emblink_lock {
    unsigned char __is_taken;
};

void emblink_lock(struct emblink_lock *__lock);
void emblink_unlock(struct emblink_lock *__lock);

/* Directories. */

#define EMBLINK_FILE 1
#define EMBLINK_DIRECTORY 2

struct emblink_entry {
    unsigned long inode;
    unsigned char type;
    char name[59]; /* Cut to fit. */
};

/* Lists a whole directory, without "." and "..", and gives the count. The caller frees *entries. */
long emblink_list_directory(const char *__path, struct emblink_entry **__entries);

#endif
