// There are no __thread variables.

static void set_up_thread_storage(void) {}
