// The functions that run around a fork. The list only grows, at its head, so a fork can walk it without a lock.

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

struct handlers {
    void (*prepare)(void), (*in_parent)(void), (*in_child)(void);
    struct handlers *earlier;
};

static struct handlers *latest;

int pthread_atfork(void (*prepare)(void), void (*in_parent)(void), void (*in_child)(void)) {
    struct handlers *added = malloc(sizeof *added);
    if (!added)
        return ENOMEM;
    *added = (struct handlers){prepare, in_parent, in_child, NULL};
    while (!__atomic_compare_exchange_n(&latest, &added->earlier, added, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        continue;
    return 0;
}

// The latest prepares first and finishes last.
static pid_t fork_within(const struct handlers *handlers, pid_t (*split)(void)) {
    if (!handlers)
        return split();
    if (handlers->prepare)
        handlers->prepare();
    pid_t child = fork_within(handlers->earlier, split);
    int error = errno;
    void (*finish)(void) = child == 0 ? handlers->in_child : handlers->in_parent;
    if (finish)
        finish();
    errno = error;
    return child;
}

pid_t __fork_with_handlers(pid_t (*split)(void)) {
    return fork_within(__atomic_load_n(&latest, __ATOMIC_ACQUIRE), split);
}
