// Start-up has nothing to do for __thread variables: thread_pointer.c sees to them, if there are any.

static void set_up_thread_storage(void) {}
