/* Cyclic redundancy checks. Each function takes the check so far and one more byte. */
#ifndef _UTIL_CRC16_H
#define _UTIL_CRC16_H 1

#include <stdint.h>

/* With the lowest bit first. */
#define __CRC_DOWNWARDS(crc, byte, polynomial) \
    uint8_t __count; \
    for (crc ^= byte, __count = 8; __count; __count--) \
        crc = crc & 1 ? crc >> 1 ^ polynomial : crc >> 1; \
    return crc

/* x^16 + x^15 + x^2 + 1, as in Modbus. */
static __inline__ uint16_t _crc16_update(uint16_t __crc, uint8_t __byte) {
    __CRC_DOWNWARDS(__crc, __byte, 0xa001);
}

/* x^16 + x^12 + x^5 + 1, as in PPP. Its few terms let all eight bits be divided at once. */
static __inline__ uint16_t _crc_ccitt_update(uint16_t __crc, uint8_t __byte) {
    uint8_t __quotient = (uint8_t)__crc ^ __byte;
    __quotient ^= (uint8_t)(__quotient << 4);
    return __crc >> 8 ^ (uint16_t)__quotient << 8 ^ (uint16_t)__quotient << 3 ^ (uint16_t)__quotient >> 4;
}

/* The same, with the highest bit first. */
static __inline__ uint16_t _crc_xmodem_update(uint16_t __crc, uint8_t __byte) {
    uint8_t __quotient = (uint8_t)(__crc >> 8) ^ __byte;
    __quotient ^= __quotient >> 4;
    return __crc << 8 ^ (uint16_t)__quotient << 12 ^ (uint16_t)__quotient << 5 ^ __quotient;
}

/* x^8 + x^5 + x^4 + 1, as on a 1-Wire bus. */
static __inline__ uint8_t _crc_ibutton_update(uint8_t __crc, uint8_t __byte) {
    __CRC_DOWNWARDS(__crc, __byte, 0x8c);
}

/* x^8 + x^2 + x + 1 with the highest bit first, as in SMBus. */
static __inline__ uint8_t _crc8_ccitt_update(uint8_t __crc, uint8_t __byte) {
    uint8_t __count;
    for (__crc ^= __byte, __count = 8; __count; __count--)
        __crc = (uint8_t)(__crc & 0x80 ? __crc << 1 ^ 7 : __crc << 1);
    return __crc;
}

#endif
