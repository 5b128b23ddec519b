/* The states of the two-wire interface, which is I2C. */
#ifndef _UTIL_TWI_H
#define _UTIL_TWI_H 1

#include <avr/io.h>

#define TW_STATUS_MASK 0xf8
#define TW_STATUS (TWSR & TW_STATUS_MASK)

/* The lowest bit of an address on the bus. */
#define TW_WRITE 0
#define TW_READ 1

#define TW_BUS_ERROR 0x00
#define TW_NO_INFO 0xf8
#define TW_START 0x08
#define TW_REP_START 0x10

/* A master that transmits */
#define TW_MT_SLA_ACK 0x18
#define TW_MT_SLA_NACK 0x20
#define TW_MT_DATA_ACK 0x28
#define TW_MT_DATA_NACK 0x30
#define TW_MT_ARB_LOST 0x38

/* A master that receives */
#define TW_MR_ARB_LOST 0x38
#define TW_MR_SLA_ACK 0x40
#define TW_MR_SLA_NACK 0x48
#define TW_MR_DATA_ACK 0x50
#define TW_MR_DATA_NACK 0x58

/* A slave that receives */
#define TW_SR_SLA_ACK 0x60
#define TW_SR_ARB_LOST_SLA_ACK 0x68
#define TW_SR_GCALL_ACK 0x70
#define TW_SR_ARB_LOST_GCALL_ACK 0x78
#define TW_SR_DATA_ACK 0x80
#define TW_SR_DATA_NACK 0x88
#define TW_SR_GCALL_DATA_ACK 0x90
#define TW_SR_GCALL_DATA_NACK 0x98
#define TW_SR_STOP 0xa0

/* A slave that transmits */
#define TW_ST_SLA_ACK 0xa8
#define TW_ST_ARB_LOST_SLA_ACK 0xb0
#define TW_ST_DATA_ACK 0xb8
#define TW_ST_DATA_NACK 0xc0
#define TW_ST_LAST_DATA 0xc8

#endif
