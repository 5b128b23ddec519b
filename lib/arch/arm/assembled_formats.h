// Which soft formats the machine has in assembly. See binary64.S.
#pragma once

#if WIDTH == 64 && __ARM_ARCH_ISA_THUMB == 2
#define ASSEMBLED(name) __binary64_##name
#endif
