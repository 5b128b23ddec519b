// A kernel may use pages of 4, 16 or 64 KiB, and says which as the program starts.

extern unsigned long __page_size;
#define PAGE_SIZE __page_size
