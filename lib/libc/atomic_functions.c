// The parts of <stdatomic.h> that must be functions as well as macros. Each has the strongest order.

#include <stdatomic.h>

#undef atomic_thread_fence
#undef atomic_signal_fence
#undef atomic_flag_test_and_set
#undef atomic_flag_test_and_set_explicit
#undef atomic_flag_clear
#undef atomic_flag_clear_explicit

void atomic_thread_fence(memory_order order) {
    if (order != memory_order_relaxed)
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

void atomic_signal_fence(__attribute__((unused)) memory_order order) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

_Bool atomic_flag_test_and_set(volatile atomic_flag *flag) {
    return __atomic_test_and_set(&flag->__is_set, __ATOMIC_SEQ_CST);
}

_Bool atomic_flag_test_and_set_explicit(volatile atomic_flag *flag, __attribute__((unused)) memory_order order) {
    return atomic_flag_test_and_set(flag);
}

void atomic_flag_clear(volatile atomic_flag *flag) {
    __atomic_clear(&flag->__is_set, __ATOMIC_SEQ_CST);
}

void atomic_flag_clear_explicit(volatile atomic_flag *flag, __attribute__((unused)) memory_order order) {
    atomic_flag_clear(flag);
}
