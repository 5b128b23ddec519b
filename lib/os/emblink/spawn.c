// Starting a program. The kernel wants absolute paths, and each action's path inside its record.

#include "kernel.h"
#include <emblink.h>
#include <errno.h>

struct kernel_action {
    unsigned char kind;
    int descriptor;
    char path[__PATH_MAX];
    int flags, mode, handle;
};

int emblink_spawn(const char *path, char *const argv[], char *const envp[],
                  const struct emblink_action *actions, int action_count) {
    char absolute[__PATH_MAX];
    struct kernel_action records[EMBLINK_MAX_ACTIONS];
    if ((unsigned)action_count > EMBLINK_MAX_ACTIONS)
        return __fail(E2BIG);
    if (__resolve_path(path, absolute) < 0)
        return -1;
    for (int i = 0; i < action_count; i++) {
        const struct emblink_action *action = &actions[i];
        records[i] = (struct kernel_action){action->kind, action->descriptor, .flags = action->flags,
                                            .handle = action->handle};
        if (action->path && __resolve_path(action->path, records[i].path) < 0)
            return -1;
    }
    int argc = 0;
    while (argv[argc])
        argc++;
    return __result_or_errno(
        emblink_call(CALL_SPAWN, (long)absolute, (long)argv, argc, (long)records, action_count, (long)envp));
}
