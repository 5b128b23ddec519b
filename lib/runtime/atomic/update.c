// Atomic arithmetic, for sizes that the processor has no instructions for.

#include "sized_atomic.h"

UPDATE(MODE(__atomic_fetch_add_, ), old + operand, old)
UPDATE(MODE(__atomic_fetch_sub_, ), old - operand, old)
UPDATE(MODE(__atomic_fetch_and_, ), old & operand, old)
UPDATE(MODE(__atomic_fetch_or_, ), old | operand, old)
UPDATE(MODE(__atomic_fetch_xor_, ), old ^ operand, old)
UPDATE(MODE(__atomic_fetch_nand_, ), ~(old & operand), old)

UPDATE(MODE(__atomic_add_fetch_, ), old + operand, new)
UPDATE(MODE(__atomic_sub_fetch_, ), old - operand, new)
UPDATE(MODE(__atomic_and_fetch_, ), old & operand, new)
UPDATE(MODE(__atomic_or_fetch_, ), old | operand, new)
UPDATE(MODE(__atomic_xor_fetch_, ), old ^ operand, new)
UPDATE(MODE(__atomic_nand_fetch_, ), ~(old & operand), new)

UPDATE(MODE(__sync_fetch_and_add_, ), old + operand, old)
UPDATE(MODE(__sync_fetch_and_sub_, ), old - operand, old)
UPDATE(MODE(__sync_fetch_and_and_, ), old & operand, old)
UPDATE(MODE(__sync_fetch_and_or_, ), old | operand, old)
UPDATE(MODE(__sync_fetch_and_xor_, ), old ^ operand, old)
UPDATE(MODE(__sync_fetch_and_nand_, ), ~(old & operand), old)

UPDATE(MODE(__sync_add_and_fetch_, ), old + operand, new)
UPDATE(MODE(__sync_sub_and_fetch_, ), old - operand, new)
UPDATE(MODE(__sync_and_and_fetch_, ), old & operand, new)
UPDATE(MODE(__sync_or_and_fetch_, ), old | operand, new)
UPDATE(MODE(__sync_xor_and_fetch_, ), old ^ operand, new)
UPDATE(MODE(__sync_nand_and_fetch_, ), ~(old & operand), new)
