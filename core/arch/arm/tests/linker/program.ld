MEMORY { FLASH : ORIGIN = 0, LENGTH = 64K  RAM : ORIGIN = 0x20000000, LENGTH = 16K }
SECTIONS {
  .text : { KEEP(*(.vectors)) *(.early) *(.text*) *(.rodata*) *(.ARM.extab*) } > FLASH
  .gnu.sgstubs : { *(.gnu.sgstubs*) } > FLASH
  .ARM.exidx : { __exidx_start = .; *(.ARM.exidx*) __exidx_end = .; } > FLASH
  .data : ALIGN(8) { data_start = .; *(.ramfunc) *(.data*) *(.got*) . = ALIGN(8); } > RAM AT> FLASH
  .tdata : { tls_start = .; *(.tdata*) data_end = .; } > RAM AT> FLASH
  data_load = LOADADDR(.data);
  stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
