/* What the ATmega328P adds. A register's bits follow it. */

/* Power */
#define PRR _SFR_MEM8(0x64)
#define PRADC 0
#define PRUSART0 1
#define PRSPI 2
#define PRTIM1 3
#define PRTIM0 5
#define PRTIM2 6
#define PRTWI 7
/* In MCUCR: */
#define BODSE 5
#define BODS 6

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
#define _VECTORS_SIZE 104

/* Memories */
#define RAMSTART 0x100
#define RAMEND 0x8ff
#define FLASHEND 0x7fff
#define SPM_PAGESIZE 128
#define E2END 0x3ff
#define E2PAGESIZE 4
