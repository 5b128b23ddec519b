//! The layout of a link that names no script: one segment of code and constants, then one of data.

use alloc::format;
use alloc::string::String;

use embcc_targets::{ExecutableFormat, ScriptParts, Target};

use crate::Options;

/// A machine's own output sections, each followed by `placement`.
pub fn own_sections(sections: &[(&str, &str)], placement: &str) -> String {
    sections.iter().map(|(name, contents)| format!("{name} : {{ {contents} }} {placement}\n")).collect()
}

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
    let ScriptParts { tables, small_constants, small_data, small_zeros, symbols, stack_user, .. } =
        target.architecture.script;
    let tables = own_sections(tables, "");
    // Unless start-up code asks for a stack, its place is unknown.
    let stack_top =
        stack_user.map_or("0".into(), |symbol| format!("DEFINED({symbol}) ? ALIGN(16) + 64K : 0"));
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
  .rodata : {{ *(.rodata .rodata.* {small_constants}) }}
  .eh_frame : {{ KEEP(*(.eh_frame)) }}
  .gcc_except_table : {{ *(.gcc_except_table .gcc_except_table.*) }}
  {tables}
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
  .data : {{ *(.data .data.*) {small_data} }}
  . = .;
  PROVIDE(__data_start = ADDR(.data_start));
  PROVIDE(__data_load = LOADADDR(.data_start));
  PROVIDE(__data_end = .);
  PROVIDE(_edata = .);
  PROVIDE(edata = .);
  .noinit (NOLOAD) : {{ *(.noinit .noinit.*) }}
  .bss : {{ {small_zeros} *(.bss .bss.*) *(COMMON) }}
  . = .;
  PROVIDE(__bss_start = ADDR(.bss));
  PROVIDE(__bss_end = .);
  PROVIDE(__bss_start__ = ADDR(.bss));
  PROVIDE(__bss_end__ = .);
  {symbols}
  PROVIDE(__stack_top = {stack_top});
  PROVIDE(_end = .);
  PROVIDE(end = .);
  PROVIDE(kernel_end = .);
  PROVIDE(__kernel_end = .);

  /DISCARD/ : {{ *(.gnu.warning .gnu.warning.*) }}
}}
"
    )
}
