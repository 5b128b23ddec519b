//! The layout for a machine whose code and data have separate address spaces, with the sections and symbols of
//! avr-libc's scripts.
//!
//! Ordinary pointers lead to RAM, so constants and the lists of constructors are copied there with the data. What
//! 16 bits must reach in flash comes first: the constants that stay there, the jumps to far functions, and the
//! image of the data, which QEMU 7 cannot read beyond 64 KiB. Start-up code runs through `.init0` to `.init9`.

use alloc::format;
use alloc::string::String;

use embcc_targets::{BOARDS, Board, Target};

use super::board::regions;
use crate::Options;

/// The link fails unless the data leaves this much for the stack, or what `--defsym=__stack_size=N` asks.
const LEAST_STACK: u32 = 64;

/// Without a board, it is that of the largest that the target has.
pub fn layout(target: &Target, board: Option<&'static Board>, options: &Options) -> Result<String, String> {
    let largest = BOARDS
        .iter()
        .filter(|board| board.core.family.triple == target.triple)
        .max_by_key(|board| board.code.length);
    let memories = board.or(largest).map_or(Ok(String::new()), |board| regions(board, options))?;
    let start_up: String = (0..10).map(|stage| format!("KEEP(*(.init{stage})) ")).collect();
    let shut_down: String = (0..10).rev().map(|stage| format!("KEEP(*(.fini{stage})) ")).collect();
    let bounded = |name: &str, inputs: &str| {
        // An entry is aligned to its size, so padding must not come after the start.
        format!(". = ALIGN(2); PROVIDE(__{name}_start = .); KEEP(*({inputs})) PROVIDE(__{name}_end = .);\n")
    };
    let lists = [
        bounded("preinit_array", ".preinit_array"),
        bounded("init_array", "SORT_BY_INIT_PRIORITY(.init_array.*) .init_array"),
        bounded("fini_array", "SORT_BY_INIT_PRIORITY(.fini_array.*) .fini_array"),
        bounded("ctors", ".ctors SORT(.ctors.*)"),
        bounded("dtors", ".dtors SORT(.dtors.*)"),
    ]
    .concat();
    Ok(format!(
        "MEMORY {{
{memories}}}
SECTIONS {{
  .vectors : {{ KEEP(*(.vectors)) }} > FLASH
  .progmem : {{ *(.progmem.gcc*) *(.progmem*) . = ALIGN(2); }} > FLASH
  .got (READONLY) : {{ *(.got) }} > FLASH
  .data : {{
    *(.data .data.* .rodata .rodata.*)
    . = ALIGN(2);
    {lists}
  }} > RAM AT> FLASH
  PROVIDE(__data_start = ADDR(.data));
  . = .;
  PROVIDE(__data_end = .);
  .text : {{ *(.jumptables*) *(.lowtext*) {start_up} *(.text .text.*) {shut_down} . = ALIGN(2); }} > FLASH
  . = .;
  PROVIDE(_etext = .);
  .bss : {{ *(.bss .bss.*) *(COMMON) }} > RAM
  PROVIDE(__bss_start = ADDR(.bss));
  PROVIDE(__bss_end = ADDR(.bss) + SIZEOF(.bss));
  .noinit (NOLOAD) : {{ *(.noinit .noinit.*) }} > RAM
  . = .;
  PROVIDE(_end = .);
  .eeprom : {{ KEEP(*(.eeprom*)) }} > EEPROM
  /DISCARD/ : {{ *(.eh_frame .gnu.warning .gnu.warning.*) }}

  PROVIDE(end = _end); PROVIDE(__heap_start = _end); PROVIDE(_edata = __data_end);
  PROVIDE(__data_load = LOADADDR(.data)); PROVIDE(__data_load_start = LOADADDR(.data));
  PROVIDE(__data_load_end = LOADADDR(.data) + SIZEOF(.data));
  PROVIDE(__stack_top = ORIGIN(RAM) + LENGTH(RAM));
  PROVIDE(__stack_size = {LEAST_STACK});
  PROVIDE(__stack_room = ORIGIN(RAM) + LENGTH(RAM) - ABSOLUTE(_end));
  /* Where memory overflows, that message says more. */
  ASSERT(_end > ORIGIN(RAM) + LENGTH(RAM) || __stack_room >= __stack_size,
    \"the data leaves only __stack_room bytes of RAM for a stack that needs __stack_size\")
  ASSERT(SIZEOF(.progmem) == 0 || ADDR(.progmem) + SIZEOF(.progmem) <= 64K,
    \"the constants in flash pass the 64 KiB that pointers reach\")
}}
"
    ))
}
