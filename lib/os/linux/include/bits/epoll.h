/* The kernel's events have the machine's own alignment. */
#define __EPOLL_LAYOUT
