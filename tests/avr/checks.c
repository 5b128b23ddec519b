// The checks of <util/crc16.h>, by their catalogued values for "123456789", and parity.
#include <util/crc16.h>
#include <util/parity.h>

#include "../programs/check.h"

#define OF_DIGITS(update, start) ({ \
    uint16_t crc = start; \
    for (uint8_t digit = OPAQUE('1'); digit <= '9'; digit++) \
        crc = update(crc, digit); \
    crc; \
})

int main(void) {
    CHECK(OF_DIGITS(_crc16_update, 0xffff) == 0x4b37);
    CHECK(OF_DIGITS(_crc_ccitt_update, 0) == 0x2189);
    CHECK(OF_DIGITS(_crc_xmodem_update, 0) == 0x31c3);
    CHECK(OF_DIGITS(_crc_ibutton_update, 0) == 0xa1);
    CHECK(OF_DIGITS(_crc8_ccitt_update, 0) == 0xf4);
    for (int byte = 0; byte < 256; byte++)
        CHECK(parity_even_bit(byte) == __builtin_parity(byte));
}
