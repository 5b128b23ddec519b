/* The parts of the language that the linker's test scripts leave out. */
SEARCH_DIR(.)
EXTERN(pick)
INCLUDE other.ld
PHDRS { code PT_LOAD FILEHDR PHDRS FLAGS(5); data PT_LOAD AT(0x9000); tls PT_TLS; }
SECTIONS {
  . = SEGMENT_START("text", 0x1000) + SIZEOF_HEADERS;
  .text : SUBALIGN(4) { *(SORT_BY_ALIGNMENT(.text*)) *(.vectors .rodata* .ARM.*) *.a:*(.t[a-e]x?) } :code
  . = ALIGN(CONSTANT(MAXPAGESIZE));
  .data : AT(0x9000) { *(.*data* .fast) KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*))) } :data
  .bss (NOLOAD) : { *(.*bss*) *(COMMON) HIDDEN(last = .); }
  .comment 0 (INFO) : { *(.comment) }
}
