// The routines that GCC calls for atomic operations under -moutline-atomics, its default for Linux. Those for
// __sync end with a full barrier.

#define PASTED(first, second, third) first##second##third
#define UNSIGNED_TYPE(width) PASTED(__UINT, width, _TYPE__)
#define FINISH(order) \
    if (__ATOMIC_##order == __ATOMIC_SEQ_CST) \
        __atomic_thread_fence(__ATOMIC_SEQ_CST)
