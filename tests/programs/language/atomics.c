// The values that atomic operations give and leave, at every width and in all three spellings.
#include "../check.h"

#include <stdatomic.h>

#define CHECK_WIDTH(type) do { \
        static type cells[3] = {1, 12, 1}; \
        type *cell = OPAQUE(&cells[1]), expected = 0; \
        CHECK(__atomic_fetch_add(cell, 3, __ATOMIC_SEQ_CST) == 12); \
        CHECK(__atomic_sub_fetch(cell, 5, __ATOMIC_RELAXED) == 10); \
        CHECK(__atomic_fetch_or(cell, 5, __ATOMIC_ACQUIRE) == 10); \
        CHECK(__atomic_and_fetch(cell, 6, __ATOMIC_RELEASE) == 6); \
        CHECK(__atomic_fetch_xor(cell, 3, __ATOMIC_ACQ_REL) == 6); \
        CHECK(__atomic_nand_fetch(cell, 4, __ATOMIC_SEQ_CST) == (type)~4); \
        CHECK(__atomic_exchange_n(cell, 9, __ATOMIC_SEQ_CST) == (type)~4); \
        CHECK(!__atomic_compare_exchange_n(cell, &expected, 2, 0, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)); \
        CHECK(expected == 9); \
        CHECK(__atomic_compare_exchange_n(cell, &expected, 2, 0, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)); \
        CHECK(__sync_val_compare_and_swap(cell, 2, 7) == 2 && !__sync_bool_compare_and_swap(cell, 2, 8)); \
        CHECK(__sync_add_and_fetch(cell, -8) == (type)-1); \
        __atomic_store_n(cell, 4, __ATOMIC_SEQ_CST); \
        CHECK(__atomic_load_n(cell, __ATOMIC_ACQUIRE) == 4 && cells[0] == 1 && cells[2] == 1); \
    } while (0)

int main(void) {
    CHECK_WIDTH(signed char);
    CHECK_WIDTH(unsigned short);
    CHECK_WIDTH(int);
    CHECK_WIDTH(unsigned long);

    static _Atomic int counter = 5;
    CHECK(counter++ == 5 && (counter *= 7) == 42 && (counter >>= 1) == 21 && --counter == 20);
    CHECK(atomic_fetch_sub(&counter, 2) == 20 && atomic_load(&counter) == 18);
    long numbers[4];
    _Atomic(long *) pointer = numbers;
    CHECK((pointer += 3) == &numbers[3] && --pointer == &numbers[2]);
    _Atomic double real = 0;
    real = OPAQUE(2.5);
    CHECK(real == 2.5 && (real *= 3) == 7.5 && real-- == 7.5 && real == 6.5);
    struct pair { short low, high; };
    _Atomic struct pair both = (struct pair){1, 2};
    struct pair copy = both;
    both = (struct pair){copy.high, copy.low};
    CHECK((copy = both).low == 2);
#ifdef __EMBCC__ // Other compilers need a library of their own for this.
    _Atomic long double wide = 1;
    wide = wide + 1;
    CHECK((wide += 0.5) == 2.5 && wide == 2.5);
#endif

    atomic_flag flag = ATOMIC_FLAG_INIT;
    CHECK(!atomic_flag_test_and_set(&flag) && atomic_flag_test_and_set(&flag));
    atomic_flag_clear(&flag);
    atomic_thread_fence(memory_order_seq_cst);
    CHECK(!atomic_flag_test_and_set(&flag));
}
