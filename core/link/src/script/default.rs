//! The layout of a link that names no script: one segment of code and constants, then one of data.

use alloc::format;
use alloc::string::String;

use embcc_targets::{ExecutableFormat, Target};

use crate::Options;

/// The index that an unwinder searches, on a machine that has one.
pub const UNWIND_INDEX: &str = "PROVIDE(__exidx_start = .); *(.ARM.exidx*) PROVIDE(__exidx_end = .);";

/// Small variables lie together, where a global pointer reaches the most of them.
pub const SMALL_DATA: &str = "*(.sdata .sdata.*)";
pub const SMALL_ZEROS: &str = "*(.sbss .sbss.*)";
pub const GLOBAL_POINTER: &str = "PROVIDE(__global_pointer$ = MAX(ADDR(.data) + 0x800, ADDR(.bss)));";

/// The script, with the addresses of the target and the command line written in. It serves ELF and EMBX
/// alike, because `SIZEOF_HEADERS` is 0 for a format whose headers are never mapped.
pub fn layout(target: &Target, options: &Options) -> String {
    let text_start = match options.text_address {
        Some(address) => format!("{address:#x}"),
        None => format!("{:#x} + SIZEOF_HEADERS", target.architecture.image_base),
    };
    let (data_start, data_load) = match options.data_address {
        // An EMBX loader puts data where it runs, so there is no copy to store.
        Some(address) if options.format_for(target) == ExecutableFormat::Embx => {
            (format!("{address:#x}"), "")
        }
        Some(address) => (format!("{address:#x}"), "AT(ALIGN(LOADADDR(.text_end), 4))"),
        None => ("ALIGN(CONSTANT(MAXPAGESIZE))".into(), ""),
    };
    // Orphans go before the first assignment to the location that follows their kind, hence each `. = .`.
    format!(
        "SECTIONS {{
  . = {text_start};
  .vectors : {{ KEEP(*(.vectors .isr_vector)) }}
  .text : {{ *(.text .text.*) }}
  .init : {{ KEEP(*(.init)) }}
  .fini : {{ KEEP(*(.fini)) }}
  . = .;
  PROVIDE(_etext = .);
  PROVIDE(etext = .);
  .rodata : {{ *(.rodata .rodata.* .srodata .srodata.*) }}
  .eh_frame : {{ KEEP(*(.eh_frame)) }}
  .gcc_except_table : {{ *(.gcc_except_table .gcc_except_table.*) }}
  .ARM.extab : {{ *(.ARM.extab*) }}
  .ARM.exidx : {{ {UNWIND_INDEX} }}
  . = .;
  .text_end : {{ }}

  . = {data_start};
  .data_start : {data_load} {{ }}
  .tdata : {{ *(.tdata .tdata.*) }}
  .tbss : {{ *(.tbss .tbss.*) }}
  .preinit_array : {{ KEEP(*(.preinit_array)) }}
  .init_array : {{ KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array)) }}
  .fini_array : {{ KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*) .fini_array)) }}
  .ctors : {{ KEEP(*(.ctors SORT(.ctors.*))) }}
  .dtors : {{ KEEP(*(.dtors SORT(.dtors.*))) }}
  .got : {{ *(.got) }}
  .data : {{ *(.data .data.*) {SMALL_DATA} }}
  . = .;
  PROVIDE(__data_start = ADDR(.data_start));
  PROVIDE(__data_load = LOADADDR(.data_start));
  PROVIDE(__data_end = .);
  PROVIDE(_edata = .);
  PROVIDE(edata = .);
  .noinit (NOLOAD) : {{ *(.noinit .noinit.*) }}
  .bss : {{ {SMALL_ZEROS} *(.bss .bss.*) *(COMMON) }}
  . = .;
  PROVIDE(__bss_start = ADDR(.bss));
  PROVIDE(__bss_end = .);
  PROVIDE(__bss_start__ = ADDR(.bss));
  PROVIDE(__bss_end__ = .);
  {GLOBAL_POINTER}
  /* Start-up code that sets a global pointer sets the stack too. Elsewhere its place is unknown. */
  PROVIDE(__stack_top = DEFINED(__global_pointer$) ? ALIGN(16) + 64K : 0);
  PROVIDE(_end = .);
  PROVIDE(end = .);
  PROVIDE(kernel_end = .);
  PROVIDE(__kernel_end = .);

  /DISCARD/ : {{ *(.gnu.warning .gnu.warning.*) }}
}}
"
    )
}
