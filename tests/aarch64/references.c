// Every kind of reference that a compiler leaves to the linker. The suite also has gcc compile this.
#include "../programs/check.h"

extern int missing __attribute__((weak));
extern void absent(void) __attribute__((weak));
char byte = 1;
short half = 2;
long double quad = 4;
__thread int first = 8, zeroed[2000];
static __thread _Alignas(64) long second = 16;
_Atomic short counter;
__int128 pair;

// The suite places this beyond a call's reach.
__attribute__((section(".far"), noinline)) int distant(int value) {
    CHECK(value == 31);
    return value + 1;
}

int main(void) {
    CHECK(!&missing && !absent);
    zeroed[1999] = *OPAQUE(&first) + *OPAQUE(&second);
    CHECK(distant(byte + half + quad + OPAQUE(&zeroed[0])[1999]) == 32 && IS_ALIGNED(&second, 64));
    counter += 6, counter &= 3, counter |= 8, counter ^= 1;
    CHECK(__atomic_exchange_n(&counter, 1, __ATOMIC_ACQUIRE) == 11);
    CHECK(__sync_val_compare_and_swap(&half, 2, 3) == 2 && half == 3);
    CHECK(__sync_bool_compare_and_swap(&pair, 0, -1) && !__sync_bool_compare_and_swap(&pair, 0, 1) && pair == -1);
}
