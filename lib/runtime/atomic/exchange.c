// Atomic loads, stores and exchanges, for sizes that the processor has no instructions for.

#include "sized_atomic.h"

ROUTINE(Value, MODE(__atomic_load_, ), const Value *object) {
    unsigned long saved = enter_critical_section(object);
    Value value = *object;
    leave_critical_section(saved);
    return value;
}

ROUTINE(void, MODE(__atomic_store_, ), Value *object, Value value) {
    unsigned long saved = enter_critical_section(object);
    *object = value;
    leave_critical_section(saved);
}

UPDATE(MODE(__atomic_exchange_, ), operand, old)
UPDATE(MODE(__sync_lock_test_and_set_, ), operand, old)

static Value compare_and_swap(Value *object, Value expected, Value desired) {
    unsigned long saved = enter_critical_section(object);
    Value old = *object;
    if (old == expected)
        *object = desired;
    leave_critical_section(saved);
    return old;
}

ROUTINE(Value, MODE(__sync_val_compare_and_swap_, ), Value *object, Value expected, Value desired) {
    return compare_and_swap(object, expected, desired);
}

ROUTINE(_Bool, MODE(__sync_bool_compare_and_swap_, ), Value *object, Value expected, Value desired) {
    return compare_and_swap(object, expected, desired) == expected;
}

ROUTINE(_Bool, MODE(__atomic_compare_exchange_, ), Value *object, Value *expected, Value desired) {
    Value wanted = *expected, found = compare_and_swap(object, wanted, desired);
    if (found != wanted)
        *expected = found;
    return found == wanted;
}
