/* What the ATmega328P and its smaller kin add. A register's bits follow it. */

/* Power */
#define PRR _SFR_MEM8(0x64)
#define PRADC 0
#define PRUSART0 1
#define PRSPI 2
#define PRTIM1 3
#define PRTIM0 5
#define PRTIM2 6
#define PRTWI 7
#if SIGNATURE_2 == 0x0b || SIGNATURE_2 == 0x0f || SIGNATURE_2 == 0x0a && SIGNATURE_1 == 0x92
/* In MCUCR, of the chips with a P: */
#define BODSE 5
#define BODS 6
#endif

/* In SPMCSR, and in UCSR0C when the USART is an SPI master: */
#define SELFPRGEN 0
#define UCPHA0 1
#define UDORD0 2

/* Interrupts */
#define INT0_vect _VECTOR(1)
#define INT1_vect _VECTOR(2)
#define PCINT0_vect _VECTOR(3)
#define PCINT1_vect _VECTOR(4)
#define PCINT2_vect _VECTOR(5)
#define WDT_vect _VECTOR(6)
#define TIMER2_COMPA_vect _VECTOR(7)
#define TIMER2_COMPB_vect _VECTOR(8)
#define TIMER2_OVF_vect _VECTOR(9)
#define TIMER1_CAPT_vect _VECTOR(10)
#define TIMER1_COMPA_vect _VECTOR(11)
#define TIMER1_COMPB_vect _VECTOR(12)
#define TIMER1_OVF_vect _VECTOR(13)
#define TIMER0_COMPA_vect _VECTOR(14)
#define TIMER0_COMPB_vect _VECTOR(15)
#define TIMER0_OVF_vect _VECTOR(16)
#define SPI_STC_vect _VECTOR(17)
#define USART_RX_vect _VECTOR(18)
#define USART_UDRE_vect _VECTOR(19)
#define USART_TX_vect _VECTOR(20)
#define ADC_vect _VECTOR(21)
#define EE_READY_vect _VECTOR(22)
#define ANALOG_COMP_vect _VECTOR(23)
#define TWI_vect _VECTOR(24)
#define SPM_READY_vect _VECTOR(25)
#if SIGNATURE_1 > 0x93
#define _VECTORS_SIZE 104
#else
#define _VECTORS_SIZE 52
#endif

/* Memories */
#define RAMSTART 0x100
#if SIGNATURE_1 == 0x92
#define RAMEND 0x2ff
#define FLASHEND 0xfff
#define SPM_PAGESIZE 64
#define E2END 0xff
#elif SIGNATURE_1 == 0x93
#define RAMEND 0x4ff
#define FLASHEND 0x1fff
#define SPM_PAGESIZE 64
#define E2END 0x1ff
#elif SIGNATURE_1 == 0x94
#define RAMEND 0x4ff
#define FLASHEND 0x3fff
#define SPM_PAGESIZE 128
#define E2END 0x1ff
#else
#define RAMEND 0x8ff
#define FLASHEND 0x7fff
#define SPM_PAGESIZE 128
#define E2END 0x3ff
#endif
#define XRAMEND RAMEND
#define E2PAGESIZE 4
