// The threads on which <threads.h> and <pthread.h> are built. Functions give 0 or an error number.
#pragma once

#include <bits/base.h>
#include <bits/thread_types.h>

struct timespec;

// As POSIX numbers them.
enum { NORMAL_MUTEX, RECURSIVE_MUTEX, CHECKING_MUTEX };

enum { DEFAULT_STACK_SIZE = 8L << 20 };

// A deadline may be null, for none. This one has always passed.
#define AT_ONCE ((const struct timespec *)1)

int __lock_mutex(struct __mutex *mutex, const struct timespec *deadline);
int __unlock_mutex(struct __mutex *mutex);
int __wait_for_condition(struct __condition *condition, struct __mutex *mutex, const struct timespec *deadline);
void __signal_condition(struct __condition *condition, int count);
void __run_once(int *flag, void (*function)(void));

// The library's own locks are recursive whatever their kind.
int __hold(struct __mutex *mutex, const struct timespec *deadline);

// One of the two functions is given.
struct thread_plan {
    int (*iso_function)(void *);
    void *(*posix_function)(void *);
    void *argument;
    size_t stack_size; // Zero for the system's choice.
    int is_detached;
};

int __create_thread(struct __thread_record **thread, const struct thread_plan *plan);
struct __thread_record *__current_thread(void);
void *__system_thread(struct __thread_record *thread); // What __os_start_thread gave, or null.
int __join_thread(struct __thread_record *thread, void **result);
void __detach_thread(struct __thread_record *thread);
__NORETURN void __exit_thread(void *result);

int __create_key(unsigned *key, void (*destructor)(void *));
void __delete_key(unsigned key);
void *__key_value(unsigned key);
int __set_key_value(unsigned key, const void *value);
void __destroy_key_values(void);

// What a system provides. None of these changes errno. Joining frees what starting took.
void *__os_start_thread(int (*function)(void *), void *argument, size_t stack_size);
void __os_join_thread(void *thread);
__NORETURN void __os_exit_thread(void);
void __os_yield(void);
// Sleeps while the word has this value, and may wake for no reason.
int __os_wait(int *word, int value, int clock, const struct timespec *deadline);
void __os_wake(int *word, int count);
