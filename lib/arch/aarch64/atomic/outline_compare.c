// Compare-and-exchange of an integer of WIDTH bits.

#include "outline_atomics.h"

#if WIDTH <= 64
typedef UNSIGNED_TYPE(WIDTH) Value;
#define EXCHANGE(order) __atomic_compare_exchange_n(object, &expected, desired, 0, __ATOMIC_##order, __ATOMIC_RELAXED)
#else
// A pair has been read as one only if a store succeeds, so where it differs it is written back as it was.
typedef unsigned __int128 Value;
#define EXCHANGE(order) expected = exchange_pair(object, expected, desired)

static Value exchange_pair(Value *object, Value expected, Value desired) {
    Value old, stored;
    unsigned failed;
    __asm__ volatile("1:\tldaxp %0, %H0, %3\n\t"
                     "cmp %0, %4\n\t"
                     "ccmp %H0, %H4, 0, eq\n\t"
                     "csel %1, %5, %0, eq\n\t"
                     "csel %H1, %H5, %H0, eq\n\t"
                     "stlxp %w2, %1, %H1, %3\n\t"
                     "cbnz %w2, 1b"
                     : "=&r"(old), "=&r"(stored), "=&r"(failed), "+Q"(*object)
                     : "r"(expected), "r"(desired)
                     : "cc", "memory");
    return old;
}
#endif

#define COMPARE(name, order)                                   \
    Value name(Value expected, Value desired, Value *object) { \
        EXCHANGE(order);                                       \
        FINISH(order);                                         \
        return expected;                                       \
    }

COMPARE(MODE(__aarch64_cas, _relax), RELAXED)
COMPARE(MODE(__aarch64_cas, _acq), ACQUIRE)
COMPARE(MODE(__aarch64_cas, _rel), RELEASE)
COMPARE(MODE(__aarch64_cas, _acq_rel), ACQ_REL)
COMPARE(MODE(__aarch64_cas, _sync), SEQ_CST)
