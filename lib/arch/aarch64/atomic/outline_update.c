// Exchanges and updates of an integer of WIDTH bits.

#include "outline_atomics.h"

#if WIDTH <= 64
typedef UNSIGNED_TYPE(WIDTH) Value;

#define UPDATE(name, builtin, given, order)                      \
    Value name(Value operand, Value *object) {                   \
        Value old = builtin(object, given, __ATOMIC_##order);    \
        FINISH(order);                                           \
        return old;                                              \
    }

UPDATE(MODE(__aarch64_swp, _relax), __atomic_exchange_n, operand, RELAXED)
UPDATE(MODE(__aarch64_swp, _acq), __atomic_exchange_n, operand, ACQUIRE)
UPDATE(MODE(__aarch64_swp, _rel), __atomic_exchange_n, operand, RELEASE)
UPDATE(MODE(__aarch64_swp, _acq_rel), __atomic_exchange_n, operand, ACQ_REL)
UPDATE(MODE(__aarch64_swp, _sync), __atomic_exchange_n, operand, SEQ_CST)

UPDATE(MODE(__aarch64_ldadd, _relax), __atomic_fetch_add, operand, RELAXED)
UPDATE(MODE(__aarch64_ldadd, _acq), __atomic_fetch_add, operand, ACQUIRE)
UPDATE(MODE(__aarch64_ldadd, _rel), __atomic_fetch_add, operand, RELEASE)
UPDATE(MODE(__aarch64_ldadd, _acq_rel), __atomic_fetch_add, operand, ACQ_REL)
UPDATE(MODE(__aarch64_ldadd, _sync), __atomic_fetch_add, operand, SEQ_CST)

UPDATE(MODE(__aarch64_ldclr, _relax), __atomic_fetch_and, ~operand, RELAXED)
UPDATE(MODE(__aarch64_ldclr, _acq), __atomic_fetch_and, ~operand, ACQUIRE)
UPDATE(MODE(__aarch64_ldclr, _rel), __atomic_fetch_and, ~operand, RELEASE)
UPDATE(MODE(__aarch64_ldclr, _acq_rel), __atomic_fetch_and, ~operand, ACQ_REL)
UPDATE(MODE(__aarch64_ldclr, _sync), __atomic_fetch_and, ~operand, SEQ_CST)

UPDATE(MODE(__aarch64_ldeor, _relax), __atomic_fetch_xor, operand, RELAXED)
UPDATE(MODE(__aarch64_ldeor, _acq), __atomic_fetch_xor, operand, ACQUIRE)
UPDATE(MODE(__aarch64_ldeor, _rel), __atomic_fetch_xor, operand, RELEASE)
UPDATE(MODE(__aarch64_ldeor, _acq_rel), __atomic_fetch_xor, operand, ACQ_REL)
UPDATE(MODE(__aarch64_ldeor, _sync), __atomic_fetch_xor, operand, SEQ_CST)

UPDATE(MODE(__aarch64_ldset, _relax), __atomic_fetch_or, operand, RELAXED)
UPDATE(MODE(__aarch64_ldset, _acq), __atomic_fetch_or, operand, ACQUIRE)
UPDATE(MODE(__aarch64_ldset, _rel), __atomic_fetch_or, operand, RELEASE)
UPDATE(MODE(__aarch64_ldset, _acq_rel), __atomic_fetch_or, operand, ACQ_REL)
UPDATE(MODE(__aarch64_ldset, _sync), __atomic_fetch_or, operand, SEQ_CST)
#endif
