/* Threads (C17 7.26). */
#include <bits/threads.h>
