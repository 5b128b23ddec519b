// The life of a program, from its entry point to exit.
//
// exit reaches the atexit list and the streams through pointers that those modules set on first
// use, so a program that uses neither links neither.

#include "os.h"
#include "tailoring.h"
#include "thread_storage.h"

// A constructor or a destructor, which is free to ignore its arguments.
typedef void Function(int, char **, char **);

#define FROM_LINKER __attribute__((weak))
extern Function *const __preinit_array_start[] FROM_LINKER, *const __preinit_array_end[] FROM_LINKER;
extern Function *const __init_array_start[] FROM_LINKER, *const __init_array_end[] FROM_LINKER;
extern Function *const __ctors_start[] FROM_LINKER, *const __ctors_end[] FROM_LINKER;
extern Function *const __fini_array_start[] FROM_LINKER, *const __fini_array_end[] FROM_LINKER;
extern Function *const __dtors_start[] FROM_LINKER, *const __dtors_end[] FROM_LINKER;

int main(int, char **, char **);

char **__environ;
extern char **environ __attribute__((weak, alias("__environ")));

void (*__run_exit_handlers)(void);
int (*__flush_streams)(void);

// The bounds are distinct objects to the compiler, so they are compared as numbers.
static void call_each(Function *const *start, Function *const *end, int is_backwards, char **argv, int argc) {
    while ((size_t)start < (size_t)end)
        (is_backwards ? *--end : *start++)(argc, argv, __environ);
}

__NORETURN void exit(int status) {
    if (USES(EXIT_HANDLERS) && __run_exit_handlers)
        __run_exit_handlers();
    if (USES(CONSTRUCTORS)) {
        call_each(__dtors_start, __dtors_end, 0, NULL, 0);
        call_each(__fini_array_start, __fini_array_end, 1, NULL, 0);
    }
    if (USES(STREAMS) && __flush_streams)
        __flush_streams();
    __os_exit(status);
}

// The null pointer that ends the arguments also serves as an empty environment.
static inline char **prepare(int argc, char **argv, char **envp) {
    envp = envp ? envp : argv + argc;
    if (USES(ENVIRONMENT) || USES(CONSTRUCTORS))
        __environ = envp;
    set_up_thread_storage();
    if (!USES(CONSTRUCTORS))
        return envp;
    call_each(__preinit_array_start, __preinit_array_end, 0, argv, argc);
    call_each(__init_array_start, __init_array_end, 0, argv, argc);
    call_each(__ctors_start, __ctors_end, 1, argv, argc);
    return __environ;
}

void __prepare_program(int argc, char **argv, char **envp) {
    prepare(argc, argv, envp);
}

__NORETURN void __run_program(int argc, char **argv, char **envp) {
    exit(main(argc, argv, prepare(argc, argv, envp)));
}
