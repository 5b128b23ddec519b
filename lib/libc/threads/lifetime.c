// Starting and ending threads. A thread cannot free the stack that it stands on, so whoever next starts one joins
// those that were detached and have finished.

#include "threading.h"
#include <errno.h>
#include <stdlib.h>

struct __thread_record {
    struct thread_plan plan;
    void *system; // Null for a thread that was not started here.
    void *result;
    int is_finished;
    struct __thread_record *next_detached;
};

// Guards the variables below and every record.
static struct __mutex lock;
static struct __condition some_thread_finished;
static struct __thread_record *detached;
static int running_count;

static __thread struct __thread_record *started_record, own_record;

struct __thread_record *__current_thread(void) {
    return started_record ? started_record : &own_record;
}

// A new thread may be known to others before its creator has finished the record. This takes no lock, so that a
// signal's handler can call it.
void *__system_thread(struct __thread_record *thread) {
    while ((thread->plan.iso_function || thread->plan.posix_function) && !__atomic_load_n(&thread->system, __ATOMIC_ACQUIRE))
        __os_yield();
    return thread->system;
}

static void dispose_of(struct __thread_record *thread) {
    if (thread->system) {
        __os_join_thread(thread->system);
        free(thread);
    }
}

static int run(void *record) {
    started_record = record;
    struct thread_plan plan = started_record->plan;
    __exit_thread(plan.iso_function ? (void *)(long)plan.iso_function(plan.argument) : plan.posix_function(plan.argument));
}

static void list_as_detached(struct __thread_record *thread) {
    thread->next_detached = detached;
    detached = thread;
}

static void dispose_of_detached(void) {
    for (struct __thread_record **link = &detached, *thread; (thread = *link);) {
        if (thread->is_finished) {
            *link = thread->next_detached;
            dispose_of(thread);
        } else {
            link = &thread->next_detached;
        }
    }
}

int __create_thread(struct __thread_record **result, const struct thread_plan *plan) {
    struct __thread_record *thread = malloc(sizeof *thread);
    if (!thread)
        return ENOMEM;
    *thread = (struct __thread_record){.plan = *plan};
    *result = thread;
    __lock_mutex(&lock, NULL);
    dispose_of_detached();
    int has_started = (thread->system = __os_start_thread(run, thread, plan->stack_size)) != NULL;
    running_count += has_started;
    if (has_started && plan->is_detached)
        list_as_detached(thread);
    __unlock_mutex(&lock);
    if (!has_started)
        free(thread);
    return has_started ? 0 : EAGAIN;
}

int __join_thread(struct __thread_record *thread, void **result) {
    if (thread == __current_thread())
        return EDEADLK;
    __lock_mutex(&lock, NULL);
    while (!thread->is_finished)
        __wait_for_condition(&some_thread_finished, &lock, NULL);
    __unlock_mutex(&lock);
    if (result)
        *result = thread->result;
    dispose_of(thread);
    return 0;
}

void __detach_thread(struct __thread_record *thread) {
    __lock_mutex(&lock, NULL);
    list_as_detached(thread);
    __unlock_mutex(&lock);
}

// The first thread outlives the others, and then ends the program.
void __exit_thread(void *result) {
    __destroy_key_values();
    __lock_mutex(&lock, NULL);
    struct __thread_record *thread = __current_thread();
    thread->result = result;
    thread->is_finished = 1;
    running_count -= started_record != NULL;
    __signal_condition(&some_thread_finished, __INT_MAX__);
    while (!started_record && running_count > 0)
        __wait_for_condition(&some_thread_finished, &lock, NULL);
    __unlock_mutex(&lock);
    if (!started_record)
        exit(0);
    __os_exit_thread();
}
