// The unit in which a system maps memory.

#define PAGE_SIZE 4096UL
