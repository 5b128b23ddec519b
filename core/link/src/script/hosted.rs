//! The layout of a program or a library that a loader finishes.
//!
//! What only the loader writes comes first among the data and fills whole pages, so that it can be protected afterwards.

use alloc::format;
use alloc::string::String;

use embcc_targets::Target;

use crate::{Loading, Options};

pub fn layout(target: &Target, options: &Options) -> String {
    let base = if options.loading.is_movable() { 0 } else { target.architecture.image_base };
    let slots = ".got.plt : { *(.got.plt) }";
    let (protected_slots, open_slots) = if options.dynamic.binds_now { (slots, "") } else { ("", slots) };
    let for_start_up = match options.loading {
        Loading::Static => {
            "PROVIDE_HIDDEN(__rela_iplt_start = ADDR(.rela.plt));
  PROVIDE_HIDDEN(__rela_iplt_end = ADDR(.rela.plt) + SIZEOF(.rela.plt));"
        }
        _ => "PROVIDE_HIDDEN(_DYNAMIC = ADDR(.dynamic));",
    };
    // A library may ask where the program's parts end, as garbage collectors do.
    let provide = if options.loading == Loading::Shared { "PROVIDE_HIDDEN" } else { "PROVIDE" };
    let (stored_copies, zeroed_copies) =
        if target.kernels_library().is_some() { ("*(.dynbss)", "") } else { ("", "*(.dynbss)") };
    let array = |name: &str| {
        format!(
            ".{name} : {{ PROVIDE_HIDDEN(__{name}_start = .); KEEP(*(SORT_BY_INIT_PRIORITY(.{name}.*) .{name})) \
             PROVIDE_HIDDEN(__{name}_end = .); }}"
        )
    };
    let arrays = ["preinit_array", "init_array", "fini_array"].map(array).join("\n  ");
    // Orphans go before the first assignment to the location that follows their kind, hence each `. = .`.
    format!(
        "SECTIONS {{
  PROVIDE_HIDDEN(__ehdr_start = {base:#x});
  PROVIDE_HIDDEN(__executable_start = {base:#x});
  . = {base:#x} + SIZEOF_HEADERS;
  .interp : {{ *(.interp) }}
  .note.gnu.build-id : {{ *(.note.gnu.build-id) }}
  .note.ABI-tag : {{ *(.note.ABI-tag) }}
  .hash : {{ *(.hash) }}
  .gnu.hash : {{ *(.gnu.hash) }}
  .dynsym : {{ *(.dynsym) }}
  .dynstr : {{ *(.dynstr) }}
  .gnu.version : {{ *(.gnu.version) }}
  .gnu.version_d : {{ *(.gnu.version_d) }}
  .gnu.version_r : {{ *(.gnu.version_r) }}
  .rela.dyn : {{ *(.rela.dyn) }}
  .rela.plt : {{ *(.rela.plt) }}
  .init : {{ KEEP(*(.init)) }}
  .plt : {{ *(.plt) }}
  .text : {{ *(.text .text.*) }}
  .fini : {{ KEEP(*(.fini)) }}
  . = .;
  {provide}(_etext = .);
  {provide}(etext = .);
  {provide}(__etext = .);
  .rodata : {{ *(.rodata .rodata.*) }}
  .eh_frame_hdr : {{ *(.eh_frame_hdr) }}
  .eh_frame : {{ KEEP(*(.eh_frame)) LONG(0) }}
  .gcc_except_table : {{ *(.gcc_except_table .gcc_except_table.*) }}

  . = ALIGN(CONSTANT(MAXPAGESIZE));
  .tdata : {{ *(.tdata .tdata.*) }}
  .tbss : {{ *(.tbss .tbss.*) }}
  {arrays}
  .data.rel.ro : {{ *(.data.rel.ro .data.rel.ro.*) }}
  .dynamic : {{ *(.dynamic) }}
  .got : {{ *(.got) }}
  {protected_slots}
  . = ALIGN(CONSTANT(MAXPAGESIZE));
  .relro_end : {{ }}
  {open_slots}
  .data : {{ *(.data .data.*) {stored_copies} }}
  . = .;
  {provide}(_edata = .);
  {provide}(edata = .);
  .bss : {{ {provide}(__bss_start = .); {zeroed_copies} *(.bss .bss.*) *(COMMON) }}
  . = .;
  {provide}(_end = .);
  {provide}(end = .);
  {for_start_up}

  /DISCARD/ : {{ *(.gnu.warning .gnu.warning.* .note.gnu.property .note.stapsdt) }}
}}
"
    )
}
