/* Writing the flash a page at a time, which only code in the boot section can do, and reading fuses and the signature.
   Addresses count bytes. Interrupts must be off. */
#ifndef _AVR_BOOT_H
#define _AVR_BOOT_H 1

#include <avr/eeprom.h>
#include <avr/io.h>
#include <inttypes.h>
#include <limits.h>

#define BOOTLOADER_SECTION __attribute__((__section__(".bootloader")))

/* Boot loaders that write their own sequences use these names. */
#define __SPM_REG SPMCSR
#define __SPM_ENABLE SPMEN
#define __BOOT_PAGE_FILL _BV(SPMEN)
#define __BOOT_PAGE_ERASE (_BV(SPMEN) | _BV(PGERS))
#define __BOOT_PAGE_WRITE (_BV(SPMEN) | _BV(PGWRT))
#define __BOOT_LOCK_BITS_SET (_BV(SPMEN) | _BV(BLBSET))
#define __BOOT_RWW_ENABLE (_BV(SPMEN) | _BV(RWWSRE))
#define __BOOT_SIGROW_READ (_BV(SPMEN) | _BV(SIGRD))

#define BLB01 2
#define BLB02 3
#define BLB11 4
#define BLB12 5

#define GET_LOW_FUSE_BITS 0
#define GET_LOCK_BITS 1
#define GET_EXTENDED_FUSE_BITS 2
#define GET_HIGH_FUSE_BITS 3

#define boot_spm_interrupt_enable() (SPMCSR |= _BV(SPMIE))
#define boot_spm_interrupt_disable() (SPMCSR &= (uint8_t)~_BV(SPMIE))
#define boot_is_spm_interrupt() bit_is_set(SPMCSR, SPMIE)
#define boot_rww_busy() bit_is_set(SPMCSR, RWWSB)
#define boot_spm_busy() bit_is_set(SPMCSR, SPMEN)
#define boot_spm_busy_wait() loop_until_bit_is_clear(SPMCSR, SPMEN)

/* An instruction must follow its command within three cycles. */
#define __BOOT_COMMAND(command) "I"(_SFR_IO_ADDR(SPMCSR)), "r"((uint8_t)(command))
#define __BOOT static __inline__ __attribute__((__always_inline__))

#ifdef __AVR_HAVE_RAMPZ__
typedef uint32_t __boot_address;
#define __BOOT_REACH(address) (RAMPZ = (uint8_t)((address) >> 16), (uint16_t)(address))
#else
typedef uint16_t __boot_address;
#define __BOOT_REACH(address) (address)
#endif

__BOOT void __boot_on_page(uint8_t __command, __boot_address __address) {
    __asm__ __volatile__("out %0, %1\n\tspm" : : __BOOT_COMMAND(__command), "z"(__BOOT_REACH(__address)) : "memory");
}

__BOOT void __boot_with_word(uint8_t __command, __boot_address __address, uint16_t __word) {
    __asm__ __volatile__("movw r0, %3\n\tout %0, %1\n\tspm\n\tclr r1"
                         :
                         : __BOOT_COMMAND(__command), "z"(__BOOT_REACH(__address)), "r"(__word));
}

__BOOT uint8_t __boot_read(uint8_t __command, uint16_t __address) {
    uint8_t __byte;
    __asm__ __volatile__("out %1, %2\n\tlpm %0, Z" : "=r"(__byte) : __BOOT_COMMAND(__command), "z"(__address));
    return __byte;
}

#define boot_page_fill(address, word) __boot_with_word(__BOOT_PAGE_FILL, (__boot_address)(address), word)
#define boot_page_erase(address) __boot_on_page(__BOOT_PAGE_ERASE, (__boot_address)(address))
#define boot_page_write(address) __boot_on_page(__BOOT_PAGE_WRITE, (__boot_address)(address))
#define boot_rww_enable() __asm__ __volatile__("out %0, %1\n\tspm" : : __BOOT_COMMAND(__BOOT_RWW_ENABLE) : "memory")
#define boot_lock_bits_set(bits) __boot_with_word(__BOOT_LOCK_BITS_SET, 1, (uint8_t)~(bits))
#define boot_lock_fuse_bits_get(which) __boot_read(__BOOT_LOCK_BITS_SET, which)
#define boot_signature_byte_get(address) __boot_read(__BOOT_SIGROW_READ, address)

/* These first wait for the last write, to the flash or to the EEPROM. */
#define __BOOT_SAFELY(action) do { boot_spm_busy_wait(); eeprom_busy_wait(); action; } while (0)
#define boot_page_fill_safe(address, word) __BOOT_SAFELY(boot_page_fill(address, word))
#define boot_page_erase_safe(address) __BOOT_SAFELY(boot_page_erase(address))
#define boot_page_write_safe(address) __BOOT_SAFELY(boot_page_write(address))
#define boot_rww_enable_safe() __BOOT_SAFELY(boot_rww_enable())
#define boot_lock_bits_set_safe(bits) __BOOT_SAFELY(boot_lock_bits_set(bits))

#endif
