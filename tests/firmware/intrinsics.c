// The intrinsics that CMSIS expects of an Arm compiler, one of each shape.
#include "../programs/check.h"

#ifdef __arm__
#include <arm_acle.h>
#endif

int main(void) {
#ifdef __ARM_FEATURE_SAT
    CHECK(__ssat(OPAQUE(1000), 8) == 127 && __usat(OPAQUE(-5), 4) == 0);
#endif
#ifdef __ARM_FEATURE_SIMD32
    CHECK(__uqadd8(0x01f0ff04, 0x01200101) == 0x02ffff05 && __sxtb16(0x00800001) == (int32_t)0xff800001);
    __usub8(0x05010501, 0x03030303);
    CHECK(__sel(0x11111111, 0x22222222) == 0x11221122);
    CHECK(__smlad(0x00020003, 0x00040005, 100) == 123 && __ssat16(0x7000fffe, 4) == 0x0007fffe);
    CHECK(__smlald(0x00020003, 0x00040005, 0xffffffff) == 0x100000016);
#endif
}
