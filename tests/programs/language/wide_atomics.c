// Atomic objects that no instruction can handle whole.
#include "../check.h"
#include <stdatomic.h>

#ifdef __SIZEOF_INT128__
typedef unsigned __int128 Widest;
#else
typedef unsigned long long Widest;
#endif

struct odd {
    char bytes[3];
};

struct large {
    long long words[5];
};

static void check_integer(void) {
    const Widest top = ~((Widest)-1 >> 1);
    Widest object = top - 1, expected = 0;
    CHECK(__atomic_add_fetch(&object, 1, __ATOMIC_RELAXED) == top && __atomic_fetch_sub(&object, 1, __ATOMIC_SEQ_CST) == top);
    CHECK(__atomic_nand_fetch(&object, 3, __ATOMIC_ACQ_REL) == ~(Widest)3 && __atomic_fetch_and(&object, 12, 5) == ~(Widest)3);
    CHECK(__atomic_or_fetch(&object, 5, 5) == 13 && __atomic_xor_fetch(&object, 4, 5) == 9);
    CHECK(!__atomic_compare_exchange_n(&object, &expected, top, 0, 5, 5) && expected == 9);
    CHECK(__atomic_compare_exchange_n(&object, &expected, top, 0, 5, 5) && __atomic_exchange_n(&object, 2, 5) == top);
    __atomic_store_n(&object, top + 1, __ATOMIC_RELEASE);
    CHECK(__atomic_load_n(&object, __ATOMIC_ACQUIRE) == top + 1);
    _Atomic Widest shared = top;
    CHECK(++shared == top + 1 && atomic_fetch_add(&shared, 2) == top + 1 && (shared >>= 1) == top / 2 + 1);
}

#define CHECK_RECORD(type, last)                                                                    \
    do {                                                                                            \
        type first = {0}, second = {0}, expected = {0};                                             \
        first.last = 1, second.last = 2;                                                            \
        _Atomic type shared = first;                                                                \
        CHECK(!atomic_compare_exchange_strong(&shared, &expected, second) && expected.last == 1);   \
        CHECK(atomic_compare_exchange_strong(&shared, &expected, second) && atomic_load(&shared).last == 2); \
        CHECK(atomic_exchange(&shared, first).last == 2 && (expected = shared).last == 1);          \
        atomic_store(&shared, second);                                                              \
        CHECK(atomic_load(&shared).last == 2 && (shared = first).last == 1);                        \
    } while (0)

int main(void) {
    check_integer();
    CHECK_RECORD(struct odd, bytes[2]);
    CHECK_RECORD(struct large, words[4]);
    _Atomic long double real = 1;
    _Atomic double _Complex number = 2.0i;
    CHECK((real /= 4) == 0.25 && real++ == 0.25 && atomic_exchange(&real, 7) == 1.25 && (number *= number) == -4);
    int rows[2][OPAQUE(3)], (*_Atomic row)[OPAQUE(3)] = rows, calls = 0;
    atomic_store(&row + calls++, rows + 1);
    CHECK(calls == 1 && row == rows + 1);
    int word = 1;
    CHECK(__sync_fetch_and_add_4(&word, 2) == 1 && word == 3);
}
