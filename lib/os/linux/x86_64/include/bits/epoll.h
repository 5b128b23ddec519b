/* The kernel's events are laid out as on the 32-bit machine. */
#define __EPOLL_LAYOUT __attribute__((__packed__))
