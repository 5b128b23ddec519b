/* A script in the style of a microcontroller vendor's, with a corner of the language on most lines. */
OUTPUT_FORMAT("elf64-x86-64")
OUTPUT_ARCH(i386:x86-64)
ENTRY(reset)

heap_size = 0x200;
stack_size = DEFINED(stack_override) ? stack_override : 1K;
stack_top = ORIGIN(RAM) + LENGTH(RAM);

MEMORY
{
  FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 64K
  RAM (xrw)  : org = 0x20000000, len = 8K
  FAST (!r)  : ORIGIN = ORIGIN(RAM) + 1M, LENGTH = 4096
}
REGION_ALIAS("CODE", FLASH);

SECTIONS
{
  .vectors : { KEEP(*(.vectors)) . = 0x40; } >CODE =0xa5a5a5a5
  .text : ALIGN(32)
  {
    FILL(0xcc);
    *firmware.o(.text.reset)
    *(EXCLUDE_FILE(*other.o) .text*)
    . = ALIGN(4);
    text_end = .;
    offset_symbol = 4;
  } >FLASH
  .tables (READONLY) :
  {
    PROVIDE_HIDDEN(tables_unused = .);
    KEEP(*(SORT(.table.*)))
    . = (. + 3) & ~3;
    BYTE(1) SHORT(0x0203) LONG(data_end - data_start) QUAD(LOADADDR(.data))
    LONG(SIZEOF(.bss)) LONG(counter)
    . = ALIGN(8);
  } >FLASH
  data_load = LOADADDR(.data);
  .data : { data_start = .; *(.data .data.*) . = ALIGN(8); data_end = .; } >RAM AT> FLASH
  .fast : { *(.fast) } >FAST AT>FLASH
  .bss : { bss_start = .; *(.bss*) *(COMMON) . = ALIGN(4); bss_end = .; } >RAM
  .noinit (NOLOAD) : { *(.preserved) } >RAM
  .heap : { . = ALIGN(8); heap_start = .; . += heap_size; . = . + stack_size; heap_end = ABSOLUTE(.); } >RAM
  PROVIDE(provided = bss_end + 1);
  PROVIDE(provided_but_defined = 1);
  PROVIDE(never_used = not_defined_anywhere);
  arithmetic = (1 + 2 * 3 << 2 | 64) - 010 + 7 % 4 + MAX(3, 9) / MIN(2, 5) + LOG2CEIL(100) + (3 > 2 && !0) + ALIGN(9, 8);
  arithmetic *= ALIGNOF(.text);
  ASSERT(heap_end <= stack_top, "the stack does not fit")
  /DISCARD/ : { *(.junk) *(.note*) }
}
