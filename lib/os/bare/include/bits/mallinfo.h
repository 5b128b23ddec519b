/* How full the heap is. Part of <malloc.h>. */
struct mallinfo {
    __SIZE_TYPE__ arena;   /* The bytes of the heap. */
    __SIZE_TYPE__ ordblks; /* How many free chunks it has. */
    __SIZE_TYPE__ smblks, hblks, hblkhd, usmblks, fsmblks; /* Always 0. */
    __SIZE_TYPE__ uordblks, fordblks; /* The bytes in use, and those that are free. */
    __SIZE_TYPE__ keepcost; /* Always 0, since the heap never shrinks. */
};

struct mallinfo mallinfo(void);
