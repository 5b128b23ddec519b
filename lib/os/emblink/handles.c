// What a process holds: capabilities, children and the ends of pipes. None of this takes a path, so none of it
// makes a program declare the FILESYSTEM capability.

#include "kernel.h"
#include <emblink.h>

unsigned emblink_capabilities(void) {
    return KERNEL_CALL(GETCAPS, 0, 0, 0);
}

int emblink_wait(int child) {
    return emblink_call(CALL_WAIT, child, 0, 0, 0, 0, 0);
}

int emblink_kill(int child) {
    return KERNEL_CALL(KILL, child, 0, 0);
}

int emblink_is_running(int child) {
    return KERNEL_CALL(PROC_ALIVE, child, 0, 0) > 0;
}

int emblink_pipe(int handles[2]) {
    return KERNEL_CALL(PIPE, handles, 0, 0);
}

int emblink_install_pipe(int handle, int descriptor) {
    if (KERNEL_CALL(FD_INSTALL_OBJ, handle, descriptor, 0) < 0)
        return -1;
    if (descriptor < DESCRIPTOR_LIMIT)
        __descriptors[descriptor] = (struct descriptor){0, 0};
    return descriptor;
}

int emblink_close_handle(int handle) {
    return KERNEL_CALL(HANDLE_CLOSE, handle, 0, 0);
}
