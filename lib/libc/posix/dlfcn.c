// Dynamic loading, which a static program cannot do. Programs with optional plug-ins link and run.

#include <dlfcn.h>
#include <stddef.h>

static char *pending_error;

static void *refuse(void) {
    pending_error = "a statically linked program cannot load libraries";
    return NULL;
}

void *dlopen(const char *path, int flags) {
    (void)path, (void)flags;
    return refuse();
}

void *dlsym(void *library, const char *name) {
    (void)library, (void)name;
    return refuse();
}

int dlclose(void *library) {
    (void)library;
    refuse();
    return -1;
}

char *dlerror(void) {
    char *error = pending_error;
    pending_error = NULL;
    return error;
}
