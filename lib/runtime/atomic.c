// Atomic access to objects too large for the machine's instructions, under one spin lock.
// As with any lock, a signal or interrupt handler must not use such an object.
//
// The compiler knows these names as built-ins, so in C each has another.

#include <string.h>

static unsigned char is_locked;

static void lock(void) {
    while (__atomic_test_and_set(&is_locked, __ATOMIC_SEQ_CST))
        continue;
}

static void unlock(void) {
    __atomic_clear(&is_locked, __ATOMIC_SEQ_CST);
}

#define UNUSED __attribute__((unused))

void load(size_t, void *, void *, int) __asm__("__atomic_load");
void store(size_t, void *, void *, int) __asm__("__atomic_store");
void exchange(size_t, void *, void *, void *, int) __asm__("__atomic_exchange");
_Bool compare_exchange(size_t, void *, void *, void *, int, int) __asm__("__atomic_compare_exchange");

void load(size_t size, void *object, void *result, UNUSED int order) {
    lock();
    memcpy(result, object, size);
    unlock();
}

void store(size_t size, void *object, void *value, UNUSED int order) {
    lock();
    memcpy(object, value, size);
    unlock();
}

// `value` and `old` may be the same object.
void exchange(size_t size, void *object, void *value, void *old, UNUSED int order) {
    lock();
    for (size_t i = 0; i < size; i++) {
        char incoming = ((char *)value)[i];
        ((char *)old)[i] = ((char *)object)[i];
        ((char *)object)[i] = incoming;
    }
    unlock();
}

_Bool compare_exchange(size_t size, void *object, void *expected, void *desired, UNUSED int success_order,
                       UNUSED int failure_order) {
    lock();
    _Bool matches = memcmp(object, expected, size) == 0;
    memcpy(matches ? object : expected, matches ? desired : object, size);
    unlock();
    return matches;
}
