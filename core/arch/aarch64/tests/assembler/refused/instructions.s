add x0, w1, 1
#! 1:5: 'add' cannot take these operands

and x0, x1, 5
#! 1:5: 'and' cannot take these operands

ldr x0, [w1]
#! 1:10: expected a 64-bit base register

casal x0, x1, [x2]
#! 1:1: the instruction 'casal' needs the extension +lse

mrs x0, nonsense_el1
#! 1:9: unknown system register 'nonsense_el1'; write it as s3_0_c1_c0_0

add x0, x0, :hi12:name
#! 1:13: unsupported operator ':hi12:'

ld1 {v0.8b, v2.8b}, [x0]
#! 1:6: the vectors of a list must be alike and follow each other

ptrue p0.b
#! 1:1: unknown or unsupported instruction 'ptrue'

.arch armv7-a
#! 1:7: 'armv7-a' is not a known AArch64 architecture or processor
