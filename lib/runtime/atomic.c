// Atomic access to objects too large for the machine's instructions.
//
// The compiler knows these names as built-ins, so in C each has another.

#include "critical_section.h"
#include "unused.h"
#include <string.h>

void load(size_t, void *, void *, int) __asm__("__atomic_load");
void store(size_t, void *, void *, int) __asm__("__atomic_store");
void exchange(size_t, void *, void *, void *, int) __asm__("__atomic_exchange");
_Bool compare_exchange(size_t, void *, void *, void *, int, int) __asm__("__atomic_compare_exchange");

void load(size_t size, void *object, void *result, UNUSED int order) {
    unsigned long saved = enter_critical_section(object);
    memcpy(result, object, size);
    leave_critical_section(saved);
}

void store(size_t size, void *object, void *value, UNUSED int order) {
    unsigned long saved = enter_critical_section(object);
    memcpy(object, value, size);
    leave_critical_section(saved);
}

// `value` and `old` may be the same object.
void exchange(size_t size, void *object, void *value, void *old, UNUSED int order) {
    unsigned long saved = enter_critical_section(object);
    for (size_t i = 0; i < size; i++) {
        char incoming = ((char *)value)[i];
        ((char *)old)[i] = ((char *)object)[i];
        ((char *)object)[i] = incoming;
    }
    leave_critical_section(saved);
}

_Bool compare_exchange(size_t size, void *object, void *expected, void *desired, UNUSED int success_order,
                       UNUSED int failure_order) {
    unsigned long saved = enter_critical_section(object);
    _Bool matches = memcmp(object, expected, size) == 0;
    memcpy(matches ? object : expected, matches ? desired : object, size);
    leave_critical_section(saved);
    return matches;
}

_Bool is_lock_free(size_t, const void *) __asm__("__atomic_is_lock_free");

_Bool is_lock_free(size_t size, const void *object) {
    return __atomic_always_lock_free(size, 0) && (size_t)object % size == 0;
}
