// Part of thread_local.c.
_Thread_local long elsewhere[3] = {1, 2, 3};

long *address_elsewhere(void) { return elsewhere + 1; }
