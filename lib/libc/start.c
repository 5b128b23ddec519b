// The life of a program, from its entry point to exit.
//
// exit reaches the atexit list and the streams through pointers that those modules set on first
// use, so a program that uses neither links neither.

#include "os.h"
#include "thread_storage.h"

typedef void Constructor(int, char **, char **);
typedef void Destructor(void);

#define FROM_LINKER __attribute__((weak))
extern Constructor *const __preinit_array_start[] FROM_LINKER, *const __preinit_array_end[] FROM_LINKER;
extern Constructor *const __init_array_start[] FROM_LINKER, *const __init_array_end[] FROM_LINKER;
extern Constructor *const __ctors_start[] FROM_LINKER, *const __ctors_end[] FROM_LINKER;
extern Destructor *const __fini_array_start[] FROM_LINKER, *const __fini_array_end[] FROM_LINKER;
extern Destructor *const __dtors_start[] FROM_LINKER, *const __dtors_end[] FROM_LINKER;

// The bounds are distinct objects to the compiler, so they are compared as numbers.
#define LENGTH(array) (((size_t)array##_end - (size_t)array##_start) / sizeof *array##_start)

int main(int, char **, char **);

char **__environ;
extern char **environ __attribute__((weak, alias("__environ")));

void (*__run_exit_handlers)(void);
int (*__flush_streams)(void);

__NORETURN void exit(int status) {
    if (__run_exit_handlers)
        __run_exit_handlers();
    for (size_t i = 0; i < LENGTH(__dtors); i++)
        __dtors_start[i]();
    for (size_t i = LENGTH(__fini_array); i > 0; i--)
        __fini_array_start[i - 1]();
    if (__flush_streams)
        __flush_streams();
    __os_exit(status);
}

void __prepare_program(int argc, char **argv, char **envp) {
    static char *no_environment[1];
    __environ = envp = envp ? envp : no_environment;
    set_up_thread_storage();
    for (size_t i = 0; i < LENGTH(__preinit_array); i++)
        __preinit_array_start[i](argc, argv, envp);
    for (size_t i = 0; i < LENGTH(__init_array); i++)
        __init_array_start[i](argc, argv, envp);
    for (size_t i = LENGTH(__ctors); i > 0; i--)
        __ctors_start[i - 1](argc, argv, envp);
}

__NORETURN void __run_program(int argc, char **argv, char **envp) {
    __prepare_program(argc, argv, envp);
    exit(main(argc, argv, __environ));
}
